package scriptmode_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

func TestAPlayerJoinsBeforeAnyOtherHookAndIsSafeAfterLeaving(t *testing.T) {
	r := newRig(t, `
var last: SalientPlayer
func _on_match_started() -> void:
	prints("started", get_players().size())
func _on_joined(player: SalientPlayer) -> void:
	prints("joined", player.player_name, player.team, player.exists, player.alive)
	last = player
func _on_spawned(player: SalientPlayer) -> void:
	prints("spawned", player.position, player.health, player.weapon, player.get_int(&"perk.level"))
	player.set_weapons([&"sniper_rifle"])
func _on_left(player: SalientPlayer) -> void:
	prints("left", player.player_name, player.exists, get_players().size())
func _on_message(_player: SalientPlayer, _message: StringName, _text: String) -> void:
	last.set_weapons([&"rifle"])
	last.set_team(1)
	last.add_score(1)
	last.set_goal(Vector3.ZERO)
	last.set_int(&"perk.level", 9)
	prints(last.exists, last.health, last.score, last.player_name.is_empty(), get_player(last.id))
`)
	r.expect("started 0", "joined Ann 1 true false", "spawned (0.0, 0.0, 0.0) 100 submachine_gun 1",
		"joined Bob 2 true false", "spawned (0.0, 0.0, -20.0) 100 rifle 1")
	if p := r.Frame.Player(ann); r.World.Weapon(p).Name != "sniper_rifle" || r.World.WeaponIn(p, 1) != nil {
		t.Errorf("in her first tick Ann holds %s", r.World.Weapon(p).Name)
	}
	r.leave(bob)
	r.tick(1)
	r.do("use")
	r.expect("left Bob false 1", "false 0 0 true <null>")
	r.expectOrders()
}

func TestOneWhoTakesALeaversSlotInTheSameTickComesAfterThem(t *testing.T) {
	r := newRig(t, `
func _on_joined(player: SalientPlayer) -> void:
	print("+", player.player_name)
func _on_left(player: SalientPlayer) -> void:
	print("-", player.player_name)
`)
	r.leave(bob)
	r.join(mode.Player{ID: sim.NewID(1, 2), Team: 2, Name: "Cy"})
	r.tick(2)
	r.expect("+Ann", "+Bob", "-Bob", "+Cy")
}

func TestEventsReachTheirHooks(t *testing.T) {
	r := newRig(t, `
func _on_fired(player: SalientPlayer, weapon: StringName) -> void:
	prints("fired", player.player_name, weapon)
func _on_hit(victim: SalientPlayer, attacker: SalientPlayer, amount: int, weapon: StringName, zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> void:
	prints("hit", victim.player_name, attacker.player_name, amount, weapon, zone == SalientPlayer.Zone.HEAD, cause == SalientPlayer.Cause.BULLET)
func _on_killed(victim: SalientPlayer, attacker: SalientPlayer, weapon: StringName) -> void:
	prints("killed", victim.player_name, attacker == null, weapon)
func _on_built(player: SalientPlayer, position: Vector3) -> void:
	prints("built", player.player_name, position.x)
func _on_exploded(attacker: SalientPlayer, position: Vector3, radius: float) -> void:
	prints("exploded", attacker.player_name, position.x, radius)
func _on_trigger_entered(player: SalientPlayer, trigger: SalientPlace) -> void:
	prints("entered", player.player_name, trigger.name, trigger == get_place(&"well"), trigger.get_players().size())
func _on_trigger_left(player: SalientPlayer, trigger: SalientPlace) -> void:
	prints("left", player.player_name, trigger.name)
func _on_message(player: SalientPlayer, message: StringName, text: String) -> void:
	prints(player.player_name, message, text, get_message_data())
`)
	at := geom.V(7, 0, 0)
	r.Messages = []mode.Message{{From: bob, Name: "vote", Data: []byte("a\xff")}}
	r.tick(1,
		sim.Event{Kind: sim.Shot, Actor: bob},
		sim.Event{Kind: sim.Hit, Actor: bob, Target: ann, Damage: 30, Weapon: 1, Zone: sim.Head, Cause: sim.ByBullet},
		sim.Event{Kind: sim.Killed, Actor: sim.NewID(9, 1), Target: ann, Weapon: 2},
		sim.Event{Kind: sim.Built, Actor: ann, From: at},
		sim.Event{Kind: sim.Exploded, Actor: ann, From: at, DistanceM: 5})
	r.expect("fired Bob rifle", "hit Ann Bob 30 rifle true true", "killed Ann true submachine_gun", "built Ann 7.0", "exploded Ann 7.0 5.0",
		"Bob vote a\uFFFD [97, 255]")
	r.Teleport(ann, geom.V(20, 0, 0), 0)
	r.tick(2)
	r.leave(ann)
	r.tick(2)
	r.expect("entered Ann well true 1", "left Ann well")
}

