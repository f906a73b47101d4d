//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
)

func returning(p *player) func(*dial.Options) {
	return func(o *dial.Options) { o.RejoinKey = p.RejoinKey() }
}

// fall kills a player, with no attacker.
func (m *match) fall(p *player) {
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(0, -900, 0)})
	m.run(time.Second)
}

func (m *match) requireStanding(p *player, team sim.Team, deaths int) {
	m.t.Helper()
	m.run(time.Second)
	for _, viewer := range m.players {
		if got, _ := viewer.Member(p.ID()); viewer.State() == client.Playing && (got.Team != team || got.Deaths != deaths) {
			m.t.Fatalf("got %+v, want team %d with %d deaths", got, team, deaths)
		}
	}
	if got := m.frame().Player(p.ID()).Team; got != team {
		m.t.Fatalf("plays for team %d", got)
	}
}

func TestEveryRosterAgreesWithTheServersThoughScoresAreHardlySent(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t)})
	sent := 0
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if _, ok := message.(*wire.Scores); ok {
			sent++
		}
		return true
	}
	m.joinBots(24, typical)
	m.run(200 * ms) // the last player to join is told of the earlier kills
	sent = 0
	m.run(15 * time.Second)
	if sent != 0 {
		t.Errorf("scores were sent %d times with no one joining", sent)
	}
	for _, p := range m.players[:6] { // in the thick of the fight
		p.Leave()
		m.join(typical, returning(p)).playAsBot(1)
		m.join(typical).playAsBot(2)
	}
	for _, p := range m.players {
		p.hold(client.Controls{})
	}
	m.run(8 * time.Second)
	var want []client.Member
	var total roster.Member
	for _, member := range m.server.Roster() {
		want = append(want, client.Member(member))
		total.Kills += member.Kills
		total.Deaths += member.Deaths
	}
	if kills := m.server.Counters().Kills; len(want) != 30 || total.Kills < 10 || total.Kills > int(kills[0]+kills[1]) || total.Deaths < total.Kills {
		t.Fatalf("%d members with %+v; the server counted %v", len(want), total, kills)
	}
	for _, p := range m.players[6:] {
		if diff := cmp.Diff(want, p.Roster()); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestAPlayerKeepsTeamAndScoreFor60Seconds(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	first, p := m.join(delayed), m.join(delayed)
	m.fall(p)
	first.Leave() // so a newcomer would be on the other team
	for range 2 {
		p.Leave()
		m.run(59 * time.Second)
		p = m.join(delayed, returning(p))
		m.requireStanding(p, sim.TeamB, 1)
	}
	p.Leave()
	m.run(61 * time.Second)
	late := m.join(delayed, returning(p))
	m.requireStanding(late, sim.TeamA, 0)
	if late.RejoinKey() == p.RejoinKey() {
		t.Error("the lapsed rejoin key was given out again")
	}
}

func TestAReturnReplacesTheOldConnectionEvenOnAFullServer(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), maxPlayers: 2})
	m.join(delayed)
	old := m.join(delayed)
	m.fall(old)
	old.link.SetConditions(netsim.Conditions{Loss: 1})
	guesser := m.connect(delayed, returning(old), func(o *dial.Options) { o.RejoinKey[15]++ })
	m.run(time.Second)
	if guesser.Ending() == nil || guesser.Ending().Reason != client.ServerFull {
		t.Fatalf("with a wrong rejoin key: %v", guesser.Ending())
	}
	back := m.join(delayed, returning(old))
	old.link.SetConditions(delayed)
	m.run(2 * time.Second)
	if old.Ending() == nil || old.Ending().Reason != client.Replaced || len(back.Roster()) != 2 {
		t.Fatalf("the old connection's ending: %v; roster: %v", old.Ending(), back.Roster())
	}
	m.requireStanding(back, sim.TeamB, 1)
}

func TestAReturnThatBreaksOffCanBeTriedAgain(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	p := m.join(delayed)
	m.fall(p)
	p.Leave()
	attempt := m.connect(delayed, returning(p), func(o *dial.Options) { o.Maps = nil })
	m.until("it is welcomed", time.Second, func() bool { return attempt.State() == client.Downloading })
	attempt.Leave()
	m.run(time.Second)
	m.requireStanding(m.join(delayed, returning(attempt)), sim.TeamA, 1)
}

func TestRejoinKeysOweNothingToTheMatchSeed(t *testing.T) {
	rejoinKeys := map[client.RejoinKey]bool{{}: true}
	for secret := range byte(2) {
		m := newMatch(t, setup{level: field(t, 10), configure: func(c *session.Config) { c.Secret[0] = secret }})
		rejoinKeys[m.join(delayed).RejoinKey()] = true
		rejoinKeys[m.join(delayed).RejoinKey()] = true
	}
	if len(rejoinKeys) != 5 {
		t.Errorf("rejoin keys: %v", rejoinKeys)
	}
}
