extends Node
## Moves the camera to the other shoulder on Tab, and closer while aiming. NetClient.camera_offset does all the rest.

const FAR := Vector3(0.7, 0.25, 2.6)
const NEAR := Vector3(0.5, 0.1, 1.1)
const SPEED_MPS: float = 8.0

@export var client: NetClient

var _side: float = 1.0


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_focus_next"):
		_side = -_side


func _process(delta: float) -> void:
	var wanted: Vector3 = FAR.lerp(NEAR, client.local_player.aim_progress) * Vector3(_side, 1.0, 1.0)
	client.camera_offset = client.camera_offset.move_toward(wanted, SPEED_MPS * delta)
