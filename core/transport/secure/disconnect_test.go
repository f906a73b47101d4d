//go:build cgo

package secure_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// lossy runs a test on a perfect link, and with many seeds on one that loses a third of all datagrams.
func lossy(t *testing.T, test func(p *pair) (got, want transport.Cause)) {
	t.Helper()
	for seed := range uint32(20) {
		link := netsim.Conditions{Latency: 80 * ms, Loss: 0.3 * float64(min(seed, 1))}
		if got, want := test(newPair(t, link, seed)); got != want {
			t.Errorf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}

// deafen drops everything sent to the client for a time.
func (p *pair) deafen(d time.Duration) {
	end := p.Now + d
	p.Network.Filter = func(from, _ netip.AddrPort, _ []byte) bool { return from != p.addr || p.Now >= end }
}

func TestAClientThatWasFrozenLearnsAtOnceThatItTimedOut(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		p.client.Frozen = true
		for range 120 {
			p.play(100 * ms)
			p.link.Move(p.Now) // what is sent meanwhile waits in its socket
		}
		p.client.Frozen = false
		p.play(200 * ms)
		return p.client.Cause(), transport.TimedOut
	})
}

func TestAClientThatTheServerCannotHearLearnsThatItTimedOut(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		p.Network.Filter = func(from, _ netip.AddrPort, _ []byte) bool { return from == p.addr }
		for range 22 { // a download keeps the client from timing out by itself
			p.server.Send(peer, transport.Bulk, nil)
			p.Run(500 * ms)
		}
		return p.client.Cause(), transport.TimedOut
	})
}

func TestAServerLearnsThatItsClientTimedOut(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		p.server.Frozen = true
		p.Run(12 * time.Second)
		p.server.Frozen = false
		p.Run(200 * ms)
		return p.server.Cause(), transport.TimedOut
	})
}

func TestAClientLearnsThatItFellTooFarBehind(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		for range 1100 {
			p.server.Send(peer, transport.Reliable, make([]byte, 1000))
		}
		p.Run(200 * ms)
		return p.client.Cause(), transport.Overflowed
	})
}

func TestAClientLearnsThatTheServerHasStopped(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		p.server.Close()
		p.Run(200 * ms)
		return p.client.Cause(), transport.Stopped
	})
}

func TestAServerLearnsThatItsClientHasLeft(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		p.client.Close()
		p.Run(200 * ms)
		return p.server.Cause(), transport.Closed
	})
}

func TestAClientThatMissedTheDisconnectIsToldAgainAtItsNewAddress(t *testing.T) {
	lossy(t, func(p *pair) (_, _ transport.Cause) {
		p.deafen(2 * time.Second)
		p.server.Abort(peer, transport.Flooded)
		p.play(time.Second)
		p.socket.Rebind(true)
		p.play(3 * time.Second)
		return p.client.Cause(), transport.Flooded
	})
}

func TestALastMessageOutlastsAnOutageThatTheConnectionSurvives(t *testing.T) {
	p := newPair(t, typical, 1)
	p.deafen(7 * time.Second)
	p.server.Send(peer, transport.Reliable, []byte("kicked"))
	p.server.Disconnect(peer)
	p.Until(10*time.Second, "the end", p.client.Ended)
	if got := p.client.Messages(transport.Reliable); len(got) != 1 || p.client.Cause() != transport.Closed {
		t.Errorf("got %q, and then %q", got, p.client.Cause())
	}
}

func TestAClientCannotClaimAServersCause(t *testing.T) {
	for _, cause := range []transport.Cause{transport.Stopped, transport.Flooded, transport.Causes, 255} {
		p := newPair(t, typical, 1)
		p.client.Abort(peer, cause)
		p.Run(200 * ms)
		if got := p.server.Cause(); got != transport.Closed {
			t.Errorf("cause %d was taken for %q", cause, got)
		}
	}
}
