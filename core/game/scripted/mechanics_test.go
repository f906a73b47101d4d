package scripted_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func withRules(t *testing.T, text string) rules.Rules {
	t.Helper()
	r := rules.Default()
	var err error
	r.Game, err = rules.ParseGame([]byte(text))
	must(t, err)
	return r
}

func TestTheDoubleJumpWorksAsOftenAsTheRulesSay(t *testing.T) {
	for text, want := range map[string]int{"": 1, "[game.double_jump]\nair_jumps = 2": 2} {
		p := playWith(t, withRules(t, text))
		id := p.Add(1, geom.Vec3{})
		p.Run(2)
		jumps := 0
		for range 4 {
			if len(p.Named(p.Press(id, sim.Jump), "double_jump.jumped_again")) > 0 {
				jumps++
				equal(t, "rising at about 6 m/s", int(p.Player(id).Velocity.Y), 5)
			}
			p.Run(5)
		}
		equal(t, text, jumps, want)
	}
	err := scriptedtest.Game(t).Game.CheckRules(withRules(t, "[game.double_jump]\nair_jumps = 4"))
	equal(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "air_jumps is 4, and must be from 0 to 3"), true)
}

func TestTheGrapplePullsToTheWall(t *testing.T) {
	p := play(t)
	id := p.Add(1, geom.Vec3{})
	p.Input(id).Buttons, p.Input(id).Pitch = p.Button("grapple"), geom.Degrees(30)
	p.Run(60)
	equal(t, "hooked", p.field(id, "grapple.hooked"), 1)
	if feet := p.Player(id).Feet; feet.Z > -3 || feet.Y < 1 {
		t.Errorf("the player is at %v", feet)
	}
}

func TestAMechanicCanHoldAButtonUp(t *testing.T) {
	p := playWith(t, withRules(t, "[game.stamina]\nsprint_time = 0.5"))
	id := p.Add(1, geom.V(-50, 0, 50))
	p.Input(id).Buttons, p.Input(id).Forward = sim.Sprint, sim.MaxAxis
	equal(t, "signals", len(p.Named(p.Run(60), "stamina.exhausted")), 1)
	equal(t, "sprinting", p.Player(id).Sprinting, false)
}

func TestAMechanicKnowsOfEachRoundThatItsPlayerSpends(t *testing.T) {
	const counter = `extends SalientMechanic
var count: int = 0
func _after_weapons(player: SalientPlayer, _delta: float) -> void:
	if player.just_fired:
		count += 1
`
	for slot, weapon := range []string{"rifle", "grenade"} {
		p := play(t, "counter.gd", counter)
		id := p.Add(1, geom.Vec3{})
		p.Input(id).Slot = uint8(slot)
		p.Run(60)
		loaded := p.Player(id).Rounds[slot]
		p.Input(id).Buttons = sim.Fire
		p.Run(30)
		spent := int64(loaded - p.Player(id).Rounds[slot])
		equal(t, weapon+" fired", spent > 0, true)
		equal(t, weapon, p.field(id, "counter.count"), spent)
	}
}

func TestATriggerIsFoundByItsName(t *testing.T) {
	p := play(t)
	id := p.Add(1, geom.Vec3{})
	p.teleport(id, padAt)
	equal(t, "launches", len(p.Named(p.Run(30), "jump_pad.launched")), 1)
	equal(t, "thrown", p.Player(id).Feet.Y > 3, true)
	equal(t, "entities", len(p.entities("jump_pad")), 0)
}

func TestEachTriggerHasItsOwnVariables(t *testing.T) {
	p := playWith(t, withRules(t, "[game.health_pack]\namount = 20\nrespawn_time = 1.0"))
	id := p.Add(1, packsAt[0])
	p.hurt(id, 90)
	p.Run(10)
	equal(t, "after one pack", p.Player(id).Health, 30)
	packs := p.entities("health_pack")
	available := p.World.Kind(packs[0].Kind).State.Field("available")
	equal(t, "available", fmt.Sprint(available.Int(packs[0].Words[:], 0), available.Int(packs[1].Words[:], 0), packs[1].Position), "0 1 {40 0.5 0}")
	p.teleport(id, packsAt[1])
	p.Run(10)
	equal(t, "after the other", p.Player(id).Health, 50)
	p.Run(60)
	equal(t, "after it is back", p.Player(id).Health, 70)
}

const (
	layer = mechanicTop + `const BUTTONS := [&"lay"]
signal laid(at: Vector3, kind: StringName, count: int)
` + moveHook + `	if player.just_pressed(&"lay"):
		var mine := spawn(&"mine", player.position, 1.0)
		mine.set_float(&"mine.arming", 0.5)
		laid.emit(player.position, &"mine", 7)
`
	mine = `extends SalientEntityMechanic
const VISIBILITY := Visibility.ONCE_SEEN
const SIZE := Vector3(0.3, 0.1, 0.3)
const HEALTH := 10
var arming := 0.0
func _on_tick(entity: SalientEntity, delta: float) -> void:
	arming -= delta
	if arming <= 0.0 and not players_near(entity.position, 1.0, ENEMIES).is_empty():
		_on_died(entity, null)
func _on_damage(_entity: SalientEntity, _attacker: SalientPlayer, amount: int, _cause: SalientPlayer.Cause) -> int:
	return amount / 2
func _on_died(entity: SalientEntity, _attacker: SalientPlayer) -> void:
	print(entity.kind, " ", snappedf(entity.yaw, 0.01), " ", entity.owner_player.team)
	explode(entity.position + Vector3.UP * 0.2, 5.0, 300)
	entity.remove()
`
)

