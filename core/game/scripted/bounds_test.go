package scripted_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// crowd adds players in rows, and returns a function that gives them random inputs and runs a tick.
func crowd(m *gametest.Match, count int) (tick func()) {
	var ids []sim.ID
	for i := range count {
		ids = append(ids, m.Add(sim.Team(1+i%2), geom.V(float32(i%16*3), 0, float32(i/16*3))))
	}
	random := geom.Random(1)
	return func() {
		for _, id := range ids {
			if in := m.Input(id); random.Below(20) == 0 {
				in.Buttons = sim.Buttons(random.Uint64()) &^ (sim.Fire | sim.StanceButtons)
				in.Forward, in.Yaw = sim.MaxAxis, random.Angle()
			}
		}
		m.Tick()
	}
}

func TestARunawayIsNamedOnceAndCostsLittle(t *testing.T) {
	for hook, mostSteps := range map[string]int64{moveHook: 150_000, weaponsHook: 1_100_000} {
		p := play(t, "loop.gd", mechanicTop+hook+"\twhile tick > 300:\n\t\tpass\n")
		crowd(p.Match, 128)
		p.Run(46)
		before, _ := p.output.Spent()
		p.Run(10)
		if after, _ := p.output.Spent(); (after-before)/10 > mostSteps+50_000 {
			t.Errorf("a tick takes %d steps", (after-before)/10)
		}
		equal(t, "reports", strings.Count(p.reports(), "loop.gd:3: this call took more than 50000 steps"), 1)

		// The other mechanics still work.
		id := sim.NewID(0, 1)
		p.Press(id, sim.Jump)
		p.Run(3)
		equal(t, "jumps", len(p.Named(p.Press(id, sim.Jump), "double_jump.jumped_again")), 1)
		equal(t, "further reports", p.reports(), "")
	}
}

func TestMechanicsThatStayWithinEachCallsBoundCannotStallATick(t *testing.T) {
	const players, ticks = 16, 30
	const heavy = "\tif tick > 2:\n\t\tfor i in 20:\n\t\t\tplayer.heal(0)\n\t\tfor i in 80:\n\t\t\tis_blocked(Vector3.UP, Vector3.ONE)\n"
	for hook, mostSteps := range map[string]int64{moveHook: players * (15_000 + 150_000/ticks), weaponsHook: 3_100_000} {
		var files []string
		for i := range 8 {
			files = append(files, fmt.Sprintf("m%d.gd", i), mechanicTop+hook+heavy)
		}
		p := play(t, files...)
		for i := range players {
			p.Join(1, geom.V(float32(3*i), 0, 9))
		}
		p.Run(ticks)
		if steps, _ := p.output.Spent(); steps/ticks > mostSteps || steps/ticks < mostSteps/4 {
			t.Errorf("a tick takes %d steps", steps/ticks)
		}
		equal(t, "reported", strings.Contains(p.reports(), "do less in each"), true)
	}
}

func TestAHeavyMechanicIsPausedAndTheOthersGoOn(t *testing.T) {
	rays := func(condition string) string {
		return mechanicTop + "var ran := 0\n" + moveHook + "\tran += 1\n\tfor i in " + condition + ":\n\t\tis_blocked(Vector3.UP, Vector3.ONE)\n"
	}
	p := play(t, "heavy.gd", rays("90"), "light.gd", rays("2"))
	id := p.Add(1, geom.Vec3{})
	p.Run(100)
	equal(t, "light calls", p.field(id, "light.ran"), int64(p.Frame.Tick))
	equal(t, "heavy calls", p.field(id, "heavy.ran"), 4)
	equal(t, "report", strings.HasPrefix(p.reports(), "heavy.gd:3: _before_move() was paused"), true)

	p = play(t, "burst.gd", rays("90 if tick % 10 == 0 else 16"))
	id = p.Add(1, geom.Vec3{})
	p.Run(100)
	equal(t, "calls with bursts", p.field(id, "burst.ran"), int64(p.Frame.Tick))
	equal(t, "report", p.reports(), "")
}

func TestAPredictionIsBoundedEachTimeThatItRunsATick(t *testing.T) {
	predict := func(mines, rays, runs int) (ran int64, reports string) {
		p := play(t, "mine.gd", "extends SalientEntityMechanic", "look.gd", mechanicTop+"var ran := 0\n"+moveHook+
			fmt.Sprintf("\tfor i in 0 if on_server else %d:\n\t\tis_blocked(Vector3.UP, Vector3.ONE)\n\tran += 1", rays))
		for range mines {
			p.Commands = append(p.Commands, sim.Command{Kind: sim.Place, What: sim.EntityKind(len(p.World.Declaration().Kinds) - 1)})
		}
		id := p.Add(1, geom.Vec3{})
		var confirmed sim.Frame
		confirmed.CopyFrom(p.Frame)
		sim.Internal.MarkPartial(&confirmed)
		for range runs {
			p.World.Advance(p.Frame, &confirmed, []sim.Input{*p.Input(id)}, nil)
		}
		return p.field(id, "look.ran") - int64(confirmed.Tick), p.reports()
	}
	equal(t, "after many rollbacks", fmt.Sprint(predict(0, 20, 100)), "1")
	ran, reports := predict(2000, 20, 1)
	equal(t, "among many entities", ran == 0 && strings.Contains(reports, "cannot make so many queries"), true)
}

