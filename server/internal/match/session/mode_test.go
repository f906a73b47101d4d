//go:build cgo

package session_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

type script func(m *mode.Match)

func (s script) Tick(m *mode.Match) { s(m) }

func scripted(tick script) mode.Kind {
	return mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return tick, nil }}
}

func brief(changes ...func(s *mode.Settings)) mode.Settings {
	s := mode.DefaultSettings()
	s.WarmupS = 2
	s.ResultsS = 1
	for _, change := range changes {
		change(&s)
	}
	return s
}

func warfareWith(captureS, waveS, squadSize int) mode.WarfareSettings {
	own := mode.DefaultWarfareSettings()
	own.CaptureS = captureS
	own.WaveS = waveS
	own.SquadSize = squadSize
	return own
}

func (m *match) change(l *level.Level, kind mode.Kind) {
	m.t.Helper()
	world, err := m.game.NewWorld(l, *m.world.Rules(), 1)
	check(m.t, err)
	arena, err := session.NewArena(world, m.random.Uint64(), kind, brief())
	check(m.t, err)
	m.world = world
	m.server.Change(arena)
}

func (m *match) allPlay(l *level.Level) bool {
	return !slices.ContainsFunc(m.players, func(p *player) bool { return p.State() != client.Playing || p.Level().Name() != l.Name() })
}

func TestADeathmatchGoesThroughItsPhasesAndOnToTheNextMap(t *testing.T) {
	deathmatch := mode.Builtin()[0]
	m := newMatch(t, setup{level: courtyard(t), mode: deathmatch, settings: brief(func(s *mode.Settings) {
		s.WarmupS = 5
		s.ScoreLimit = 12
	})})
	first := m.join(typical)
	m.run(8 * time.Second)
	if first.Match().Phase != state.Warmup || first.Match().LeftS != 0 {
		t.Fatalf("alone: %+v", first.Match())
	}
	m.joinBots(23, typical)
	m.until("play begins", 6*time.Second, func() bool { return first.Match().Phase == state.Playing })
	if s := first.Match(); s.LeftS != 1200 || s.Scores != [sim.MaxTeams]int{} || slices.ContainsFunc(m.server.Roster(), func(p roster.Member) bool { return p.Deaths > 1 }) {
		t.Errorf("at the start: %+v, with %+v", s, m.server.Roster())
	}
	m.until("the results", time.Minute, func() bool { return first.Match().Phase == state.Results })
	if s := first.Match(); s.Winner == sim.NoTeam || s.Scores[s.Winner-sim.TeamA] < 12 || m.server.Over() {
		t.Errorf("results: %+v", s)
	}
	m.until("the match is over", 2*time.Second, m.server.Over)

	teams := map[string]sim.Team{}
	for _, member := range m.server.Roster() {
		teams[member.Name] = member.Team
	}
	next := field(t, 30)
	m.change(next, deathmatch)
	check(t, first.Chat("sent during the change"))
	m.until("all are in the next", 5*time.Second, func() bool { return m.allPlay(next) })
	first.Messages()
	m.run(4 * time.Second)
	for _, p := range m.players {
		own, _ := p.Member(p.ID())
		if len(p.Roster()) != 24 || own.Team != teams[own.Name] || p.count(client.MapChanged) != 1 || p.count(client.Entered) != 2 ||
			p.Match().Phase != state.Playing || p.Stats().Malformed != 0 {
			t.Errorf("%+v among %d, in %+v, with %+v", own, len(p.Roster()), p.Match(), p.Stats())
		}
	}
	if c := m.server.Counters(); c.Malformed != 0 || c.Players != 24 {
		t.Errorf("%+v", c)
	}
	check(t, first.Chat("the quota goes on"))
}

func TestAMapChangeAtAnyMomentOfAJoinOrOfAnotherChangeDropsNoOne(t *testing.T) {
	yard, open := courtyard(t), field(t, 30)
	for delay := time.Duration(0); delay < 900*ms; delay += 45 * ms {
		m := newMatch(t, setup{level: yard})
		m.join(typical, func(o *dial.Options) { o.Maps = nil })
		m.connect(typical, func(o *dial.Options) { o.Maps = nil })
		for _, l := range []*level.Level{open, stillYard(t)} {
			m.run(delay)
			m.change(l, mode.Kind{})
		}
		m.until("both are in", 10*time.Second, func() bool { return m.allPlay(m.world.Level()) })
		for _, p := range m.players {
			m.settle(p)
		}
	}
}