func TestAScriptHasASayOverDamage(t *testing.T) {
	r := newRig(t, `
var box: SalientEntity
func _on_match_started() -> void:
	box = place(&"crate", Vector3(5, 0, 5))
	box.set_int(&"crate.loot", 7)
func _on_damage(_victim: SalientPlayer, attacker: SalientPlayer, amount: int, _weapon: StringName, _zone: SalientPlayer.Zone, cause: SalientPlayer.Cause) -> int:
	assert(cause == SalientPlayer.Cause.MODE)
	return -5 if attacker == null else amount * 2
func _on_entity_damage(entity: SalientEntity, _attacker: SalientPlayer, amount: int, _weapon: StringName, _cause: SalientPlayer.Cause) -> int:
	return 50 if entity == box else amount
func _on_destroyed(entity: SalientEntity, attacker: SalientPlayer) -> void:
	prints(entity == box, entity.kind, entity.get_int(&"crate.loot"), attacker.player_name)
func _on_signal(signal_name: StringName, player: SalientPlayer, entity: SalientEntity, arguments: Array) -> void:
	prints(signal_name, player, entity == box, arguments[0], arguments[1].x)
func _on_message(player: SalientPlayer, _message: StringName, _text: String) -> void:
	player.damage(50)
	get_players(2)[0].damage_by(player, 10)
	box.damage_by(player, 1)
`)
	r.do("hurt")
	r.tick(2)
	slices.Sort(r.printed)
	r.expect("crate.broke <null> true 7 5.0", "true crate 7 Ann")
	if a, b := r.Frame.Player(ann).Health, r.Frame.Player(bob).Health; a != 100 || b != 80 {
		t.Errorf("Ann has %d and Bob %d", a, b)
	}
}

func TestAPlayerWhoIsMovedAsTheyAreHurtReadsAsDeadAndOnTheNewTeam(t *testing.T) {
	r := newRig(t, `
func _on_damage(victim: SalientPlayer, _a: SalientPlayer, amount: int, _w: StringName, _z: SalientPlayer.Zone, _c: SalientPlayer.Cause) -> int:
	victim.set_team(2)
	return amount
func _on_killed(victim: SalientPlayer, _attacker: SalientPlayer, _weapon: StringName) -> void:
	prints(victim.alive, victim.team)
`)
	r.Damage(ann, bob, 1000)
	r.Player(ann).Team = 2 // as the server has it by the time of the Tick
	r.tick(1)
	r.expect("false 2")
}

func TestAScriptFiltersChatAndAnswersRequestsForATeam(t *testing.T) {
	r := newRig(t, `
func _on_chat(player: SalientPlayer, text: String, to_team: bool) -> String:
	if text == "fail":
		return str(1 / (player.team - 1))
	return "" if to_team else (text + "\n").repeat(200)
func _on_team_request(player: SalientPlayer, team: int, refusal: String) -> String:
	return "%s, %d, %s" % [player.player_name, team, refusal] if player.is_bot else ""
`)
	filter := func(line mode.Chat) mode.Chat {
		line.From = ann
		r.mode.FilterChat(&r.Match, &line)
		return line
	}
	if line := filter(mode.Chat{Text: "hi"}); line.Withhold || len(line.Text) > 256 || !strings.HasPrefix(line.Text, "hi\uFFFDhi") {
		t.Errorf("the rewritten line is %+v", line)
	}
	if !filter(mode.Chat{Text: "hi", ToTeam: true}).Withhold {
		t.Error("an empty answer does not withhold the line")
	}
	if line := filter(mode.Chat{Text: "fail"}); line.Withhold || line.Text != "fail" {
		t.Errorf("after a failure the line is %+v", line)
	}
	r.expectFailures("trial.gd:4:")
	usual := errors.New("uneven")
	if err := r.mode.ApproveTeam(&r.Match, r.Player(ann), 2, usual); err != nil {
		t.Error(err)
	}
	if err := r.mode.ApproveTeam(&r.Match, r.Player(bob), 1, usual); fmt.Sprint(err) != "Bob, 1, uneven" {
		t.Error(err)
	}
}

