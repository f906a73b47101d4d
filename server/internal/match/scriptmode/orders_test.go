package scriptmode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
)

// run has a script carry out some lines once, with Ann as player and Bob as other.
func run(t *testing.T, lines string) *rig {
	t.Helper()
	r := newRig(t, "func _on_message(player: SalientPlayer, _message: StringName, _text: String) -> void:\n\tvar other := get_players()[1]"+
		strings.ReplaceAll(lines, "\n", "\n\t"))
	r.do("run")
	return r
}

func TestAScriptReadsTheMatchAndTheMap(t *testing.T) {
	run(t, `
prints(map_name, team_count, seconds_left, match_score_limit, team_balance, get_player(other.id) == other, get_player(-1))
prints(player.account, player.party, player.is_bot, player.rejoined, player.kills, player.deaths, player.score, player.wanted_loadout)
var hill := get_sectors()[0]
prints(hill.name, hill.position, hill.center, hill.size, hill.yaw, hill.order, hill.contains(Vector3(41, 0, 1)), hill.contains(Vector3.ZERO))
prints(get_triggers()[0].name, get_place(&"camp").team, get_place(&"moon"), get_spawn_points().size(), get_spawn_points(2)[0].position)
prints(find_ground(Vector3(1, 9, 2)), is_blocked(Vector3.UP, Vector3.DOWN), is_blocked(Vector3.UP, Vector3.ONE), hill.get_players(1))
var gate := get_entities(&"mover")[0]
prints(get_entity(gate.id) == gate, get_entity(player.id))`).expect(
		"field 2 90 0 false true <null>",
		"a1 p1 false false 2 3 4 assault",
		"hill (40.0, 0.0, 0.0) (40.0, 1.0, 0.0) (4.0, 4.0, 4.0) 0.0 3 true false",
		"well 1 <null> 2 (0.0, 0.0, -20.0)",
		"(1.0, 0.0, 2.0) true false []",
		"true <null>")
}

func TestAScriptOrdersTheServer(t *testing.T) {
	r := run(t, `
say("all")
say("reds", 2)
player.say("you")
send(&"a", "text")
send(&"b", PackedByteArray([72, 105]), 1)
other.send(&"c", [1, true])
publish(&"d", 0.5)
player.add_score(5)
other.set_team(1)
other.respawn()
set_team_score(1, 10)
add_team_score(1, 2)
add_team_score(2)
team_balance = true
get_place(&"hill").show_as_sector(0)
get_place(&"hill").show_as_sector(1, 2, 40)
prints(player.score, other.team, get_team_score(1))`)
	r.expect("9 1 12")
	r.expectOrders("say all", "say reds 2", "say Ann you", "send a text", "send b Hi 1", `send Bob c ["i:1",true]`, `publish d "f:0.5"`,
		"score Ann 5", "team Bob 1", "respawn Bob", `publish salient.sectors [{"name":"hill","at":[40,1,0],"radius_m":2}]`)
	hold := match.Hold{Owner: 1, Taker: 2, Percent: 40, Open: [2]bool{false, true}}
	if !slices.Equal(r.State.TeamScores(), []int{12, 1}) || !r.TeamBalance || !slices.Equal(r.State.Holds, []match.Hold{hold}) {
		t.Errorf("the state is %+v", r.State)
	}
}

func TestAMatchEndsOnceWithATeamAPlayerOrADraw(t *testing.T) {
	run(t, "\nend_match(2)\nend_match(1)").expectOrders("end 2")
	run(t, "\nend_match(other)\nsay(\"bye\")").expectOrders("say bye", "end Bob")
	run(t, "\nend_match()").expectOrders("end")
}

func TestAScriptChangesPlayersAndTheWorld(t *testing.T) {
	r := run(t, `
player.set_weapons([&"rifle", &"grenade", &"sniper_rifle"])
player.take_weapon(1)
player.give_weapon(&"machine_gun", 3)
player.set_ammo(0, 2, 3)
player.give_ammo(0, 4)
player.teleport(Vector3(9, 0, 9))
player.push(Vector3(0, 8, 0))
player.set_int(&"perk.level", 6)
other.spawn_at(Vector3(-9, 0, 0), 0.0, &"sniper")
other.damage(30)
set_match_float(&"wind.strength", 2.5)
prints(switch_doors(&"gate", true), switch_doors(&"hatch", true))`)
	r.expect("true false")
	r.tick(1)
	p, other := r.Frame.Player(ann), r.Frame.Player(bob)
	if r.World.WeaponIn(p, 1) != nil || r.World.WeaponIn(p, 3).Name != "machine_gun" || p.Rounds[0] != 2 || p.Spare[0] != 7 {
		t.Errorf("Ann's weapons are wrong: %+v", p)
	}
	game := r.World.Declaration()
	if p.Feet.X != 9 || p.Velocity.Y < 7 || game.Player.Field("perk.level").Int(p.Words[:], 0) != 6 {
		t.Errorf("Ann is %+v", p)
	}
	if other.Feet.X != -9 || other.Loadout != 3 || other.Health != 70 {
		t.Errorf("Bob is %+v", other)
	}
	if !r.entities("mover")[0].Open || game.Match.Field("wind.strength").Float(r.Frame.Words[:], 0) != 2.5 {
		t.Error("the gate is closed, or there is no wind")
	}
}

