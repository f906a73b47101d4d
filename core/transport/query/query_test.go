package query

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// fullest returns the largest status: every text is at its limit, in characters that JSON escapes.
func fullest() Status {
	long := strings.Repeat(`"`, 64)
	s := Status{Name: long, Map: long, Mode: long, Phase: "warm-up", Players: 128, Slots: 128, Password: true}
	for i := range 128 {
		s.Roster = append(s.Roster, Player{Name: fmt.Sprintf("%03d%s", i, long[:29]), Team: "b", Score: -1 << 31, Bot: i%2 == 0})
	}
	return s
}

func TestAFullRosterArrivesOverABadLink(t *testing.T) {
	for seed := range uint64(20) {
		network := netsim.NewNetwork()
		socket := network.Listen()
		r := newServer(fullest())
		link := netsim.Conditions{Latency: 250 * time.Millisecond, Jitter: 100 * time.Millisecond, Loss: 0.1, Duplicate: 0.2}
		a := newAsker(netsim.Impair(network.Listen(), link, seed), socket.Addr())
		for now := time.Duration(0); ; now += 2 * time.Millisecond {
			r.serve(now, socket)
			if done, err := a.step(now); err != nil || now > time.Minute {
				t.Fatalf("after %v: %v", now, err)
			} else if done {
				break
			}
		}
		if diff := cmp.Diff(fullest(), a.status); diff != "" {
			t.Fatal(diff)
		}
	}
}

// A server answers queries in virtual time.
type server struct {
	*answerer
	status *Status
}

func newServer(status Status) server { return server{newAnswerer(), &status} }

// reply returns the datagrams that one gets.
func (s server) reply(now time.Duration, from netip.Addr, datagram []byte) [][]byte {
	q, ok := parseRequest(datagram)
	if !ok {
		return nil
	}
	q.at, q.from = now, netip.AddrPortFrom(from, 1)
	return s.answer(q, s.status)
}

func (s server) serve(now time.Duration, socket transport.Socket) {
	buf := make([]byte, transport.MaxDatagram)
	for n, from, ok := socket.Receive(now, buf); ok; n, from, ok = socket.Receive(now, buf) {
		for _, datagram := range s.reply(now, from.Addr(), buf[:n]) {
			socket.Send(now, from, datagram)
		}
	}
}

// ipv4 gives each number a network of its own, and oneNetwork an address in the same /64.
func ipv4(n int) netip.Addr {
	return netip.AddrFrom4([4]byte{127, byte(n >> 16), byte(n >> 8), byte(n)})
}

func oneNetwork(n int) netip.Addr {
	return netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 14: byte(n >> 8), 15: byte(n)})
}

func padded(size int) []byte {
	return append([]byte("\xff\xff\xff\xffSALQ\x0112345678\x00\x00"), make([]byte, transport.MaxDatagram)...)[:size]
}

func TestTheFormatIsFrozen(t *testing.T) {
	r := newServer(Status{Name: "<é>", Map: "valley", Mode: "warfare", Phase: "playing", Players: 1, Slots: 2, Roster: []Player{{"x", "a", 3, false, 9}}})
	want := "\xff\xff\xff\xffSALR\x0112345678\x00\x00" + `{"name":"<é>","map":"valley","mode":"warfare","phase":"playing","players":1,` +
		`"bots":0,"slots":2,"password":false,"draining":false,"roster":[{"name":"x","team":"a","score":3,"bot":false}]}`
	got := slices.Concat(r.reply(0, ipv4(1), padded(1200))...)
	if string(got) != want {
		t.Errorf("got %q", got)
	}
	if r.reply(0, ipv4(1), got) != nil {
		t.Error("two servers could be set to answer each other")
	}
}

func TestNoReplyIsLargerThanItsQuery(t *testing.T) {
	r := newServer(fullest())
	for size := range transport.MaxDatagram + 1 {
		for _, query := range []string{string(padded(size)), infoRequest, playersRequest, rulesRequest, "\xff\xff\xff\xffW"} {
			query = (query + strings.Repeat("\x00", size))[:size]
			reply := slices.Concat(r.reply(time.Duration(size)*time.Second, ipv4(1), []byte(query))...)
			if len(reply) > size || size > 600 && reply == nil {
				t.Fatalf("%d bytes of %.20q got %d", size, query, len(reply))
			}
		}
	}
}

