//go:build cgo

package session_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/transport"
)

// A download takes all that is left of the budget, so the server always has more to send than the link can carry.
func TestTheServerStaysUnderANarrowDownlinksRate(t *testing.T) {
	blobs := map[string][]byte{"skin": noise(1_500_000)}
	for queue, rates := range map[time.Duration][]int{500 * ms: {48, 64, 96, 128, 160}, 100 * ms: {48, 64, 128}, 30 * ms: {96, 128}} {
		for _, kbps := range rates {
			t.Run(fmt.Sprintf("%d kbps with a queue of %v", kbps, queue), func(t *testing.T) {
				withBackgroundJobs(t, setup{level: field(t, 20), configure: offering(blobs)}, func(t *testing.T, m *match) {
					fillDownlink(t, m, kbps, queue)
				})
			})
		}
	}
}

func fillDownlink(t *testing.T, m *match, kbps int, queue time.Duration) {
	link := typical
	link.DownKbps = kbps
	link.Queue = queue
	p := m.join(link)
	p.hold(client.Controls{})
	check(t, p.Fetch("skin"))
	m.run(5 * time.Second)

	const seconds = 40
	sentBytes := 0
	m.network.Filter = func(from, to netip.AddrPort, data []byte) bool {
		if from == m.socket.Addr() {
			sentBytes += len(data) + transport.HeaderBytes(to.Addr())
		}
		return true
	}
	before := p.Stats().Snapshots
	var rtt time.Duration
	for range seconds {
		m.run(time.Second)
		rtt += p.Stats().RoundTrip / seconds
	}
	sent := float64(sentBytes) * 8 / 1000 / seconds
	snapshots := float64(p.Stats().Snapshots-before) / seconds
	t.Logf("%.1f kbps were sent; %.1f snapshots a second came, at a mean RTT of %v", sent, snapshots, rtt.Round(ms))
	if sent > float64(kbps) || sent < 0.6*float64(kbps) || snapshots < 18 || rtt > 250*ms {
		t.Error("the server does not keep to the link's rate")
	}
}
