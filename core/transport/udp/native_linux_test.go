package udp

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// families has the address at which a server listens, and the one that its client dials.
var families = map[string][2]string{
	"ipv4": {"0.0.0.0:0", "127.0.0.1"}, "dual-stack-ipv4": {":0", "127.0.0.1"}, "dual-stack-ipv6": {":0", "::1"},
}

// fullTick returns a server, and a function that has it read 128 inputs and write 48 snapshots.
func fullTick(tb testing.TB, addresses [2]string) (*rawSocket, func() time.Duration) {
	server, _ := pairAt(tb, openNative, addresses[0])
	ip := netip.MustParseAddr(addresses[1])
	client, err := connect(openNative, netip.AddrPortFrom(ip, server.Addr().Port()))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { client.Close() })
	buf := make([]byte, transport.MaxDatagram)
	now := time.Duration(0)
	inputs := slices.Repeat([]transport.Datagram{{To: client.remote, Data: buf[:70]}}, 128)
	snapshots := slices.Repeat([]transport.Datagram{{From: ip, To: client.Addr(), Data: buf[:400]}}, 48)
	drain := func(s *Socket) (count int) {
		for _, _, ok := s.Receive(now, buf); ok; _, _, ok = s.Receive(now, buf) {
			count++
		}
		return count
	}
	return server.system.(*rawSocket), func() (serverTime time.Duration) {
		now++
		client.SendBatch(now, inputs)
		began := time.Now()
		drain(server)
		server.SendBatch(now, snapshots)
		serverTime = time.Since(began)
		drain(client)
		return serverTime
	}
}

func TestAFullTickTakesTwoSystemCallsAndNoMemory(t *testing.T) {
	const ticks = 20
	for name, addresses := range families {
		server, tick := fullTick(t, addresses)
		// One more run warms up, and a busy kernel may put off some datagrams until a later read.
		allocs := testing.AllocsPerRun(ticks-1, func() { tick() })
		if calls := server.reads + server.writes; allocs != 0 || calls < 2*ticks || calls >= 3*ticks {
			t.Errorf("%s: %d calls in %d ticks, and %v allocations in each", name, calls, ticks, allocs)
		}
	}
}

// BenchmarkFullTick times a server's system calls, which over loopback include delivery.
func BenchmarkFullTick(b *testing.B) {
	for name, addresses := range families {
		b.Run(name, func(b *testing.B) {
			_, tick := fullTick(b, addresses)
			var total time.Duration
			for b.Loop() {
				total += tick()
			}
			b.ReportMetric(float64(total)/float64(b.N), "server-ns/op")
		})
	}
}
