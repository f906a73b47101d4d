//go:build cgo

package session_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func keyed(number byte) func(*dial.Options) {
	return func(o *dial.Options) { o.Key = client.Key{number} }
}

func (p *player) queuePlace() int {
	place, _ := p.QueuePlace()
	return place
}

// wait connects a player, who must end up in the queue.
func (m *match) wait(changes ...func(*dial.Options)) *player {
	m.t.Helper()
	p := m.connect(typical, changes...)
	m.until("the player is in the queue", 5*time.Second, func() bool { return p.queuePlace() > 0 })
	return p
}

// requireQueue checks that each of some players has been told their place.
func (m *match) requireQueue(want ...*player) {
	m.t.Helper()
	m.run(2 * time.Second)
	for i, p := range want {
		if place, length := p.QueuePlace(); place != i+1 || length != len(want) {
			m.t.Fatalf("number %d of %d was told %d of %d; ending: %v", i+1, len(want), place, length, p.Ending())
		}
	}
}

func (m *match) awaitEntry(p *player) {
	m.t.Helper()
	m.until("the player is in", 5*time.Second, func() bool { return p.State() == client.Playing })
}

func TestAVIPPassesAQueueOfTenAndNoOneIsDropped(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 500), maxPlayers: 3, configure: func(c *session.Config) {
		c.FillBots = 3
		c.Admission = admission.Settings{ReservedSlots: 1, QueueLength: 10}
		c.Reserved = func(identity string) bool {
			return identity == client.Key{1}.Identity() || identity == client.Key{2}.Identity()
		}
	}})
	first, second := m.join(typical), m.join(typical)
	var line []*player
	for range 10 {
		line = append(line, m.wait())
	}
	m.refuses(client.ServerFull, "the queue is full")
	m.run(20 * time.Second) // longer than any time-out of joining
	m.requireQueue(line...)

	vip := m.join(typical, keyed(1))
	nextVIP := m.wait(keyed(2))
	m.change(field(t, 400), mode.Kind{})
	m.requireQueue(slices.Concat([]*player{nextVIP}, line)...)
	for _, p := range []*player{first, second, vip} {
		if p.State() != client.Playing {
			t.Fatal(p.Ending())
		}
	}

	first.Leave()
	m.awaitEntry(nextVIP)
	second.Leave()
	m.requireQueue(line...) // the free slot is the reserved one
	vip.Leave()
	m.awaitEntry(line[0])
	m.requireQueue(line[1:]...)
	if rtt := line[0].Stats().RoundTrip; rtt > 150*ms {
		t.Errorf("the wait counts as a round trip of %v", rtt)
	}
	if counters := m.server.Counters(); counters.Players != 2 || counters.Bots != 1 || counters.Malformed != 0 {
		t.Errorf("%+v", counters)
	}
}

func TestALostConnectionCostsNeitherASeatNorAPlace(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 500), maxPlayers: 1, configure: func(c *session.Config) { c.Admission.QueueLength = 2 }})
	seated := m.join(typical, keyed(1))
	next, last := m.wait(keyed(2)), m.wait(keyed(3))
	seated.frozen = true
	next.frozen = true
	m.run(20 * time.Second)
	m.requireQueue(last)
	later := m.wait()

	seated = m.join(typical, keyed(1))
	next = m.wait(keyed(2))
	m.requireQueue(next, last, later)
	again := m.wait(keyed(3))
	m.requireQueue(next, again, later)
	if ending := last.Ending(); ending == nil || ending.Reason != client.Replaced {
		t.Errorf("the older connection has the ending %v", ending)
	}

	seated.frozen = true
	m.until("the seat is no longer held", 80*time.Second, func() bool { return next.State() == client.Playing })
	next.Leave()
	m.awaitEntry(again)
	m.requireQueue(later, m.wait(keyed(2))) // one who quits goes to the back
}

func TestAReconnectorReturnsToItsPlaceAndWaitsForMoreThanAMinute(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 500), maxPlayers: 1, configure: func(c *session.Config) { c.Admission.QueueLength = 2 }})
	seated := m.join(typical)
	p, behind := m.wait(keyed(1)), m.wait()
	p.frozen = true
	m.run(20 * time.Second)
	r := dial.NewReconnectorOver(p.conn, "server", nil, func(_ string, options dial.Options) (*dial.Conn, error) {
		return dial.Over(m.network.Listen(), m.socket.Addr(), options, m.random)
	})
	defer r.Close()
	r.Step(m.now - 20*time.Second)
	m.onTick = func(*sim.Frame) { r.Step(m.now) }
	m.run(70 * time.Second)
	if place, _ := r.Session().QueuePlace(); place != 1 || behind.queuePlace() != 2 || r.Conn() == p.conn {
		t.Fatalf("it has place %d; ending: %v", place, r.Ending())
	}
	seated.Leave()
	m.until("it is in", 5*time.Second, func() bool { return r.Session().State() == client.Playing })
}

