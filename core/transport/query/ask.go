package query

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

const (
	resendInterval = 300 * time.Millisecond
	// pollInterval is how exact a round trip is.
	pollInterval = time.Millisecond
	// maxWaited is the most that a server may take off its round trip. An empty one reads its socket every 50 ms.
	maxWaited = 60 * time.Millisecond
	// maxRoster limits the players that Ask accepts from a server.
	maxRoster = 1024
)

// ErrNoAnswer is what Ask wraps when the context ends first.
var ErrNoAnswer = errors.New("no answer: check the address, and that UDP reaches it")

// An Answer is a server's status, and how it came.
type Answer struct {
	Status Status
	// Addr is the one of the server's addresses that answered.
	Addr netip.AddrPort
	// RoundTrip leaves out the time that the query waited in the server.
	RoundTrip time.Duration
}

// Ask gets a server's status, resending lost queries until the context ends. It takes what udp.DialAny does. If
// players join or leave between two pages of the roster, one may be missed or listed twice.
func Ask(ctx context.Context, hostport string) (Status, error) {
	answer, err := Fetch(ctx, hostport)
	return answer.Status, err
}

// Fetch is Ask that also gives the address and the round trip.
func Fetch(ctx context.Context, hostport string) (Answer, error) { return ask(ctx, hostport, true) }

// Ping is Fetch with no roster, which takes one round trip.
func Ping(ctx context.Context, hostport string) (Answer, error) { return ask(ctx, hostport, false) }

func ask(ctx context.Context, hostport string, withRoster bool) (Answer, error) {
	socket, server, err := udp.DialAny(ctx, hostport, netip.AddrPort{})
	if err != nil {
		return Answer{}, err
	}
	defer socket.Close()
	ticker := time.NewTicker(pollInterval)
	began := time.Now()
	defer ticker.Stop()
	a := newAsker(socket, server)
	if !withRoster {
		a.query.index = pastRoster
	}
	for {
		switch done, err := a.step(time.Since(began)); {
		case err != nil:
			return Answer{}, fmt.Errorf("%s: %w", hostport, err)
		case done:
			return Answer{Status: a.status, Addr: socket.Remote(), RoundTrip: a.last.roundTrip(socket.StartedAt())}, nil
		}
		select {
		case <-ctx.Done():
			return Answer{}, fmt.Errorf("%s: %w", hostport, ErrNoAnswer)
		case <-ticker.C:
		}
	}
}

// An exchange has the times of one query and its reply.
type exchange struct {
	sentAt, answeredAt, waited time.Duration
}

// roundTrip takes the time at which the address that answered was first sent to.
func (e exchange) roundTrip(startedAt time.Duration) time.Duration {
	return max(e.answeredAt-max(e.sentAt, startedAt)-e.waited, 0)
}

// An asker collects the pages of one status.
type asker struct {
	socket transport.Socket
	server netip.AddrPort
	// query has the nonce of the first query for this page. Each resend adds one, so that a reply says which it
	// answers. sentAt has their times.
	query  header
	sentAt []time.Duration
	status Status
	last   exchange
}

func newAsker(socket transport.Socket, server netip.AddrPort) *asker {
	var nonce [8]byte
	_, _ = rand.Read(nonce[:]) // never fails
	return &asker{socket: socket, server: server, query: header{kind: kindQuery, version: version, nonce: binary.LittleEndian.Uint64(nonce[:])}}
}

func (a *asker) step(now time.Duration) (done bool, err error) {
	var buf [transport.MaxDatagram]byte
	if n, from, ok := a.socket.Receive(now, buf[:]); ok && from == a.server {
		h, ok := decodeHeader(buf[:n])
		if attempt := h.nonce - a.query.nonce; ok && h.kind == kindReply && attempt < uint64(len(a.sentAt)) {
			a.last = exchange{sentAt: a.sentAt[attempt], answeredAt: now}
			if err := a.take(h, buf[headerBytes:n]); err != nil || h.index == 0 {
				return true, err
			}
			a.query.nonce += uint64(len(a.sentAt))
			a.query.index = h.index
			a.sentAt = nil
		}
	}
	if len(a.sentAt) == 0 || now-a.sentAt[len(a.sentAt)-1] >= resendInterval {
		query := a.query
		query.nonce += uint64(len(a.sentAt))
		padded := make([]byte, transport.MaxDatagram)
		copy(padded, query.encode())
		a.socket.Send(now, a.server, padded)
		a.sentAt = append(a.sentAt, now)
	}
	return false, nil
}

func (a *asker) take(h header, body []byte) error {
	if h.version != version {
		return fmt.Errorf("the reply has version %d, and this program reads %d", h.version, version)
	}
	var p page
	if err := json.Unmarshal(body, &p); err != nil {
		return fmt.Errorf("the reply is unreadable: %w", err)
	}
	p.Roster = append(append([]Player{}, a.status.Roster...), p.Roster...)
	if len(p.Roster) > maxRoster || h.index != 0 && h.index <= a.query.index {
		return errors.New("the reply's list of players has no end")
	}
	a.status = p.Status
	a.last.waited = time.Duration(min(max(p.WaitedUs, 0), maxWaited.Microseconds())) * time.Microsecond
	return nil
}
