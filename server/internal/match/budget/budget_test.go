package budget

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

func TestCreditCarriesOverAndIsOverdrawnOnlySoFar(t *testing.T) {
	var b Budget
	for range 10 {
		b.Refill(MaxKbps)
	}
	if b.CreditBytes() != 2*MaxIntervalBytes {
		t.Errorf("an idle client has saved up %d bytes", b.CreditBytes())
	}
	b.Charge(100)
	if spent := 2*MaxIntervalBytes - b.CreditBytes(); spent != 100+DatagramOverheadBytes {
		t.Errorf("a message of 100 bytes cost %d", spent)
	}
	b.Charge(1 << 20)
	for range 3 {
		b.Refill(MaxKbps)
	}
	if b.CreditBytes() != MaxIntervalBytes {
		t.Errorf("three intervals after a huge message there are %d bytes", b.CreditBytes())
	}
}

func TestTheHostsLimitBoundsTheRefill(t *testing.T) {
	var b Budget
	b.Refill(MinKbps)
	if b.CreditBytes() != MinIntervalBytes {
		t.Errorf("%d bytes", b.CreditBytes())
	}
}

// A link carries all that a budget allows, through a queue that drains at a rate.
type link struct {
	Budget
	tick        sim.Tick
	baseRTT     time.Duration
	kbps        int
	queuedBytes int
	// With lossOneIn set, the link drops one snapshot in that many.
	lossOneIn int
}

func (l *link) run(seconds int) {
	for i := range seconds * sim.TickRate / snapshot.Interval {
		l.tick += snapshot.Interval
		l.Refill(MaxKbps)
		sent := l.CreditBytes()
		l.Charge(sent - DatagramOverheadBytes)
		l.queuedBytes = max(l.queuedBytes+sent-l.kbps*MaxIntervalBytes/MaxKbps, 0)
		if l.lossOneIn == 0 || i%l.lossOneIn != 0 {
			l.ObserveAck(l.tick, l.baseRTT+time.Duration(8*l.queuedBytes/l.kbps)*time.Millisecond)
		}
	}
}

func TestCongestionControlFindsALinksRateAndRecovers(t *testing.T) {
	l := link{baseRTT: 80 * time.Millisecond, kbps: 1000}
	l.run(5)
	if l.Kbps() != MaxKbps || l.RTT() != l.baseRTT || l.Loss() != 0 {
		t.Errorf("a clear link has %d kbps, an RTT of %v and a loss of %v", l.Kbps(), l.RTT(), l.Loss())
	}
	l.kbps = 90
	l.run(15)
	if l.Kbps() < 55 || l.Kbps() > 110 || l.RTT() > 200*time.Millisecond {
		t.Errorf("a link of 90 kbps is sent %d, and has an RTT of %v", l.Kbps(), l.RTT())
	}
	l.kbps = 1000
	l.run(15)
	if l.Kbps() != MaxKbps {
		t.Errorf("%d kbps after the link has cleared", l.Kbps())
	}
}

func TestALongerRouteIsNotTakenForCongestionForLong(t *testing.T) {
	l := link{baseRTT: 80 * time.Millisecond, kbps: 1000}
	l.run(2)
	l.baseRTT = 230 * time.Millisecond
	l.run(1)
	cut := l.Kbps()
	l.run(2)
	if cut == MaxKbps || l.Kbps() != MaxKbps {
		t.Errorf("%d kbps at first, and then %d", cut, l.Kbps())
	}
}

func TestOnlyHeavyLossCutsTheRate(t *testing.T) {
	for lossOneIn, want := range map[int]int{10: MaxKbps, 2: MinKbps} {
		l := link{baseRTT: 80 * time.Millisecond, kbps: 1000, lossOneIn: lossOneIn}
		l.run(20)
		if l.Kbps() < want || l.Kbps() > want+5 {
			t.Errorf("with one in %d lost it sends %d kbps", lossOneIn, l.Kbps())
		}
	}
}

func TestResendsComeOutOfTheBudgetAndManyCutIt(t *testing.T) {
	l := link{baseRTT: 80 * time.Millisecond, kbps: 1000}
	for range 5 * sim.TickRate / snapshot.Interval {
		l.tick += snapshot.Interval
		l.Refill(MaxKbps)
		before := l.CreditBytes()
		l.ChargeResent(before / 2)
		if l.CreditBytes() != before-before/2 {
			t.Fatalf("half of %d bytes left %d", before, l.CreditBytes())
		}
		l.Charge(l.CreditBytes() - DatagramOverheadBytes)
		l.ObserveAck(l.tick, l.baseRTT)
	}
	if l.Kbps() > MaxKbps/2 {
		t.Errorf("%d kbps, though half is resent", l.Kbps())
	}
}