func TestEachCommandOfAModeTakesEffect(t *testing.T) {
	door := level.Mover{Name: "gate", Block: level.Block{Center: geom.V(9, 1, 0), Half: geom.V(1, 1, 1)}, Travel: geom.V(0, 3, 0), Seconds: 0.4}
	var heard []mode.Message
	m := newMatch(t, setup{level: furnished(t, 20, level.Fixtures{Movers: []level.Mover{door}}), settings: brief(), mode: scripted(func(m *mode.Match) {
		heard = append(heard, m.Messages...)
		if m.Began {
			a, b := m.Players[0].ID, m.Players[1].ID
			m.Teleport(a, geom.V(-5, 0, 0), 0)
			m.Damage(b, a, 1000)
			m.Score(a, 10)
			m.Switch("gate", true)
			m.Say(mode.Audience{Team: sim.TeamB}, "for team 2")
			m.Send(mode.Audience{Player: a}, "private", []byte{1})
			m.Publish("flag", []byte("old"))
			m.Publish("flag", []byte("new"))
			m.Order(sim.Command{Kind: sim.Leave, Player: a})
		}
		if len(m.Messages) > 0 {
			m.End(sim.TeamB)
		}
	})})
	a, b := m.join(delayed), m.join(delayed)
	m.run(3 * time.Second)
	late := m.join(delayed)
	m.run(500 * ms)
	texts := func(p *player) (all []string) {
		for _, message := range p.Messages() {
			if !strings.HasPrefix(message.Name, state.Prefix) {
				all = append(all, message.Name+message.Text+string(message.Data))
			}
		}
		return all
	}
	for p, want := range map[*player][]string{a: {"private\x01", "flagold", "flagnew"}, b: {"for team 2", "flagold", "flagnew"}, late: {"flagnew"}} {
		if got := texts(p); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if scorer, _ := late.Member(a.ID()); scorer.Score != 11 || scorer.Kills != 1 || m.frame().Player(b.ID()).Alive() ||
		m.frame().Player(a.ID()).Feet.X != -5 || m.frame().Entities[0].Position.Y != 4 {
		t.Errorf("%+v, in %+v", scorer, m.frame().Players)
	}
	check(t, a.Send("give up", nil))
	m.run(500 * ms)
	if len(heard) != 1 || heard[0].From != a.ID() || b.Match().Winner != sim.TeamB {
		t.Errorf("heard %+v, and ended as %+v", heard, b.Match())
	}
}

type faultySpawner struct{ script }

func (faultySpawner) Spawn(m *mode.Match, _ *mode.Player) mode.Spawn {
	return mode.Spawn{Loadout: m.Players[9].Loadout}
}

func TestAPanicInAModeEndsThatMatchAndNothingElse(t *testing.T) {
	for _, faulty := range []mode.Mode{script(func(m *mode.Match) { _ = m.Players[9] }), faultySpawner{func(*mode.Match) {}}} {
		kind := mode.Kind{Name: "faulty", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return faulty, nil }}
		m := newMatch(t, setup{level: field(t, 20), mode: kind, settings: brief()})
		p := m.join(delayed)
		m.until("the match is over", 2*time.Second, m.server.Over)
		if p.Match().Phase != state.Results || p.Match().Winner != sim.NoTeam {
			t.Errorf("%+v", p.Match())
		}
		m.change(stillYard(t), mode.Builtin()[0])
		m.until("the next has begun", 5*time.Second, func() bool { return p.Match().Mode == "deathmatch" })
		m.settle(p)
	}
	world := newMatch(t, setup{level: field(t, 20)}).world
	for want, kind := range map[string]mode.Kind{
		"panic: no":         {Name: "a", New: func(*sim.World, mode.Settings) (mode.Mode, error) { panic("no") }},
		"and the map has 0": mode.Builtin()[1],
		"its name is empty": {New: mode.Builtin()[0].New},
	} {
		if _, err := session.NewArena(world, 1, kind, brief()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUnevenTeamsAreBalancedAtARespawn(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 300), mode: mode.Builtin()[0], settings: brief()})
	for range 6 {
		m.join(delayed)
	}
	m.players[1].Leave()
	m.players[3].Leave()
	moved, watcher := m.players[2], m.players[0]
	m.run(3 * time.Second)
	m.server.Order(sim.Command{Kind: sim.Damage, Entity: moved.ID(), Amount: 999})
	m.run(4 * time.Second)
	member, _ := watcher.Member(moved.ID())
	if own, _ := moved.Predicted(); own.Team != sim.TeamB || !own.Alive() || own.Feet.Z > -299 || member.Team != sim.TeamB || member.Deaths != 1 ||
		watcher.count(client.TeamChanged) != 1 || len(watcher.View(m.now).Markers) != 1 {
		t.Errorf("%+v is listed as %+v", own, member)
	}
}

