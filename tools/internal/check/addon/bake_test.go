//go:build linux && cgo

package addon

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

var v = geom.V

func TestLevelNodesBecomeSpawnsAndFixtures(t *testing.T) {
	p := newProject(t, "").withAddon().build("nodes.gd")
	if output := p.bake("nodes.tscn", "-o", "nodes.smap"); strings.Contains(output, "warning") {
		t.Error(output)
	}
	l := p.level("nodes.smap")
	block := func(center, size geom.Vec3, yaw geom.Angle) level.Block {
		return level.Block{Center: center, Half: size.Scale(0.5), Yaw: yaw}
	}
	const left, wood = geom.QuarterTurn, 0x998061
	want := level.Fixtures{
		Ladders:  []level.Ladder{{Foot: v(0, 0, -6), HeightM: 3, WidthM: 1}},
		Triggers: []level.Trigger{{Name: "Tür", Block: block(v(-7, 1.5, -6), v(2, 3, 4), 0)}},
		Sectors:  []level.Sector{{Name: "Mill", Order: 3, Block: block(v(13, 2, -6), v(8, 4, 6), 0)}},
		Vehicles: []level.VehicleSpawn{{Vehicle: "truck", Ground: v(-13, 0, -4), Yaw: geom.HalfTurn}},
		Movers: []level.Mover{
			{Name: "Gate", Block: block(v(-4, 1.1, 2), v(1.2, 2.2, 0.1), left), Color: 0x123456, Hinge: v(-0.6, 0, 0), SwingDeg: 95, Seconds: 2, Usable: true},
			// A mirror puts the hinge on the other side, and the door still opens towards -Z.
			{Name: "Inner", Block: block(v(0, 2.2, 2), v(2.4, 4.4, 0.2), 0), Color: wood, Hinge: v(1.2, 0, 0), SwingDeg: -95, Seconds: 2, Usable: true},
			{Name: "Bridge", Block: block(v(5, 0.1, 5), v(2, 0.2, 3), 0), Color: wood, Hinge: v(0, 0.1, 1.5), TiltDeg: 60, Seconds: 2},
			{Name: "Lift", Block: block(v(3.5, 0.1, -8), v(2.5, 0.2, 2.5), left), Color: wood, Travel: v(0, 3, -1), Seconds: 4, Usable: true, PauseS: 1.5},
		},
		Destructibles: []level.Destructible{{Name: "Wall", Block: block(v(5, 1, -1), v(3, 2, 0.3), 0), Color: wood, Health: 77}},
	}
	if diff := cmp.Diff(want, *l.Fixtures(), cmp.Comparer(near)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]level.Spawn{{Feet: v(-9, 0, 2), Yaw: 3 * left, Team: 1}, {Feet: v(9, 0, 2), Yaw: left, Team: 2, Name: "mill"}}, l.Spawns()); diff != "" {
		t.Error(diff)
	}
	if l.Name() != "nodes" || l.TriangleCount() != 24 {
		t.Errorf("%q has %d triangles, and only the floor and one box are solid", l.Name(), l.TriangleCount())
	}
	for z, want := range map[float32]level.Surface{0: {Name: "grass", Color: 0x336622}, -8: {Name: "#996633", Color: 0x996633}} {
		if hit, _ := l.Raycast(v(0, 9, z), v(0, -1, 0), 20); l.Surface(hit.Triangle) != want {
			t.Errorf("the surface is %+v, want %+v", l.Surface(hit.Triangle), want)
		}
	}

	wantAll(t, p.start("--script", "poses.gd").finish(), `_salient_movers Ignored -1
_salient_movers Gate 0
_salient_movers Inner 1
_salient_movers Lift 3
_salient_destructibles Wall 0
closed stays true
corner (1.0, 2.0, 4.0)
bakes closed true
standing false false
standing true true
`)

	t.Run("a stale bake is noticed, and a failed one changes nothing", func(t *testing.T) {
		baked := p.read("nodes.smap")
		wantAll(t, p.bake("nodes.tscn", "-o", "nodes.smap", "--check"), "up to date")
		p.write("room.tscn", p.read("room.tscn")+"move_seconds = 3.0\n")
		if output, ok := p.salient("bake", "nodes.tscn", "-o", "nodes.smap", "--check"); ok || !strings.Contains(output, "stale") {
			t.Error(output)
		}
		p.write("room.tscn", strings.Replace(p.read("room.tscn"), "seconds = 3.0", "seconds = 0.1", 1))
		if output, ok := p.salient("bake", "nodes.tscn", "-o", "nodes.smap"); ok || !strings.Contains(output, "Mirror/Room/Inner: its fastest point") {
			t.Error(output)
		}
		if p.read("nodes.smap") != baked {
			t.Error("the map has changed")
		}
	})

	t.Run("what cannot be baked is named", func(t *testing.T) {
		output := p.bake("troubled.tscn", "-o", "troubled.smap")
		for _, path := range strings.Fields("Barrel Guard Ray/Shape Bare/Shape Far/Shape Stray Blank Dot Flat Grass Grid Void Leaning Adrift") {
			wantAll(t, output, "warning: Props/"+path+": ")
		}
		wantAll(t, output, "left out: Props/Off/Shape: it is disabled", "triangles  12 ")
	})
}

