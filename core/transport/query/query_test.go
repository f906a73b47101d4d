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
		r := Respond(socket)
		r.Publish(fullest())
		link := netsim.Conditions{Latency: 250 * time.Millisecond, Jitter: 100 * time.Millisecond, Loss: 0.1, Duplicate: 0.2}
		a := newAsker(netsim.Impair(network.Listen(), link, seed), socket.Addr())
		buf := make([]byte, transport.MaxDatagram)
		for now := time.Duration(0); ; now += 2 * time.Millisecond {
			r.Receive(now, buf)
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

// A wire gives a Responder one datagram, and keeps the reply.
type wire struct {
	transport.Socket
	from        netip.AddrPort
	query, sent []byte
}

func (w *wire) Receive(_ time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	n, ok := copy(buf, w.query), w.query != nil
	w.query = nil
	return n, w.from, ok
}

func (w *wire) Send(_ time.Duration, _ netip.AddrPort, data []byte) { w.sent = data }

func exchange(r *Responder, now time.Duration, sender int, datagram []byte) (reply []byte, passedOn bool) {
	w := &wire{from: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, byte(sender >> 16), byte(sender >> 8), byte(sender)}), 1), query: datagram}
	r.BatchSocket = transport.Batched(w)
	_, _, passedOn = r.Receive(now, make([]byte, transport.MaxDatagram))
	return w.sent, passedOn
}

func padded(size int) []byte {
	return append([]byte("\xff\xff\xff\xffSALQ\x0112345678\x00\x00"), make([]byte, transport.MaxDatagram)...)[:size]
}

func TestTheFormatIsFrozen(t *testing.T) {
	r := Respond(nil)
	r.Publish(Status{Name: "<é>", Map: "valley", Mode: "warfare", Phase: "playing", Players: 1, Slots: 2, Roster: []Player{{"x", "a", 3, false}}})
	want := "\xff\xff\xff\xffSALR\x0112345678\x00\x00" + `{"name":"<é>","map":"valley","mode":"warfare","phase":"playing","players":1,` +
		`"bots":0,"slots":2,"password":false,"draining":false,"roster":[{"name":"x","team":"a","score":3,"bot":false}]}`
	got, _ := exchange(r, 0, 1, padded(1200))
	if string(got) != want {
		t.Errorf("got %q", got)
	}
	if again, passedOn := exchange(r, 0, 1, got); again != nil || !passedOn {
		t.Error("two servers could be set to answer each other")
	}
}

func TestNoReplyIsLargerThanItsQuery(t *testing.T) {
	r := Respond(nil)
	r.Publish(fullest())
	for size := range transport.MaxDatagram + 1 {
		reply, passedOn := exchange(r, time.Duration(size)*time.Second, 1, padded(size))
		if len(reply) > size || passedOn != (reply == nil) || size > 600 && reply == nil {
			t.Fatalf("%d bytes got %d; passed on: %v", size, len(reply), passedOn)
		}
	}
}

func TestRepliesAreLimitedForOneAddressAndForAll(t *testing.T) {
	for _, c := range []struct{ senders, want int }{{1, 10*addressPerSecond + addressBurst}, {1 << 20, 10*totalPerSecond + totalBurst}} {
		r := Respond(nil)
		r.Publish(Status{})
		for i := range 20_000 {
			exchange(r, time.Duration(i)*time.Second/2000, i%c.senders, padded(1200))
		}
		answered, dropped := r.Counters()
		if int(answered) > c.want || int(answered) < c.want-1 || answered+dropped != 20_000 || len(r.byAddress) > maxAddresses {
			t.Errorf("%d senders: %d answered, %d dropped, %d remembered", c.senders, answered, dropped, len(r.byAddress))
		}
		if reply, _ := exchange(r, 10*time.Second, 1<<21, padded(1200)); c.senders == 1 && reply == nil {
			t.Error("one address shut out another")
		}
	}
}

func TestOneBurstFetchesTheRosterOfTheLargestServer(t *testing.T) {
	status := fullest()
	status.Slots = 512
	status.Roster = slices.Repeat(status.Roster, 4)
	network := netsim.NewNetwork()
	server, client := network.Listen(), network.Listen()
	r := Respond(server)
	buf := make([]byte, transport.MaxDatagram)
	r.Publish(status)
	for a, done := newAsker(client, server.Addr()), false; !done; r.Receive(0, buf) {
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
	r := Respond(socket)
	r.Publish(status)
	a := newAsker(network.Listen(), socket.Addr())
	buf := make([]byte, transport.MaxDatagram)
	for now := time.Duration(0); ; now += 2 * time.Millisecond {
		r.Receive(now, buf)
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
