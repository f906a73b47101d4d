//go:build cgo

package session_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// A shadow is a recorder that plays each tick again in a world that has no mode, as verifying a replay does.
type shadow struct {
	t           *testing.T
	game        *game.Game
	world       *sim.World
	frame, next sim.Frame
	verdicts    int
}

func (s *shadow) Begin(world *sim.World, first *sim.Frame, _ journal.Match) {
	var err error
	s.world, err = s.game.NewWorld(world.Level(), *world.Rules(), 1)
	check(s.t, err)
	s.frame.CopyFrom(first)
}

func (s *shadow) Tick(after *sim.Frame, inputs []sim.Input, commands []sim.Command, _ []sim.Event, _ []journal.Entry) {
	s.world.Advance(&s.next, &s.frame, inputs, commands)
	s.frame, s.next = s.next, s.frame
	s.verdicts += len(sim.Internal.Verdicts(s.world))
	if s.frame.Hash() != after.Hash() {
		s.t.Fatalf("without the mode, tick %d gives another frame", after.Tick)
	}
}

func (*shadow) End() {}

// gunGame gives the next weapon for each kill, and makes each bullet deadly.
type gunGame struct {
	ladder []string
	rungs  map[sim.ID]int
}

func (*gunGame) Scoring() state.Scoring { return state.Scoring{Kill: 100, Suicide: -7} }

func (*gunGame) JudgeDamage(_ *mode.Match, d *sim.PendingDamage) {
	if d.Cause == sim.ByBullet && d.Target.IsPlayer() {
		d.Amount = 1000
	}
}

func (g *gunGame) Equip(m *mode.Match, p *mode.Player, _ level.Spawn) { g.arm(m, p.ID) }

func (g *gunGame) arm(m *mode.Match, id sim.ID) {
	if err := m.SetWeapons(id, g.ladder[g.rungs[id]]); err != nil {
		panic(err)
	}
}

func (g *gunGame) Tick(m *mode.Match) {
	for _, e := range m.Events {
		if e.Kind != sim.Killed || e.Actor == e.Target || m.Player(e.Actor) == nil || m.State.Phase != state.Playing {
			continue
		}
		if g.rungs[e.Actor] == len(g.ladder)-1 {
			m.EndWithPlayer(e.Actor)
			return
		}
		g.rungs[e.Actor]++
		g.arm(m, e.Actor)
	}
}

func TestAGunGameIsPlayedAndReplaysWithoutItsMode(t *testing.T) {
	g := &gunGame{ladder: []string{"submachine_gun", "sniper_rifle", "rifle"}, rungs: map[sim.ID]int{}}
	kind := kindOf(g)
	kind.Teams = state.FreeForAll
	replay := &shadow{t: t}
	m := newMatch(t, setup{level: courtyard(t), mode: kind, settings: brief(), configure: func(c *session.Config) { c.Recorder = replay }})
	rungs := map[sim.ID]int{}
	m.onTick = func(f *sim.Frame) {
		for slot := range f.Players {
			p, want := &f.Players[slot], g.ladder[rungs[f.ID(slot)]]
			if p.Alive() && m.server.State().Phase != state.Results && (m.world.Weapon(p).Name != want || m.world.WeaponIn(p, 1) != nil) {
				t.Fatalf("in tick %d a player holds %s, and should have only %s", f.Tick, m.world.Weapon(p).Name, want)
			}
			rungs[f.ID(slot)] = g.rungs[f.ID(slot)]
		}
	}
	m.joinBots(8, typical)
	first := m.players[0]
	m.until("the warm-up is over", 5*time.Second, func() bool { return first.Match().Phase == state.Playing })
	m.until("someone has scored", time.Minute, func() bool { return len(g.rungs) > 0 })
	late := m.join(typical)
	m.server.Order(sim.Command{Kind: sim.Damage, Entity: late.ID(), Player: late.ID(), Amount: 1000})
	m.until("the late player has counted their suicide", time.Second, func() bool {
		own, _ := late.Member(late.ID())
		return own.Score == -7
	})
	for _, member := range late.Roster() {
		if member.Kills > 0 && member.Score < 50 {
			t.Errorf("a client has counted %+v", member)
		}
	}
	m.until("the results", time.Minute, func() bool { return first.Match().Phase == state.Results })
	m.run(time.Second)
	m.checkScoreboards()
	if winner, _ := first.Member(first.Match().WinnerID); winner.Kills < 3 || replay.verdicts < 3 {
		t.Errorf("the winner is %+v, after %d verdicts", winner, replay.verdicts)
	}
}

// puppets is a match of two players whose mode does what a test says, once.
type puppets struct {
	*match
	a, b *player
	next func(m *mode.Match)
}

func newPuppets(t *testing.T) *puppets {
	s := &puppets{}
	kind := scripted(func(m *mode.Match) {
		if s.next != nil {
			s.next(m)
			s.next = nil
		}
	})
	s.match = newMatch(t, setup{game: examples.Game, level: field(t, 40), mode: kind, settings: brief(), configure: func(c *session.Config) {
		c.Recorder = &shadow{t: t, game: examples.Game}
	}})
	s.a, s.b = s.join(delayed), s.join(delayed)
	s.run(500 * ms)
	return s
}

