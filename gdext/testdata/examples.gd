extends "scenario.gd"
## Plays each example as F6 does, on its own local server, and then the arena for a little longer. The Go test fails on
## any error or warning, be it of a script, the bake or the server.

const FOLDER: String = "res://examples/"
## The mechanics with variables that each example's match has. Any other example has none.
const MECHANICS: Dictionary[String, Array] = {
	"arena": ["dash", "double_jump", "jump_pad_flight"],
	"jetpack": ["jetpack"],
	"level_nodes": ["jump_pad_flight"],
	"medics": ["bleeding", "downed", "suppression"],
	"messages": ["ping"],
	"movement": ["dash", "double_jump", "slide", "stamina", "vault"],
}

var client: NetClient


func _play() -> void:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		expect(not str(entry["path"]).begins_with(FOLDER), "no class name in %s" % entry["path"])
	var examples: PackedStringArray = DirAccess.get_directories_at(FOLDER)
	for example: String in examples:
		check_files(FOLDER + example, [FOLDER + example + "/", FOLDER + "shared/", "res://addons/salient/"])
	examples.erase("shared")
	expect(examples.has("arena"), "the examples")
	for example: String in examples:
		print("step: ", example)
		await open(example)
		var wanted: Array = MECHANICS.get(example, [])
		expect(mechanics() == wanted, "%s to have its own mechanics, and not %s" % [example, mechanics()])
		if example == "arena":
			await play_arena()
		unload_current_scene()


## Loads each file, and checks that it uses only those under some folders.
func check_files(folder: String, allowed: Array[String]) -> void:
	for child: String in DirAccess.get_directories_at(folder):
		check_files(folder.path_join(child), allowed)
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() not in ["gd", "tscn", "tres", "gdshader"]:
			continue
		var path: String = folder.path_join(file)
		expect(load(path) != null, "%s to load" % path)
		for found: RegExMatch in RegEx.create_from_string("res://[^\"]+").search_all(FileAccess.get_file_as_string(path)):
			var used: String = found.get_string()
			expect(allowed.any(used.begins_with), "%s not to use %s" % [path, used])


func open(example: String) -> void:
	var packed: PackedScene = load("%s%s/%s.tscn" % [FOLDER, example, example])
	var scene: Node = packed.instantiate()
	client = scene.get_node(^"NetClient")
	client.bots = mini(client.bots, 1)
	client.connection_failed.connect(func(reason: String) -> void: push_error(reason))
	root.add_child(scene)
	current_scene = scene
	var hint: Label = scene.find_child("Hint")
	expect(hint.is_visible_in_tree() and hint.text.length() > 40, "%s to say what to try" % example)
	if not client.auto_connect:
		(scene.find_child("Play") as Button).pressed.emit()
	# A shooting range makes its player a shooter, in team 1.
	var is_range: bool = client.has_node(^"ShootingRange")
	await until(func() -> bool: return client.local_player.on_floor and (client.local_player.team == 1 or not is_range))
	expect(client.get_map_name() == example, "%s to play its own level" % example)


func mechanics() -> Array:
	var names: Dictionary[String, bool] = {}
	for field: String in client.declaration.get_player_fields():
		names[field.get_slice(".", 0)] = true
	for built_in: String in ["ladder", "script"]:
		names.erase(built_in)
	names.sort()
	return names.keys()


func play_arena() -> void:
	var effects: NetEffects = client.get_node(^"NetEffects")
	var heard: Array[StringName] = []
	effects.sound_played.connect(func(sound: StringName, _at: Vector3) -> void: heard.append(sound))
	await until(func() -> bool: return client.get_players().size() == 2)
	expect(client.match_state.mode == "frag_match" and client.match_state.is_free_for_all(), "a free-for-all")
	expect(client.local_player.weapons.slice(0, 2) == PackedStringArray(["shotgun", "blade"]), "the arena's rules")

	tap(KEY_SPACE)
	await until(func() -> bool: return not client.local_player.on_floor)
	await frames(6)
	tap(KEY_SPACE)
	await until(heard.has.bind(&"air_jump"))
	tap(KEY_SHIFT)
	await until(heard.has.bind(&"dash"))
	Input.action_press(&"salient_fire")
	await client.local_player.fired
	Input.action_release(&"salient_fire")

	key(KEY_TAB, true)
	await frames(3)
	var table: GridContainer = current_scene.find_child("Table")
	expect(table.is_visible_in_tree() and table.get_child_count() == 3 * table.columns, "a row of the scoreboard for each player")
	key(KEY_TAB, false)
	tap(KEY_ESCAPE)
	await frames(3)
	var leave: Button = current_scene.find_child("Leave")
	expect(leave.is_visible_in_tree(), "Esc to open the menu")
	leave.pressed.emit()
	expect(client.get_state() == NetClient.State.DISCONNECTED, "Leave to leave")