func TestAScriptChoosesWhenWhereAndWithWhatPlayersSpawn(t *testing.T) {
	r := newRig(t, `
func _can_spawn(player: SalientPlayer) -> bool:
	return not player.is_bot
func _choose_spawn(player: SalientPlayer) -> SalientSpawn:
	return null if player.wanted_spawn == &"roof" else make_spawn(get_place(&"hill").position, PI / 2)
func _choose_loadout(player: SalientPlayer) -> StringName:
	return &"sniper" if player.wanted_spawn.is_empty() else &"wizard"
func _offer_spawns(player: SalientPlayer) -> void:
	offer_spawn(&"roof", Vector3(1, 2, 3), player.id)
	block_spawn(&"camp")
	withdraw_spawn(&"cave")
	print(get_spawn_offers())
`)
	if p := r.Frame.Player(ann); p.Feet.X != 40 || p.SpawnYaw != geom.QuarterTurn || p.Loadout != 3 || r.Frame.Player(bob).Alive() {
		t.Errorf("Ann is %+v, or Bob has not waited", p)
	}
	offer := func(name string) match.SpawnOffer {
		return match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: name}}
	}
	got := r.mode.OfferSpawns(&r.Match, r.Player(ann), []match.SpawnOffer{offer("camp"), offer("cave")})
	want := []match.SpawnOffer{offer("camp"), {SpawnChoice: match.SpawnChoice{Name: "roof", Near: ann}, At: geom.V(1, 2, 3)}}
	want[0].Blocked = true
	if !slices.Equal(got, want) {
		t.Errorf("the offers are %+v", got)
	}
	r.expect(`[&"camp", &"roof"]`)
	r.Player(ann).Spawn.Name = "roof"
	if answer := r.mode.Spawn(&r.Match, r.Player(ann)); answer != (mode.Spawn{Loadout: 1}) {
		t.Errorf("the answer is %+v", answer)
	}
	r.expectFailures(`trial.gd:6: _choose_loadout returned "wizard"`)
}

func TestTimersRunOutOnceOrAgainAndAgain(t *testing.T) {
	r := newRig(t, `
func _on_match_started() -> void:
	start_timer(&"once", 0.5)
	start_timer(&"again", 0.25, true)
	start_timer(&"never", 0.1)
	stop_timer(&"never")
func _on_timer(timer: StringName) -> void:
	prints(timer, match_time, get_timer(&"once"))
	if match_time > 0.7:
		stop_timer(timer)
`)
	r.tick(120)
	r.expect("again 0.25 0.25", "once 0.5 0.0", "again 0.5 0.0", "again 0.75 0.0")
}

const rehearsal = `
var ticks: int = 0
func _on_match_started() -> void:
	print("started")
	place(&"crate", Vector3(5, 0, 5))
	start_timer(&"late", 0.1)
func _on_joined(player: SalientPlayer) -> void:
	print("+", player.player_name)
func _on_play_started() -> void:
	prints("play", ticks, match_phase == MatchPhase.PLAYING)
func _on_tick(_delta: float) -> void:
	ticks += 1
func _on_timer(timer: StringName) -> void:
	prints(timer, ticks)
func _on_message(player: SalientPlayer, _message: StringName, _text: String) -> void:
	end_match(player)
`

func inWarmup(r *rig, _ *mode.Settings) { r.State.Phase = match.Warmup }

func (r *rig) beginPlay() {
	r.State.Phase = match.Playing
	r.Began = true
	r.tick(1)
}

func TestNothingOfTheWarmupCounts(t *testing.T) {
	r := newRig(t, rehearsal, inWarmup)
	r.do("win")
	r.expectOrders()
	before := r.entities("crate")
	r.beginPlay()
	r.tick(20)
	r.expect("started", "+Ann", "+Bob", "started", "+Ann", "+Bob", "play 0 true", "late 5")
	r.expectOrders("respawn Ann", "respawn Bob")
	if after := r.entities("crate"); len(after) != 1 || after[0].ID == before[0].ID {
		t.Errorf("the warm-up had %+v, and play has %+v", before, after)
	}
}

