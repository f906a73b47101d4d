package gdext

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

// BenchmarkFrame reports what the addon takes of Godot's main thread in a frame, with 127 other
// players in view. It times its own frames, so run it with -benchtime 1x.
func BenchmarkFrame(b *testing.B) {
	for _, look := range []string{"placeholders", "scenes"} {
		b.Run(look, func(b *testing.B) {
			s := serve(b, server.Config{Map: mapFile(b, level.Source{Name: "parade", Spawns: []level.Spawn{{Feet: geom.V(0, 0.05, 0)}}}), Mode: scripted(parade)})
			run := play(b, emptyProject(b), "crowd.gd", s.Addr(), look)
			run.Await("joined")
			defer crowd(b, s, sim.DefaultPlayers-1)()

			var medianMs, tailMs, wholeUs, fewest, shots float64
			if _, err := fmt.Sscan(run.Await("measured:"), &medianMs, &tailMs, &wholeUs, &fewest, &shots); err != nil {
				b.Fatal(err)
			}
			run.Finish()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMs, "median-ms/frame")
			b.ReportMetric(tailMs, "p95-ms/frame")
			b.ReportMetric(wholeUs/1000, "with-engine-median-ms/frame")
			b.ReportMetric(fewest, "fewest-in-view")
			b.ReportMetric(shots, "shots")
		})
	}
}

// parade moves everyone but the first player from the spawn to a place in front of that player.
func parade(m *mode.Match) {
	for slot := 1; slot < len(m.Frame.Players); slot++ {
		if p := &m.Frame.Players[slot]; p.Alive() && p.Feet.Z > -10 {
			m.Teleport(m.Frame.ID(slot), geom.V(float32(slot%16*4-30), 0.05, float32(-40-slot/16*4)), 0)
		}
	}
}

// crowd joins players who walk in circles, and fire at the sky for one second in four.
func crowd(b *testing.B, s *server.Server, count int) (leave func()) {
	b.Helper()
	conns := make([]*dial.Conn, count)
	for i := range conns {
		conn, err := dial.Open(b.Context(), s.Addr().String(), dial.Options{Name: fmt.Sprint("Walker ", i)})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { conn.Close() })
		conns[i] = conn
	}
	ctx, stop := context.WithCancel(b.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for origin := time.Now(); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			for i, conn := range conns {
				now := time.Since(origin)
				controls := client.Controls{Forward: 1, Yaw: geom.Radians(2*now.Seconds() + float64(i)), Pitch: geom.Radians(0.8)}
				if (int(now.Seconds())+i)%4 == 0 {
					controls.Buttons = sim.Fire
				}
				conn.Session().SetControls(now, controls)
				conn.Step(now)
			}
		}
	})
	return func() {
		stop()
		running.Wait()
	}
}
