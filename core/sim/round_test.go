package sim_test

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// rifle changes the weapon that players start with.
func rifle(change func(w *rules.Weapon)) func(*rules.Rules) {
	return func(r *rules.Rules) { change(&r.Weapons[0]) }
}

func flying(speedMps float32) func(*rules.Rules) {
	return rifle(func(w *rules.Weapon) { w.MuzzleSpeedMps = speedMps })
}

// moveTarget teleports the player in slot 1.
func (g *match) moveTarget(feet geom.Vec3) {
	g.commands = append(g.commands, sim.Command{Kind: sim.Teleport, Player: id(1), Feet: feet})
}

// hitsOn sums up the Hits on a target.
func hitsOn(events []sim.Event, target sim.ID) (hits, damage int) {
	for _, e := range events {
		if e.Kind == sim.Hit && e.Target == target {
			hits++
			damage += int(e.Damage)
		}
	}
	return hits, damage
}

func TestDropAndFlightTimeAgreeWithTheClosedFormula(t *testing.T) {
	var worstM, worstTicks float64
	for _, origin := range []geom.Vec3{{}, v(3000, 500, -2000)} {
		for _, speedMps := range []float64{100, 300, 800, 2000} {
			for _, wallM := range []float64{5, 100, 400, 1000} {
				for _, pitchDeg := range []float32{-10, 0, 25} {
					s := scene.Scene{Origin: origin}
					s.Floor(2, 2)
					s.Wall(v(-9, -900, float32(-wallM)), v(9, -900, float32(-wallM)), 1800)
					r := rules.Default()
					r.Weapons[0].SpreadDeg = 0
					r.Weapons[0].RangeM = 2000
					r.Weapons[0].MuzzleSpeedMps = float32(speedMps)
					g := newMatch(t, &s, r, 1)
					g.add(0, sim.TeamA, origin)
					g.run(5)
					g.inputs[0] = sim.Input{Buttons: sim.Fire, Pitch: geom.Degrees(pitchDeg)}
					ticks, impact := 1.0, first(g.tick(), sim.Impact)
					g.inputs[0].Buttons = 0
					for ; impact.Kind == 0 && ticks < 1200; ticks++ {
						impact = first(g.tick(), sim.Impact)
					}

					sin, cos := math.Sincos(geom.Degrees(pitchDeg).Radians())
					seconds := wallM / (speedMps * cos)
					wantY := float64(r.Stand.EyeHeightM) + speedMps*sin*seconds - 9.81*seconds*seconds/2
					offM, offTicks := math.Abs(float64(s.Local(impact.From).Y)-wantY), math.Abs(ticks-seconds*sim.TickRate)
					if offM > 0.01 || offTicks > 1 {
						t.Errorf("at %v m/s and %v°, a wall at %v m was met %v m and %v ticks off", speedMps, pitchDeg, wallM, offM, offTicks)
					}
					worstM = max(worstM, offM)
					worstTicks = max(worstTicks, offTicks)
				}
			}
		}
	}
	t.Logf("at worst %.4f m and %.3f ticks off", worstM, worstTicks)
}

func TestARoundInFlightMeetsTheTargetAsItsShooterSeesThemOnArrival(t *testing.T) {
	// The target is seen 10 ticks late, and the round takes 12.
	for age, wantHits := range map[uint8]int{10: 1, 0: 0} {
		g := duel(t, nil, flying(100))
		g.inputs[1].Right = sim.MaxAxis
		g.run(40)
		g.inputs[0].ViewTime.Age = age
		seen := &g.At(g.Newest().Tick - 10).Players[1]
		point, _ := sim.AimAhead(g.world.Weapon(g.player(0)), g.world.Eye(g.player(0)), seen.Feet.Raised(1.66), seen.Velocity)
		if early, _ := hitsOn(append(g.pull(point), g.run(9)...), id(1)); early != 0 {
			t.Error("it hit before it arrived")
		}
		events := g.run(10)
		if hits, _ := hitsOn(events, id(1)); hits != wantHits || hits > 0 && first(events, sim.Hit).Zone != sim.Head {
			t.Errorf("seen %d ticks ago: %+v", age, events)
		}
	}
}

