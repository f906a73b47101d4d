package bot_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	goals "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// pair returns a match of a bot in slot 0 at the origin, and of a player in slot 1 who does nothing.
func pair(t *testing.T, world *sim.World, seed uint64, team sim.Team, feet geom.Vec3) *match {
	m := matchIn(t, world, 1, seed)
	m.inputs = append(m.inputs, sim.Input{})
	other := sim.NewID(1, 1)
	m.order(sim.Command{Kind: sim.Spawn, Player: m.now.ID(0)}, sim.Command{Kind: sim.Join, Player: other, Team: team}, sim.Command{Kind: sim.Spawn, Player: other, Feet: feet})
	return m
}

func (m *match) order(commands ...sim.Command) {
	m.now, m.before = m.before, m.now
	m.Advance(m.now, m.before, m.inputs, commands)
}

func field(t *testing.T, s *scene.Scene) *level.Level {
	s.Floor(60, 60)
	return s.Bake(t)
}

func TestANewPlayerHasSecondsToReactToANormalBot(t *testing.T) {
	const duels = 20
	world := withLibrary(t, field(t, &scene.Scene{}))
	for skill, want := range map[bot.Skill][2]float32{bot.Hard: {0.5, 2}, bot.Normal: {4, 8}, bot.Easy: {8, 20}} {
		var meanS float32
		for seed := range uint64(duels) {
			m := pair(t, world, seed, sim.TeamB, geom.V(0, 0, -25))
			m.bots[0].SetSkill(skill)
			for m.now.Players[1].Alive() && m.now.Age < 60*sim.TickRate {
				m.tick()
			}
			meanS += float32(m.now.Age) / sim.TickRate / duels
		}
		t.Logf("%v: %.1f s", skill, meanS)
		if meanS < want[0] || meanS > want[1] {
			t.Errorf("a player who stands in the open lasts %.1f s against a %v bot, and should last %v", meanS, skill, want)
		}
	}
}

func TestABotReloadsBehindCover(t *testing.T) {
	var s scene.Scene
	s.Box(geom.V(2, 0, -2), geom.V(6, 2.5, -1.5))
	world := withLibrary(t, field(t, &s))
	for seed := range uint64(5) {
		m := pair(t, world, seed, sim.TeamB, geom.V(0, 0, -30))
		m.now.Players[0].Rounds = [len(sim.Player{}.Rounds)]uint8{}
		m.now.Players[0].Spare[1] = 0
		hidden := false
		for range 2 * sim.TickRate {
			m.tick()
			p := &m.now.Players[0]
			hidden = p.Stance == sim.Crouching && m.Level().Blocked(m.Eye(p), m.Eye(&m.now.Players[1]))
		}
		if !hidden {
			t.Errorf("with seed %d the bot is at %v", seed, m.now.Players[0].Feet)
		}
	}
}

func TestABotClimbsToAnEnemyOnAnotherFloor(t *testing.T) {
	var s scene.Scene
	s.Box(geom.V(-8, 0, -30), geom.V(8, 6, -14))
	s.Box(geom.V(-8, 6, -14.3), geom.V(8, 9, -14))
	s.Box(geom.V(-3, 6, -20), geom.V(-2.7, 9, -14.3))
	s.Box(geom.V(2.7, 6, -20), geom.V(3, 9, -14.3))
	s.Fixtures.Ladders = []level.Ladder{{Foot: geom.V(6, 0, -30), Yaw: geom.HalfTurn, HeightM: 6, WidthM: 1}}
	m := pair(t, withLibrary(t, field(t, &s)), 1, sim.TeamB, geom.V(0, 6, -15))
	m.now.Players[0].Rounds[1] = 0
	m.now.Players[0].Spare[1] = 0
	for m.now.Players[1].Alive() && m.now.Age < 40*sim.TickRate {
		m.tick()
	}
	if p := &m.now.Players[0]; m.now.Players[1].Alive() || p.Feet.Y < 4 {
		t.Errorf("the bot is at %v", p.Feet)
	}
}

func TestABotRevivesATeammateBehindAWall(t *testing.T) {
	var s scene.Scene
	s.Box(geom.V(-6, 0, -8), geom.V(6, 3, -7.5))
	world := withLibrary(t, field(t, &s), "downed", "bleeding")
	aid := library.AidOf(world.Declaration())
	m := pair(t, world, 1, sim.TeamA, geom.V(0, 0, -12))
	enemy := sim.NewID(2, 1)
	m.order(sim.Command{Kind: sim.Join, Player: enemy, Team: sim.TeamB}, sim.Command{Kind: sim.Spawn, Player: enemy, Feet: geom.V(0, 0, -10)})
	m.inputs = append(m.inputs, sim.Input{Buttons: sim.Fire, Pitch: geom.Degrees(-20)})
	for !aid.IsDowned(&m.now.Players[1]) && m.now.Age < 2*sim.TickRate {
		m.order()
	}
	m.order(sim.Command{Kind: sim.Leave, Player: enemy})
	if !aid.IsDowned(&m.now.Players[1]) {
		t.Fatal("the teammate is not downed")
	}
	revived := false
	for range 20 * sim.TickRate {
		for _, e := range m.tick() {
			revived = revived || e.Kind == aid.Revived
		}
	}
	if !revived {
		t.Errorf("the bot is at %v", m.now.Players[0].Feet)
	}
}

func TestAMedicThrowsSmokeOnlyOnTheWayToAGoal(t *testing.T) {
	world := withLibrary(t, field(t, &scene.Scene{}))
	smoke := uint8(1 + rules.Index(world.Rules().Weapons, "smoke_grenade"))
	for _, given := range [][]goals.Goal{nil, {{At: geom.V(50, 0, 0), RadiusM: 5}}} {
		m := pair(t, world, 1, sim.TeamB, geom.V(0, 0, -58))
		m.order(sim.Command{Kind: sim.Spawn, Player: m.now.ID(0), Variant: uint8(rules.Index(world.Rules().Loadouts, "medic"))})
		m.bots[0].SetGoals(given)
		threw := within(m, 8, func(p *sim.Player, events []sim.Event) bool {
			if m.now.Age%sim.TickRate == 0 {
				p.Health--
			}
			return slices.ContainsFunc(events, func(e sim.Event) bool { return e.Kind == sim.Launched && e.Weapon == smoke })
		})
		if threw != (given != nil) {
			t.Errorf("with the goals %v, smoke: %t", given, threw)
		}
	}
}

func TestABotDoesNotBlowItselfUpBesideAWall(t *testing.T) {
	var s scene.Scene
	for _, x := range []float32{-7, 1} {
		s.Box(geom.V(x, 0, -2), geom.V(x+6, 6, -1.5))
	}
	r, err := rules.Parse("", []byte("version = 2\nloadouts.own.weapons = ['rocket_launcher', 'grenade']"))
	if err != nil {
		t.Fatal(err)
	}
	world, err := game.NewWorld(field(t, &s), r, 1)
	if err != nil {
		t.Fatal(err)
	}
	launches := 0
	for seed := range uint64(30) {
		m := pair(t, world, seed, sim.TeamB, geom.V(0, 0, -14))
		within(m, 10, func(_ *sim.Player, events []sim.Event) bool {
			for _, e := range events {
				if e.Kind == sim.Launched {
					launches++
				} else if e.Kind == sim.Killed && e.Target == e.Actor {
					t.Errorf("with seed %d it killed itself at %v", seed, m.now.Players[0].Feet)
				}
			}
			return false
		})
	}
	if launches < 30 {
		t.Errorf("it launched only %d", launches)
	}
}