// order returns player a as they are after the tick that has carried out some orders.
func (s *puppets) order(orders func(m *mode.Match)) *sim.Player {
	s.next = orders
	s.until("the mode has run", time.Second, func() bool { return s.next == nil })
	tick := s.frame().Tick
	s.until("the next tick", time.Second, func() bool { return s.frame().Tick != tick })
	return s.frame().Player(s.a.ID())
}

func TestAModeHealsPushesArmsAndMovesPlayers(t *testing.T) {
	s := newPuppets(t)
	id := s.a.ID()
	s.order(func(m *mode.Match) { m.Damage(id, 0, 60) })
	p := s.order(func(m *mode.Match) {
		m.Heal(id, 25)
		m.Push(id, geom.V(0, 8, 0))
		check(t, m.GiveWeapon(id, 1, "sniper_rifle"))
		m.TakeWeapon(id, 2)
		m.SetAmmo(id, 0, 3, 5)
		m.GiveAmmo(id, 0, 2)
		check(t, m.SetState(id, "dash.cooldown_ticks", 500))
	})
	cooldown := s.world.Declaration().Player.Field("dash.cooldown_ticks").Int(p.Words[:], 0)
	if p.Health != 65 || p.Velocity.Y < 7 || s.world.WeaponIn(p, 1).Name != "sniper_rifle" || s.world.WeaponIn(p, 2) != nil ||
		p.Rounds[0] != 3 || p.Spare[0] != 7 || cooldown != 499 {
		t.Errorf("%+v", p)
	}
	s.order(func(m *mode.Match) {
		m.SetTeam(id, sim.TeamB)
		m.SetTeam(s.b.ID(), 3)
		m.Respawn(id)
	})
	s.settle(s.a)
	if own, _ := s.b.Member(id); own.Team != sim.TeamB || own.Deaths != 0 || s.frame().Player(id).Feet.Z > -35 || s.teamOf(s.b) != sim.TeamB {
		t.Errorf("after the move they are %+v, at %v", own, s.frame().Player(id).Feet)
	}
}

func TestAModePlacesEntitiesByNameAndLearnsTheirIDs(t *testing.T) {
	s := newPuppets(t)
	var placed []*mode.Placed
	s.order(func(m *mode.Match) {
		m.Order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Variant: 99})
		for i, name := range []string{"vehicle/jeep", m.World.Rules().Buildables[0].Name, "mine"} {
			one, err := m.Place(name, mode.Placement{Ground: geom.V(20*float32(i+1), 0, 0), Owner: s.a.ID()})
			check(t, err)
			placed = append(placed, one)
		}
		check(t, m.SetState(sim.LastPlaced, "arming_ticks", 1000))
		nowhere, _ := m.Place("mine", mode.Placement{Ground: geom.V(1e9, 0, 0)})
		placed = append(placed, nowhere)
	})
	for i, want := range []string{"vehicle", "buildable", "mine"} {
		if e := s.frame().Entity(placed[i].ID); e == nil || s.world.Kind(e.Kind).Name != want {
			t.Fatalf("for a %s it got %+v", want, e)
		}
	}
	mine := s.frame().Entity(placed[2].ID)
	if s.world.Kind(mine.Kind).State.Field("arming_ticks").Int(mine.Words[:], 0) != 999 || mine.Team != sim.TeamA || *placed[3] != (mode.Placed{Done: true}) {
		t.Errorf("the mine is %+v, and the one outside the world %+v", mine, placed[3])
	}
	s.order(func(m *mode.Match) {
		_, unknown := m.Place("tank of fish", mode.Placement{})
		for want, err := range map[string]error{
			"no kind of entity":    unknown,
			`no weapon "spoon"`:    m.SetWeapons(s.a.ID(), "rifle", "spoon"),
			"cannot hold 70000":    m.SetState(s.a.ID(), "dash.cooldown_ticks", 70000),
			"cannot hold 2":        m.SetState(placed[2].ID, "armed", 2),
			`no field "dash.cool"`: m.SetState(s.a.ID(), "dash.cool", 1),
		} {
			if !strings.Contains(fmt.Sprint(err), want) || len(m.Commands) > 0 {
				t.Errorf("got %v and %d commands; want %s", err, len(m.Commands), want)
			}
		}
	})
}

// A censor is a mode that notes arrivals, and filters chat.
type censor struct{ log []string }

func (c *censor) Tick(m *mode.Match) {
	for _, p := range m.Left {
		c.log = append(c.log, "left "+p.Name)
	}
	for _, id := range m.Joined {
		c.log = append(c.log, "joined "+m.Player(id).Name)
	}
	for _, id := range m.Spawned {
		c.log = append(c.log, fmt.Sprint("spawned ", m.Player(id).Name, " ", m.Frame.Player(id).Alive()))
	}
}

func (*censor) FilterChat(m *mode.Match, line *mode.Chat) {
	line.Withhold = strings.HasPrefix(line.Text, "/")
	line.Text = m.Player(line.From).Name + " shouts " + strings.ToUpper(line.Text)
}

