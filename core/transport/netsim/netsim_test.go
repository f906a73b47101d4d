package netsim_test

import (
	"encoding/binary"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

const ms = time.Millisecond

type arrival struct {
	number int
	delay  time.Duration
}

// cross sends count datagrams, a millisecond apart, out of or into an impaired socket.
func cross(c netsim.Conditions, seed uint64, count int, outgoing bool) (arrivals []arrival) {
	network := netsim.NewNetwork()
	near, far := network.Listen(), network.Listen()
	var sender, receiver transport.Socket = netsim.Impair(near, c, seed), far
	to := far.Addr()
	if !outgoing {
		sender, receiver = receiver, sender
		to = near.Addr()
	}
	buf := make([]byte, 4)
	for i := range count + 500 {
		now := time.Duration(i) * ms
		if i < count {
			sender.Send(now, to, binary.LittleEndian.AppendUint32(nil, uint32(i)))
		}
		sender.Receive(now, buf)
		for {
			if _, _, ok := receiver.Receive(now, buf); !ok {
				break
			}
			number := int(binary.LittleEndian.Uint32(buf))
			arrivals = append(arrivals, arrival{number, now - time.Duration(number)*ms})
		}
	}
	return arrivals
}

func TestLatencyAndJitterAreHalvedEachWay(t *testing.T) {
	for _, outgoing := range []bool{true, false} {
		arrivals := cross(netsim.Conditions{Latency: 80 * ms, Jitter: 20 * ms}, 1, 2000, outgoing)
		low, high := time.Hour, time.Duration(0)
		for _, a := range arrivals {
			low, high = min(low, a.delay), max(high, a.delay)
		}
		if len(arrivals) != 2000 || low < 30*ms || low > 31*ms || high != 50*ms {
			t.Errorf("outgoing %v: %d came after %v to %v, want 2000 after 30ms to 50ms", outgoing, len(arrivals), low, high)
		}
	}
}

func TestSteadyLatencyKeepsOrder(t *testing.T) {
	for i, a := range cross(netsim.Conditions{Latency: 200 * ms}, 1, 500, true) {
		if a != (arrival{i, 100 * ms}) {
			t.Fatalf("arrival %d is %+v", i, a)
		}
	}
}

func TestChancesHoldEachWay(t *testing.T) {
	const count = 10000
	for _, outgoing := range []bool{true, false} {
		late := 0
		for _, a := range cross(netsim.Conditions{Reorder: 0.1}, 2, count, outgoing) {
			if a.delay >= 20*ms {
				late++
			}
		}
		for name, got := range map[string]int{
			"lost":       count - len(cross(netsim.Conditions{Loss: 0.1}, 2, count, outgoing)),
			"duplicated": len(cross(netsim.Conditions{Duplicate: 0.1}, 2, count, outgoing)) - count,
			"reordered":  late,
		} {
			if got < 900 || got > 1100 {
				t.Errorf("outgoing %v: %d of %d %s, want about a tenth", outgoing, got, count, name)
			}
		}
	}
}

func TestTheSeedDecidesEverything(t *testing.T) {
	c := netsim.Conditions{Latency: 50 * ms, Jitter: 30 * ms, Loss: 0.1, Duplicate: 0.1, Reorder: 0.1}
	first := cross(c, 3, 500, true)
	if !slices.Equal(first, cross(c, 3, 500, true)) || slices.Equal(first, cross(c, 4, 500, true)) {
		t.Error("want the same run from the same seed, and another from another")
	}
}

func TestCloseSendsWhatIsStillDelayed(t *testing.T) {
	network := netsim.NewNetwork()
	far := network.Listen()
	link := netsim.Impair(network.Listen(), netsim.Conditions{Latency: time.Second}, 1)
	link.Send(0, far.Addr(), []byte("bye"))
	if err := link.Close(); err != nil {
		t.Fatal(err)
	}
	if n, _, ok := far.Receive(0, make([]byte, 8)); !ok || n != 3 {
		t.Errorf("got %d bytes, %v", n, ok)
	}
}

func TestFilterDropsAndAltersWithoutTouchingTheSendersBuffer(t *testing.T) {
	network := netsim.NewNetwork()
	a, b := network.Listen(), network.Listen()
	network.Filter = func(_, _ netip.AddrPort, data []byte) bool {
		data[1] = '!'
		return data[0] == 'y'
	}
	sent, buf := []byte("y."), make([]byte, 8)
	a.Send(0, b.Addr(), []byte("n."))
	a.Send(0, b.Addr(), sent)
	n, from, _ := b.Receive(0, buf)
	if string(buf[:n]) != "y!" || from != a.Addr() || string(sent) != "y." {
		t.Errorf("got %q from %v, and the sender holds %q", buf[:n], from, sent)
	}
}

func TestAnUnreadSocketHoldsABoundedNumber(t *testing.T) {
	network := netsim.NewNetwork()
	a, b := network.Listen(), network.Listen()
	for range 20000 {
		a.Send(0, b.Addr(), nil)
	}
	held := 0
	for _, _, ok := b.Receive(0, nil); ok; _, _, ok = b.Receive(0, nil) {
		held++
	}
	if held != 16384 {
		t.Errorf("held %d", held)
	}
}

func TestValidateNamesTheField(t *testing.T) {
	for name, c := range map[string]netsim.Conditions{
		"latency": {Latency: -1}, "jitter": {Jitter: time.Minute},
		"loss": {Loss: 2}, "duplicate": {Duplicate: -0.1}, "reorder": {Reorder: math.NaN()},
	} {
		if err := c.Validate(); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("bad %s gave %v", name, err)
		}
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	socket := netsim.NewNetwork().Listen()
	link := netsim.Impair(socket, netsim.Conditions{Latency: 80 * ms}, 1)
	buf, now := make([]byte, 100), time.Duration(0)
	// AllocsPerRun warms up with one run of its own.
	if allocs := testing.AllocsPerRun(1, func() {
		for range 1000 {
			now += ms
			link.Send(now, socket.Addr(), buf)
			link.Receive(now, buf)
		}
	}); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
