package replay_test

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/sim"
)

// BenchmarkGrowth opens and plays one minute and ten of eight bots, for docs/reference/limits.md.
func BenchmarkGrowth(b *testing.B) {
	for _, times := range []int{1, 10} {
		file := replaytest.New(b, "courtyard", 8).Record(b, times*60*sim.TickRate, nil)
		b.Run(fmt.Sprintf("open/%dx", times), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				open(b, file)
			}
		})
		b.Run(fmt.Sprintf("play/%dx", times), func(b *testing.B) {
			r := open(b, file)
			b.ReportAllocs()
			for b.Loop() {
				cursor, err := r.Seek(0)
				if err == nil {
					err = cursor.Advance(r.Last(), func(*replay.Update) {})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
