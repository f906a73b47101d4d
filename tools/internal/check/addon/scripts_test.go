//go:build linux && cgo

package addon

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/rules"
)

// The double jump and the mode are in the scene, the grapple is in the players' scene, and level.gd is in the game's resource.
const scriptedArena = `[gd_scene format=3]
[ext_resource type="Script" path="res://addons/salient/net_client.gd" id="client"]
[ext_resource type="Script" path="res://addons/salient/nodes/trigger.gd" id="trigger"]
[ext_resource type="Script" path="res://double_jump.gd" id="jump"]
[ext_resource type="Script" path="res://health_pack.gd" id="pack"]
[ext_resource type="Script" path="res://modes/counter.gd" id="mode"]
[ext_resource type="PackedScene" path="res://soldier.tscn" id="soldier"]
[ext_resource type="Resource" path="res://game.tres" id="game"]
[node name="Arena" type="Node3D"]
[node name="Floor" type="CSGBox3D" parent="."]
size = Vector3(20, 1, 20)
[node name="HealthPack" type="Node3D" parent="."]
position = Vector3(0, 2, 0)
script = ExtResource("trigger")
size = Vector3(20, 3, 20)
[node name="Pack" type="Node" parent="HealthPack"]
script = ExtResource("pack")
[node name="NetClient" type="Node" parent="."]
script = ExtResource("client")
game = ExtResource("game")
local_player_scene = ExtResource("soldier")
bots = 0
[node name="Counter" type="Node" parent="NetClient"]
script = ExtResource("mode")
step = 5
[node name="DoubleJump" type="Node" parent="NetClient"]
script = ExtResource("jump")
air_jumps = 2
`

const soldier = `[gd_scene format=3]
[ext_resource type="Script" path="res://grapple.gd" id="grapple"]
[node name="Soldier" type="Node3D"]
[node name="Grapple" type="Node" parent="."]
script = ExtResource("grapple")
pull = 1.5
`

const gameResource = `[gd_resource type="Resource" format=3]
[ext_resource type="Script" path="res://addons/salient/salient_game.gd" id="game"]
[ext_resource type="Script" path="res://addons/salient/rules/salient_rules.gd" id="rules"]
[ext_resource type="Script" path="res://level.gd" id="level"]
[sub_resource type="Resource" id="rules"]
script = ExtResource("rules")
body_health = 60
[resource]
script = ExtResource("game")
scripts = Array[Script]([ExtResource("level")])
rules = SubResource("rules")
length_s = 300
_exports = Dictionary[Script, Dictionary]({ExtResource("level"): {"start": Vector2(3, 4)}})
`

const counterMode = `extends SalientMode
signal counted(player: SalientPlayer, text: String)
const SHOWN: Array[StringName] = [&"counts"]
@export var step: int = 1
var counts: Dictionary[String, int] = {}
func _on_message(player: SalientPlayer, message: StringName, _text: String) -> void:
	counts[message] = step
	counted.emit(player, message)
`

const levelMechanic = `extends SalientMatchMechanic
const SHOWN: Array[StringName] = [&"level"]
@export var start := Vector2.ZERO
var level: float = 0.0
func _after_weapons(_delta: float) -> void:
	level = start.y
`

func newScriptedArena(t *testing.T) project {
	p := newProject(t, "[autoload]\nReader=\"*res://reader.gd\"\n").withAddon().withClasses()
	t.Cleanup(p.awaitStop)
	for _, file := range scriptedtest.Files() {
		p.write(file.Path, string(file.Source))
	}
	for name, text := range map[string]string{
		"arena.tscn": scriptedArena, "soldier.tscn": soldier, "game.tres": gameResource, "modes/counter.gd": counterMode, "level.gd": levelMechanic,
		"unused.gd": "extends SalientMechanic\nvar untyped\n",
	} {
		p.write(name, text)
	}
	return p
}

