package referee

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/mode"
)

// A scene is a referee and a simulation, with no connections. It is also the mode, and the Post.
type scene struct {
	*matchtest.Fixture
	r        *Referee
	onTick   func(m *mode.Match)
	said     []string
	finished []Result
	// saved is what Config.Finished returns.
	saved chan struct{}
}

// newScene has a warm-up of one second for two players, two seconds of play, and one of results.
func newScene(t *testing.T) *scene {
	s := &scene{Fixture: matchtest.New(t), onTick: func(*mode.Match) {}, saved: make(chan struct{})}
	s.r = New(Config{
		Roster: s.Roster, History: s.History, Post: s, Journal: s.Journal, Log: s.Log, PlayerResults: true,
		Finished: func(result Result) <-chan struct{} {
			s.finished = append(s.finished, result)
			return s.saved
		},
	})
	settings := mode.DefaultSettings()
	settings.WarmupS = 1
	settings.LengthS = 2
	settings.ResultsS = 1
	kind := mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return s, nil }}
	setup, err := NewSetup(s.World, Seeds{}, kind, settings)
	matchtest.Check(t, err)
	s.r.Begin(setup)
	return s
}

func (s *scene) Tick(m *mode.Match) { s.onTick(m) }

func (*scene) Send(roster.Audience, string, []byte) error { return nil }

func (s *scene) SendNote(to roster.Audience, note *wire.Note) error {
	return s.Send(to, note.Name, note.Data)
}

func (*scene) Publish(string, []byte) error { return nil }

func (s *scene) Say(_ roster.Audience, text string) error {
	s.said = append(s.said, text)
	return nil
}

func (s *scene) join(team sim.Team) *roster.Client {
	c := s.Player(team)
	c.Account = c.Name
	c.LastingID = credential.AccountIdentity(c.Account)
	s.r.Enter(c)
	return c
}

func (s *scene) run(ticks int) {
	for range ticks {
		s.r.Respawn(sim.Duration(int64(s.History.Newest().Age)))
		happened := s.Step(s.r.Commands()...)
		s.r.Simulated()
		s.r.ClearCommands()
		s.r.Observe(happened)
		s.r.RunMode(happened, nil)
	}
}

func (s *scene) hurt(victim, by *roster.Client, amount uint16) {
	s.r.Order(sim.Command{Kind: sim.Damage, Entity: victim.ID, Player: by.ID, Amount: amount})
	s.run(1)
}

func (s *scene) body(c *roster.Client) *sim.Player { return s.History.Newest().Player(c.ID) }

func TestAMatchGoesThroughItsPhasesAndItsEndWaitsForTheResultToBeSaved(t *testing.T) {
	s := newScene(t)
	want := func(phase match.Phase, when string) {
		t.Helper()
		if s.r.State().Phase != phase || s.r.Over() {
			t.Fatalf("%s, the state is %+v", when, s.r.State())
		}
	}
	a := s.join(sim.TeamA)
	s.run(2 * sim.TickRate)
	want(match.Warmup, "with one player")
	b := s.join(sim.TeamB)
	s.run(2)
	s.hurt(b, a, 255)
	warmupKills := a.Score.Kills
	s.run(sim.TickRate)
	want(match.Playing, "after the warm-up")
	if warmupKills != 1 || a.Score.Kills != 0 || !s.r.TakeNews().Began {
		t.Errorf("%d kills of the warm-up became %d", warmupKills, a.Score.Kills)
	}
	s.onTick = func(m *mode.Match) { m.State.Scores[1] = 2 }
	s.run(2 * sim.TickRate)
	want(match.Playing, "while the result is being saved")
	close(s.saved)
	s.run(1)
	want(match.Results, "once it is saved")
	s.run(sim.TickRate)
	if !s.r.Over() || len(s.finished) != 1 || s.finished[0].Winner != sim.TeamB || len(s.finished[0].Players) != 2 {
		t.Errorf("over: %v, with %+v", s.r.Over(), s.finished)
	}
}

func TestAPanicInTheModeEndsTheMatchAndVoidsItsOrders(t *testing.T) {
	s := newScene(t)
	c := s.join(sim.TeamA)
	s.onTick = func(m *mode.Match) {
		m.Score(c.ID, 5)
		panic("oops")
	}
	s.run(2)
	if s.r.State().Phase != match.Results || c.Score.Points != 0 || len(s.said) != 1 {
		t.Errorf("the state is %+v, the score %+v, and the players were told %q", s.r.State(), c.Score, s.said)
	}
}

