//go:build linux && cgo

package addon

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

// play runs a scene whose root has game.gd until its server is up, and returns what it printed.
func (p project) play(scene string) string {
	p.t.Helper()
	game := p.start(scene, "--", "0")
	game.await("started")
	game.kill()
	p.awaitStop()
	return game.output
}

func (p project) remove(name string) {
	p.t.Helper()
	if err := os.Remove(p.path(name)); err != nil {
		p.t.Fatal(err)
	}
}

// bakeScenery builds the cases of some functions of scenery.gd, and checks that the command and Play both give what
// each case expects.
func bakeScenery(t *testing.T, kinds ...string) project {
	p := newProject(t, "").withAddon().withClasses()
	built := p.start(append([]string{"--script", "scenery.gd", "--"}, kinds...)...).finish()
	cases := regexp.MustCompile(`(?m)^case (solid|absent) (\w+) (.+)$`).FindAllStringSubmatch(built, -1)
	if len(cases) == 0 {
		t.Fatal(built)
	}
	baked := p.bake("scenery.tscn", "-o", "command.smap")
	played := strings.NewReplacer("WARNING: Salient: ", "warning: ", "Salient: left out: ", "left out: ").Replace(p.play("scenery.tscn"))
	l := p.level("command.smap")
	for i, c := range cases {
		verdict := c[1]
		name := c[2]
		note := c[3]
		_, solid := l.Raycast(geom.V(40*float32(i+1)+0.1, 20, 0.2), geom.V(0, -1, 0), 15)
		if solid != (verdict == "solid") {
			t.Errorf("%s is not %s", name, verdict)
		}
		about := regexp.MustCompile(`(?m)(warning|left out): ` + name + `\b.*$`)
		for way, output := range map[string]string{"the command": baked, "Play": played} {
			said := about.FindAllString(output, -1)
			if note == "-" && len(said) > 0 || note != "-" && (len(said) != 1 || !strings.Contains(said[0], note)) {
				t.Errorf("of %s, %s says %q; want %q", name, way, said, note)
			}
		}
	}
	if p.read("scenery.smap") != p.read("command.smap") {
		t.Error("Play and the command make different maps")
	}
	return p
}

func TestWhatAPlayerCannotSeeUpCloseIsLeftOutAndListed(t *testing.T) { bakeScenery(t, "unseen") }

func TestInternalChildrenAreBaked(t *testing.T) { bakeScenery(t, "internal") }

func TestWhatIsTransparentIsNamedWithAStepForGlassAndOneForWater(t *testing.T) {
	bakeScenery(t, "transparent")
}

func TestWhatMovesIsLeftOutAndEveryWayToBakeGivesOneMap(t *testing.T) {
	p := bakeScenery(t, "moving", "still", "internal")
	if again := p.play("scenery.tscn"); strings.Contains(again, "baking") {
		t.Errorf("a second Play found the map stale:\n%s", again)
	}
	if output, ok := p.salient("verify", "scenery.tscn", "--rays", "2000"); !ok {
		t.Error(output)
	}

	p.remove("scenery.smap")
	p.bakeInTheEditor()
	if p.read("scenery.smap") != p.read("command.smap") {
		t.Error("the editor and the command make different maps")
	}
}

func TestALevelNodeStaysOneUnderAScriptOfTheGames(t *testing.T) {
	p := bakeScenery(t, "extended")
	if walls := p.level("command.smap").Fixtures().Destructibles; len(walls) != 1 || walls[0].Health != 77 {
		t.Errorf("the destructibles are %+v", walls)
	}
	wantAll(t, p.bakeInTheEditor(), "the editor cannot read it, so it is left out; put @tool at the top of case1.gd")
}

// bakeInTheEditor presses Bake Map on scenery.tscn, and returns what the editor printed.
func (p project) bakeInTheEditor() string {
	p.write("project.godot", `config_version=5
[editor_plugins]
enabled=PackedStringArray("res://addons/salient/editor/plugin.cfg", "res://addons/test/plugin.cfg")
`)
	p.write("addons/test/plugin.cfg", "[plugin]\nname=\"t\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"baker.gd\"\n")
	p.write("addons/test/baker.gd", p.read("baker.gd"))
	editor := p.start("--editor", "scenery.tscn")
	wantAll(p.t, editor.await("done"), "Map Baked")
	editor.kill()
	return editor.output
}

func TestPlayTellsTheOtherBakesOfMotionThatTheSceneDoesNotShow(t *testing.T) {
	p := newYard(t)
	p.write("project.godot", "config_version=5\n[autoload]\nWind=\"*res://wind.gd\"\n")
	const wind = "extends Node\nfunc _process(delta):\n\tget_tree().call_group('clouds', 'translate', Vector3.BACK * delta)\n"
	p.write("wind.gd", wind)
	p.write("yard.tscn", yard+"[node name=\"Wölkchen\" type=\"CSGBox3D\" parent=\".\" groups=[\"clouds\"]]\nposition = Vector3(0, 20, 0)\n")

	wantAll(t, p.play("yard.tscn"), "Wölkchen: Play saw it move, so it is left out")
	if top := p.level("yard.smap").Bounds().Max.Y; top != 0.5 {
		t.Errorf("the map reaches up to %g m", top)
	}
	if again := p.play("yard.tscn"); strings.Contains(again, "baking") {
		t.Errorf("a second Play found the map stale:\n%s", again)
	}
	// This is the file as a checkout or an editor on Windows may leave it.
	p.write("yard.moving.txt", "\ufeff"+strings.ReplaceAll(p.read("yard.moving.txt"), "\n", "\r\n"))
	wantAll(t, p.bake("yard.tscn", "-o", "yard.smap", "--check"), "up to date", "Wölkchen: Play saw it move")

	p.write("wind.gd", "extends Node\n")
	p.play("yard.tscn")
	if _, err := os.Stat(p.path("yard.moving.txt")); err == nil || p.level("yard.smap").Bounds().Max.Y != 20.5 {
		t.Error("the cloud has stopped, and is still left out")
	}
}