func TestAPausedMechanicIsTriedAgain(t *testing.T) {
	p := play(t, "loop.gd", mechanicTop+"var ran := 0\n"+moveHook+"\twhile tick < 10:\n\t\tpass\n\tran += 1\n")
	id := p.Add(1, geom.Vec3{})
	p.Run(67)
	equal(t, "calls from tick 60 on", p.field(id, "loop.ran"), 10)
}

func TestWhatAHookMayNotDoStopsTheCallAndIsNoFault(t *testing.T) {
	for body, problem := range map[string]string{
		"get_players()": "call it in _after_weapons()",
		"player.velocity = Vector3.ONE / (delta - delta)":        "not finite",
		"players_near(player.position, 9)[0].position.y = 1":     "only for the player that its hook is for",
		"players_near(player.position, 9)[0].is_pressed(&'use')": "known only of the player that the hook is for",
		"player.give_weapon(&'banana', 0)":                       `no weapon "banana"`,
		"player.take_weapon(-1)":                                 "a slot must be",
		"spawn(&'vehicle', Vector3.ZERO)":                        "cannot spawn a vehicle",
		"spawn(&'mine', Vector3.UP).push(Vector3.UP)":            "not in the match until the tick ends",
	} {
		p := play(t, "mine.gd", mine, "bad.gd", mechanicTop+moveHook+"\tif tick < 5: return\n\t"+body)
		p.Add(1, geom.Vec3{})
		p.Add(1, geom.V(2, 0, 0))
		p.Run(3)
		if reports := p.reports(); !strings.HasPrefix(reports, "bad.gd:4: ") || !strings.Contains(reports, problem) || strings.Contains(reports, "\n") {
			t.Errorf("%s: %s", body, reports)
		}
	}
}

func TestTooManyEffectsAreNoFault(t *testing.T) {
	var files []string
	for i := range 4 {
		files = append(files, fmt.Sprintf("m%d.gd", i), mechanicTop+"signal s\n"+weaponsHook+"\tfor i in 170:\n\t\ts.emit()\n\t\tplayer.heal(1)\n")
	}
	p := play(t, files...)
	p.Add(1, geom.Vec3{})
	equal(t, "reported", strings.Contains(p.reports(), "1024 effects"), true)
}

// Every native gets hostile arguments, for players and entities that are there and that are not.
func TestNoArgumentMakesANativeFault(t *testing.T) {
	const top = mechanicTop + "var n := 0\nvar x := 0.0\nvar v := Vector3.ZERO\nvar p: SalientPlayer\nvar e: SalientEntity\n"
	calls := strings.Split(`raycast(v, v, n); sphere_cast(player.position, v, x, n); capsule_cast(player.position, v, x, x)
capsule_fits(v, x, x); is_blocked(v, player.position); players_near(player.position, x, n); entities_near(v, x, n)
spawn(&"mine", v, x).time_left = x; spawn(&"mine", player.position).team = n; spawn(&"mine", player.position).velocity = v
has_room_for(&"mine", v, x); explode(v, x, n, n); player.move_by(v); player.can_reach(v); player.add_recoil(x, x)
player.position = v; player.velocity = v; player.rounds = n; player.spare_rounds = n; player.speed_factor = x; player.set_stance(n)
p.teleport(v, x); p.push(v); p.damage(n, n); p.heal(n); p.give_ammo(n, n); p.get_weapon(n); p.is_ally(player); p.set_int(&"m0.n", n)
print(p.weapon, p.center, p.eye_position, p.aimed, p.rounds, p.vehicle); print(e.kind, e.yaw, e.owner_player, e.time_left)
e.push(v); e.damage(n); e.remove(); e.set_open(true); e.set_float(&"mine.arming", x); e.position = v
spawn(&"mine", player.position).owner_player = p; get_entities(&"mine")`, "\n")
	ints := []int64{0, -1, 5, 255, 1 << 40, -1 << 63}
	floats := []float64{0, -1, 0.5, 70, 1e8, 1e300}
	for _, line := range calls {
		files := []string{"mine.gd", mine, "m0.gd", top}
		// One mechanic has all the calls of a line, and makes the next in each tick.
		body := ""
		for i, call := range strings.Split(line, "; ") {
			body += fmt.Sprintf("\tif tick %% 7 == %d: %s\n", i%7, call)
		}
		files[3] += moveHook + body + weaponsHook + body
		p := play(t, files...)
		ids := []sim.ID{p.Add(1, geom.Vec3{}), p.Add(2, geom.V(1, 0, 0))}
		layout, random := &p.World.Declaration().Player, geom.Random(1)
		for range 300 {
			words := p.Player(ids[0]).Words[:]
			pick := func() float64 { return floats[random.Below(6)] / floats[random.Below(4)] }
			handles := []sim.ID{ids[0], ids[1], p.Frame.Entities[0].ID, sim.LastPlaced, sim.ID(random.Uint64()), sim.NewID(sim.MaxPlayers, 1)}
			layout.Field("m0.n").SetBits(words, 0, uint64(ints[random.Below(6)]))
			layout.Field("m0.x").SetFloat(words, 0, pick())
			layout.Field("m0.v").SetFloat(words, random.Below(3), pick())
			layout.Field("m0.p").SetBits(words, 0, uint64(handles[random.Below(6)]))
			layout.Field("m0.e").SetBits(words, 0, uint64(handles[random.Below(6)]))
			p.Commands = append(p.Commands, sim.Command{Kind: sim.Place, What: p.Frame.Entities[0].Kind})
			p.Tick()
			if !p.Player(ids[0]).Alive() {
				p.Commands = append(p.Commands, sim.Command{Kind: sim.Spawn, Player: ids[0]})
			}
		}
		if reports := p.reports(); strings.Contains(reports, "internal error") {
			t.Error(reports)
		}
	}
}

