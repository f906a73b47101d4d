extends "builder.gd"
## Saves scenery.tscn: a floor, and over it one case every 40 m along X. For each it prints whether the map
## must have it, its name, and a part of what the bake must say of it, or "-" for nothing.

const DRIFT = "func _process(delta):\n\tposition.z += 0.1 * delta\n"
const STEPS = "If it is glass, add it to the group salient_solid; if it is water or foliage, to salient_ignore"

var top = Node3D.new()
var count = 0


func cell(verdict, title, note = "-"):
	count += 1
	print("case %s %s %s" % [verdict, title, note])
	return add(top, Node3D.new(), {"name": title, "position": Vector3(40 * count, 10, 0)})


func slab(parent, properties = {}):
	return add(parent, MeshInstance3D.new(), properties.merged({"name": "Slab", "mesh": with(BoxMesh.new(), {"size": Vector3(20, 1, 20)})}))


func scripted(node, source, first_lines = "extends Node3D\n"):
	var path = "res://case%d.gd" % count
	FileAccess.open(path, FileAccess.WRITE).store_string(first_lines + source)
	node.set_script(load(path))
	return node


func grouped(node, group):
	node.add_to_group(group, true)
	return node


func glass(alpha = 0.4):
	return with(paint(Color(0, 0.3, 1, alpha)), {"transparency": BaseMaterial3D.TRANSPARENCY_ALPHA})


func shaded(code):
	return with(ShaderMaterial.new(), {"shader": with(Shader.new(), {"code": "shader_type spatial;\nvoid fragment() {\n%s\n}" % code})})


func animate(parent, autoplay, to):
	var animation = with(Animation.new(), {"length": 60.0})
	var track = animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(track, "Slab:position")
	animation.track_insert_key(track, 0, Vector3.ZERO)
	animation.track_insert_key(track, 60, to)
	var library = AnimationLibrary.new()
	library.add_animation("drift", animation)
	var player = add(parent, AnimationPlayer.new(), {"name": "Player"})
	player.add_animation_library("", library)
	player.autoplay = autoplay
	slab(parent)
	return parent


func unseen():
	slab(cell("absent", "far", "left out: far/Slab: it is drawn only from 150 m away"), {"visibility_range_begin": 150})
	slab(cell("solid", "near"), {"visibility_range_end": 150})
	var shadows = {"cast_shadow": GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY}
	slab(cell("absent", "shadow", "left out: shadow/Slab: it only casts shadows"), shadows)
	add(cell("absent", "shadow_csg", "it only casts shadows"), CSGBox3D.new(), shadows)
	add(cell("solid", "shadow_collider"), CSGBox3D.new(), shadows.merged({"use_collision": true}))
	var forest = with(MultiMesh.new(), {"transform_format": MultiMesh.TRANSFORM_3D, "instance_count": 1, "mesh": BoxMesh.new()})
	forest.buffer = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
	add(cell("absent", "far_multimesh", "drawn only from 80 m"), MultiMeshInstance3D.new(), {"multimesh": forest, "visibility_range_begin": 80})
	slab(cell("absent", "no_layer", "it is on no render layer"), {"layers": 0})
	slab(cell("absent", "clear", "it is wholly transparent"), {"material_override": glass(0)})
	slab(cell("absent", "billboard", "it turns to face the camera"), {"material_override": with(paint("fff"), {"billboard_mode": 1})})


func internal():
	const TOOL = "@tool\nextends Node3D\n"
	const BODY = """func _ready():
	var wall = StaticBody3D.new()
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	wall.add_child(shape, false, INTERNAL_MODE_FRONT)
	add_child(wall, false, INTERNAL_MODE_BACK)
"""
	scripted(cell("solid", "internal_body"), BODY, TOOL)
	scripted(cell("solid", "internal_csg"), "func _ready():\n\tadd_child(CSGBox3D.new(), false, INTERNAL_MODE_FRONT)\n", TOOL)
	# The body stands for the mesh, and is far from the ray.
	scripted(slab(cell("absent", "internal_stand_in")), BODY + "\twall.position.z = 8\n", TOOL)


func moving():
	const MOVES = "moves it, so it is left out"
	scripted(slab(cell("absent", "cloud", "warning: cloud/Slab: case%d.gd %s" % [count + 1, MOVES])), DRIFT)
	slab(scripted(cell("absent", "cloud_parent", MOVES), "func _physics_process(delta):\n\trotate_y(delta)\n"))
	scripted(slab(cell("absent", "cloud_tool", MOVES)), DRIFT, "@tool\nextends Node3D\n")
	scripted(body(cell("absent", "cloud_body", MOVES), box()), DRIFT)
	slab(scripted(cell("absent", "cloud_children", MOVES), """func _process(delta):
	drift(delta)
func drift(delta):
	for cloud: Node3D in get_children():
		cloud.global_position += Vector3.BACK * delta * 0.1
"""))
	slab(scripted(cell("absent", "cloud_named", MOVES), "@onready var cloud := $Slab as Node3D\nfunc _process(delta):\n\tcloud.translate(Vector3(0, 0, 0.1 * delta))\n"))
	slab(scripted(cell("absent", "cloud_found", MOVES), 'func _process(delta):\n\tfor c in find_children("*", "MeshInstance3D"):\n\t\tc.position.z += 0.1 * delta\n'))
	scripted(slab(cell("absent", "cloud_tween", MOVES)), "func _ready():\n\tcreate_tween().tween_property(self, \"position:z\", 5.0, 60.0)\n")
	scripted(slab(cell("absent", "cloud_later", MOVES)), "func _ready():\n\tawait get_tree().create_timer(30).timeout\n\tposition.y = 50\n")
	scripted(slab(cell("absent", "cloud_crlf", MOVES)), DRIFT.replace("\t", "    ").replace("\n", "\r\n"))
	animate(cell("absent", "animated", "the animation \"drift\" moves it"), "drift", Vector3.BACK)
	scripted(animate(cell("absent", "animated_by_script", MOVES), "", Vector3.BACK), "func _ready():\n\t$Player.play(\"drift\")\n")
	var union = add(cell("absent", "csg_operand", MOVES), CSGCombiner3D.new())
	add(union, CSGBox3D.new(), {"position": Vector3(0, 0, 8)})
	scripted(add(union, CSGBox3D.new()), DRIFT)
	add(scripted(cell("absent", "trigger", "but the map keeps it where it starts"), DRIFT), "trigger")
	var rail = Curve3D.new()
	rail.add_point(Vector3.ZERO)
	rail.add_point(Vector3(0, 0, 5))
	var follower = add(add(cell("absent", "on_a_path", MOVES), Path3D.new(), {"curve": rail}), PathFollow3D.new())
	slab(scripted(follower, "func _process(delta):\n\tprogress += 0.1 * delta\n", "extends PathFollow3D\n"))