func TestARoundOutlivesItsShooterAndTheirWeapon(t *testing.T) {
	for name, c := range map[string]sim.Command{
		"death":   {Kind: sim.Damage, Entity: id(0), Amount: 999},
		"leaving": {Kind: sim.Leave, Player: id(0)},
		"a gift":  {Kind: sim.Give, Player: id(0), Variant: 1},
		"a spawn": {Kind: sim.Spawn, Player: id(0), Feet: v(0, 0, -10), Variant: 2},
	} {
		g := duel(t, nil, flying(100))
		g.pull(v(0, 1.3, -20))
		g.commands = append(g.commands, c)
		hits := slices.DeleteFunc(g.run(30), func(e sim.Event) bool { return e.Kind != sim.Hit || e.Cause != sim.ByBullet })
		if len(hits) != 1 || hits[0].Actor != id(0) || hits[0].Target != id(1) || hits[0].Weapon != 1 || hits[0].Damage != 30 {
			t.Errorf("after %s: %+v", name, hits)
		}
	}
}

func TestARoundInFlightIsPartOfTheFrame(t *testing.T) {
	g := duel(t, nil, flying(100))
	g.pull(v(0, 1.3, -20))
	var saved sim.Frame
	saved.CopyFrom(g.Newest())
	before := saved.Hash()
	saved.Rounds()[0].From.X++
	if saved.Hash() == before || g.Newest().Hash() != before {
		t.Fatal("the hash misses the round, or the copy shares it")
	}
	want := g.run(20)
	g.Rewind(saved.Tick)
	if got := g.run(20); count(want, sim.Hit) != 1 || !slices.Equal(got, want) || len(g.Newest().Rounds()) != 0 {
		t.Errorf("a rollback gave %+v, and the first run %+v", got, want)
	}
}

func TestARoundEndsAtItsRangeAndLosesDamageAlongItsWholeFlight(t *testing.T) {
	for distanceM, want := range map[float32]int{20: 30, 50: 18, 59: 18, 61: 0} {
		g := duel(t, nil, flying(300), rifle(func(w *rules.Weapon) {
			w.DropMps2 = 0
			w.RangeM = 60
			w.FalloffStartM = 25
			w.FalloffEndM = 45
		}))
		g.moveTarget(v(0, 0, -distanceM))
		g.run(2)
		if _, damage := hitsOn(append(g.pull(v(0, 1.1, -distanceM)), g.run(15)...), id(1)); damage != want || len(g.Newest().Rounds()) != 0 {
			t.Errorf("at %v m it took %d, want %d", distanceM, damage, want)
		}
	}
}

func TestNoRoundSlipsThroughASheetBetweenTwoTicks(t *testing.T) {
	s := scene.Scene{Origin: v(3900, 0, 3900), Yaw: geom.Degrees(33)}
	s.Floor(2, 2)
	s.Wall(v(-99, -99, -10), v(99, -99, -10), 200)
	r := rules.Default()
	// One tick's flight is just the way to the wall, and the pellets' ways differ from it by millimetres.
	r.Weapons[0].MuzzleSpeedMps = 600.1
	r.Weapons[0].Pellets = 32
	r.Weapons[0].PelletSpreadDeg = 1.5
	r.Weapons[0].SpreadDeg = 0
	r.Weapons[0].RecoilUpDeg = 0
	g := newMatch(t, &s, r, 1)
	g.add(0, sim.TeamA, s.Origin)
	var events []sim.Event
	for tick := range uint32(180) {
		g.inputs[0] = sim.Input{Buttons: sim.Fire, Yaw: s.Yaw, Seed: tick}
		events = append(events, g.tick()...)
	}
	if shots := count(events, sim.Shot); shots != 30 || count(events, sim.Impact) != 32*shots {
		t.Errorf("%d shots made %d impacts", shots, count(events, sim.Impact))
	}
}

// volley has 128 players fire shells of slow pellets that penetrate, at the sky or at each other.
func volley(t *testing.T, workers int, pitch geom.Angle) *match {
	var s scene.Scene
	s.Floor(64, 32)
	s.Box(v(-64, 0, -0.01), v(64, 3, 0.01))
	r := rules.Default()
	w := &r.Weapons[0]
	w.Damage = 0
	w.Pellets = 8
	w.MuzzleSpeedMps = 200
	w.PenetrationM = 1
	w.KnockbackMps = 0.01
	w.RecoilUpDeg = 0
	w.EndlessAmmo = true
	w.ReloadS = 0
	g := newMatch(t, &s, r, workers)
	for slot := range sim.DefaultPlayers {
		side := slot % 2
		g.add(slot, sim.TeamA+sim.Team(side), v(float32(slot/2)-32, 0, 10-20*float32(side)))
		g.inputs[slot] = sim.Input{Buttons: sim.Fire, Yaw: geom.HalfTurn * geom.Angle(side), Pitch: pitch, Seed: uint32(slot), ViewTime: sim.ViewTime{Age: 6}}
	}
	return g
}