func TestAMechanicSpawnsAnEntityThatHasItsOwn(t *testing.T) {
	p := play(t, "layer.gd", layer, "things/mine.gd", mine)
	owner, enemy := p.Add(1, geom.V(3, 0, 3)), p.Add(2, geom.V(3, 0, 4))
	laid := p.Named(p.Press(owner, p.Button("lay")), "layer.laid")
	arguments := p.World.Declaration().Event(uint8(laid[0].Kind)).Arguments
	kind := arguments.Field("kind")
	equal(t, "arguments", fmt.Sprintln(arguments.Field("at").Float(laid[0].Words[:], 2), kind.Names[kind.Int(laid[0].Words[:], 0)],
		arguments.Field("count").Int(laid[0].Words[:], 0)), "3 mine 7\n")
	p.teleport(owner, geom.V(-50, 0, 0))
	p.hurt(p.entities("mine")[0].ID, 8)
	p.Run(20)
	equal(t, "the mine's health", p.entities("mine")[0].Health, 6)
	p.Run(20)
	equal(t, "the enemy's health", p.Player(enemy).Health, 0)
	equal(t, "mines", len(p.entities("mine")), 0)
	equal(t, "output", p.reports(), "things/mine.gd:13: mine 1.0 1")
}

func TestMechanicsChangeDamageAndTakeOverWeapons(t *testing.T) {
	p := play(t, "zapper.gd", mechanicTop+`const WEAPONS := [&"`+rules.Default().Weapons[0].Name+`"]
const KEPT := [&"deaths"]
var deaths := 0
var shield := 0
func _on_spawned(player: SalientPlayer) -> void:
	shield = 15
	player.give_weapon(WEAPONS[0], 0)
func _on_fire(player: SalientPlayer, from: Vector3, direction: Vector3) -> bool:
	var hit := raycast(from, direction * 50, TARGETS)
	if hit.player != null and not player.is_ally(hit.player):
		hit.player.damage(20)
	return false
func _on_deal_damage(_player, _victim, amount, _zone, cause) -> int:
	return amount * 2 if cause == SalientPlayer.Cause.MECHANIC else amount
func _on_damage(_player, _attacker, amount, _zone, _cause) -> int:
	var taken := mini(shield, amount)
	shield -= taken
	return amount - taken
func _on_died(_player, attacker) -> void:
	deaths += 1
	attacker.set_int(&"zapper.shield", 99)
`)
	shooter, victim := p.Add(1, geom.Vec3{}), p.Add(2, geom.V(0, 0, -5))
	p.Run(90)
	rounds := p.Player(shooter).Rounds
	p.Press(shooter, sim.Fire)
	equal(t, "health", p.Player(victim).Health, 75)
	p.Input(shooter).Buttons = sim.Fire
	p.Run(60)
	equal(t, "rounds", p.Player(shooter).Rounds, rounds)
	equal(t, "the killer's shield", p.field(shooter, "zapper.shield"), 99)
	p.Commands = append(p.Commands, sim.Command{Kind: sim.Spawn, Player: victim, Feet: geom.V(9, 0, 9)})
	p.Run(1)
	equal(t, "the next life", fmt.Sprint(p.field(victim, "zapper.deaths"), p.field(victim, "zapper.shield")), "1 15")
	equal(t, "output", p.reports(), "")
}

func TestMechanicsReadTheMatchAndOneAnotherInTheirOrder(t *testing.T) {
	p := play(t, "wind.gd", `extends SalientMatchMechanic
const SHOWN := [&"strength"]
var strength := 0.0
func _before_move(_delta: float) -> void:
	strength = get_players().size()
`, "a_sail.gd", mechanicTop+"const ORDER := 1\nconst AXES := [&'lean']\n"+moveHook+`	if tick == 4:
		var other := players_near(player.position, 9)[0]
		print(get_match_float(&"wind.strength"), " ", player.get_int(&"b.now"), " ", other.get_int(&"b.now"), " ",
			other.position.x, " ", player.get_axis(&"lean"))
`, "b.gd", mechanicTop+"var now := 0\n"+moveHook+"\tnow = tick\n")
	p.Input(p.Add(1, geom.Vec3{})).Axes[0] = -sim.MaxAxis
	p.Add(1, geom.V(2, 0, 0))
	equal(t, "output", p.reports(), "a_sail.gd:7: 2.0 4 3 2.0 -1.0\na_sail.gd:7: 2.0 4 3 0.0 0.0")
}

