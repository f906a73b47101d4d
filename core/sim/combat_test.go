package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// duel has slot 0 at the origin and its enemy, slot 1, straight ahead. Bullets have no spread.
func duel(t *testing.T, build func(s *scene.Scene), changes ...func(r *rules.Rules)) *match {
	var s scene.Scene
	s.Floor(64, 32)
	if build != nil {
		build(&s)
	}
	r := rules.Default()
	for i := range r.Weapons {
		r.Weapons[i].SpreadDeg = 0
		r.Weapons[i].AimSpreadDeg = 0
		r.Weapons[i].RecoilUpDeg = 0
		r.Weapons[i].RecoilSideDeg = 0
	}
	for _, change := range changes {
		change(&r)
	}
	g := newMatch(t, &s, r, 1)
	g.add(0, sim.TeamA, v(0, 0, 0))
	g.add(1, sim.TeamB, v(0, 0, -20))
	g.run(sim.HistoryFrames)
	return g
}

func count(events []sim.Event, kind sim.EventKind) (n int) {
	for _, event := range events {
		if event.Kind == kind {
			n++
		}
	}
	return n
}

// fireAt has slot 0 fire one bullet, and returns whom it hit.
func (g *match) fireAt(point geom.Vec3, viewTime sim.ViewTime) sim.ID {
	yaw, pitch := geom.Aim(point.Sub(g.world.Eye(g.player(0))))
	g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: yaw, Pitch: pitch, ViewTime: viewTime}
	defer func() { g.inputs[0] = sim.Input{} }()
	return g.tick()[0].Target
}

func TestARifleFiresAtItsRateAndReloadsWhenEmpty(t *testing.T) {
	g := duel(t, nil)
	g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn}
	for _, stretch := range []struct{ ticks, shots int }{{60, 10}, {120, 20}, {128, 0}, {60, 10}} {
		if got := count(g.run(stretch.ticks), sim.Shot); got != stretch.shots {
			t.Fatalf("%d shots in %d ticks, want %d", got, stretch.ticks, stretch.shots)
		}
	}
	g.inputs[0].Buttons = sim.Reload
	g.run(140)
	if g.player(0).Rounds[0] != 30 || g.player(0).Spare[0] != 200 || g.player(0).ReloadTicks != 0 {
		t.Errorf("after a reload by hand: %+v", *g.player(0))
	}
}

func TestFourHitsKillAndTheDeadDoNothingUntilSpawned(t *testing.T) {
	g := duel(t, nil)
	g.inputs[0] = sim.Input{Buttons: sim.Fire, Pitch: geom.Degrees(-1.5)}
	if events := g.run(60); count(events, sim.Hit) != 4 || count(events, sim.Killed) != 1 || g.player(1).Alive() {
		t.Fatalf("events: %+v", events)
	}
	g.inputs[0] = sim.Input{}
	g.inputs[1] = sim.Input{Buttons: sim.AllButtons, Forward: 127}
	wait := g.world.RespawnTicks(g.player(1))
	if events := g.run(wait); len(events) != 0 || g.player(1).Feet != v(0, 0, -20) || g.player(1).DeadTicks != 180 {
		t.Fatalf("the dead player is %+v, after %+v", *g.player(1), events)
	}
	g.inputs[1], g.commands = sim.Input{}, []sim.Command{{Kind: sim.Spawn, Player: id(1), Feet: v(5, 0, 5)}}
	g.tick()
	if g.player(1).Health != 100 || g.player(1).Life != 2 || g.player(1).Feet != v(5, 0, 5) {
		t.Errorf("after the spawn: %+v", *g.player(1))
	}
}

func TestAPlayerKilledInTheAirFalls(t *testing.T) {
	g := duel(t, nil)
	g.inputs[0] = sim.Input{Buttons: sim.Fire, Pitch: geom.Degrees(-1)}
	g.run(10)
	g.inputs[1].Buttons = sim.Jump
	g.run(10)
	if g.player(1).Alive() || g.player(1).Feet.Y < 0.4 {
		t.Fatalf("the player is %+v", *g.player(1))
	}
	g.run(30)
	if abs(g.player(1).Feet.Y) > 0.001 {
		t.Errorf("the body is at %v", g.player(1).Feet)
	}
}

func TestTwoPlayersCanKillEachOther(t *testing.T) {
	g := duel(t, nil)
	g.inputs[0] = sim.Input{Buttons: sim.Fire}
	g.inputs[1] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn}
	if events := g.run(60); count(events, sim.Killed) != 2 {
		t.Errorf("%d died", count(events, sim.Killed))
	}
}

func TestABulletStopsAtTheNearestEnemyOrWall(t *testing.T) {
	g := duel(t, func(s *scene.Scene) { s.Wall(v(-1, 0, -15), v(1, 0, -15), 1.2) })
	g.add(2, sim.TeamA, v(0, 0, -5))
	g.add(3, sim.TeamB, v(0, 0, -25))
	for _, c := range []struct {
		point geom.Vec3
		want  sim.ID
	}{{v(0, 1.4, -20), id(1)}, {v(0, 1.78, -20), id(1)}, {v(0, 1.82, -20), 0}, {v(0, 0.5, -20), 0}, {v(0.3, 1.75, -20), 0}} {
		g.run(6)
		if g.fireAt(c.point, sim.ViewTime{}) != c.want {
			t.Errorf("the bullet at %v did not hit %x", c.point, c.want)
		}
	}
}

