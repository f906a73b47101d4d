extends Node3D
## Watches a replay or a live match. The command line's --replay names it, or a script sets
## $NetReplay.source before the scene enters the tree.

@onready var _replay: NetReplay = $NetReplay


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_replay.connected_to_server.connect(func() -> void: print("Watching a match on ", _replay.get_map_name()))
	for failure: Signal in [_replay.connection_failed, _replay.server_disconnected]:
		failure.connect(func(reason: String) -> void: print("Cannot play: ", reason))


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		get_tree().change_scene_to_file("res://levels/depot.tscn")
