package physbench

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/sim"
)

func TestATickDoesTheWorkThatItClaims(t *testing.T) {
	r, err := RunTicks(TickLoad{Players: sim.DefaultPlayers, Rays: 200, Grenades: 50}, 100)
	if err != nil {
		t.Fatal(err)
	}
	if r.SpeedMps < 3.5 || r.Grenades < 49 || math.Round(r.Rays) != 200 || r.PlayerHits < 5 {
		t.Errorf("got %+v", r)
	}
	if _, err := RunTicks(TickLoad{}, 1); err == nil {
		t.Error("a load with no players ran")
	}
}

func BenchmarkTick(b *testing.B) {
	for _, load := range TickLoads() {
		b.Run(load.String(), func(b *testing.B) {
			r, err := RunTicks(load, b.N)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(r.MeanNs), "ns/op")
			b.ReportMetric(float64(r.MedianNs), "median-ns")
			b.ReportMetric(r.PlayerHits, "player-hits/op")
		})
	}
}

// BenchmarkAdvance plays the committed traces in a loop: the simulation alone, in real combat.
func BenchmarkAdvance(b *testing.B) {
	for _, name := range maps.Names() {
		trace, err := parity.Load("../../../parity/" + name + ".trace")
		if err != nil {
			b.Fatal(err)
		}
		var first sim.Frame
		var played *sim.World
		var steps []parity.Step
		if err := trace.Play(recording.BuildOf(nil), 1, func(s *parity.Step) bool {
			if s.Number == 1 {
				first.CopyFrom(s.Before)
				played = s.World
			}
			steps = append(steps, parity.Step{Inputs: slices.Clone(s.Inputs), Commands: slices.Clone(s.Commands)})
			return true
		}); err != nil {
			b.Fatal(err)
		}
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("map=%s/workers=%d", name, workers), func(b *testing.B) {
				world, err := game.NewWorld(played.Level(), *played.Rules(), workers)
				if err != nil {
					b.Fatal(err)
				}
				defer world.Close()
				var history sim.History
				b.ReportAllocs()
				for i := 0; b.Loop(); i = (i + 1) % len(steps) {
					if i == 0 {
						history.Reset(&first)
					}
					next, current := history.Push()
					world.Advance(next, current, steps[i].Inputs, steps[i].Commands)
				}
			})
		}
	}
}
