package game_test

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// These tests give the engine the worst that a hook can do. The frame must stay valid, and the memory bounded.

// anyVector is mostly a point on the yard, and sometimes far off or not a number.
func anyVector(r *geom.Random) geom.Vec3 {
	scales := [...]float32{1, 1, 10, 10, 10, 30, 5000, 1e30, float32(math.Inf(1))}
	return v(r.Between(-1, 1), r.Between(-0.05, 0.2), r.Between(-1, 1)).Scale(scales[r.Below(len(scales))])
}

// doAnything makes one query, and has one effect on what that finds.
func doAnything(s *game.Step, kinds []game.Kind) {
	r := &s.Random
	var target sim.ID
	if hit, ok := s.Sweep(anyVector(r), anyVector(r), 20, r.Between(-1, 1), sim.Mask(r.Below(64))); ok {
		target = hit.Target
	} else if near := s.Near(anyVector(r), 15, sim.Mask(r.Below(64))); len(near) > 0 {
		target = near[r.Below(len(near))].ID
	}
	switch r.Below(8) {
	case 0:
		s.Damage(target, r.Below(8), sim.Zone(r.Below(5)))
	case 1:
		s.Explode(anyVector(r), sim.Blast{RadiusM: anyVector(r).X, Damage: 3, StructureDamage: 9})
	case 2:
		e := kinds[r.Below(len(kinds))].Spawn(s, anyVector(r), r.Angle())
		e.Velocity = anyVector(r)
		e.Seats = uint8(r.Below(4))
	case 3:
		if e := s.FindEntity(target); e != nil {
			e.Position = anyVector(r)
		}
	default:
		allowed := [...]sim.CommandKind{sim.Teleport, sim.Switch, sim.Place, sim.Remove, sim.Damage, sim.Heal, sim.Push, sim.Give, sim.Supply, sim.Set, sim.Load}
		s.Order(sim.Command{
			Kind: allowed[r.Below(len(allowed))], Player: target, Entity: target, Team: sim.Team(r.Below(19)), What: sim.EntityKind(r.Below(12)),
			Variant: uint8(r.Below(5) - 1), Slot: uint8(r.Below(8)), Amount: uint16(r.Below(9)), Feet: anyVector(r), Velocity: anyVector(r),
			Mask: math.MaxUint32, Value: uint32(r.Uint64()),
		})
	}
}

func gameThatDoesAnything() *game.Game {
	g := game.New("acme")
	frail := game.Variant{SizeM: v(1, 1, 1), Health: 5, LifetimeS: 0.3}
	kinds := []game.Kind{
		g.Kind("wall", game.Traits{Solid: true, Variant: frail}),
		g.Kind("lift", game.Traits{Solid: true, Motion: game.Kinematic, Prediction: game.WhenNear, Variant: frail}),
		g.Kind("ball", game.Traits{Motion: game.Ballistic, Variant: frail}),
		g.Kind("drone", game.Traits{Motion: game.Kinematic, Variant: frail}),
	}
	for _, point := range []sim.Point{game.Spawned, game.Teleported, game.BeforeMove, game.AfterMove, game.AfterWeapons, game.Died} {
		g.OnPlayer(point, func(p *game.Player) {
			doAnything(&p.Step, kinds)
			if p.Random.Below(20) == 0 {
				p.Velocity = anyVector(&p.Random)
				p.MoveBy(anyVector(&p.Random))
			}
		})
	}
	for _, kind := range kinds {
		g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) { doAnything(&e.Step, kinds) })
		g.OnEntity(kind, game.Died, func(e *game.Entity) { doAnything(&e.Step, kinds) })
	}
	g.OnDamage(func(s *game.Step, _ *game.Damage) { doAnything(s, kinds) })
	g.OnTrigger(func(p *game.Player, _ sim.TriggerContact) { doAnything(&p.Step, kinds) })
	return g
}