func (p project) edit(name, old, replacement string) {
	p.t.Helper()
	if !strings.Contains(p.read(name), old) {
		p.t.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

func TestNodesShowTheirScriptsInPlayAndInItsReplay(t *testing.T) {
	p := newScriptedArena(t)
	game := p.launch("/usr/bin/env", "SALIENT_RECORD="+p.path("match.srep"), must(godot())(t), "--headless", "arena.tscn", "--", "act")
	wantAll(t, game.finish(),
		"match of counter: 2 air jumps, health 60, 300 s", "no stamina", "level 4.0", "jumped with 1 left", "hooked with pull 1.5",
		"pack taken, and available false", `counted hello by me, { "hello": 5 }`, "get_event hello", "the monitors have risen")
	if strings.Contains(game.output, "WARNING") || strings.Count(game.output, "jumped with") != 1 {
		t.Error(game.output)
	}
	p.awaitStop()

	p.write("replay.tscn", strings.NewReplacer("net_client.gd", "net_replay.gd", "bots = 0", "source = \"res://match.srep\"\nview = 2\nspeed = 2.0",
		"air_jumps = 2", "").Replace(scriptedArena))
	wantAll(t, p.start("replay.tscn", "--", "watch").finish(), "2 air jumps", "jumped with", `counted hello by me, { "hello": 5 }`)
}

func TestASaveDuringPlayReloadsAndMistakesAreShownWithTheirLines(t *testing.T) {
	p := newScriptedArena(t)
	p.edit("double_jump.gd", `&"jump"`, `&"jumpp"`)
	game := p.start("arena.tscn")
	wantAll(t, game.await("failed"), "the game has a mistake: res://double_jump.gd:18: ", "jumpp")
	p.edit("double_jump.gd", `&"jumpp"`, `&"jump"`)
	p.write("reconnect", "")
	wantAll(t, game.await("match of"), "2 air jumps")

	p.edit("arena.tscn", "air_jumps = 2", "air_jumps = 3")
	wantAll(t, game.await("match of"), "3 air jumps")
	p.edit("game.tres", "length_s = 300", "length_s = 900")
	wantAll(t, game.await("match of"), "900 s")
	p.edit("game.tres", "body_health = 60", "body_health = 0")
	wantAll(t, game.await("Salient: not reloaded"), "body.health is 0")
	p.edit("game.tres", "body_health = 0", "body_health = 200")
	wantAll(t, game.await("match of"), "health 200")

	working := p.read("double_jump.gd")
	p.write("double_jump.gd", working+"\nvar untyped\n")
	wantAll(t, game.await("Salient: not reloaded"), "res://double_jump.gd:23: ")
	p.write("double_jump.gd", working+"\nfunc _on_spawned(_player: SalientPlayer) -> void:\n\tprint(\"spawned\")\n\twhile true:\n\t\tpass\n")
	wantAll(t, game.await("res://double_jump.gd:24:"), "spawned")
	game.await("ERROR")
	wantAll(t, game.await(""), "(res://double_jump.gd:25)")
	// The scene still has a value for the old name.
	p.write("double_jump.gd", strings.ReplaceAll(working, "air_jumps", "jumps"))
	game.await("Salient: reloaded")
	if strings.Contains(game.output, "disconnected") || len(p.running("salient-server")) != 1 {
		t.Error(game.output)
	}
}

// What the frozen samples in testdata/saved mean, with the values that they leave out. Never change these.
const (
	savedRules = "version = 2\n[body]\nhealth = 60\n[weapons.rifle]\ndamage = 41\n"
	savedGame  = `[{"bot_skill":"normal","fill_bots":0,"match":{"length_s":1200,"min_players":2,"results_s":15,"score_limit":0,"team_balance":true,"teams":0,` +
		`"warmup_s":15},"max_players":128,"name":"Saved"},[{"exports":{"height":2.5},"path":"res://saved/hop.gd"}],[],["res://arena.tscn"]]`
)

func TestRulesSurviveAResourceAndItsFile(t *testing.T) {
	p := newProject(t, "").withAddon().withClasses()
	sample := string(must(os.ReadFile(checkout + "/core/rules/testdata/version1.toml"))(t))
	files := map[string]string{
		"sample": sample + "\n[game.dash]\nspeed_mps = 0.1\nnames = [\"é\\\"\"]\n",
		"few":    "version = 2\n[only]\nvehicles = []\nweapons = [\"grenade\", \"rifle\"]\n[loadouts.one]\nweapons = [\"rifle\"]\n[body]\nradius_m = 0.33333334\n",
	}
	for name, text := range files {
		p.write(name+".toml", text)
	}
	p.write("bad.toml", "[body]\nhealth = 0\n")
	output := p.start("--script", "rules.gd", "--", "sample", "few").finish()
	wantAll(t, output, "bad.toml:2: body.health is 0", `the rules: weapons[1] is "rifle" again`)
	wantAll(t, output, savedGame, "the rules: version is 99, and this release reads up to", "version is 99, and this release reads up to 1")
	files["new"] = "version = 2"
	files["saved"] = savedRules
	for name, text := range files {
		want := must(rules.Parse(name, []byte(text)))(t)
		got := must(rules.Parse(name, []byte(p.read(name+".again.toml"))))(t)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAServersFolderIsRefusedALevelThatItWouldPlayOtherwise(t *testing.T) {
	p := newScriptedArena(t)
	p.write("project.godot", "config_version=5\n") // with no autoload
	p.write("race.gd", "extends SalientMode\n")
	p.write("short.tres", strings.Replace(gameResource, "300", "100", 1))
	p.write("frail.tres", strings.Replace(gameResource, "= 60", "= 10", 1))
	p.write("race.tscn", strings.Replace(scriptedArena, "modes/counter.gd", "race.gd", 1))
	p.write("short.tscn", strings.Replace(scriptedArena, "game.tres", "short.tres", 1))
	p.write("frail.tscn", strings.Replace(scriptedArena, "game.tres", "frail.tres", 1))
	p.write("filed.tscn", scriptedArena)
	p.write("filed.rules.toml", "[body]\nhealth = 5\n")
	p.write("same.tscn", scriptedArena)
	wantAll(t, p.start("--script", "levels.gd", "--", "race", "short", "frail", "filed", "same").finish(),
		"race: res://race.tscn has the mode race, and the server would play counter", "short: res://short.tscn has a game with other",
		"frail: res://frail.tscn has a game with other", "filed: the server would not use res://filed.rules.toml", "same: \n")
	wantAll(t, p.read("server/server.toml"), "rotation = ['same']")
}

func TestAnExportedModeKeepsOnlyWhatOtherScriptsCanUse(t *testing.T) {
	p := newProject(t, "").withAddon().withClasses()
	p.write("rich.gd", p.read("rich_mode.txt"))
	stub := p.start("--script", "stub.gd").finish()
	wantAll(t, stub, "it loads: true", "signal won(who: SalientPlayer, stage: int, names: Array[String])", "enum Stage { A = 0, B = 4 }",
		`const TITLE = "a\"b\nc"`, `@export var kinds: Array[StringName] = [&"rifle"]`, "var by: Dictionary[StringName, Vector3]")
	if strings.Contains(stub, "hunter2") || strings.Contains(stub, "recs") {
		t.Error(stub)
	}
}
