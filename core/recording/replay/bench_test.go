package replay_test

import (
	"flag"
	"os"
	"testing"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/sim"
)

var (
	minutes = flag.Int("minutes", 2, "how long BenchmarkFullMatch's match is")
	keep    = flag.String("keep", "", "a file to keep that match in")
)

// BenchmarkFullMatch records 128 bots that fight on valley, and times seeks to anywhere in the replay.
func BenchmarkFullMatch(b *testing.B) {
	shots := 0
	file := replaytest.New(b, "valley", sim.DefaultPlayers).Record(b, *minutes*60*sim.TickRate, func(_ int, s *replay.Step) {
		for _, e := range s.Events {
			if e.Kind == sim.Shot {
				shots++
			}
		}
	})
	if *keep != "" {
		if err := os.WriteFile(*keep, file, 0o644); err != nil {
			b.Fatal(err)
		}
	}
	r, tick := open(b, file), 0
	for b.Loop() {
		tick = (tick + 7919) % r.Last()
		if _, err := r.Seek(tick); err != nil {
			b.Fatal(err)
		}
	}
	sizes, perHour := r.Sizes(), 60/float64(*minutes)/1e6
	b.ReportMetric(float64(sizes.Map)/1e6, "map-MB")
	b.ReportMetric(float64(sizes.Segments)*perHour, "segments-MB/h")
	b.ReportMetric(float64(sizes.Inputs)*perHour, "inputs-MB/h")
	b.ReportMetric(float64(sizes.KeyFrames)*perHour, "keys-MB/h")
	b.ReportMetric(float64(shots)/float64(*minutes*60), "shots/s")
}