func TestAScriptMayKeepItsWarmup(t *testing.T) {
	r := newRig(t, rehearsal+"const RESTART_AFTER_WARMUP := false\n", inWarmup)
	r.tick(1)
	r.beginPlay()
	r.expect("started", "+Ann", "+Bob", "play 2 true")
	r.expectOrders()
}

func TestConstantsAndExportsMakeTheKind(t *testing.T) {
	const source = `
const TEAMS := 4
const KILL_POINTS := 100
const SUICIDE_POINTS := -7
@export_range(1, 9) var lives: int = 3
@export var motto: String = "go"
func _on_match_started() -> void:
	prints(lives, motto)
`
	withLives := func(kind mode.Kind, lives int) any {
		own := reflect.New(reflect.TypeOf(kind.Settings)).Elem()
		own.Set(reflect.ValueOf(kind.Settings))
		own.Field(0).SetInt(int64(lives))
		return own.Interface()
	}
	r := newRig(t, source, func(r *rig, s *mode.Settings) { s.Own = withLives(r.kind, 5) })
	r.expect("5 go")
	want := match.Scoring{Kill: 100, TeamKill: match.DefaultScoring().TeamKill, Suicide: -7}
	if r.kind.Name != "trial" || r.kind.Teams != 4 || r.mode.Scoring() != want {
		t.Errorf("the kind is %+v, with %+v", r.kind, r.mode.Scoring())
	}
	settings := mode.DefaultSettings()
	settings.Own = withLives(r.kind, 10)
	if _, err := r.kind.Prepare(settings, r.World.Rules()); !strings.Contains(fmt.Sprint(err), "lives is 10, and must be from 1 to 9") {
		t.Error(err)
	}
}

func TestWrongConstantsAreRefusedAtTheirLines(t *testing.T) {
	for source, want := range map[string]string{
		"const TEAMS := 17":                                  "trial.gd:2:.*must be from 2 to 16",
		"const FREE_FOR_ALL := true\nconst TEAMS := 2":       "trial.gd:3:.*has no teams",
		"const FREE_FOR_ALL := 1":                            "trial.gd:2:.*true",
		"var FREE_FOR_ALL := true":                           "trial.gd:2:.*must be a const",
		"const SHOWN := [&\"scor\"]\nvar score := 0":         `trial.gd:2:.*did you mean "score"`,
		"const SHOWN := [&\"base\"]\nvar base: SalientPlace": "trial.gd:3:.*cannot be sent SalientPlace",
		"signal chose(what: Callable)":                       "trial.gd:2:.*SERVER_ONLY",
		"const SERVER_ONLY := [&\"chose\"]":                  "trial.gd:2:.*not a signal",
		"@export var table: Dictionary = {}":                 "trial.gd:2:.*cannot set Dictionary",
	} {
		if _, err := compile(source); !regexp.MustCompile(want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%q gives %v", source, err)
		}
	}
}

func TestTheReferencesExampleIsWon(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/reference/scripted-modes.md")
	check(t, err)
	_, source, _ := strings.Cut(string(page), "extends SalientMode\n")
	source, _, _ = strings.Cut(source, "```")
	r := newRig(t, source, func(r *rig, _ *mode.Settings) { r.Began = true })
	r.Teleport(bob, geom.V(40, 0, 0), 0)
	r.tick(100 * sim.TickRate)
	r.expectOrders("goals [{{40 0 0} 4 1}]", `publish salient.shown.0 {"name":"trial.on_hill","value":"i:0"}`,
		`publish salient.shown.0 {"name":"trial.on_hill","value":"i:1"}`, "end 2")
}

func TestChanceFollowsTheSeed(t *testing.T) {
	draw := func(seed uint64) string {
		return newRig(t, "func _on_match_started() -> void:\n\tprint(randi())", func(_ *rig, s *mode.Settings) { s.Seed = seed }).printed[0]
	}
	if first := draw(1); first != draw(1) || first == draw(2) {
		t.Error("one seed must give the same numbers, and another seed others")
	}
}