func TestPrintsAreLimitedAndNotRepeatedByARollback(t *testing.T) {
	p := play(t, "say.gd", mechanicTop+moveHook+"\tfor i in 1 if tick < 5 else 50:\n\t\tprint('tick ', tick)\n")
	p.Add(1, geom.Vec3{})
	var earlier sim.Frame
	earlier.CopyFrom(p.Frame)
	p.Run(1)
	equal(t, "first", p.reports(), "say.gd:4: tick 1\nsay.gd:4: tick 2\nsay.gd:4: tick 3")
	p.Frame.CopyFrom(&earlier)
	p.Run(2)
	equal(t, "after the rollback", p.reports(), "say.gd:4: tick 4")
	var all string
	for range 100 {
		p.Run(1)
		all += p.reports() + "\n"
	}
	if lines := strings.Count(all, "tick "); lines < 250 || lines > 300 || strings.Count(all, "print too much") != 1 {
		t.Errorf("%d lines in 100 ticks", lines)
	}
}

func TestTheResultIsTheSameWithAnyWorkersAndWithoutOutput(t *testing.T) {
	g := scriptedtest.Game(t, filesOf("layer.gd", layer, "mine.gd", mine,
		"wild.gd", mechanicTop+moveHook+"\tprint(tick)\n\tplayer.velocity.x += randf()\n\twhile randi() % 200 == 0 or player.id % 9 == 0:\n\t\tpass\n")...)
	hash := func(workers int) uint64 {
		m := gametest.On(t, g.Game, yard(t), rules.Default(), workers)
		if workers > 1 {
			g.Output(m.World).SetClock(func() time.Duration { return 1 })
		}
		tick := crowd(m, 40)
		for range 120 {
			tick()
		}
		return m.Frame.Hash()
	}
	equal(t, "hash", hash(3), hash(1))
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	p := play(t)
	tick := crowd(p.Match, 32)
	for range 200 {
		tick()
	}
	equal(t, "allocations", testing.AllocsPerRun(1, func() {
		for range 100 {
			tick()
			p.output.Drain(func(scripted.Report) {})
		}
	}), 0)
}

func TestTheHostMeasuresTheTimeOfScripts(t *testing.T) {
	p := play(t)
	var now time.Duration
	p.output.SetClock(func() time.Duration {
		now += time.Microsecond
		return now
	})
	p.Add(1, geom.Vec3{})
	steps, spent := p.output.Spent()
	equal(t, "measured", steps > 0 && spent > 0 && spent <= now/2, true)
}

// BenchmarkAdvance runs 128 players with the five mechanics and with none. It has only the simulation's part of a
// server's tick.
func BenchmarkAdvance(b *testing.B) {
	for _, files := range [][]script.File{nil, scriptedtest.Files()} {
		b.Run(fmt.Sprint(len(files), " mechanics"), func(b *testing.B) {
			g, err := scripted.Compile(game.New("bench"), files)
			must(b, err)
			tick := crowd(gametest.On(b, g.Game, yard(b), rules.Default(), 1), 128)
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
		})
	}
}