func TestAModeSeesArrivalsAndFiltersChat(t *testing.T) {
	c := &censor{}
	m := newMatch(t, setup{level: field(t, 40), mode: kindOf(c), settings: brief(), rules: func(r *rules.Rules) { r.Match.RespawnS = 1 }})
	a, b := m.join(delayed), m.join(delayed)
	check(t, a.Chat("/secret"))
	check(t, a.Chat("hello"))
	m.killAndWait(b)
	a.conn.Close()
	a.frozen = true
	m.until("one has left", 15*time.Second, func() bool { return len(m.server.Roster()) == 1 })
	m.join(delayed)
	want := []string{
		"joined player 0", "spawned player 0 true", "joined player 1", "spawned player 1 true", "spawned player 1 true",
		"left player 0", "joined player 2", "spawned player 2 true",
	}
	if !slices.Equal(c.log, want) {
		t.Errorf("the mode saw %q", c.log)
	}
	lines := slices.DeleteFunc(b.Messages(), func(line client.Message) bool { return line.Kind != client.AllChat })
	if len(lines) != 1 || lines[0].Text != "player 0 shouts HELLO" {
		t.Errorf("the other read %+v", lines)
	}
}

func TestBotsFollowTheirGoalsWhichNoOneElseIsTold(t *testing.T) {
	ofTeam := state.Goal{At: geom.V(40, 0, 0), RadiusM: 3}
	ofPlayer := state.Goal{At: geom.V(-40, 0, 0), RadiusM: 3}
	kind := scripted(func(m *mode.Match) {
		m.SetGoals(mode.Audience{Team: sim.TeamA}, ofTeam)
		if len(m.Players) > 2 {
			m.SetGoals(mode.Audience{Player: m.Players[2].ID}, ofPlayer)
		}
	})
	m := newMatch(t, setup{level: field(t, 800), mode: kind, settings: brief(), configure: func(c *session.Config) { c.FillBots = 4 }})
	remote := m.join(delayed)
	m.run(time.Second)
	enemy := m.join(delayed, func(o *dial.Options) { o.Team = sim.TeamB })
	m.run(time.Second)
	remote.playAsBot(1)
	for slot, goal := range map[int]state.Goal{0: ofTeam, 2: ofPlayer} {
		m.until(fmt.Sprint("the bot in slot ", slot, " is there"), 30*time.Second, func() bool { return m.frame().Players[slot].Feet.Sub(goal.At).Length() < 5 })
	}
	if !m.server.Players()[2].Bot || !slices.Equal(remote.Goals(), []state.Goal{ofTeam}) || len(enemy.Goals()) != 0 {
		t.Errorf("one client has %v, and the enemy %v", remote.Goals(), enemy.Goals())
	}
}

type faultyJudge struct{ script }

func (faultyJudge) JudgeDamage(_ *mode.Match, d *sim.PendingDamage) {
	d.Amount = 1000
	breakDown()
}

func breakDown() { panic("out of order") }

func TestAPanicWithinATickEndsThatMatchAlone(t *testing.T) {
	broken := false
	onPlayer, onMatch := game.New("on_player"), game.New("on_match")
	onPlayer.OnPlayer(game.BeforeMove, func(*game.Player) { // this one runs on the workers
		if broken {
			breakDown()
		}
	})
	onMatch.OnMatch(game.BeforeMove, func(*game.Step) {
		if broken {
			breakDown()
		}
	})
	deathmatch := mode.Builtin()[0]
	for name, s := range map[string]setup{
		"a player's hook": {game: onPlayer, mode: deathmatch},
		"a match's hook":  {game: onMatch, mode: deathmatch},
		"the judge":       {mode: kindOf(faultyJudge{func(*mode.Match) {}})},
	} {
		var log bytes.Buffer
		var results []referee.Result
		s.level = field(t, 1500)
		s.settings = brief()
		s.workers = 4
		s.configure = func(c *session.Config) {
			keepResults(&results)(c)
			c.Log = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelError}))
			c.FillBots = 64
		}
		m := newMatch(t, s)
		p := m.join(delayed)
		m.until("play begins", 5*time.Second, func() bool { return p.Match().Phase == state.Playing })
		broken = true
		m.server.Order(sim.Command{Kind: sim.Damage, Entity: p.ID(), Amount: 10})
		m.until("the match is over", 3*time.Second, m.server.Over)
		broken = false
		text := log.String()
		if strings.Count(text, "\n") != 1 || !strings.Contains(text, "out of order") || !strings.Contains(text, "session_test.breakDown") {
			t.Errorf("after a panic in %s, the log has %s", name, text)
		}
		if len(results) != 1 || !results[0].Unfinished || p.Match().Phase != state.Results || m.frame().Player(p.ID()).Health != 90 {
			t.Errorf("after a panic in %s: %+v, with the results %+v", name, p.Match(), results)
		}
		m.change(s.level, deathmatch)
		m.run(time.Second)
		m.until("the next match is in play", 5*time.Second, func() bool { return p.Match().Phase == state.Playing })
		m.settle(p)
	}
}