func TestSpreadFillsItsConeAndFollowsTheSeed(t *testing.T) {
	var s scene.Scene
	s.Floor(1, 1)
	g := newMatch(t, &s, rules.Default(), 1)
	g.add(0, sim.TeamA, v(0, 0, 0))
	g.tick()
	aim := geom.Direction(5000, 3000)
	cone := tan(1.2)
	inner := 0
	for seed := range uint32(1000) {
		var directions [2]geom.Vec3
		for i := range directions {
			g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: 5000, Pitch: 3000, Seed: seed}
			directions[i] = g.tick()[0].Direction
			g.Rewind(g.Newest().Tick - 1)
		}
		off := directions[0].Sub(aim).Length()
		if directions[0] != directions[1] || off > cone*1.001 {
			t.Fatalf("seed %d gave %v, %v off the aim", seed, directions, off)
		}
		if off < cone/2 {
			inner++
		}
	}
	if inner < 210 || inner > 290 {
		t.Errorf("%d of 1000 bullets fell in the inner quarter of the cone", inner)
	}
}

func TestAViewTimeIsHonouredOnlyWithinItsWindow(t *testing.T) {
	for _, c := range []struct {
		viewTime sim.ViewTime
		back     float32 // in ticks
	}{
		{sim.ViewTime{}, 0}, {sim.ViewTime{Age: 20, Span: 3, Blend: 128}, 18.5}, {sim.ViewTime{Age: sim.MaxRewind}, sim.MaxRewind},
		{sim.ViewTime{Age: 120}, sim.MaxRewind},          // two seconds old
		{sim.ViewTime{Age: 2, Span: 200, Blend: 255}, 0}, // in the future
	} {
		for _, beside := range []float32{-0.26, -0.2, 0.2, 0.26} {
			g := duel(t, nil)
			g.inputs[1].Right = sim.MaxAxis
			g.run(60)
			x := g.player(1).Feet.X + (1-c.back)*4.5/sim.TickRate
			if hit := g.fireAt(v(x+beside, 1.1, -20), c.viewTime) != 0; hit != (abs(beside) < 0.23) {
				t.Errorf("%+v, %v m beside the middle: hit is %v", c.viewTime, beside, hit)
			}
		}
	}
}

func TestNoShotReachesAcrossASpawnOrAChangeOfPlayer(t *testing.T) {
	next := sim.NewID(1, 2)
	for name, commands := range map[string][]sim.Command{
		"spawn": {{Kind: sim.Spawn, Player: id(1), Feet: v(9, 0, 9)}},
		"new player": {
			{Kind: sim.Leave, Player: id(1)}, {Kind: sim.Join, Player: next, Team: sim.TeamB},
			{Kind: sim.Spawn, Player: next, Feet: v(9, 0, 9)},
		},
	} {
		g := duel(t, nil)
		g.commands = commands
		g.run(3)
		if g.fireAt(v(0, 1, -20), sim.ViewTime{Age: 10, Span: 3}) != 0 {
			t.Errorf("%s: the old position was hit", name)
		}
	}
}

func TestFallingOffTheMapKills(t *testing.T) {
	g := duel(t, nil)
	g.add(2, sim.TeamA, v(100, 0, 0))
	events := g.run(120)
	if y := g.player(2).Feet.Y; len(events) != 1 || events[0] != (sim.Event{Kind: sim.Killed, Target: id(2), Cause: sim.ByFall}) || y > -20 || y < -21 {
		t.Errorf("at height %v, after %+v", y, events)
	}
}

func TestCommandsThatDoNotApplyChangeNothing(t *testing.T) {
	g, untouched := duel(t, nil), duel(t, nil)
	g.commands = []sim.Command{
		{Kind: sim.Join, Player: sim.NewID(0, 2), Team: sim.TeamB}, {Kind: sim.Join, Player: id(sim.MaxPlayers), Team: sim.TeamA},
		{Kind: sim.Join, Player: id(5), Team: sim.Solo + 1}, {Kind: sim.Join, Player: 5, Team: sim.TeamA},
		{Kind: sim.Leave, Player: sim.NewID(1, 2)}, {Kind: sim.Spawn, Player: id(7)},
		{Kind: sim.Spawn, Player: id(1), Feet: v(1e9, 0, 0)}, {Kind: 99, Player: id(1)},
		{Kind: sim.Spawn, Player: id(1), Variant: 99}, {Kind: sim.Place, What: sim.Vehicle, Variant: 99}, {Kind: sim.Place, What: sim.Mover},
		{Kind: sim.Switch, Entity: id(1)}, {Kind: sim.Remove, Entity: id(2000)},
	}
	g.tick()
	untouched.tick()
	if g.Newest().Hash() != untouched.Newest().Hash() {
		t.Errorf("the players are %+v", g.Newest().Players)
	}
}

func TestDamageIsCreditedAndEnlistingEndsALifeQuietly(t *testing.T) {
	g := duel(t, nil)
	g.commands = []sim.Command{{Kind: sim.Damage, Entity: id(1), Amount: 60}, {Kind: sim.Damage, Entity: id(1), Player: id(0), Amount: 60}}
	if events := g.tick(); len(events) != 3 || events[1].Damage != 40 || events[2] != (sim.Event{Kind: sim.Killed, Cause: sim.ByCommand, Actor: id(0), Target: id(1)}) {
		t.Errorf("%+v", events)
	}
	g.commands = []sim.Command{{Kind: sim.Enlist, Player: id(0), Team: sim.TeamB}, {Kind: sim.Enlist, Player: id(1)}}
	if events := g.tick(); len(events) != 0 || g.player(0).Alive() || g.player(0).Team != sim.TeamB || g.player(1).Team != sim.TeamB {
		t.Errorf("%+v, after %+v", g.Newest().Players, events)
	}
}
