package query

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

const (
	infoRequest    = "\xff\xff\xff\xffTSource Engine Query\x00"
	playersRequest = "\xff\xff\xff\xffU"
	rulesRequest   = "\xff\xff\xff\xffV"
)

// challengeFor returns the challenge that the first address gets.
func challengeFor(t *testing.T, r server, now time.Duration) string {
	reply := slices.Concat(r.reply(now, ipv4(1), []byte(infoRequest))...)
	challenge, ok := strings.CutPrefix(string(reply), "\xff\xff\xff\xffA")
	if !ok || len(challenge) != 4 || r.reply(now, ipv4(1), reply) != nil {
		t.Fatalf("got %q, or it was answered in turn", reply)
	}
	return challenge
}

func TestAChallengeIsForOneAddressAndForAWhile(t *testing.T) {
	r := newServer(fullest())
	const began = time.Hour + 29*time.Second
	request := []byte(infoRequest + challengeFor(t, r, began))
	for name, c := range map[string]struct {
		server server
		after  time.Duration
		sender int
		want   byte
	}{
		"at once": {r, 0, 1, 'I'}, "30 s later": {r, 30 * time.Second, 1, 'I'}, "a minute later": {r, time.Minute, 1, 'A'},
		"from another address": {r, 0, 2, 'A'}, "to another server": {newServer(fullest()), 0, 1, 'A'},
	} {
		if reply := c.server.reply(began+c.after, ipv4(c.sender), request); reply[0][4] != c.want {
			t.Errorf("%s: got %q", name, reply)
		}
	}
}

func TestA2SFollowsTheStatus(t *testing.T) {
	r := newServer(Status{Name: "before"})
	challenge := challengeFor(t, r, 0)
	ask := func(request string) string {
		return string(slices.Concat(r.reply(0, ipv4(1), []byte(request+challenge))...))
	}
	ask(infoRequest)
	r.status = &Status{Name: "after", Mode: "warfare", Players: 300, Slots: 512, Queued: 7, Voice: true}
	if info := ask(infoRequest); !strings.Contains(info, "after\x00") || !strings.HasSuffix(info, "cp300,mp512,qp7,warfare,voice\x00") {
		t.Errorf("the info is %q", info)
	}
	if rules := ask(rulesRequest); !strings.Contains(rules, "\x00players\x00300\x00") || !strings.Contains(rules, "\x00queued\x007\x00") {
		t.Errorf("the rules are %q", rules)
	}
}

func TestOneBurstHoldsTheLongestListOfPlayers(t *testing.T) {
	r := newServer(Status{Roster: slices.Repeat([]Player{{Name: strings.Repeat("n", 1000)}}, 512)})
	if parts := r.reply(0, ipv4(1), []byte(playersRequest+challengeFor(t, r, 0))); len(parts) < 50 {
		t.Errorf("got %d parts", len(parts))
	}
}

func TestAResponderPassesOnOtherDatagramsAndAFloodOfQueriesWithNoAllocation(t *testing.T) {
	socket, err := udp.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := Respond(socket)
	defer r.Close()
	client, to, err := udp.Dial(t.Context(), socket.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	query, buf := []byte(infoRequest), make([]byte, transport.MaxDatagram)
	// next sends datagrams within one poll, and returns the first that is passed on.
	next := func(datagrams ...[]byte) []byte {
		for _, datagram := range datagrams {
			client.Send(0, to, datagram)
		}
		for began := time.Now(); time.Since(began) < 10*time.Second; {
			if n, _, ok := r.Receive(0, buf); ok {
				return buf[:n]
			}
		}
		return nil
	}
	play := []byte("play")
	allocations := testing.AllocsPerRun(maxWaiting-1, func() {
		if got := next(query, play); !bytes.Equal(got, play) {
			t.Fatalf("got %q", got)
		}
	})
	if got := next(query); !bytes.Equal(got, query) || allocations != 0 {
		t.Errorf("the query after the last of a poll gave %q; %v allocations", got, allocations)
	}
}