func TestAFrameDropsItsOldestRoundsAtTheLimit(t *testing.T) {
	g := volley(t, 1, geom.Degrees(60))
	g.run(80)
	rounds := g.Newest().Rounds()
	if len(rounds) != sim.MaxRounds || rounds[len(rounds)-1].Shooter != id(sim.DefaultPlayers-1) {
		t.Errorf("%d rounds, of which the last is %+v", len(rounds), rounds[len(rounds)-1])
	}
}

func TestPelletsInFlightAllocateNothingAndAgreeOnAnyWorkers(t *testing.T) {
	one, many := volley(t, 1, geom.Degrees(-2)), volley(t, 4, geom.Degrees(-2))
	hits := 0
	for tick := range 2 * sim.HistoryFrames {
		events := one.tick()
		hits += count(events, sim.Hit)
		if !slices.Equal(events, many.tick()) || one.Newest().Hash() != many.Newest().Hash() {
			t.Fatalf("tick %d differs", tick)
		}
	}
	// With many workers, one that has had no job yet would still grow its scratch space.
	if allocs := testing.AllocsPerRun(30, func() { one.tick() }); allocs != 0 || hits < 1000 {
		t.Errorf("%v allocations a tick, after %d hits", allocs, hits)
	}
}

func TestANearMissComesOnceForEachShotThatPassesClose(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*rules.Weapon)
		aim    geom.Vec3
		want   int
	}{
		"a ray":              {func(*rules.Weapon) {}, v(1, 1.65, -20), 1},
		"a round in flight":  {func(w *rules.Weapon) { w.MuzzleSpeedMps = 100 }, v(1, 1.85, -20), 1},
		"pellets":            {func(w *rules.Weapon) { w.Pellets = 8 }, v(2, 1.65, -20), 1},
		"the ground ahead":   {func(*rules.Weapon) {}, v(0, 0, -19.2), 1},
		"a hit":              {func(*rules.Weapon) {}, v(0, 1.1, -20), 0},
		"a wide miss":        {func(*rules.Weapon) {}, v(3, 1.65, -20), 0},
		"a shot to the rear": {func(*rules.Weapon) {}, v(0, 1.65, 20), 0},
	} {
		var misses []sim.NearMiss
		listening := game.New("near")
		listening.OnPlayer(game.AfterWeapons, func(p *game.Player) { misses = append(misses, p.NearMisses(2)...) })
		var s scene.Scene
		s.Floor(64, 32)
		r := rules.Default()
		r.Weapons[0].SpreadDeg = 0
		c.change(&r.Weapons[0])
		m := gametest.On(t, listening, s.Bake(t), r, 1)
		shooter := m.Add(sim.TeamA, v(0, 0, 0))
		m.Add(sim.TeamA, v(1.5, 0, -10))
		m.Add(sim.TeamB, v(0, 0, -20))
		m.Input(shooter).Yaw, m.Input(shooter).Pitch = geom.Aim(c.aim.Sub(v(0, 1.65, 0)))
		m.Press(shooter, sim.Fire)
		m.Run(60)
		if len(misses) != c.want || c.want > 0 && (misses[0].Shooter != shooter || misses[0].DistanceM < 0.9 || abs(misses[0].Point.Z+20) > 1) {
			t.Errorf("%s gave %+v", name, misses)
		}
	}
}

func TestAKillsDistanceIsHowFarTheRoundFlew(t *testing.T) {
	for _, speedMps := range []float32{0, 50} {
		g := duel(t, nil, func(r *rules.Rules) {
			r.Weapons[0].Damage = 200
			r.Weapons[0].MuzzleSpeedMps = speedMps
			r.Weapons[0].DropMps2 = 0
		})
		events := g.pull(v(0, 1.2, -20))
		g.commands = []sim.Command{{Kind: sim.Teleport, Player: id(0), Feet: v(0, 0, 30)}}
		if kill := first(append(events, g.run(sim.TickRate)...), sim.Killed); abs(kill.DistanceM-19.85) > 0.15 {
			t.Errorf("at %v m/s, the kill is %+v", speedMps, kill)
		}
	}
}
