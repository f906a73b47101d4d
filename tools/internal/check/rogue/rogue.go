// Package rogue plays badly behaved clients of this game, to try the guards of a server that the same
// program has started. It talks to loopback alone, each rogue at a fixed and modest rate, and nothing
// that is shipped imports it.
package rogue

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

const (
	// stepInterval is how often each rogue acts.
	stepInterval = 10 * time.Millisecond
	// redialPause has a rogue that keeps being thrown out come back twice as often as a server allows.
	redialPause = 250 * time.Millisecond
)

// A Tally is what one rogue did, and what it got for that.
type Tally struct {
	Name string
	// Dials counts its connections, and Entries those that got into the match.
	Dials, Entries int
	// SentBytes and ReceivedBytes include the IP and UDP headers.
	SentBytes, ReceivedBytes int
	// Endings counts the connections that the server ended, by its reason.
	Endings map[string]int
}

// A rogue has a loopback address of its own, as a server's allowances go by address.
type rogue struct {
	habit
	Tally
	from   netip.Addr
	server netip.AddrPort
	random *rand.Rand
	visit  *visit
	dialAt time.Duration
}

// Run has one rogue of each kind misbehave until the context ends. Their addresses are from 127.0.0.2 on,
// which Linux and Windows have by themselves.
func Run(ctx context.Context, server netip.AddrPort, seed uint64) ([]Tally, error) {
	if !server.Addr().IsLoopback() {
		return nil, fmt.Errorf("%v is not on loopback: rogues are only for a server of this program's own", server)
	}
	var rogues [Count]rogue
	for i, habit := range habits {
		rogues[i] = rogue{
			habit: habit, Tally: Tally{Name: habit.name, Endings: map[string]int{}}, server: server,
			from: netip.AddrFrom4([4]byte{127, 0, 0, byte(2 + i)}), random: rand.New(rand.NewPCG(seed, uint64(i))),
		}
		defer rogues[i].hangUp()
	}
	ticker := time.NewTicker(stepInterval)
	defer ticker.Stop()
	for began := time.Now(); ctx.Err() == nil; <-ticker.C {
		for i := range rogues {
			if err := rogues[i].step(time.Since(began)); err != nil {
				return nil, fmt.Errorf("the rogue %q: %w", rogues[i].name, err)
			}
		}
	}
	var tallies []Tally
	for i := range rogues {
		tallies = append(tallies, rogues[i].Tally)
	}
	return tallies, nil
}

func (r *rogue) step(now time.Duration) (err error) {
	if r.visit == nil {
		if now < r.dialAt {
			return nil
		}
		r.visit, err = r.dial(now)
		if err != nil {
			return err
		}
	}
	v := r.visit
	v.poll(now)
	r.act(v)
	v.host.Flush(now)
	if v.over {
		r.hangUp()
		r.dialAt = now
		if !r.eager {
			r.dialAt += redialPause
		}
	}
	return nil
}

func (r *rogue) hangUp() {
	if r.visit != nil {
		r.visit.host.Close()
		r.visit = nil
	}
}

// A line is a rogue's socket. It talks to the server alone, and can be made deaf or mute.
type line struct {
	*udp.Socket
	rogue      *rogue
	deaf, mute bool
	// sent has the latest datagrams.
	sent recent
}

func (l *line) Send(now time.Duration, _ netip.AddrPort, data []byte) {
	l.sent.add(data)
	l.write(now, data)
}

func (l *line) write(now time.Duration, data []byte) {
	if !l.mute {
		l.rogue.SentBytes += transport.HeaderBytes + len(data)
		l.Socket.Send(now, l.rogue.server, data)
	}
}

func (l *line) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	for {
		if n, from, ok = l.Socket.Receive(now, buf); !ok {
			return n, from, false
		}
		l.rogue.ReceivedBytes += transport.HeaderBytes + n
		if !l.deaf {
			return n, from, true
		}
	}
}

// recent keeps copies of the last few things that were sent.
type recent struct {
	kept  [64][]byte
	count int
}

func (r *recent) add(data []byte) {
	slot := &r.kept[r.count%len(r.kept)]
	*slot, r.count = append((*slot)[:0], data...), r.count+1
}

func (r *recent) any(random *rand.Rand) []byte {
	return r.kept[random.IntN(max(min(r.count, len(r.kept)), 1))]
}
