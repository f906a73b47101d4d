//go:build cgo

package session_test

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

const ticketLife = 10 * time.Second

var (
	lobbyKey   = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	lobbyTrust = admission.Trust{Server: "here", Keys: []ed25519.PublicKey{lobbyKey.Public().(ed25519.PublicKey)}, Origin: time.Unix(1_800_000_000, 0)}
)

func lobbyMatch(t *testing.T, policy admission.TicketPolicy, s setup) *match {
	configure := s.configure
	s.level = field(t, 500)
	s.configure = func(c *session.Config) {
		c.Tickets = policy
		if configure != nil {
			configure(c)
		}
	}
	m := newMatch(t, s)
	m.server.Trust(lobbyTrust)
	return m
}

func (m *match) issue(account string, changes ...func(*ticket.Claims)) string {
	m.t.Helper()
	claims := ticket.Claims{
		ID: fmt.Sprint(m.random.Uint64()), Server: "here", Player: account, Name: "the " + account, Team: sim.TeamB,
		Expires: lobbyTrust.Origin.Add(m.now + ticketLife),
	}
	for _, change := range changes {
		change(&claims)
	}
	text, err := ticket.Sign(lobbyKey, claims)
	check(m.t, err)
	return text
}

func as(name, password string) func(*dial.Options) {
	return func(o *dial.Options) {
		o.Name = name
		o.Password = password
	}
}

func holding(ticket string) func(*dial.Options) { return func(o *dial.Options) { o.Ticket = ticket } }

func (m *match) refuses(reason client.Reason, text string, changes ...func(*dial.Options)) {
	m.t.Helper()
	p := m.connect(delayed, changes...)
	m.until("the server has answered", 5*time.Second, func() bool { return p.State() >= client.Playing })
	if e := p.Ending(); e == nil || e.Reason != reason || !strings.Contains(e.Text, text) {
		m.t.Fatalf("got %+v, want reason %d with %q", e, reason, text)
	}
}

func (m *match) accounts() (accounts []string) {
	for _, p := range m.server.Players() {
		accounts = append(accounts, p.Account)
	}
	slices.Sort(accounts)
	return accounts
}

func TestAPlayerSpawnsAsTheTicketSaysWhateverTheClientClaims(t *testing.T) {
	var seen mode.Player
	m := lobbyMatch(t, admission.RequireTickets, setup{settings: brief(), mode: scripted(func(m *mode.Match) {
		if len(m.Players) > 0 {
			seen = m.Players[0]
		}
	})})
	dressed := func(c *ticket.Claims) {
		c.Loadout = "sniper"
		c.Cosmetics = "hat=red"
		c.Party = "friends"
	}
	p := m.join(typical, holding(m.issue("ann", dressed)), func(o *dial.Options) {
		o.Name = ""
		o.Cosmetics = "crown"
		o.Loadout = "assault"
	})
	m.settle(p)
	loadouts := m.world.Rules().Loadouts
	sniper := uint8(rules.Index(loadouts, "sniper"))
	predicted, _ := p.Predicted()
	if got, _ := p.Member(p.ID()); got.Name != "the ann" || got.Cosmetics != "hat=red" || got.Team != sim.TeamB || seen.Account != "ann" || seen.Party != "friends" {
		t.Errorf("the client has %+v, and the mode %+v", got, seen)
	}
	if truth := m.frame().Player(p.ID()); truth.Loadout != sniper || predicted.Loadout != sniper || p.Loadout() != "sniper" {
		t.Errorf("loadout %d, predicted as %d, with %q to come", truth.Loadout, predicted.Loadout, p.Loadout())
	}

	q := m.connect(delayed, holding(m.issue("bob", dressed)))
	m.until("the welcome", time.Second, func() bool { return q.Loadout() == "sniper" })
	q.SetLoadout("assault")
	m.run(time.Second)
	if m.frame().Player(q.ID()).Loadout != sniper {
		t.Error("a client overrode the first life's loadout")
	}
	m.fall(q)
	m.until("the second life", 20*time.Second, func() bool { return m.frame().Player(q.ID()).Alive() })
	if got := loadouts[m.frame().Player(q.ID()).Loadout].Name; got != "assault" {
		t.Errorf("the second life has %s", got)
	}
}

