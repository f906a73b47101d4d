@tool
## What the editor shows beside a NetClient that is set up wrongly.

const Address := preload("address.gd")
const Leftovers := preload("leftovers.gd")
const Level := preload("level.gd")

const KEY_DIGITS: int = 64
const MAX_NAME_CHARACTERS: int = 32
const MAX_NAME_BYTES: int = 192
const MAX_COSMETICS_BYTES: int = 64
## The properties that are never saved, and the options that set them.
const SECRETS: Dictionary[StringName, String] = {&"password": "--password", &"watch_password": "--watch-password"}
const NOT_SAVED: String = "%s is not saved with the scene, as anyone who has the game could read it there. Save the scene to remove one that it holds. Set it from a script, or for Play put \"-- %s TEXT\" under Debug > Customize Run Instances."
const SCENES: Array[StringName] = [&"player_scene", &"local_player_scene", &"vehicle_scene", &"projectile_scene", &"buildable_scene"]
const VARIANTS: Array[StringName] = [&"player_variants", &"vehicle_variants", &"projectile_variants", &"buildable_variants", &"entity_scenes"]

## The mistakes in the scripts, rules and settings of each scene, as of the plugin's last check.
static var of_scenes: Dictionary[String, PackedStringArray] = {}


static func of(client: NetClient) -> PackedStringArray:
	var warnings: PackedStringArray = [_of_address(client.server_address.strip_edges())]
	var scene_path: String = (client.owner if client.owner else client).scene_file_path
	if of_scenes.has(scene_path):
		warnings.append_array(of_scenes[scene_path])
	var name_bytes: int = client.player_name.to_utf8_buffer().size()
	var name_characters: int = TextServerManager.get_primary_interface().string_get_character_breaks(client.player_name).size()
	if name_characters > MAX_NAME_CHARACTERS:
		warnings.append("Player Name is %d characters long. Shorten it to %d." % [name_characters, MAX_NAME_CHARACTERS])
	elif name_bytes > MAX_NAME_BYTES:
		warnings.append("Player Name is %d bytes long. Shorten it to %d." % [name_bytes, MAX_NAME_BYTES])
	var cosmetics_bytes: int = client.cosmetics.to_utf8_buffer().size()
	if cosmetics_bytes > MAX_COSMETICS_BYTES:
		warnings.append("Cosmetics is %d bytes long. Shorten it to %d." % [cosmetics_bytes, MAX_COSMETICS_BYTES])
	var key_text: String = client.server_key.strip_edges()
	if key_text and not (key_text.length() == KEY_DIGITS and key_text.is_valid_hex_number()):
		warnings.append("Server Key must be the server's %d hex digits. Clear it to accept any server." % KEY_DIGITS)
	for property: StringName in SECRETS:
		if client.get(property):
			warnings.append(NOT_SAVED % [property.capitalize(), SECRETS[property]])
	if client.camera != null and not client.camera_enabled:
		warnings.append("Camera is assigned but will not move. Turn on Camera Enabled, or clear Camera.")
	for property: StringName in SCENES:
		var scene: PackedScene = client.get(property)
		warnings.append(_of_scene(scene, property.capitalize()) if scene else "")
	for property: StringName in VARIANTS:
		var variants: Dictionary[String, PackedScene] = client.get(property)
		for key: String in variants:
			var place: String = "\"%s\" in %s" % [key, property.capitalize()]
			warnings.append(_of_scene(variants[key], place) if variants[key] else "%s has no scene. Assign one, or remove the entry." % place)
	for other: Node in Level.find_all(Level.root_of(client), "Node"):
		if other != client and other is NetClient and client.camera_enabled and (other as NetClient).camera_enabled:
			warnings.append("%s also takes the camera. Remove one NetClient, or turn off its Camera Enabled." % other.name)
	warnings.append_array(Leftovers.find(client))
	return PackedStringArray(Array(warnings).filter(func(text: String) -> bool: return not text.is_empty()))


static func _of_address(address: String) -> String:
	var problem: String = Address.problem(address)
	return "Server Address " + problem if problem else ""


static func _of_scene(scene: PackedScene, place: String) -> String:
	var state: SceneState = scene.get_state()
	if state.get_node_count() == 0:
		return "%s is an empty scene. Give it a Node3D as its root." % place
	var root_type: StringName = state.get_node_type(0)
	if root_type and not ClassDB.is_parent_class(root_type, &"Node3D"):
		return "The root of %s is a %s, which cannot be moved in 3D. Make it a Node3D." % [place, root_type]
	if root_type and ClassDB.is_parent_class(root_type, &"RigidBody3D"):
		return "The root of %s is a %s, which Godot's physics would pull away from where the server has it. Make it a Node3D." % [place, root_type]
	return ""