// gltf returns a square floor with the given half size, and markers for two spawns and a lift.
func gltf(halfM float32) string {
	floor, _ := binary.Append(nil, binary.LittleEndian, []geom.Vec3{
		v(-halfM, 0, -halfM), v(-halfM, 0, halfM), v(halfM, 0, halfM), v(-halfM, 0, -halfM), v(halfM, 0, halfM), v(halfM, 0, -halfM),
		v(0, 0, 0), v(2, 0, 0), v(2, 0, 1), v(0, 0.5, 0), v(2, 0.5, 1), v(0, 0.5, 1),
	})
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1, 2, 3]}],
"nodes": [{"name": "Floor", "mesh": 0}, {"name": "spawn_a.001", "translation": [-3, 0, 0]}, {"name": "Spawn_B", "translation": [3, 0, 0]},
	{"name": "salient_lift_2.5m", "mesh": 1}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}, {"primitives": [{"attributes": {"POSITION": 1}}]}],
"materials": [{"name": "clay", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.2158605, 0, 1]}}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
	{"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 6, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 144}],
"buffers": [{"byteLength": 144, "uri": "data:application/octet-stream;base64,%s"}]}`, base64.StdEncoding.EncodeToString(floor))
}

func glb(json string) string {
	json += strings.Repeat(" ", -len(json)&3)
	header, _ := binary.Append([]byte("glTF"), binary.LittleEndian, []uint32{2, uint32(20 + len(json)), uint32(len(json))})
	return string(header) + "JSON" + json
}

func TestGLTFBakesWithItsMarkersAndColours(t *testing.T) {
	p := newProject(t, "")
	for name, content := range map[string]string{"yard.gltf": gltf(10), "yard.GLB": glb(gltf(10))} {
		p.write(name, content)
		p.bake(name, "-o", "yard.smap", "--scale", "2")
		l := p.level("yard.smap")
		if l.TriangleCount() != 2 || l.Bounds().Max != v(20, 0, 20) || l.Surface(0) != (level.Surface{Name: "clay", Color: 0xff8000}) {
			t.Errorf("%s: %d triangles of %+v in %v", name, l.TriangleCount(), l.Surface(0), l.Bounds())
		}
		if s := l.Spawns(); len(s) != 2 || s[0].Feet != v(-6, 0, 0) || s[0].Team != 1 || s[1].Team != 2 {
			t.Errorf("%s: the spawns are %+v", name, s)
		}
		if m := l.Fixtures().Movers; len(m) != 1 || m[0].Travel != v(0, 2.5, 0) || m[0].Half != v(2, 0.5, 1) {
			t.Errorf("%s: the movers are %+v", name, m)
		}
	}
	output, ok := p.salient("verify", "yard.gltf", "--rays", "500", "--json")
	wantAll(t, output, `"rays":500`, `"differed":0`)
	if !ok || strings.Contains(output, `"agreed":0`) {
		t.Error(output)
	}
}

func files(t *testing.T, folders ...string) map[string]string {
	found := map[string]string{}
	for _, folder := range folders {
		if err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			found[path] = string(content)
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	return found
}

func TestTheCommandNeedsNoAddonRunsNoGameAndLeavesNothingBehind(t *testing.T) {
	p := newProject(t, `[autoload]
