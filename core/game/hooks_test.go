package game_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var v = geom.V

func count(events []sim.Event, kind sim.EventKind) (n int) {
	for _, e := range events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// yard is a floor with a wall along z = -20, and a trigger round (10, 0, 0).
func yard(t testing.TB) *level.Level {
	var s scene.Scene
	s.Floor(40, 10)
	s.Wall(v(-40, 0, -20), v(40, 0, -20), 5)
	s.Fixtures.Triggers = []level.Trigger{{Name: "pad", Block: s.Block(v(9, 0, -1), v(11, 0.5, 1))}}
	return s.Bake(t)
}

func onYard(t testing.TB, g *game.Game) *gametest.Match {
	return gametest.On(t, g, yard(t), rules.Default(), 1)
}

func TestHooksRunInTheOrderOfTheTick(t *testing.T) {
	g := game.New("acme")
	var order []string
	for _, point := range []sim.Point{game.Died, game.AfterWeapons, game.AfterMove, game.BeforeMove, game.Teleported, game.Spawned} {
		g.OnPlayer(point, func(*game.Player) { order = append(order, point.String()) })
	}
	g.OnMatch(game.BeforeMove, func(*game.Step) { order = append(order, "match") })
	g.OnMatch(game.AfterWeapons, func(*game.Step) { order = append(order, "match") })
	g.OnTrigger(func(_ *game.Player, c sim.TriggerContact) { order = append(order, c.Name) })
	g.OnDamage(func(*game.Step, *game.Damage) { order = append(order, "damage") })
	m := onYard(t, g)
	id := m.Add(sim.TeamA, geom.Vec3{})
	order = nil
	m.Commands = []sim.Command{{Kind: sim.Spawn, Player: id}, {Kind: sim.Teleport, Player: id, Feet: v(10, 0, 0)}, {Kind: sim.Damage, Entity: id, Amount: 500}}
	m.Run(2)
	if got := strings.Join(order, " "); got != "Spawned Teleported match BeforeMove AfterMove AfterWeapons match pad damage Died match match" {
		t.Error(got)
	}
}

func TestStateStartsEachLifeAnewButForWhatIsKept(t *testing.T) {
	type Purse struct {
		Coins int16 `net:"kept"`
		Fuel  uint16
	}
	g := game.New("acme")
	purse := game.PlayerState(g, Purse{Coins: 5, Fuel: 100})
	m := gametest.New(t, g)
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.Commands = purse.Change(m.Frame, id, func(p *Purse) { *p = Purse{-7, 1} })
	m.Run(1)
	changed := *purse.Of(m.Player(id))
	m.Commands = []sim.Command{{Kind: sim.Spawn, Player: id}}
	m.Run(1)
	if got := *purse.Of(m.Player(id)); changed != (Purse{-7, 1}) || got != (Purse{-7, 100}) {
		t.Errorf("%+v, and then %+v", changed, got)
	}
}

func TestAModesChangeLeavesTheOtherFieldsOfAWordToTheHooks(t *testing.T) {
	type Clock struct{ Ticks, Round uint16 }
	g := game.New("acme")
	clock := game.MatchState[Clock](g)
	g.OnMatch(game.BeforeMove, func(s *game.Step) { clock.Of(s).Ticks++ })
	m := gametest.New(t, g)
	late := clock.Change(m.Frame, func(c *Clock) { c.Round = 3 })
	m.Run(5)
	m.Commands = late
	m.Run(1)
	if got := *clock.Of(m.Frame); got != (Clock{6, 3}) {
		t.Errorf("%+v", got)
	}
}

func TestHooksChangeMovementAndStance(t *testing.T) {
	run := func(hook func(*game.Player), buttons sim.Buttons) (p *sim.Player, highestM float32) {
		g := game.New("acme")
		g.OnPlayer(game.BeforeMove, hook)
		m := gametest.New(t, g)
		id := m.Add(sim.TeamA, geom.Vec3{})
		*m.Input(id) = sim.Input{Forward: sim.MaxAxis, Buttons: buttons}
		for range 120 {
			m.Tick()
			highestM = max(highestM, m.Player(id).Feet.Y)
		}
		return m.Player(id), highestM
	}
	plain, jumpM := run(func(*game.Player) {}, sim.Jump)
	if p, _ := run(func(p *game.Player) { p.Move.SpeedFactor *= 2 }, 0); math.Abs(float64(p.Velocity.Z/plain.Velocity.Z)-2) > 0.01 {
		t.Errorf("twice the speed is %v, against %v", p.Velocity, plain.Velocity)
	}
	if _, highM := run(func(p *game.Player) { p.Move.GravityFactor *= 0.5 }, sim.Jump); highM < 1.9*jumpM || highM > 2.2*jumpM {
		t.Errorf("half the gravity gives a jump of %v m, against %v", highM, jumpM)
	}
	if p, highM := run(func(p *game.Player) { p.SetStance(sim.Lying) }, sim.Jump); p.Stance != sim.Lying || highM > 0.01 {
		t.Errorf("stance %v, and a jump of %v m", p.Stance, highM)
	}
	if p, _ := run(func(p *game.Player) { p.Input.Buttons &^= sim.Fire }, sim.Fire); p.Shots != 0 {
		t.Errorf("fired %d", p.Shots)
	}
}

func TestATriggersHookThrowsAPlayerOnceForEachEntry(t *testing.T) {
	g := game.New("acme")
	thrown := g.Event("thrown")
	left := 0
	g.OnTrigger(func(p *game.Player, c sim.TriggerContact) {
		if c.Entered {
			p.Velocity = v(5, 8, 0)
			thrown.Emit(p)
		}
		if c.Left {
			left++
		}
	})
	m := onYard(t, g)
	id := m.Add(sim.TeamA, v(7, 0, 0))
	m.Input(id).Right = sim.MaxAxis
	if events := m.Run(55); count(events, thrown.Kind) != 1 || left != 1 || m.Player(id).Feet.Y < 1.5 {
		t.Errorf("%d events, left %d times, at %v", count(events, thrown.Kind), left, m.Player(id).Feet)
	}
}

func TestAPanicOrAForbiddenChangeIsAFaultAndLeavesAValidFrame(t *testing.T) {
	type Count struct{ N int32 }
	var counter game.MatchFields[Count]
	for want, hook := range map[string]func(*game.Player){
		"index out of range":       func(p *game.Player) { _ = []int{}[p.Slot] },
		"it set a player's health": func(p *game.Player) { p.Loadout = 200 },
		"FindPlayer is not for":    func(p *game.Player) { p.FindPlayer(p.ID) },
		"state of the match":       func(p *game.Player) { counter.Of(p).N++ },
		"cannot order":             func(p *game.Player) { p.Order(sim.Command{Kind: sim.Leave, Player: p.ID}) },
		"more than 1024 effects": func(p *game.Player) {
			for {
				p.Heal(p.ID, 1)
			}
		},
	} {
		g := game.New("acme")
		counter = game.MatchState[Count](g)
		g.OnPlayer(game.BeforeMove, hook)
		world, err := g.NewWorld(yard(t), rules.Default(), 4)
		if err != nil {
			t.Fatal(err)
		}
		var commands []sim.Command
		for slot := range 128 {
			id := sim.NewID(slot, 1)
			commands = append(commands, sim.Command{Kind: sim.Join, Player: id, Team: sim.Solo}, sim.Command{Kind: sim.Spawn, Player: id})
		}
		var next sim.Frame
		world.Advance(&next, world.NewFrame(6), nil, commands)
		world.Close()
		if fault := world.Fault(); fault == nil || !strings.Contains(fault.Error(), want) || !strings.Contains(fault.Error(), "BeforeMove failed in tick 7") {
			t.Errorf("wanted %q, got %v", want, fault)
		}
		if !sim.Internal.ValidPlayer(world, &next.Players[127]) || counter.Of(&next).N != 0 {
			t.Errorf("%s: %+v", want, next.Players[127])
		}
	}
}

func TestNumbersThatAreNotNumbersNeverReachTheFrame(t *testing.T) {
	type Ratio struct{ Value float32 }
	g := game.New("acme")
	ratio := game.PlayerState[Ratio](g)
	nan := math.Float32frombits(0xffc00123)
	bad := v(nan, float32(math.Inf(1)), 0)
	kind := g.Kind("crate", game.Traits{Motion: game.Kinematic, Variant: crate})
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		p.Raycast(bad, bad, nan, sim.Targets)
		p.Sweep(p.Feet, bad, 3, nan, sim.Targets)
		p.Near(bad, nan, sim.Targets)
		p.SweepCapsule(p.Capsule(), bad)
		p.MoveBy(bad)
		p.Push(p.ID, bad)
		p.Teleport(p.ID, bad, 0)
		p.Explode(bad, sim.Blast{RadiusM: nan})
		kind.Spawn(p, bad, 0)
		kind.Spawn(p, p.Feet, 0)
		p.Velocity = bad
		p.Feet = bad
		p.Move.SpeedFactor = nan
		ratio.Of(p).Value = nan
	})
	g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) { e.Velocity = bad })
	m := gametest.New(t, g)
	p := m.Player(m.Add(sim.TeamA, geom.Vec3{}))
	if !sim.Internal.ValidPlayer(m.World, p) || math.Float32bits(ratio.Of(p).Value) != 0x7fc00000 {
		t.Errorf("%+v", *p)
	}
	if len(m.Frame.Entities) != 2 || !sim.Internal.ValidEntity(m.World, &m.Frame.Entities[0]) {
		t.Errorf("%+v", m.Frame.Entities)
	}
}

