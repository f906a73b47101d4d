// Package rogue runs misbehaving clients, to test the defences of a server that the soak test has started. It
// talks only to loopback, each rogue at a fixed and modest rate. No shipped program imports it.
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
	// redialPause makes a rogue that keeps being disconnected reconnect twice as often as a server allows.
	redialPause = 250 * time.Millisecond
)

// A Report counts what one rogue sent and received.
type Report struct {
	Name string
	// Dials counts its connections, and Entries those that got into the match.
	Dials, Entries int
	// SentBytes and ReceivedBytes include the IP and UDP headers.
	SentBytes, ReceivedBytes int
	// Endings counts the connections that the server ended, by its reason.
	Endings map[string]int
}

// A rogue is one misbehaving client. It has its own loopback address, since a server's rate limits are per address.
type rogue struct {
	behaviour
	Report
	from       netip.Addr
	server     netip.AddrPort
	random     *rand.Rand
	connection *connection
	dialAt     time.Duration
}

// Run runs one rogue of each kind until the context ends. Their addresses start at 127.0.0.2, which needs no
// set-up on Linux or Windows.
func Run(ctx context.Context, server netip.AddrPort, seed uint64) ([]Report, error) {
	if !server.Addr().IsLoopback() {
		return nil, fmt.Errorf("%v is not on loopback: rogues are only for a server of this program's own", server)
	}
	var rogues [Count]rogue
	for i, behaviour := range behaviours {
		rogues[i] = rogue{
			behaviour: behaviour, Report: Report{Name: behaviour.name, Endings: map[string]int{}}, server: server,
			from: netip.AddrFrom4([4]byte{127, 0, 0, byte(2 + i)}), random: rand.New(rand.NewPCG(seed, uint64(i))),
		}
		defer rogues[i].disconnect()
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
	var reports []Report
	for i := range rogues {
		reports = append(reports, rogues[i].Report)
	}
	return reports, nil
}

func (r *rogue) step(now time.Duration) (err error) {
	if r.connection == nil {
		if now < r.dialAt {
			return nil
		}
		r.connection, err = r.dial(now)
		if err != nil {
			return err
		}
	}
	c := r.connection
	c.poll(now)
	r.act(c)
	c.host.Flush(now)
	if c.over {
		r.disconnect()
		r.dialAt = now
		if !r.eager {
			r.dialAt += redialPause
		}
	}
	return nil
}

func (r *rogue) disconnect() {
	if r.connection != nil {
		r.connection.host.Close()
		r.connection = nil
	}
}

// A faultySocket is a rogue's socket. It talks only to the server, and can be set to drop all that it receives or sends.
type faultySocket struct {
	*udp.Socket
	rogue                      *rogue
	dropIncoming, dropOutgoing bool
	// sent has the latest datagrams.
	sent history
}

func (s *faultySocket) Send(now time.Duration, _ netip.AddrPort, data []byte) {
	s.sent.add(data)
	s.write(now, data)
}

func (s *faultySocket) write(now time.Duration, data []byte) {
	if !s.dropOutgoing {
		s.rogue.SentBytes += transport.HeaderBytes(s.rogue.server.Addr()) + len(data)
		s.Socket.Send(now, s.rogue.server, data)
	}
}

func (s *faultySocket) Receive(now time.Duration, buf []byte) (n int, from netip.AddrPort, ok bool) {
	for {
		if n, from, ok = s.Socket.Receive(now, buf); !ok {
			return n, from, false
		}
		s.rogue.ReceivedBytes += transport.HeaderBytes(s.rogue.server.Addr()) + n
		if !s.dropIncoming {
			return n, from, true
		}
	}
}

// A history keeps copies of the last few datagrams or messages sent.
type history struct {
	kept  [64][]byte
	count int
}

func (r *history) add(data []byte) {
	slot := &r.kept[r.count%len(r.kept)]
	*slot, r.count = append((*slot)[:0], data...), r.count+1
}

func (r *history) any(random *rand.Rand) []byte {
	return r.kept[random.IntN(max(min(r.count, len(r.kept)), 1))]
}