func still():
	const SPEED = "@export var speed = 0.0\nfunc _process(delta):\n\tposition.z += speed * delta\n"
	scripted(slab(cell("solid", "no_speed")), SPEED)
	scripted(slab(cell("absent", "some_speed", "moves it")), SPEED).speed = 0.1
	scripted(slab(cell("solid", "switched_off")), "@export var spins = false\nfunc _process(delta):\n\tif not spins:\n\t\treturn\n\trotate_y(delta)\n")
	scripted(slab(cell("solid", "only_reads")), """func _process(_delta):
	# position.x += 1
	var scale = position.x == 3
	scale = "position.x = 1"
""")
	scripted(slab(cell("solid", "own_progress")), "var progress = 0.0\nfunc _process(delta):\n\tprogress += delta\n")
	scripted(slab(cell("solid", "dictionary")), "func _process(_delta):\n\tset_meta('state', {\n\t\tposition = 1,\n\t\trotation = 2\n\t})\n")
	scripted(slab(cell("solid", "placed_once")), "func _ready():\n\tposition.z = 2\n", "@tool\nextends Node3D\n")
	var sunlit = scripted(cell("solid", "moves_its_sun"), "func _process(delta):\n\t$Sun.rotation.x += delta\n")
	slab(sunlit)
	add(sunlit, DirectionalLight3D.new(), {"name": "Sun"})
	const LOOP = "func _process(delta):\n\tfor c in get_children():\n\t\t%s\n\t\t%sc.position.z += 0.1 * delta\n"
	var choices = {
		"name": ['if c.name.begins_with("Cloud"):', "\t"],
		"group": ['if not c.is_in_group("clouds"):\n\t\t\tcontinue', ""],
		"class": ["if c is not CSGBox3D: continue", ""],
	}
	for by in choices:
		for verdict in ["solid", "absent"]:
			var sky = scripted(cell(verdict, "%s_by_%s" % [verdict, by], "-" if verdict == "solid" else "moves it"), LOOP % choices[by])
			if verdict == "solid":
				slab(sky)
			else:
				grouped(add(sky, CSGBox3D.new(), {"name": "Cloud"}), "clouds")
	slab(scripted(cell("solid", "unread_choice"), LOOP % ['if c.has_meta("drifts"):', "\t"]))
	slab(scripted(cell("solid", "parameter"), "@onready var it = $Slab\nfunc _input(_event):\n\tlift(Camera3D.new())\nfunc lift(it):\n\tit.position.y += 1\n"))
	animate(cell("solid", "never_played"), "", Vector3.BACK)
	animate(cell("solid", "even_keys"), "drift", Vector3.ZERO)
	grouped(scripted(slab(cell("solid", "declared_still")), "func _process(_delta):\n\tif randf() > 2:\n\t\tposition.y = 0\n"), "salient_solid")


func transparent():
	var plane = {"mesh": PlaneMesh.new(), "material_override": glass()}
	slab(cell("solid", "pane", "warning: pane/Slab: it is transparent and has no collision, and was made solid. " + STEPS), plane)
	grouped(slab(cell("solid", "glass"), plane), "salient_solid")
	grouped(slab(cell("absent", "water", "left out: water/Slab: it is in the group salient_ignore"), plane), "salient_ignore")
	body(slab(cell("solid", "window"), plane), box())
	slab(cell("solid", "shader", STEPS), {"material_override": shaded("ALPHA = 0.5;")})
	slab(cell("solid", "opaque_shader"), {"material_override": shaded("// ALPHA = 0.5;")})
	slab(cell("solid", "faded", STEPS), {"transparency": 0.5})
	add(cell("solid", "pool_csg", STEPS), CSGBox3D.new(), {"material": glass()})


func extended():
	var wall = scripted(add(cell("absent", "extended_wall"), "destructible"), "@export var points = 1\n", "extends \"res://addons/salient/nodes/destructible.gd\"\n")
	wall.health = 77


func _initialize():
	top.set_script(load("res://game.gd"))
	add(top, CSGBox3D.new(), {"name": "Floor", "size": Vector3(30, 1, 30)})
	add(top, "spawn_point", {"position": Vector3(0, 0.5, 0)})
	for kind in OS.get_cmdline_user_args():
		call(kind)
	save(top, "res://scenery.tscn")
	quit()
