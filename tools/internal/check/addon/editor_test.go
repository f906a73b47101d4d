//go:build linux && cgo

package addon

import (
	"io/fs"
	"path"
	"strings"
	"testing"
)

func TestTheEditorBakesDrawsGizmosAndNoticesAStaleMapAndARefusedScript(t *testing.T) {
	p := newProject(t, `[editor_plugins]
enabled=PackedStringArray("res://addons/salient/editor/plugin.cfg", "res://addons/test/plugin.cfg")
`).withAddon().build("nodes.gd")
	p.write("addons/test/plugin.cfg", "[plugin]\nname=\"t\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"editor.gd\"\n")
	p.write("addons/test/editor.gd", p.read("editor.gd"))
	p.write("nodes.tscn", strings.Replace(p.read("nodes.tscn"), "[ext_resource",
		"[ext_resource type=\"Script\" path=\"res://addons/salient/net_client.gd\" id=\"client\"]\n[ext_resource", 1)+`
[node name="NetClient" type="Node" parent="."]
script = ExtResource("client")
[node name="NeverBaked" type="CSGBox3D" parent="NetClient"]
[node name="Bare" type="Node" parent="NetClient"]
script = ExtResource("base")
[node name="Slow" type="Node" parent="NetClient"]
script = ExtResource("slow")
`)
	p.write("nodes.tscn", strings.Replace(p.read("nodes.tscn"), "[ext_resource", `[ext_resource type="Script" path="res://slow.gd" id="slow"]
[ext_resource type="Script" path="res://addons/salient/scripting/salient_mechanic.gd" id="base"]
[ext_resource`, 1))
	p.write("slow.gd", "extends SalientMechanic\nfunc _on_spawned(_player: SalientPlayer) -> void:\n\tpass\n")
	editor := p.start("--editor", "nodes.tscn")
	editor.await("done")
	baking := editor.output
	wantAll(t, editor.await("client warnings"), "NetClient/Bare does nothing yet", "res://slow.gd:3: ")
	editor.kill()
	wantAll(t, editor.output, "(res://slow.gd:3)")
	wantAll(t, p.read("script_templates/SalientMode/salient.gd"), "extends _BASE_")
	if strings.Contains(baking, "ERROR") || strings.Count(editor.output, " 1 warnings []") != 12 ||
		strings.Count(editor.output, "listed under Node") != 11 || strings.Count(editor.output, "listed under SalientTrigger") != 5 {
		t.Error(editor.output)
	}
	wantAll(t, editor.output, "report Map Baked: Triangles: 24 ", "set Move Seconds to at least 0.3", "report Map Not Baked: Lift: its fastest point",
		`selected ["Lift"]`, "button Bake Map (stale)\n", "button Bake Map\n")
	// The command bakes the saved scene to the same bytes as the editor did.
	if output := p.bake("nodes.tscn", "-o", "nodes.smap", "--check"); strings.Contains(output, "warning") || strings.Contains(output, "importing") {
		t.Error(output)
	}
	if x := p.level("nodes.smap").Fixtures().Movers[3].Center.X; x != 4.5 {
		t.Errorf("the lift is at x = %g", x)
	}
}

func TestTheEditorDrawsTheMeshListsWhatIsCutOffAndMakesSpawnNodes(t *testing.T) {
	p := newProject(t, `[editor_plugins]
enabled=PackedStringArray("res://addons/salient/editor/plugin.cfg", "res://addons/test/plugin.cfg")
`).withAddon()
	p.write("addons/test/plugin.cfg", "[plugin]\nname=\"t\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"overlay.gd\"\n")
	p.write("addons/test/overlay.gd", p.read("overlay.gd"))
	editor := p.start("--editor", "island.tscn")
	editor.await("done")
	editor.kill()
	if strings.Contains(editor.output, "ERROR") {
		t.Error(editor.output)
	}
	wantAll(t, editor.output, "cancelled: Bake Cancelled, map false\n", "reachable holds the yard true, the island false\n",
		"unreachable holds the yard false, the island true\n", "row Outpost: the sector", "selected Outpost, in view true\n",
		"saved 4 nodes\n", "with a higher jump: Map Baked, cut off false\n",
		"after an edit: The scene has been edited", "after undo, 3 children\n", "same map true, found spawns 0\n",
		"after a check: The navigation mesh is out of date")
}

func TestTheZipHasTheAssetLibrarysLayoutAndItsLicences(t *testing.T) {
	archive := must(packaged())(t)
	for _, file := range archive.File {
		if !strings.HasPrefix(file.Name, "addons/salient/") || strings.HasSuffix(file.Name, ".go") {
			t.Errorf("the zip holds %s", file.Name)
		}
		if path.Base(file.Name) == "plugin.cfg" && path.Dir(file.Name) != "addons/salient/editor" {
			t.Errorf("the Create Node dialog would hide the classes beside %s until it is enabled", file.Name)
		}
		// Godot would make the missing file, with another id in each project.
		for ending, companion := range map[string]string{".gd": ".uid", ".svg": ".import"} {
			if _, err := fs.Stat(archive, file.Name+companion); strings.HasSuffix(file.Name, ending) && err != nil {
				t.Error(err)
			}
		}
	}
	read := func(name string) string { return string(must(fs.ReadFile(archive, "addons/salient/"+name))(t)) }
	wantAll(t, read("LICENSE"), "The Salient authors")
	wantAll(t, read("bin/LICENSES.txt"), "The Salient authors", "Lee Salzman", "The Go Authors", "github.com/flynn/noise", "Apache License")
}
