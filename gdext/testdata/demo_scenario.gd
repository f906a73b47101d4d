extends "scenario.gd"
## What the tests of the demo share. They start it as a player does.

var game: Node
var client: NetClient


func start_demo() -> void:
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	change_scene_to_file(main_scene)
	await next_game()


## Waits for another scene that has the game in it.
func next_game() -> void:
	var before: int = game.get_instance_id() if game else 0
	await until(func() -> bool: return _game() != null and _game().get_instance_id() != before)
	game = _game()
	client = game.get_node(^"NetClient")


func view(title: String) -> Control:
	return game.get_node("Ui/Match/" + title)


## Returns one of the scoreboard's tables.
func table(index: int) -> Control:
	return view("Scoreboard/%Teams").get_child(index)


func menu(title: String) -> Control:
	return game.get_node("Ui/Menu/%" + title)


func press(title: String) -> void:
	expect(menu(title).is_visible_in_tree(), "the menu to offer " + title)
	(menu(title) as Button).pressed.emit()


## Returns what the player can read under a node.
func texts(node: Node) -> Array[String]:
	var found: Array[String] = []
	for label: Label in node.find_children("*", "Label", true, false):
		if label.is_visible_in_tree():
			found.append(label.text)
	return found


func type(text: String) -> void:
	for character: String in text:
		var event := InputEventKey.new()
		event.unicode = character.unicode_at(0)
		event.pressed = true
		Input.parse_input_event(event)


func _game() -> Node:
	if current_scene == null:
		return null
	return current_scene if current_scene.has_node(^"NetClient") else current_scene.get_node_or_null(^"Game")
