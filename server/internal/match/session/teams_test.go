//go:build cgo

package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func freeForAll() mode.Kind { return mode.Builtin()[2] }

func withTeams(teams int) mode.Settings { return brief(func(s *mode.Settings) { s.Teams = teams }) }

// keepResults has a session append each match's result.
func keepResults(results *[]referee.Result) func(*session.Config) {
	return func(c *session.Config) {
		c.Tickets = admission.AllowTickets
		c.Finished = func(r referee.Result) <-chan struct{} {
			*results = append(*results, r)
			saved := make(chan struct{})
			close(saved)
			return saved
		}
	}
}

func (m *match) teamOf(p *player) sim.Team { return m.frame().Player(p.ID()).Team }

func (m *match) sizes() map[sim.Team]int {
	sizes := map[sim.Team]int{}
	for _, member := range m.server.Roster() {
		sizes[member.Team]++
	}
	return sizes
}

func (m *match) checkScoreboards() {
	m.t.Helper()
	same := func(a client.Member, b roster.Member) bool { return roster.Member(a) == b }
	for _, p := range m.players {
		if !slices.EqualFunc(p.Roster(), m.server.Roster(), same) {
			m.t.Fatalf("a client has %+v, and the server %+v", p.Roster(), m.server.Roster())
		}
	}
}

func TestBotsPlayAFreeForAllToOnePlayersWin(t *testing.T) {
	const limit = 4
	var results []referee.Result
	settings := brief(func(s *mode.Settings) { s.ScoreLimit = limit })
	m := newMatch(t, setup{level: courtyard(t), mode: freeForAll(), settings: settings, configure: keepResults(&results)})
	m.joinBots(12, typical)
	first := m.players[0]
	m.until("the results", time.Minute, func() bool { return first.Match().Phase == state.Results })
	m.run(time.Second)
	s := first.Match()
	winner, _ := first.Member(s.WinnerID)
	if s.Teams != state.FreeForAll || s.Winner != sim.NoTeam || winner.Score != limit || winner.Name != s.WinnerName || m.sizes()[sim.Solo] != 12 {
		t.Errorf("%+v was won by %+v", s, winner)
	}
	m.checkScoreboards()
	r := results[0]
	marked := slices.DeleteFunc(slices.Clone(r.Players), func(p referee.PlayerResult) bool { return !p.Winner })
	if len(r.Players) != 12 || len(marked) != 1 || marked[0].Name != winner.Name || r.WinnerName != winner.Name || len(r.Scores) != 0 {
		t.Errorf("the result is %+v", r)
	}
}

func TestInAFreeForAllTheClockOrTheModeNamesTheWinner(t *testing.T) {
	for name, c := range map[string]struct {
		tick   script
		winner int
	}{
		"a tie":   {func(*mode.Match) {}, -1},
		"a lead":  {func(m *mode.Match) { m.Score(m.Players[1].ID, 1) }, 1},
		"the end": {func(m *mode.Match) { m.EndWithPlayer(m.Players[0].ID) }, 0},
	} {
		kind := scripted(func(m *mode.Match) {
			if m.Began {
				c.tick(m)
			}
		})
		kind.Teams = state.FreeForAll
		m := newMatch(t, setup{level: field(t, 20), mode: kind, settings: brief(func(s *mode.Settings) { s.LengthS = 1 })})
		a, _ := m.join(delayed), m.join(delayed)
		m.until("the results", 5*time.Second, func() bool { return a.Match().Phase == state.Results })
		if got := slices.IndexFunc(m.players, func(p *player) bool { return p.ID() == a.Match().WinnerID }); got != c.winner {
			t.Errorf("after %s, player %d has won: %+v", name, got, a.Match())
		}
	}
}