func TestNewsHasTheScoresThatClientsCannotCountThemselves(t *testing.T) {
	s := newScene(t)
	a, b := s.join(sim.TeamA), s.join(sim.TeamB)
	s.run(2)
	if news := s.r.TakeNews(); len(news.Teams) != 2 || len(news.FirstSpawns) != 2 {
		t.Errorf("the news of two entries is %+v", news)
	}
	s.hurt(b, a, 255)
	if news := s.r.TakeNews(); len(news.Scores) != 0 || a.Score.Kills != 1 || s.r.Kills() != (Kills{1}) {
		t.Errorf("the news of a kill is %+v", news)
	}
	s.onTick = func(m *mode.Match) { m.Score(b.ID, 5) }
	s.run(1)
	if news := s.r.TakeNews(); !slices.Equal(news.Scores, []*roster.Client{b}) || b.Score.Points != 5 {
		t.Errorf("the news of an award is %+v", news)
	}
}

func TestTheDeadRespawnWithNoticeAndUnevenTeamsAreBalancedThen(t *testing.T) {
	s := newScene(t)
	s.r.settings.MinPlayers = 8
	a, b := s.join(sim.TeamA), s.join(sim.TeamA)
	s.run(2)
	s.hurt(b, b, 255)
	s.r.TakeNews()
	plannedAt, ticks := 0, 0
	for ; !s.body(b).Alive() && ticks < 60*sim.TickRate; ticks++ {
		s.run(1)
		if len(s.r.TakeNews().PlannedSpawns) > 0 {
			plannedAt = ticks
		}
	}
	if ticks-1-plannedAt != spawnNoticeTicks || b.Team != sim.TeamB || s.body(b).Team != sim.TeamB || a.Team != sim.TeamA {
		t.Errorf("planned after %d ticks and spawned after %d, in team %d", plannedAt, ticks, b.Team)
	}
}

func TestLeavingIsADeathOnlyIfItWouldGainSomething(t *testing.T) {
	s := newScene(t)
	whole := s.join(sim.TeamA)
	selfHurt := s.join(sim.TeamA)
	attacked := s.join(sim.TeamA)
	enemy := s.join(sim.TeamB)
	s.run(2)
	s.hurt(selfHurt, selfHurt, 10)
	s.hurt(attacked, enemy, 10)
	if s.r.Penalize(0, whole) || !whole.Penalty.Untouched || whole.Penalty.Death {
		t.Errorf("one with a whole life owes %+v", whole.Penalty)
	}
	if s.r.Penalize(0, selfHurt) || !selfHurt.Penalty.Death || selfHurt.Penalty.RespawnAt == 0 {
		t.Errorf("one who is hurt owes %+v", selfHurt.Penalty)
	}
	killed := s.r.Penalize(0, attacked)
	s.run(1)
	if !killed || enemy.Score.Kills != 1 {
		t.Errorf("the attacker has %+v", enemy.Score)
	}
}

func TestOrdersCannotChangeWhoIsInTheMatch(t *testing.T) {
	s := newScene(t)
	c := s.join(sim.TeamA)
	s.run(1)
	for _, kind := range []sim.CommandKind{sim.Join, sim.Leave, sim.Enlist} {
		s.r.Order(sim.Command{Kind: kind, Player: c.ID, Team: sim.TeamB})
	}
	if len(s.r.Commands()) != 0 {
		t.Errorf("%+v", s.r.Commands())
	}
}

func TestAResultStopsAtItsLimitAndKeepsHalfForAccounts(t *testing.T) {
	s := newScene(t)
	c := s.Player(sim.TeamA)
	for i := range MaxResultPlayers {
		c.LastingID = credential.KeyIdentity([16]byte{byte(i), byte(i >> 8)})
		s.r.recordPlayer(c)
	}
	if count := len(s.r.results.players); count != MaxResultPlayers/2 {
		t.Errorf("%d with no account are counted", count)
	}
	for i := range MaxResultPlayers {
		c.Account = fmt.Sprint(i)
		c.LastingID = credential.AccountIdentity(c.Account)
		s.r.recordPlayer(c)
	}
	if count := len(s.r.results.players); count != MaxResultPlayers {
		t.Errorf("%d are counted", count)
	}
}