func TestTheServersBotsFillTheSlotsFightAndMakeRoom(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), maxPlayers: 12, configure: func(c *session.Config) { c.FillBots = 12 }})
	m.run(time.Second)
	if !m.server.Idle() || len(m.server.Roster()) != 0 {
		t.Fatal("an empty server is busy")
	}
	p := m.join(delayed)
	m.run(15 * time.Second)
	if c := m.server.Counters(); len(p.Roster()) != 12 || c.Bots != 11 || c.Kills[0] == 0 || c.Kills[1] == 0 {
		t.Fatalf("%+v", c)
	}
	p.Leave()
	m.until("the server idles", time.Second, m.server.Idle)
	if len(m.server.Roster()) != 0 {
		t.Fatal("bots stayed in an empty server")
	}
	m.players = nil
	p = m.join(delayed)
	m.run(time.Second)
	for range 11 {
		m.connect(delayed)
	}
	m.until("all are in", 5*time.Second, func() bool { return m.allPlay(m.world.Level()) })
	m.run(time.Second)
	if c := m.server.Counters(); c.Bots != 0 || len(p.Roster()) != 12 {
		t.Fatalf("%+v", c)
	}
}

func TestWhoIsKeptOutIsToldWhy(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), configure: func(c *session.Config) {
		c.Password = "open sesame"
		c.Admit = func(who roster.Candidate) error {
			if who.Name == "banned" && who.Addr.IsValid() {
				return errors.New("you are banned")
			}
			return nil
		}
	}})
	ends := func(p *player, reason client.Reason, text string) {
		t.Helper()
		m.run(time.Second)
		if p.Ending() == nil || p.Ending().Reason != reason || !strings.Contains(p.Ending().Text, text) {
			t.Errorf("ended with %v, want %s", p.Ending(), text)
		}
	}
	ends(m.connect(delayed), client.BadPassword, "needs a password")
	ends(m.connect(delayed, as("a", "open")), client.BadPassword, "is wrong")
	ends(m.connect(delayed, as("banned", "open sesame")), client.Dismissed, "you are banned")
	kicked := m.join(delayed, as("a", "open sesame"))
	dropped := m.join(delayed, as("b", "open sesame"))
	m.run(time.Second)
	if list := m.server.Players(); len(list) != 2 || list[0].RoundTrip < 80*ms || list[0].RoundTrip > 110*ms || !list[0].Addr.IsValid() {
		t.Errorf("%+v", list)
	}
	check(t, m.server.Kick(kicked.ID(), "be nice"))
	ends(kicked, client.Dismissed, "be nice")
	if !errors.Is(m.server.Kick(kicked.ID(), ""), session.ErrNoPlayer) || m.server.Teleport(dropped.ID(), geom.V(1e5, 0, 0)) == nil {
		t.Error("an impossible order was taken")
	}
	m.server.Drain()
	ends(m.connect(delayed, as("c", "open sesame")), client.ServerStopped, "no new players")
	if got := m.server.Counters().Dismissals; got[schema.ReasonBadPassword] != 2 || got[schema.ReasonKicked] != 1 {
		t.Errorf("counted %v", got)
	}
	dropped.Leave()
	m.join(delayed, as("b", "open sesame"), func(o *dial.Options) { o.RejoinKey = dropped.RejoinKey() })
}

