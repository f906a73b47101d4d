package tickbench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// decodeSnapshots decodes from now on what some clients are sent. It calls each, if that is set, with every snapshot
// and the size of its message.
func (b *harness) decodeSnapshots(t testing.TB, usage *snapshot.Usage, watches func(slot int) bool, each func(s *snapshot.Snapshot, messageBytes int)) {
	decoders := make([]snapshot.Decoder, b.Players)
	messages := wire.FromServer()
	b.onSnapshot = func(slot int, message []byte) {
		if !watches(slot) {
			return
		}
		m, err := messages.Decode(transport.Unreliable, message)
		check(t, err)
		s := m.(*wire.Snapshot)
		decoders[slot].Usage = usage
		decoded, err := decoders[slot].Decode(b.world, s.Tick, s.BaselineAge, s.Entities)
		check(t, err)
		if each != nil {
			each(decoded, len(message))
		}
	}
}

// BenchmarkBandwidth says where the bytes of a recorded fight go. Run it with -benchtime 1x.
func BenchmarkBandwidth(b *testing.B) {
	for _, name := range []string{"courtyard", "valley"} {
		b.Run(name, func(b *testing.B) { measureBandwidth(b, fight{Map: name, Players: sim.DefaultPlayers}) })
	}
}

func measureBandwidth(b *testing.B, f fight) {
	recorded := traceOf(b, f, warmTicks+timedTicks)
	h := newHarness(b, f, 1)
	var usage snapshot.Usage
	var total struct{ snapshots, messageBytes, players, moving, movingBits int }
	h.decodeSnapshots(b, &usage, func(slot int) bool { return slot%8 == 0 }, func(s *snapshot.Snapshot, messageBytes int) {
		if h.ticks > warmTicks {
			total.snapshots++
			total.messageBytes += messageBytes
			total.players += len(s.Players)
			total.moving += s.Moving
			total.movingBits += s.MovingBits
		}
	})
	for _, inputs := range recorded.Inputs {
		if h.ticks == warmTicks {
			clear(usage.Bits)
			h.sentBytes = 0
		}
		h.prepare(inputs)
		h.tick()
	}
	recorded.verify(b, h)
	snapshots := float64(total.snapshots)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(h.sentBytes)*8/1000/sim.Duration(timedTicks).Seconds()/float64(f.Players), "kbps/client")
	b.ReportMetric(float64(total.messageBytes)/snapshots, "B/snapshot")
	b.ReportMetric(float64(total.movingBits)/8/float64(total.moving), "B/moving")
	b.ReportMetric(float64(total.players)/snapshots, "players-known")
	b.Log("bytes in a snapshot:\n" + describe(usage.Bits, 8*snapshots))
}

// describe has a line for each subject, with its largest fields.
func describe(bits map[snapshot.Item]int, divisor float64) string {
	totals, fields := map[string]int{}, map[string]string{}
	for _, item := range slices.SortedFunc(maps.Keys(bits), func(a, b snapshot.Item) int { return bits[b] - bits[a] }) {
		totals[item.Subject] += bits[item]
		if share := float64(bits[item]) / divisor; share >= 0.25 {
			fields[item.Subject] += fmt.Sprintf(", %s %.1f", cmp.Or(item.Field, "framing"), share)
		}
	}
	var lines []string
	for _, subject := range slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return totals[b] - totals[a] }) {
		lines = append(lines, fmt.Sprintf("%s %.1f%s", subject, float64(totals[subject])/divisor, fields[subject]))
	}
	return strings.Join(lines, "\n")
}
