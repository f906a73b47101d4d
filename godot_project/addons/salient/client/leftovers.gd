@tool
## Finds what a project that was made for one player has left active beside a NetClient: its old player, who would walk
## about with the same keys, and that player's camera.

const Level := preload("level.gd")

const OLD_PLAYER: String = "%s still reads input and moves itself, beside the player that NetClient makes. Remove it, or set its Process Mode to Disabled. Its model can go in Player Scene."
const OLD_CAMERA: String = "%s is a camera of the old player, and does not follow the one that NetClient makes. Remove it, or move it out of the old player and assign it to Camera."
## Matches a script that reads the keyboard or a gamepad, in GDScript or C#.
const READS_INPUT: String = "(?mi)^[^#\\n]*(\\bInput\\.(is|get)|\\b_(unhandled_?)?(key_?)?input\\()"


static func find(client: NetClient) -> PackedStringArray:
	var warnings := PackedStringArray()
	var root: Node = Level.root_of(client)
	var pattern := RegEx.create_from_string(READS_INPUT)
	for body: Node in Level.find_all(root, "CharacterBody3D"):
		if client.is_ancestor_of(body):
			continue
		var readers: Array[Node] = Level.find_all(body, "Node").filter(_reads_input.bind(pattern))
		if readers.any(_is_active):
			warnings.append(OLD_PLAYER % root.get_path_to(body))
		for node: Node in Level.find_all(body, "Camera3D"):
			if not readers.is_empty() and _takes_the_view(node as Camera3D, client):
				warnings.append(OLD_CAMERA % root.get_path_to(node))
	return warnings


static func _reads_input(node: Node, pattern: RegEx) -> bool:
	var script: Script = node.get_script()
	while script != null and node is not NetClient:
		if pattern.search(script.source_code):
			return true
		script = script.get_base_script()
	return false


static func _is_active(node: Node) -> bool:
	if node.is_inside_tree() and not Engine.is_editor_hint():
		return node.can_process() and (node.is_processing() or node.is_physics_processing() or node.is_processing_input()
				or node.is_processing_unhandled_input())
	while node != null and node.process_mode == Node.PROCESS_MODE_INHERIT:
		node = node.get_parent()
	return node == null or node.process_mode != Node.PROCESS_MODE_DISABLED


# With no other, Godot makes the first camera the current one. One in a SubViewport, as for a weapon, takes no view.
static func _takes_the_view(camera: Camera3D, client: NetClient) -> bool:
	if camera == client.camera or _viewport_of(camera) != _viewport_of(client):
		return false
	return camera.current or not client.camera_enabled and Engine.is_editor_hint()


# Unlike get_viewport, it works outside the tree.
static func _viewport_of(node: Node) -> Node:
	while node != null and node is not Viewport:
		node = node.get_parent()
	return node
