//go:build linux && cgo

package addon

import (
	"strings"
	"testing"
)

// A player who walks ahead from the spawn meets the weapon, the pad, the teleporter and the lava in turn.
const libraryArena = `[gd_scene format=3]
[ext_resource type="Script" path="res://addons/salient/net_client.gd" id="client"]
[ext_resource type="Script" path="res://addons/salient/salient_game.gd" id="game"]
[ext_resource type="Script" path="res://addons/salient/nodes/spawn_point.gd" id="spawn"]
[ext_resource type="Script" path="res://addons/salient/library/dash.gd" id="dash"]
[ext_resource type="Script" path="res://addons/salient/library/nodes/pickup_node.gd" id="pickup"]
[ext_resource type="Script" path="res://addons/salient/library/nodes/jump_pad_node.gd" id="pad"]
[ext_resource type="Script" path="res://addons/salient/library/nodes/teleporter_node.gd" id="teleporter"]
[ext_resource type="Script" path="res://addons/salient/library/nodes/damage_zone_node.gd" id="zone"]
[ext_resource type="Script" path="res://addons/salient/library/nodes/flag_node.gd" id="flag"]
[ext_resource type="Script" path="res://addons/salient/library/nodes/ping_markers.gd" id="pings"]
[sub_resource type="Resource" id="game"]
script = ExtResource("game")
dash = true
downed = true
_exports = Dictionary[Script, Dictionary]({ExtResource("dash"): {"speed": 25.0}})
[node name="Arena" type="Node3D"]
[node name="Floor" type="CSGBox3D" parent="."]
position = Vector3(0, -0.5, 0)
size = Vector3(80, 1, 80)
[node name="Spawn" type="Node3D" parent="."]
script = ExtResource("spawn")
[node name="Gun" type="Node3D" parent="."]
position = Vector3(0, 0.5, -3)
script = ExtResource("pickup")
kind = 2
weapon = &"sniper_rifle"
[node name="Landing" type="Marker3D" parent="."]
position = Vector3(0, 0, -20)
[node name="Pad" type="Node3D" parent="." node_paths=PackedStringArray("target")]
position = Vector3(0, 0, -6)
script = ExtResource("pad")
target = NodePath("../Landing")
[node name="In" type="Node3D" parent="." node_paths=PackedStringArray("exit")]
position = Vector3(0, 1.2, -23)
script = ExtResource("teleporter")
exit = NodePath("../Out")
[node name="Out" type="Node3D" parent="." node_paths=PackedStringArray("exit")]
position = Vector3(10, 1.2, 0)
script = ExtResource("teleporter")
exit = NodePath("../In")
[node name="Lava" type="Node3D" parent="."]
position = Vector3(10, 0, -6)
script = ExtResource("zone")
damage_per_second = 40.0
[node name="Blue" type="Node3D" parent="."]
position = Vector3(-6, 0, -8)
script = ExtResource("flag")
[node name="Red" type="Node3D" parent="."]
position = Vector3(6, 0, -12)
script = ExtResource("flag")
team = 2
[node name="NetClient" type="Node" parent="."]
script = ExtResource("client")
game = SubResource("game")
bots = 0
[node name="Pings" type="Node3D" parent="NetClient"]
script = ExtResource("pings")
`

func TestTheLibrarysSwitchesAndNodesPlayWithNoCode(t *testing.T) {
	p := newProject(t, "[autoload]\nWalker=\"*res://library_walker.gd\"\n").withAddon().withClasses()
	t.Cleanup(p.awaitStop)
	p.write("arena.tscn", libraryArena)
	output := p.start("arena.tscn").finish()
	wantAll(t, output,
		"capture_the_flag with a dash of 25, and no slide", "flags at [-6, 6]", "pinged 1 m ahead", "pinged the map at (5.0, 0.0, 5.0)",
		"took a weapon, and it is hidden", "launched", "arrived at (10, 0)", "downed by the lava")
	if strings.Contains(output, "WARNING") || strings.Contains(output, "ERROR") {
		t.Error(output)
	}
}