func TestAPlacedEntityHasOneHandleFromTheStart(t *testing.T) {
	r := newRig(t, `
var first: SalientEntity
var gone: SalientEntity
func _on_message(player: SalientPlayer, message: StringName, _text: String) -> void:
	if message == &"place":
		first = place(&"crate", Vector3(5, 0, 5), 0.0, 0, player)
		gone = place(&"jeep", Vector3(-20, 0, 5))
		first.set_int(&"crate.loot", 3)
		gone.remove()
		prints(first.exists, first.id, first.kind, first.position.x, first.team, first.owner_player == player, gone.kind)
	else:
		prints(get_entities(&"crate") == [first], get_entity(first.id) == first, first.get_int(&"crate.loot"), gone.exists)
		gone.heal(1)
		first.remove()
`)
	r.do("place")
	r.tick(70)
	r.do("look")
	r.expect("true 0 crate 5.0 1 true vehicle", "true true 3 false")
	r.tick(1)
	if len(r.entities("crate"))+len(r.entities("vehicle")) > 0 {
		t.Errorf("%+v are left", r.Frame.Entities)
	}
}

func TestGoalsAreOrderedOnlyWhenTheyChange(t *testing.T) {
	r := newRig(t, `
func _on_tick(_delta: float) -> void:
	set_goal(Vector3.ONE)
	clear_goals(2)
	add_goal(Vector3.UP, 5.0, 2, 3)
	if match_time < 0.1:
		get_players()[0].set_goal(Vector3.RIGHT, 2.0)
	else:
		get_players()[0].clear_goals()
`)
	r.tick(10)
	goals := func(at geom.Vec3, radiusM float32, weight int) string {
		return fmt.Sprint([]match.Goal{{At: at, RadiusM: radiusM, Weight: weight}})
	}
	r.expectOrders("goals "+goals(geom.V(1, 1, 1), 1, 1), "goals 2 "+goals(geom.V(0, 1, 0), 5, 3), "goals Ann "+goals(geom.V(1, 0, 0), 2, 1),
		"goals Ann []")
}

func TestAWrongOrderStopsTheCallAtItsLine(t *testing.T) {
	for line, want := range map[string]string{
		`player.set_weapons([&"laser"])`:                           `the rules have no weapon "laser"`,
		`player.set_team(3)`:                                       "there is no team 3",
		`player.spawn_at(Vector3.ZERO, 0.0, &"wizard")`:            `the rules have no loadout "wizard"`,
		`player.set_ammo(9, 1, 1)`:                                 "a slot must be from 0 to 5, and this is 9",
		`add_team_score(0)`:                                        "there is no team 0",
		`end_match("Ann")`:                                         "the winner must be",
		`place(&"zeppelin", Vector3.ZERO)`:                         `"zeppelin" is no kind of entity`,
		`set_goal(Vector3.INF)`:                                    "the position",
		`set_goal(Vector3.ZERO, NAN)`:                              "a goal's radius",
		`start_timer(&"t", -1.0)`:                                  "a timer runs for",
		`block_spawn(&"camp")`:                                     "the spawns on offer can be used only",
		`send(&"salient.match", "{}")`:                             "names that start with",
		`send(&"big", "x".repeat(1025))`:                           `the message "big" cannot be sent`,
		`for i in 9: add_goal(Vector3.ZERO)`:                       "there are 8 goals already",
		`for i in 8: publish(str(i))`:                              `"7" is not published`,
		`for i in 3000: start_timer(str(i), 1.0)`:                  "there are 2048 timers already",
		`var a := []; a.append(a); send(&"circle", a)`:             `the message "circle" cannot be sent`,
		`get_place(&"hill").show_as_sector(3)`:                     "there is no team 3",
		`place(&"crate", Vector3.ZERO, 0.0, 0, null, Vector3.INF)`: "the velocity",
	} {
		r := run(t, "\n"+line+"\nprint(\"went on\")")
		r.expectFailures("trial.gd:4: " + want)
		r.expect()
	}
}