func TestReflectedDamageEnds(t *testing.T) {
	g := game.New("acme")
	g.OnDamage(func(s *game.Step, d *game.Damage) {
		d.Amount = 1
		s.Damage(d.Actor, 50, sim.Torso)
	})
	m := gametest.New(t, g)
	a, b := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamB, v(5, 0, 0))
	m.Commands = []sim.Command{{Kind: sim.Damage, Player: a, Entity: b, Amount: 50}}
	if hits := count(m.Run(2), sim.Hit); hits != 9 || m.Player(a).Health != 96 || m.Player(b).Health != 95 {
		t.Errorf("%d hits leave %d and %d", hits, m.Player(a).Health, m.Player(b).Health)
	}
}

func TestAJudgesVerdictsGiveTheSameFrameWithNoJudge(t *testing.T) {
	m, replay := gametest.New(t, nil), gametest.New(t, nil)
	var hurt []sim.Command
	for slot := range 3 {
		replay.Add(sim.TeamA, v(float32(slot), 0, 0))
		hurt = append(hurt, sim.Command{Kind: sim.Damage, Entity: m.Add(sim.TeamA, v(float32(slot), 0, 0)), Amount: 10})
	}
	sim.Internal.JudgeDamage(m.World, func(_ *sim.Frame, d *sim.PendingDamage) { d.Amount *= d.Target.Slot() })
	m.Commands = slices.Clone(hurt)
	events := m.Run(1)
	replay.Commands = slices.Concat(hurt, sim.Internal.Verdicts(m.World))
	if len(replay.Commands) != 5 || !slices.Equal(events, replay.Run(1)) || m.Frame.Hash() != replay.Frame.Hash() {
		t.Errorf("the replay differs: %+v", events)
	}
	if p := m.Frame.Players; len(events) != 2 || p[0].Health != 100 || p[1].Health != 90 || p[2].Health != 80 {
		t.Errorf("%+v", events)
	}
}