// strip has five sectors in a line along X, with the teams starting on either side of the middle one.
func strip(t *testing.T) *level.Level {
	t.Helper()
	var fixtures level.Fixtures
	for i := range 5 {
		block := level.Block{Center: geom.V(float32(100*(i-2)), 2, 0), Half: geom.V(10, 3, 10)}
		fixtures.Sectors = append(fixtures.Sectors, level.Sector{Name: string(rune('a' + i)), Order: uint8(i), Block: block})
	}
	l, err := furnished(t, 1, fixtures).WithSpawns([]level.Spawn{{Team: 1, Feet: geom.V(-40, 0, 0)}, {Team: 2, Feet: geom.V(40, 0, 0)}})
	check(t, err)
	return l
}

func TestWarfareSectorsFallInOrderAndMoveTheSpawns(t *testing.T) {
	m := newMatch(t, setup{level: strip(t), mode: mode.Builtin()[1], settings: brief(func(s *mode.Settings) {
		s.Own = warfareWith(2, 8, 6)
	})})
	a, b := m.join(delayed), m.join(delayed)
	m.run(3 * time.Second)
	stand := func(p *player, x float32, want string) {
		t.Helper()
		check(t, m.server.Teleport(p.ID(), geom.V(x, 0, float32(p.ID().Slot()))))
		m.run(3 * time.Second)
		got := ""
		for _, hold := range b.Match().Holds {
			got += string("-AB"[hold.Owner])
		}
		if got != want {
			t.Fatalf("with player %d at %v the owners are %s, want %s", p.ID().Slot(), x, got, want)
		}
	}
	stand(a, 100, "AA-BB") // not yet open
	check(t, m.server.Teleport(b.ID(), geom.V(0, 0, 5)))
	stand(a, 0, "AA-BB") // contested
	stand(b, 50, "AAABB")
	stand(a, 100, "AAAAB")

	m.server.Order(sim.Command{Kind: sim.Damage, Entity: a.ID(), Amount: 999}, sim.Command{Kind: sim.Damage, Entity: b.ID(), Amount: 999})
	m.run(100 * ms)
	m.until("the wave", 12*time.Second, func() bool { return m.frame().Player(a.ID()).Alive() })
	first := m.frame().Player(a.ID())
	second := m.frame().Player(b.ID())
	if !second.Alive() || m.frame().Age%(8*sim.TickRate) > 30 || !first.Feet.Within(10) || !second.Feet.Sub(geom.V(200, 0, 0)).Within(10) {
		t.Fatalf("at age %d they spawned at %v and %v", m.frame().Age, first.Feet, second.Feet)
	}
	check(t, m.server.Teleport(b.ID(), geom.V(300, 0, 0)))
	stand(a, 200, "AAAAA")
	if own, _ := b.Member(a.ID()); b.Match().Phase != state.Results || b.Match().Winner != sim.TeamA || own.Score != 15 {
		t.Errorf("%+v, with %+v", b.Match(), own)
	}
}

func TestWarfareSquadsLimitRolesAndCanBeChanged(t *testing.T) {
	m := newMatch(t, setup{level: strip(t), mode: mode.Builtin()[1], settings: brief(func(s *mode.Settings) { s.Own = warfareWith(40, 10, 2) })})
	for range 6 {
		m.join(delayed, func(o *dial.Options) { o.Loadout = "sniper" })
	}
	squads := func() string {
		m.run(4 * time.Second)
		var last state.Squads
		for _, message := range m.players[0].Messages() {
			if message.Name == state.SquadsMessage {
				check(t, json.Unmarshal(message.Data, &last))
			}
		}
		text, _ := json.Marshal(last)
		return string(text)
	}
	if got := squads(); got != "[[[0,2],[4]],[[1,3],[5]]]" {
		t.Fatal(got)
	}
	snipers := 0
	for _, p := range m.frame().Players {
		if int(p.Loadout) == rules.Index(m.world.Rules().Loadouts, "sniper") {
			snipers++
		}
	}
	if snipers != 4 {
		t.Errorf("%d snipers in four squads", snipers)
	}
	for slot, number := range []string{"2", "3", "x", "99", "", "1"} {
		check(t, m.players[slot].Send(state.JoinSquadMessage, []byte(number)))
		m.run(100 * ms)
	}
	if got := squads(); got != "[[[2],[4,0]],[[3,5],[],[1]]]" {
		t.Error(got)
	}
}