func TestTheQueueFollowsBansVIPsSlotsAndADrain(t *testing.T) {
	banned, vip := "", ""
	m := newMatch(t, setup{level: field(t, 500), maxPlayers: 4, configure: func(c *session.Config) {
		c.FillBots = 4
		c.Reserved = func(identity string) bool { return identity == vip }
		c.Banned = func(who roster.Candidate) error {
			if who.LastingID == banned {
				return errors.New("banned")
			}
			return nil
		}
	}})
	first, second := m.join(typical), m.join(typical)
	m.server.SetSlots(1, admission.Settings{QueueLength: 8})
	m.refuses(client.ServerFull, "number 1", func(o *dial.Options) { o.NoQueue = true })
	m.run(time.Second)
	cheat := m.wait(keyed(1))
	plain, friend := m.wait(), m.wait(keyed(2))
	banned = client.Key{1}.Identity()
	vip = client.Key{2}.Identity()
	m.requireQueue(friend, plain)
	if ending := cheat.Ending(); ending == nil || ending.Text != "banned" || m.server.Counters().Bots != 0 {
		t.Errorf("the ending is %v, with %d bots", ending, m.server.Counters().Bots)
	}
	m.server.SetSlots(3, admission.Settings{QueueLength: 8})
	m.awaitEntry(friend)
	m.server.Drain()
	first.Leave()
	m.run(2 * time.Second)
	if ending := plain.Ending(); ending == nil || ending.Reason != client.ServerStopped || second.State() != client.Playing {
		t.Errorf("the ending is %v", ending)
	}
}

func TestATicketMayExpireInTheQueueAndWorksOnlyOnce(t *testing.T) {
	m := lobbyMatch(t, admission.RequireTickets, setup{maxPlayers: 3, configure: func(c *session.Config) {
		c.Admission = admission.Settings{ReservedSlots: 2, QueueLength: 1}
	}})
	seated := m.join(typical, holding(m.issue("ann")))
	ticket := m.issue("bob")
	p := m.wait(holding(ticket))
	m.refuses(client.TicketUsed, "used", holding(ticket))
	if census := m.server.TakeCensus(m.now); census.Capacity != 1 || census.Queued != 1 || len(census.Redeemed) != 2 {
		t.Errorf("%+v", census)
	}
	m.run(2 * ticketLife)
	seated.Leave()
	m.awaitEntry(p)
	if p.Identity() != "account:bob" {
		t.Errorf("they are %q", p.Identity())
	}
}

func TestAnAccountGetsItsPlaceBackWithNoNewTicket(t *testing.T) {
	m := lobbyMatch(t, admission.RequireTickets, setup{maxPlayers: 1, configure: func(c *session.Config) { c.Admission.QueueLength = 2 }})
	seated := m.join(typical, holding(m.issue("ann")))
	ticket := holding(m.issue("bob"))
	m.wait(ticket, keyed(1))
	behind := m.wait(holding(m.issue("cy")))
	m.refuses(client.TicketUsed, "used", ticket, keyed(2))
	p := m.wait(ticket, keyed(1)) // before the server has missed the older connection
	m.requireQueue(p, behind)

	m.run(2 * ticketLife)
	p.frozen = true
	m.run(20 * time.Second)
	later := m.wait(holding(m.issue("di")))
	m.refuses(client.TicketExpired, "expired", ticket, keyed(2))
	p = m.wait(ticket, keyed(1))
	m.requireQueue(p, behind, later)
	if redeemed := m.server.TakeCensus(m.now).Redeemed; len(redeemed) != 4 {
		t.Errorf("the redeemed tickets are %q", redeemed)
	}

	seated.Leave()
	m.awaitEntry(p)
	if p.Identity() != "account:bob" {
		t.Errorf("they are %q", p.Identity())
	}
	m.refuses(client.TicketExpired, "expired", ticket, keyed(1))
}
