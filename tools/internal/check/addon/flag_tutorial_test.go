//go:build linux && cgo

package addon

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// flagNodes are what the tutorial adds to the scene, with the values that it sets in the inspector.
const flagNodes = `
[node name="DoubleJump" type="Node" parent="NetClient"]
script = ExtResource("double_jump")
air_jumps = 2
[node name="Flag" type="Node" parent="NetClient"]
script = ExtResource("flag")
[node name="CaptureTheFlag" type="Node" parent="NetClient"]
script = ExtResource("capture_the_flag")
captures_to_win = 1
[node name="Hud" type="Label" parent="."]
script = ExtResource("hud")
`

const flagResources = `[ext_resource type="Script" path="res://addons/salient/nodes/trigger.gd" id="trigger"]
[ext_resource type="Script" path="res://addons/salient/salient_game.gd" id="game"]
[ext_resource type="Script" path="res://addons/salient/rules/salient_rules.gd" id="rules"]
[sub_resource type="Resource" id="rules"]
script = ExtResource("rules")
movement_walk_speed_mps = 8.0
[sub_resource type="Resource" id="game"]
script = ExtResource("game")
rules = SubResource("rules")
length_s = 600
`

// followFlagTutorial takes the steps of docs/tutorials/capture-the-flag.md, which goes on from the first tutorial's
// project. The scripts and the triggers' places are read from the page.
func (p project) followFlagTutorial(engine string) {
	t := p.t
	p.addFlagGame(string(must(os.ReadFile(checkout + "/docs/tutorials/capture-the-flag.md"))(t)))
	p.addModeHelpers()
	p.write("player.gd", string(must(os.ReadFile("testdata/flag_runner.gd"))(t)))
	// As text, a mode's source would show in the pack. The filter still takes every file, and the folder is in the project.
	presets := strings.Replace(p.read("export_presets.cfg"), "runnable=true", "runnable=true\nscript_export_mode=0", 1)
	p.write("export_presets.cfg", presets+"salient/server_folder=\"server\"\n")
	game := project{t, t.TempDir(), t.TempDir()}
	p.launch(engine, "--headless", "--export-release", "Linux", game.path("arena.x86_64")).finish()

	packed := readPack(t, game.path("arena.pck"))
	wantAll(t, string(packed["double_jump.gd"]), "func _before_move")
	wantAll(t, string(packed["shared.gd"]), "both sides")
	for name, content := range packed {
		// The addon has the same mode in its library, which is no secret of the game's.
		if name == "addons/salient/library/capture_the_flag.gd" && bytes.Equal(content, must(os.ReadFile(checkout+"/godot_project/"+name))(t)) {
			continue
		}
		if regexp.MustCompile(`put_flag|brought the flag|who has each|server only|var flags: Dict`).Match(content) {
			t.Errorf("%s in the pack has some of the mode:\n%s", name, content)
		}
	}
	if !bytes.Equal(packed["arena.smap"], []byte(p.read("server/maps/arena.smap"))) {
		t.Error("the game and the server have different maps")
	}
	if scripts, _ := filepath.Glob(p.path("server/*.gd")); len(scripts) != 6 {
		t.Errorf("the server's folder has %v", scripts)
	}
	wantAll(t, p.read("server/server.toml"), "length_s = 600")

	// The host has only the folder and the server.
	host := project{t, t.TempDir(), t.TempDir()}
	if err := os.CopyFS(host.path("server"), os.DirFS(p.path("server"))); err != nil {
		t.Fatal(err)
	}
	server := host.launch(p.path("addons/salient/bin/"+target+"/salient-server"), "--game", "server", "--listen", "127.0.0.1:0",
		"--match-min-players", "1", "--match-warmup-s", "0")
	player := game.launch(game.path("arena.x86_64"), "--headless", "--", "--server", server.awaitAddress())
	wantAll(t, player.finish(), "mode capture_the_flag, 2 flags", "Air jumps: 1|Double jump!", "speed 8", "You have the flag", "scores!", "won true")
}

// addModeHelpers has the mode use three scripts, of which the HUD uses one and names another in a comment.
func (p project) addModeHelpers() {
	p.write("prizes.gd", "class_name Prizes\n# server only\nconst FIRST := 2\n")
	p.write("scoring.gd", "# server only\nconst BONUS := Prizes.FIRST\n")
	p.write("shared.gd", "# both sides\nconst LIMIT := 3\n")
	const shared = "const Shared := preload(\"shared.gd\")\n"
	p.write("capture_the_flag.gd", p.read("capture_the_flag.gd")+shared+"const Scoring := preload(\"res://scoring.gd\")\n"+
		"func bonus() -> int:\n\treturn Scoring.BONUS + Shared.LIMIT\n")
	p.write("hud.gd", p.read("hud.gd")+shared+"# The mode's Prizes aren't shown.\n")
}

func (p project) addFlagGame(page string) {
	resources, nodes := "", flagNodes
	for _, block := range regexp.MustCompile("(?s)```gdscript\n(# (\\w+)\\.gd\n.*?)```").FindAllStringSubmatch(page, -1) {
		p.write(block[2]+".gd", block[1])
		resources += fmt.Sprintf("[ext_resource type=\"Script\" path=\"res://%s.gd\" id=%[1]q]\n", block[2])
	}
	for _, row := range regexp.MustCompile("(?m)^\\| `(flag_.)` \\| (.*) \\|$").FindAllStringSubmatch(page, -1) {
		nodes += fmt.Sprintf("[node name=%q type=\"Node3D\" parent=\".\"]\nposition = Vector3(%s)\nscript = ExtResource(\"trigger\")\n", row[1], row[2])
	}
	// The NetClient is the last node that the editor saved.
	scene := strings.Replace(p.read("arena.tscn"), "[node ", resources+flagResources+"[node ", 1)
	p.write("arena.tscn", scene+"game = SubResource(\"game\")\n"+nodes)
}

// awaitAddress returns where a server listens.
func (r *run) awaitAddress() string {
	r.t.Helper()
	listening := regexp.MustCompile(`msg=listening .*?address=(\S+)`)
	for {
		if found := listening.FindStringSubmatch(r.await("")); found != nil {
			return found[1]
		}
	}
}