func TestOfFourTeamsEachCanHurtEveryOtherAndNoTeammate(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 200), mode: mode.Builtin()[0], settings: withTeams(4), rules: func(r *rules.Rules) { r.Body.Health = 255 }})
	for range 8 {
		m.join(delayed).hold(client.Controls{})
	}
	m.run(time.Second)
	// In each round four players shoot, and each has one of the other four 2 m ahead, where no bullet strays.
	shooters, targets := m.players[:4], m.players[4:]
	for round := range 4 {
		for i, shooter := range shooters {
			at := geom.V(50*float32(i), 0, 300+10*float32(round))
			target := targets[(i+round)%4]
			m.server.Order(sim.Command{Kind: sim.Spawn, Player: shooter.ID(), Feet: at}, sim.Command{Kind: sim.Spawn, Player: target.ID(), Feet: at.Add(geom.V(0, 0, -2))})
		}
		m.run(time.Second)
		for _, shooter := range shooters {
			shooter.hold(client.Controls{Buttons: sim.Fire, Pitch: geom.Degrees(-12)})
		}
		m.run(100 * ms)
		for _, shooter := range shooters {
			shooter.hold(client.Controls{})
		}
		m.run(500 * ms)
		for i, shooter := range shooters {
			target := targets[(i+round)%4]
			from, to := m.teamOf(shooter), m.teamOf(target)
			hurt := m.frame().Player(target.ID()).Health < 255
			if from != sim.Team(i+1) || to != sim.Team((i+round)%4+1) || hurt != (from != to) {
				t.Errorf("team %d shot at team %d; hurt: %v", from, to, hurt)
			}
		}
	}
}

func TestBotsPlayADeathmatchOfFourTeams(t *testing.T) {
	var results []referee.Result
	settings := withTeams(4)
	settings.ScoreLimit = 10
	m := newMatch(t, setup{level: courtyard(t), mode: mode.Builtin()[0], settings: settings, configure: func(c *session.Config) {
		keepResults(&results)(c)
		c.FillBots = 24
	}})
	m.joinBots(8, typical)
	first := m.players[0]
	m.until("the results", time.Minute, func() bool { return first.Match().Phase == state.Results })
	m.run(time.Second)
	s := first.Match()
	if s.Teams != 4 || s.Winner != s.Leader() || s.Winner == sim.NoTeam || slices.Min(s.TeamScores()) == 0 || !slices.Equal(results[0].Scores, s.TeamScores()) {
		t.Errorf("%+v, with the result %+v", s, results)
	}
	for team, size := range m.sizes() {
		if size != 6 {
			t.Errorf("team %d has %d players", team, size)
		}
	}
	m.checkScoreboards()
}

func TestTheNextMapMayHaveOtherTeams(t *testing.T) {
	l := field(t, 40)
	m := newMatch(t, setup{level: l, mode: mode.Builtin()[0], settings: brief()})
	for range 6 {
		m.join(delayed)
	}
	for _, teams := range []state.Teams{3, state.FreeForAll, 6, 2} {
		kind := mode.Builtin()[0]
		kind.Teams = teams
		m.change(l, kind)
		m.run(2 * time.Second)
		for team, size := range m.sizes() {
			if !teams.Has(team) || size != 6/max(teams.Count(), 1) {
				t.Errorf("with %v, team %d has %d players", teams, team, size)
			}
		}
		if p := m.players[0]; p.Match().Teams != teams || p.Teams() != teams || len(p.Roster()) != 6 {
			t.Errorf("with %v, a client has %+v", teams, p.Match())
		}
		m.checkScoreboards()
	}
}

func TestTeamChatReachesOnlyTeammates(t *testing.T) {
	for _, c := range []struct {
		kind     mode.Kind
		settings mode.Settings
		want     []int
	}{{mode.Builtin()[0], withTeams(3), []int{0, 3}}, {freeForAll(), brief(), []int{0}}} {
		m := newMatch(t, setup{level: field(t, 40), mode: c.kind, settings: c.settings})
		for range 4 {
			m.join(delayed)
		}
		check(t, m.players[0].ChatToTeam("secret"))
		m.run(time.Second)
		var readers []int
		for i, p := range m.players {
			if slices.ContainsFunc(p.Messages(), func(line client.Message) bool { return line.Text == "secret" }) {
				readers = append(readers, i)
			}
		}
		if !slices.Equal(readers, c.want) {
			t.Errorf("in %s the players %v read it", c.kind.Name, readers)
		}
	}
}