func checkValid(t *testing.T, m *gametest.Match, events []sim.Event) {
	t.Helper()
	for i := range m.Frame.Players {
		if p := &m.Frame.Players[i]; !sim.Internal.ValidPlayer(m.World, p) {
			t.Fatalf("tick %d: %+v", m.Frame.Tick, *p)
		}
	}
	for i := range m.Frame.Entities {
		if e := &m.Frame.Entities[i]; !sim.Internal.ValidEntity(m.World, e) || e.Owner.Slot() >= sim.MaxPlayers || e.Kind != sim.Vehicle && e.Seats != 0 {
			t.Fatalf("tick %d: %+v", m.Frame.Tick, *e)
		}
	}
	for _, e := range events {
		if e.Kind < decl.FirstEvent && e.Actor.Slot() >= sim.MaxPlayers {
			t.Fatalf("tick %d: clients would refuse %+v", m.Frame.Tick, e)
		}
	}
}

func TestHooksThatDoAnythingGiveValidFramesWhateverTheWorkers(t *testing.T) {
	const players, ticks = 100, 20
	g, l := gameThatDoesAnything(), yard(t)
	var hashes []uint64
	for _, workers := range []int{1, 3} {
		m := gametest.On(t, g, l, rules.Default(), workers)
		for slot := range players {
			id := m.Join(sim.Team(1+slot%3), v(float32(slot%10)*2-9, 0, float32(slot/10)*2-9))
			*m.Input(id) = sim.Input{Forward: sim.MaxAxis, Buttons: sim.Use | sim.Fire, ViewTime: sim.ViewTime{Age: uint8(slot % 9), Span: 2, Blend: uint16(4 * slot)}}
		}
		for range ticks {
			checkValid(t, m, m.Tick())
		}
		if len(m.Frame.Entities) < 50 {
			t.Errorf("only %d entities were spawned", len(m.Frame.Entities))
		}
		hashes = append(hashes, m.Frame.Hash())
	}
	if hashes[0] != hashes[1] {
		t.Error("the frame depends on the number of workers")
	}
}

func TestHooksThatDoAnythingGiveAValidPrediction(t *testing.T) {
	m := onYard(t, gameThatDoesAnything())
	var ids []sim.ID
	for slot := range 6 {
		ids = append(ids, m.Join(sim.Solo, v(float32(slot), 0, 0)))
	}
	m.Run(10)
	// As in a client's frame, there are no pose histories, and the players are not at the slots of their ids.
	m.Frame = &sim.Frame{Tick: m.Frame.Tick, Players: m.Frame.Players[2:], Entities: m.Frame.Entities}
	sim.Internal.MarkPartial(m.Frame)
	sim.Internal.SetPlayerIDs(m.Frame, ids[2:])
	for range 30 {
		checkValid(t, m, m.Tick())
	}
}

func TestAChainOfEffectsThatBranchesTakesBoundedMemory(t *testing.T) {
	g := game.New("acme")
	g.OnPlayer(game.Teleported, func(p *game.Player) {
		for range 100 {
			p.Teleport(p.ID, p.Feet, 0)
		}
	})
	m := gametest.New(t, g)
	m.Commands = []sim.Command{{Kind: sim.Teleport, Player: m.Add(sim.TeamA, geom.Vec3{})}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m.Run(1)
	runtime.ReadMemStats(&after)
	if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 64 {
		t.Errorf("one tick allocated %d MB", megabytes)
	}
}

func TestBlastsCountTowardsTheEffectsOfATickByWhatTheyHurt(t *testing.T) {
	g, ask := asking(game.AfterMove)
	box := g.Kind("box", game.Traits{Variant: game.Variant{SizeM: v(1, 1, 1), Health: 60000}})
	m := gametest.New(t, g)
	m.Add(sim.TeamA, geom.Vec3{})
	for range 100 {
		m.Commands = append(m.Commands, sim.Command{Kind: sim.Place, What: box.Number(), Feet: v(20, 0, 0)})
	}
	ask(m, func(p *game.Player) {
		for p.EffectsLeft() > 0 {
			p.Explode(v(20, 0.5, 0), sim.Blast{RadiusM: 5, StructureDamage: 1})
		}
	})
	if blasts := 60000 - int(m.Frame.Entities[0].Health); blasts != 16384/101+1 {
		t.Errorf("%d blasts went off", blasts)
	}
}

func TestNothingFliesOutOfTheWorld(t *testing.T) {
	g := game.New("acme")
	ball := g.Kind("ball", game.Traits{Motion: game.Ballistic, Variant: crate})
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		p.Move.Manual = true
		p.Velocity = v(0, 200, 0)
		p.Push(p.Entities(ball.Number())[0], v(0, 200, 0))
	})
	m := gametest.New(t, g)
	m.Commands = []sim.Command{{Kind: sim.Place, What: ball.Number()}}
	m.Add(sim.TeamA, geom.Vec3{})
	checkValid(t, m, m.Run(600*sim.TickRate))
}

