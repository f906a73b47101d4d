package udp

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
)

// fullTick returns a server, and a function that has it read 128 inputs and write 48 snapshots.
func fullTick(tb testing.TB) (*rawSocket, func() time.Duration) {
	server, client := pair(tb, openNative)
	buf := make([]byte, transport.MaxDatagram)
	now := time.Duration(0)
	inputs := slices.Repeat([]transport.Datagram{{To: server.Addr(), Data: buf[:70]}}, 128)
	snapshots := slices.Repeat([]transport.Datagram{{To: client.Addr(), Data: buf[:400]}}, 48)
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
	server, tick := fullTick(t)
	// One more run warms up, and a busy kernel may put off some datagrams until a later read.
	if allocs := testing.AllocsPerRun(ticks-1, func() { tick() }); allocs != 0 || server.calls < 2*ticks || server.calls >= 3*ticks {
		t.Errorf("%d calls in %d ticks, and %v allocations in each", server.calls, ticks, allocs)
	}
}

// BenchmarkFullTick times a server's system calls, which over loopback include delivery.
func BenchmarkFullTick(b *testing.B) {
	_, tick := fullTick(b)
	var total time.Duration
	for b.Loop() {
		total += tick()
	}
	b.ReportMetric(float64(total)/float64(b.N), "server-ns/op")
}