func TestEachBadTicketIsRefusedWithItsOwnReason(t *testing.T) {
	m := lobbyMatch(t, admission.RequireTickets, setup{})
	good := m.issue("ann")
	late := m.issue("bob")
	skewed := m.issue("cat")
	altered := []byte(good)
	altered[slices.Index(altered[20:], 'c')+20]++
	m.refuses(client.TicketMissing, "through its lobby")
	m.refuses(client.TicketInvalid, "altered", holding(string(altered)))
	m.refuses(client.TicketInvalid, "cannot be read", holding(strings.Repeat("?", wire.MaxTicketBytes)), as(strings.Repeat("n", 32), strings.Repeat("p", 64)))
	m.refuses(client.TicketWrongServer, "another server", holding(m.issue("ann", func(c *ticket.Claims) { c.Server = "there" })))
	first := m.join(delayed, holding(good))
	m.refuses(client.TicketUsed, "used already", holding(good))
	if first.State() != client.Playing {
		t.Error("a used ticket put its owner out")
	}
	m.run(ticketLife + 3*time.Second - m.now)
	m.join(delayed, holding(skewed))
	m.run(2 * time.Second)
	m.refuses(client.TicketExpired, "expired", holding(late))

	setBack := lobbyTrust
	setBack.Origin = setBack.Origin.Add(-time.Minute)
	m.server.Trust(setBack)
	m.refuses(client.TicketUsed, "used already", holding(good))
}

func TestAServerRecoversFromALobbyWhoseClockWasAheadAndTakesNoTicketTwice(t *testing.T) {
	m := lobbyMatch(t, admission.RequireTickets, setup{})
	before := m.issue("ann")
	m.join(delayed, holding(before))

	ahead := lobbyTrust
	ahead.Origin = ahead.Origin.Add(time.Hour)
	m.server.Trust(ahead)
	during := m.issue("bob", func(c *ticket.Claims) { c.Expires = c.Expires.Add(time.Hour) })
	m.join(delayed, holding(during))
	m.run(8 * time.Second)
	m.server.TakeCensus(m.now)

	m.server.Trust(lobbyTrust)
	m.join(delayed, holding(m.issue("cat")))
	m.refuses(client.TicketUsed, "used already", holding(before))
	m.refuses(client.TicketUsed, "used already", holding(during))
	if cutoff := m.server.TakeCensus(m.now).Cutoff; cutoff.After(lobbyTrust.Origin.Add(m.now)) {
		t.Errorf("the lobby is told to free the seats of all tickets up to %v", cutoff)
	}
}

func TestARefusalThatIsNoFaultOfTheTicketDoesNotSpendIt(t *testing.T) {
	m := lobbyMatch(t, admission.RequireTickets, setup{maxPlayers: 1, configure: func(c *session.Config) { c.Password = "open" }})
	ann, bob := m.issue("ann"), m.issue("bob")
	m.refuses(client.BadPassword, "wrong", holding(ann), as("a", "shut"))
	first := m.join(delayed, holding(ann), as("a", "open"))
	m.refuses(client.ServerFull, "full", holding(bob), as("b", "open"))
	first.conn.Close()
	m.run(time.Second)
	m.join(delayed, holding(bob), as("b", "open"))
}

func TestAnAccountComesBackWithNoNewTicketAndIsNeverInTwice(t *testing.T) {
	m := lobbyMatch(t, admission.AllowTickets, setup{})
	spent := m.issue("ann")
	first := m.join(delayed, holding(spent))
	m.fall(first)
	first.frozen = true
	m.until("the drop is noticed", 30*time.Second, func() bool { return len(m.accounts()) == 0 })
	if census := m.server.TakeCensus(m.now); !slices.Equal(census.Teams, []int{0, 1}) || len(census.Redeemed) != 1 || len(m.server.TakeCensus(m.now).Redeemed) != 0 {
		t.Errorf("with one dropped: %+v", census)
	}
	first.Leave()
	m.run(ticketLife)
	second := m.join(delayed, holding(spent), returning(first))
	m.requireStanding(second, sim.TeamB, 1)

	third := m.join(delayed, holding(m.issue("ann")))
	m.requireStanding(third, sim.TeamB, 1)
	if second.Ending() == nil || second.Ending().Reason != client.Replaced {
		t.Errorf("the older connection: %v", second.Ending())
	}
	m.refuses(client.Dismissed, "signed in has that name", as("THE ANN", ""))
	m.join(delayed, returning(second))
	if got := m.accounts(); !slices.Equal(got, []string{"", "ann"}) || third.State() != client.Playing {
		t.Errorf("after the old rejoin key was tried: %q", got)
	}

	check(t, m.server.Kick(third.ID(), "out"))
	m.refuses(client.TicketExpired, "expired", holding(spent), returning(third))
	if census := m.server.TakeCensus(m.now); census.Teams[0]+census.Teams[1] != 1 || !census.Cutoff.Equal(lobbyTrust.Origin.Add(m.now-5*time.Second)) {
		t.Errorf("with one kicked: %+v", census)
	}
}