Game="*res://game.gd"
[debug]
gdscript/warnings/inferred_declaration=2
gdscript/warnings/return_value_discarded=2
`)
	p.write("game.gd", "extends Node3D\nfunc _enter_tree() -> void:\n\tadd_child(CSGBox3D.new())\n\tpush_error('the game ran')\n")
	p.write("art/yard.gltf", gltf(10))
	p.write("levels/a.tscn", `[gd_scene format=3]
[ext_resource type="PackedScene" path="res://art/yard.gltf" id="1"]
[ext_resource type="Script" path="res://game.gd" id="2"]
[node name="Level" type="Node3D"]
script = ExtResource("2")
[node name="Yard" parent="." instance=ExtResource("1")]
`)
	bake := func(wantImport bool, wantHalfM float32) {
		t.Helper()
		before := files(t, p.dir, p.home)
		out := filepath.Join(t.TempDir(), "a.smap")
		output := p.bake("levels/a.tscn", "-o", out)
		if strings.Contains(output, "importing") != wantImport || strings.Contains(output, "warning") {
			t.Error(output)
		}
		if l := must(level.Decode(must(os.ReadFile(out))(t)))(t); !near(l.Bounds().Max.X, wantHalfM) || l.TriangleCount() != 4 || len(l.Spawns()) < 2 {
			t.Errorf("%d triangles in %v, and %d spawns", l.TriangleCount(), l.Bounds(), len(l.Spawns()))
		}
		if diff := cmp.Diff(before, files(t, p.dir, p.home)); diff != "" {
			t.Errorf("%.2000s", diff)
		}
	}
	p.start("--import").finish()
	bake(false, 10)
	p.write("art/yard.gltf", gltf(12))
	bake(true, 12)
}

func TestALevelThatCannotBeReadIsRefusedWithTheCause(t *testing.T) {
	p := newProject(t, "")
	if err := os.Remove(p.path("project.godot")); err != nil {
		t.Fatal(err)
	}
	const scene = "[gd_scene format=3]\n%s\n[node name=\"Level\" type=\"Node3D\"]\n"
	for _, c := range [][3]string{
		{"cut.glb", glb(gltf(1))[:99], "cannot read it as glTF"},
		{"empty.tscn", fmt.Sprintf(scene, ""), "nothing in the scene is solid"},
		{"garbled.tscn", "[gd_scene format=3]\n[node", "cannot load it"},
		{"needy.tscn", fmt.Sprintf(scene, `[ext_resource type="Mesh" path="res://gone.tres" id="1"]`), "res://gone.tres, which is missing"},
	} {
		p.write(c[0], c[1])
		if output, ok := p.salient("bake", c[0], "-o", "a.smap"); ok || strings.Count(output, "\n") != 1 || !strings.Contains(output, c[2]) {
			t.Errorf("%s: %s", c[0], output)
		}
	}
	cmd := p.command(filepath.Join(shared, "salient"), "bake", "empty.tscn", "-o", "a.smap")
	cmd.Env = append(cmd.Env, "GODOT=")
	output, _ := cmd.CombinedOutput()
	wantAll(t, string(output), "needs Godot 4.4 or later", "set GODOT")
}
