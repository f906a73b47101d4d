package scriptmode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
	"github.com/salient-net/salient/server/mode"
)

func TestARunawayHookIsNamedOnceAndSlowsNoOther(t *testing.T) {
	for name, body := range map[string]string{
		"steps":  "while true: pass",
		"memory": "while true: hoard.append(PackedInt64Array(range(1000)))",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, `
var hoard: Array = []
func _on_damage(_v: SalientPlayer, _a: SalientPlayer, amount: int, _w: StringName, _z: SalientPlayer.Zone, _c: SalientPlayer.Cause) -> int:
	`+body+`
	return amount * 0
func _on_killed(victim: SalientPlayer, _attacker: SalientPlayer, _weapon: StringName) -> void:
	if victim.is_bot:
		end_match(1)
`)
			const ticks = 100
			var steps int64
			for range ticks {
				for range 50 {
					r.Damage(ann, 0, 1)
				}
				r.Heal(ann, 100)
				r.Damage(bob, 0, 1)
				r.tick(1)
				steps += r.steps
			}
			if steps > ticks*200_000 {
				t.Errorf("a tick took %d steps on average", steps/ticks)
			}
			r.expectFailures("trial.gd:4: ", "trial.gd:3: _on_damage keeps running to its bound")
			r.expectOrders("end 1")
		})
	}
}

func TestAnErrorStopsOnlyItsCall(t *testing.T) {
	r := newRig(t, `
func deeper(n: int) -> int:
	return deeper(n + 1)
func _on_tick(_delta: float) -> void:
	add_team_score(1)
	deeper(0)
	add_team_score(2)
`)
	r.tick(99)
	r.expectFailures("trial.gd:3: calls are nested too deep")
	if !slices.Equal(r.State.TeamScores(), []int{100, 0}) {
		t.Errorf("the scores are %v", r.State.TeamScores())
	}
}

func TestManyLongCallsShareTheStepsOfATick(t *testing.T) {
	r := newRig(t, `
func _on_fired(_player: SalientPlayer, _weapon: StringName) -> void:
	for i in 200_000: pass
`)
	r.tick(1, slices.Repeat([]sim.Event{{Kind: sim.Shot, Actor: ann}}, 128)...)
	r.expectFailures("trial.gd:2: _on_fired was not called")
	if r.steps < 2_000_000 || r.steps > 4_000_000 {
		t.Errorf("the tick took %d steps", r.steps)
	}
}

func TestFloodsOfOrdersMessagesAndPrintsAreCut(t *testing.T) {
	r := run(t, "\nfor i in 5000: player.heal(1)\nend_match(1)")
	if last := r.Commands[len(r.Commands)-1]; len(r.Commands) != 3072+1 || last.Kind != mode.End {
		t.Errorf("there are %d orders, and the last is %+v", len(r.Commands), last)
	}
	r.expectFailures("trial.gd:2: _on_message gave orders beyond the 3072")

	r = run(t, "\nfor i in 500: say(\"x\".repeat(200))")
	if len(r.orders) < 100 || len(r.orders) > 32<<10/200 {
		t.Errorf("%d lines were said", len(r.orders))
	}
	r.expectFailures("trial.gd:2: _on_message sends more than 4 KiB a second")

	r = run(t, "\nfor i in 1000: print(i)")
	if len(r.printed) != 200+1 {
		t.Errorf("%d lines were printed", len(r.printed))
	}
}

func TestAScriptCannotGiveOrdersBeforeItsMatch(t *testing.T) {
	r := newRig(t, "var base := get_place(&\"hill\")\nfunc _on_match_started() -> void:\n\tprint(base.name)")
	r.expect("hill")
	g, err := compile("func _init() -> void:\n\tsay(\"early\")")
	check(t, err)
	kinds, err := scriptmode.Kinds(g, scriptmode.Options{})
	check(t, err)
	if _, err := kinds[0].New(r.World, mode.DefaultSettings()); !strings.Contains(fmt.Sprint(err), "trial.gd:2:") {
		t.Error(err)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	r := newRig(t, `
const SHOWN := [&"rungs", &"names"]
var rungs: Dictionary[int, int] = {1: 2}
var names: Array[String] = ["a name that is too long for any buffer on the stack"]
var ticks: int = 0
var first: SalientPlayer
func _on_joined(player: SalientPlayer) -> void:
	first = player
	place(&"crate", Vector3(5, 0, 5))
	start_timer(&"beat", 0.05, true)
func _on_timer(_timer: StringName) -> void:
	ticks += 1
func _on_tick(_delta: float) -> void:
	set_goal(Vector3.ONE)
	ticks += first.health
func _on_hit(_v: SalientPlayer, _a: SalientPlayer, amount: int, _w: StringName, _z: SalientPlayer.Zone, _c: SalientPlayer.Cause) -> void:
	ticks += amount
func _on_damage(_v: SalientPlayer, _a: SalientPlayer, amount: int, _w: StringName, _z: SalientPlayer.Zone, _c: SalientPlayer.Cause) -> int:
	return amount
`)
	r.tick(20)
	r.Events = []sim.Event{{Kind: sim.Hit, Actor: ann, Target: bob, Damage: 1, Weapon: 1, Cause: sim.ByBullet}}
	damage := &sim.PendingDamage{Actor: ann, Target: bob, Amount: 1, Cause: sim.ByBullet}
	allocations := testing.AllocsPerRun(3, func() {
		for range sim.TickRate {
			r.Frame.Age++
			r.mode.Spawn(&r.Match, r.Player(ann))
			r.mode.JudgeDamage(&r.Match, damage)
			r.mode.Tick(&r.Match)
		}
	})
	if allocations != 0 || len(r.Commands) > 0 || r.steps == 0 {
		t.Errorf("a second has %v allocations and %d orders, and a tick %d steps", allocations, len(r.Commands), r.steps)
	}
	r.expect()
}

func TestRunawaysOfManyHooksShareOneBound(t *testing.T) {
	r := newRig(t, `
func _on_fired(_player, _weapon) -> void:
	while true: pass
func _on_built(_player, _position) -> void:
	while true: pass
func _on_exploded(_attacker, _position, _radius) -> void:
	while true: pass
`)
	r.tick(1, slices.Repeat([]sim.Event{{Kind: sim.Shot, Actor: ann}, {Kind: sim.Built, Actor: ann}, {Kind: sim.Exploded}}, 3)...)
	if r.steps < 6_000_000 || r.steps > 10_000_000 {
		t.Errorf("the tick took %d steps", r.steps)
	}
	r.expectFailures("trial.gd:3: ", "trial.gd:5: ", "trial.gd:7: ", "trial.gd:4: _on_built was not called", "trial.gd:6: _on_exploded was not called",
		"trial.gd:2: _on_fired was not called")
}