func TestWhatSpawnAndEmitReturnStaysValidUntilTheHookReturns(t *testing.T) {
	type Mark struct{ Number int32 }
	g, ask := asking(game.AfterMove)
	box := g.Kind("box", game.Traits{Variant: crate})
	mark := game.EntityState[Mark](g, box)
	m := gametest.New(t, g)
	m.Add(sim.TeamA, geom.Vec3{})
	ask(m, func(p *game.Player) {
		first := box.Spawn(p, p.Feet, 0)
		for p.EffectsLeft() > 0 {
			p.Heal(p.ID, 1)
		}
		mark.Of(first).Number = 7
		first.Words[5] = 1
	})
	if e := &m.Frame.Entities[0]; e.Words != [decl.EntityWords]uint32{7} || mark.Of(m.Frame.Entity(0)) != nil {
		t.Errorf("%+v", *e)
	}
}

func TestOnlyAPlayerCanOwnAnEntityOrGetCredit(t *testing.T) {
	g := game.New("acme")
	box := g.Kind("box", game.Traits{Variant: crate})
	g.OnEntity(box, game.BeforeMove, func(e *game.Entity) {
		box.Spawn(e, e.Position, 0).Owner = e.ID
		e.Order(sim.Command{Kind: sim.Place, What: box.Number(), Player: e.ID})
		e.Emit(sim.Built)
		e.Owner = e.ID
	})
	m := gametest.New(t, g)
	events := m.World.Advance(m.Frame, m.World.NewFrame(0), nil, []sim.Command{{Kind: sim.Place, What: box.Number()}})
	checkValid(t, m, events)
	if fault := m.World.Fault(); fault == nil || !strings.Contains(fault.Error(), "an owner who is no player") {
		t.Error(fault)
	}
}

func TestInitialBitsOutsideEveryFieldNeverReachTheFrame(t *testing.T) {
	g := game.New("acme")
	word := g.AddMatchFields(decl.Layout{Fields: []decl.Field{{Name: "on", Type: decl.Bool}}, Initial: []uint32{math.MaxUint32}})
	if got := gametest.New(t, g).Frame.Words[word]; got != 1 {
		t.Errorf("%x", got)
	}
}

func TestAKindWithNoNameIsRefusedThoughAnotherFollows(t *testing.T) {
	g := game.New("acme")
	g.Kind("", game.Traits{Variant: crate})
	g.Kind("box", game.Traits{Variant: crate})
	if err := g.Err(); err == nil || !strings.Contains(err.Error(), "needs a name") {
		t.Error(err)
	}
}

func TestAnEntitysRandomNumbersDoNotRepeatInTheNextTick(t *testing.T) {
	g := game.New("acme")
	box := g.Kind("box", game.Traits{Prediction: game.WhenNear, Variant: crate})
	seen := map[uint64]bool{}
	g.OnEntity(box, game.BeforeMove, func(e *game.Entity) {
		seen[e.Random.Uint64()] = true
		seen[e.Random.Uint64()] = true
	})
	m := gametest.New(t, g)
	m.Commands = []sim.Command{{Kind: sim.Place, What: box.Number()}}
	m.Run(500)
	if len(seen) != 1000 {
		t.Errorf("%d of 1,000 numbers differ", len(seen))
	}
}