func TestAServerWithNoLobbyIgnoresATicket(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 500)})
	m.join(delayed, holding(m.issue("ann")))
	if p := m.server.Players()[0]; p.Account != "" || p.Name != "player 0" || p.Team != sim.TeamA {
		t.Errorf("got %+v", p)
	}
}

func TestBalancingAndANewMapPartNoParty(t *testing.T) {
	idle := scripted(func(*mode.Match) {})
	m := lobbyMatch(t, admission.RequireTickets, setup{mode: idle, settings: brief()})
	for i, team := range []sim.Team{sim.TeamB, sim.NoTeam, sim.TeamA} {
		m.join(delayed, holding(m.issue(fmt.Sprint("friend", i), func(c *ticket.Claims) {
			c.Party = "friends"
			c.Team = team
		})))
	}
	m.join(delayed, holding(m.issue("loner")))
	requireTeams := func() {
		t.Helper()
		for _, p := range m.players {
			m.fall(p)
		}
		m.run(8 * time.Second)
		for _, p := range m.server.Players() {
			if alone := p.Account == "loner"; alone != (p.Team == sim.TeamA) || !m.frame().Player(p.ID).Alive() {
				t.Errorf("got %+v", p)
			}
		}
	}
	m.run(3 * time.Second)
	requireTeams()
	next := stillYard(t)
	m.change(next, idle)
	m.until("all are in the next match", 10*time.Second, func() bool { return m.allPlay(next) })
	requireTeams()
}

func TestAResultCountsEachPlayerOnceAndIsSavedBeforeAnyoneHearsOfTheEnd(t *testing.T) {
	var results []referee.Result
	end, saved := false, make(chan struct{})
	ending := scripted(func(m *mode.Match) {
		if end {
			m.End(sim.TeamB)
		}
	})
	m := lobbyMatch(t, admission.AllowTickets, setup{mode: ending, settings: brief(func(s *mode.Settings) {
		s.WarmupS = 4
		s.TeamBalance = false
	}), configure: func(c *session.Config) {
		c.Finished = func(r referee.Result) <-chan struct{} {
			results = append(results, r)
			return saved
		}
	}})
	early := m.join(delayed, holding(m.issue("early")))
	leaver := m.join(delayed, holding(m.issue("leaver")))
	dropper := m.join(delayed, holding(m.issue("dropper")))
	direct := m.join(delayed)
	early.conn.Close()
	m.until("play begins", 5*time.Second, func() bool { return direct.Match().Phase == state.Playing })
	m.fall(leaver)
	leaver.conn.Close()
	m.fall(dropper)
	dropper.conn.Close()
	m.run(5 * time.Second) // until they may respawn
	dropper = m.join(delayed, returning(dropper))
	m.fall(dropper)
	dropper.conn.Close()
	m.run(62 * time.Second)
	m.fall(m.join(delayed, holding(m.issue("dropper"))))

	end = true
	m.run(time.Second)
	if len(results) != 1 || direct.Match().Phase != state.Playing || m.server.State().Winner != sim.NoTeam {
		t.Fatalf("before the disk has answered: %d results, and %+v", len(results), direct.Match())
	}
	close(saved)
	m.until("the results are shown", 200*ms, func() bool { return direct.Match().Phase == state.Results })
	var got []string
	for _, line := range results[0].Players {
		got = append(got, fmt.Sprint(line.Account, "/", line.Name, " ", line.Team, " ", line.Deaths, " ", line.Played.Truncate(2*time.Second)))
	}
	r := results[0]
	want := []string{fmt.Sprint("/player 3 1 0 ", r.Length.Truncate(2*time.Second)), "dropper/the dropper 2 3 4s", "leaver/the leaver 2 1 0s"}
	if !slices.Equal(got, want) || r.Winner != sim.TeamB || r.Map != "field" || r.Length < 66*time.Second {
		t.Errorf("got %q, want %q, in %+v", got, want, r)
	}

	saved = make(chan struct{})
	m.change(field(t, 400), ending)
	m.until("a match that ends in its warm-up is over", 5*time.Second, m.server.Over)
	if len(results) != 1 {
		t.Error("a warm-up was reported")
	}
	end = false
	m.change(field(t, 300), ending)
	m.until("play begins", 5*time.Second, func() bool { return m.server.State().Phase == state.Playing })
	end = true
	m.until("a disk that hangs is given up on", 4*time.Second, m.server.Over)
	if len(results) != 2 || len(results[1].Players) != 2 {
		t.Errorf("the next match: %+v", results[1:])
	}
}