func TestRepliesAreLimitedForOneNetworkAndForAll(t *testing.T) {
	for name, kind := range map[string]struct {
		each, all transport.Rate
		query     func(server, time.Duration, netip.Addr) []byte
	}{
		"pages":      {pagesToEach, pagesInAll, func(server, time.Duration, netip.Addr) []byte { return padded(1200) }},
		"challenges": {challengesToEach, challengesInAll, func(server, time.Duration, netip.Addr) []byte { return []byte(infoRequest) }},
		"A2S": {a2sToEach, a2sInAll, func(s server, now time.Duration, from netip.Addr) []byte {
			return append([]byte(playersRequest), s.challenger.ChallengeReply(now, from)[5:]...)
		}},
	} {
		for rate, sender := range map[transport.Rate]func(int) netip.Addr{kind.each: oneNetwork, kind.all: ipv4} {
			const queries, seconds = 6000, 3
			r := newServer(Status{Roster: fullest().Roster[:40]})
			datagrams := 0
			for i := range queries {
				now := time.Duration(i) * seconds * time.Second / queries
				datagrams += len(r.reply(now, sender(i), kind.query(r, now, sender(i))))
			}
			c := r.counters()
			counted := c.Answered + c.Dropped + c.A2SAnswered + c.A2SChallenged + c.A2SDropped
			if want := seconds*rate.PerSecond + rate.Burst; datagrams > want || datagrams < want-2 || counted != queries {
				t.Errorf("%s at %+v: %d datagrams; %+v", name, rate, datagrams, c)
			}
			if now := seconds * time.Second; rate == kind.each && r.reply(now, ipv4(1), kind.query(r, now, ipv4(1))) == nil {
				t.Errorf("%s: one network shut out another", name)
			}
		}
	}
}

func TestARoundTripIsThatOfTheQueryWhichWasAnswered(t *testing.T) {
	const latency, waited = 400 * time.Millisecond, 30 * time.Millisecond // longer than the wait before a resend
	network := netsim.NewNetwork()
	socket := network.Listen()
	a := newAsker(netsim.Impair(network.Listen(), netsim.Conditions{Latency: latency}, 1), socket.Addr())
	a.query.index = pastRoster
	r, buf := newServer(fullest()), make([]byte, transport.MaxDatagram)
	var arrived []request
	for now, done := time.Duration(0), false; !done && now < time.Minute; now += time.Millisecond {
		done, _ = a.step(now)
		if n, from, ok := socket.Receive(now, buf); ok {
			q, _ := parseRequest(buf[:n])
			q.at, q.from = now, from
			q.waited = waited
			arrived = append(arrived, q)
		}
		// The first query is lost.
		if len(arrived) > 1 && now == arrived[1].at+waited {
			socket.Send(now, arrived[1].from, r.answer(arrived[1], r.status)[0])
		}
	}
	if got := a.last.roundTrip(0); got < latency || got > latency+2*time.Millisecond || a.status.Players != 128 || len(a.status.Roster) != 0 {
		t.Errorf("a round trip of %v, and %+v", got, a.status)
	}
}

func TestOneBurstFetchesTheRosterOfTheLargestServer(t *testing.T) {
	status := fullest()
	status.Slots = 512
	status.Roster = slices.Repeat(status.Roster, 4)
	network := netsim.NewNetwork()
	socket, client := network.Listen(), network.Listen()
	r := newServer(status)
	for a, done := newAsker(client, socket.Addr()), false; !done; r.serve(0, socket) {
		var err error
		if done, err = a.step(0); err != nil || r.dropped.Load() != 0 {
			t.Fatalf("stopped after %d players: %v", len(a.status.Roster), err)
		}
	}
}

func TestABadReplyIsAnError(t *testing.T) {
	for want, page := range map[string]struct {
		header
		body string
	}{
		"version 2": {header{version: 2}, "{}"}, "unreadable": {header{version: 1}, "{"}, "no end": {header{version: 1, index: 5}, "{}"},
	} {
		a := asker{query: header{index: 5}}
		if err := a.take(page.header, []byte(page.body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheLargestRosterOfTheLongestNamesArrivesInTime(t *testing.T) {
	status := fullest()
	status.Slots = 512
	status.Roster = nil
	for i := range status.Slots {
		status.Roster = append(status.Roster, Player{Name: strings.Repeat("कि", 32), Team: "b", Score: 1000 + i})
	}
	status.Name = "a name of the usual length"
	status.Map = "valley"
	status.Mode = "warfare"
	network := netsim.NewNetwork()
	socket := network.Listen()
	r := newServer(status)
	a := newAsker(network.Listen(), socket.Addr())
	for now := time.Duration(0); ; now += 2 * time.Millisecond {
		r.serve(now, socket)
		if done, err := a.step(now); err != nil || now > 5*time.Second {
			t.Fatalf("after %v: %v", now, err)
		} else if done {
			break
		}
	}
	if diff := cmp.Diff(status, a.status); diff != "" {
		t.Fatal(diff)
	}
}