func TestEachSpawnedEntityIsSetUpByItself(t *testing.T) {
	p := play(t, "mine.gd", mine, "pair.gd", mechanicTop+`func _on_spawned(player: SalientPlayer) -> void:
	var first := spawn(&"mine", Vector3(5, 0, 0))
	var second := spawn(&"mine", Vector3(6, 0, 0))
	for i in 100:
		player.heal(1)
	first.team = 3
	second.team = 4
`)
	p.Add(1, geom.Vec3{})
	mines := p.entities("mine")
	equal(t, "teams", fmt.Sprint(mines[0].Team, mines[1].Team), "3 4")
}

func TestWhatAHookOfDealtDamageDoesIsTheAttackers(t *testing.T) {
	p := play(t, "sting.gd", mechanicTop+`signal dealt
signal taken
const OWNER_ONLY := [&"dealt", &"taken"]
func _after_weapons(player, _delta) -> void:
	if player.just_pressed(&"use"):
		players_near(player.position, 9)[0].damage(5)
func _on_deal_damage(_player, _victim, amount, _zone, _cause) -> int:
	dealt.emit()
	return amount
func _on_damage(_player, _attacker, amount, _zone, _cause) -> int:
	taken.emit()
	return amount
`)
	attacker, victim := p.Add(1, geom.Vec3{}), p.Add(2, geom.V(2, 0, 0))
	events := p.Press(attacker, sim.Use)
	equal(t, "dealt by", p.Named(events, "sting.dealt")[0].Actor, attacker)
	equal(t, "taken by", p.Named(events, "sting.taken")[0].Actor, victim)
}

func TestOneMechanicsRandomNumbersDoNotShiftAnothers(t *testing.T) {
	drawn := func(first string) (a, b int64) {
		top := mechanicTop + "var n := 0\n" + moveHook
		p := play(t, "a.gd", top+"\tn = "+first, "b.gd", top+"\tn = randi()")
		id := p.Add(1, geom.Vec3{})
		return p.field(id, "a.n"), p.field(id, "b.n")
	}
	a, b := drawn("randi()")
	_, alone := drawn("0")
	equal(t, "the second's number", b, alone)
	equal(t, "they differ", a != b, true)
}

func TestATriggerKnowsWhereItIs(t *testing.T) {
	p := play(t, "portal.gd", `extends SalientTriggerMechanic
const TRIGGERS := ["HealthPack2"]
func _on_entered(player: SalientPlayer) -> void:
	print(trigger_name, trigger_size, trigger_forward.z, " ", player.right.x, " ", player.max_health)
	player.teleport(get_trigger_position(&"health_pack") + Vector3.UP)
func _on_tick(_delta: float) -> void:
	if tick == 2:
		print(trigger_position)
`)
	id := p.Add(1, geom.Vec3{})
	p.Run(1)
	p.teleport(id, packsAt[1])
	p.Run(1)
	equal(t, "output", p.reports(), "portal.gd:8: (40.0, 0.5, 0.0)\nportal.gd:4: HealthPack2(2.0, 1.0, 2.0)-1.0 1.0 100")
	equal(t, "feet", p.Player(id).Feet, packsAt[0].Raised(1.5))
}

func TestAKillZoneKills(t *testing.T) {
	p := play(t, "pit.gd", "extends SalientTriggerMechanic\nconst TRIGGERS := ['Jump*']\nfunc _on_entered(player):\n\tplayer.damage(1000)")
	id := p.Add(1, padAt)
	p.Run(1)
	equal(t, "alive", p.Player(id).Alive(), false)
}

func TestUsingASpawnedEntityThatWasKeptIsReported(t *testing.T) {
	p := play(t, "mine.gd", mine, "keep.gd", mechanicTop+"var mine: SalientEntity\n"+moveHook+`	if tick == 1:
		mine = spawn(&"mine", Vector3(5, 0, 0))
	else:
		mine.remove()
`)
	p.Add(1, geom.Vec3{})
	p.Run(1)
	equal(t, "output", p.reports(), "keep.gd:7: the result of spawn() cannot be kept, as it has no id yet; find it later with get_entities() and owner_player")
}

func TestAMechanicReadsTheRulesAndWhatItStandsOn(t *testing.T) {
	p := play(t, "probe.gd", mechanicTop+`const OPTIONAL := [&"absent.count"]
`+weaponsHook+`	if player.just_pressed(&"reload"):
		player.set_int(&"absent.count", 5)
		prints(get_rule(&"movement.gravity_mps2"), get_rule(&"interest.line_of_sight"), get_weapon_rule(&"magazine", player.weapon),
				player.loadout, player.get_int(&"absent.count"), player.breath, player.surface, raycast(player.center, Vector3.DOWN * 2.0).surface,
				raycast(player.center, Vector3.UP).surface == &"")
`)
	p.Press(p.Add(sim.TeamA, geom.Vec3{}), sim.Reload)
	r := p.World.Rules()
	surface := r.Surfaces[p.World.SurfaceOf(0)].Name
	want := fmt.Sprintf("18.0 1.0 30.0 %s 0 %.1f %s %[3]s true", r.Loadouts[0].Name, r.Water.BreathS, surface)
	if got := p.reports(); !strings.HasSuffix(got, want) {
		t.Errorf("it printed %q, want %q", got, want)
	}
}
