extends Node
## Moves a NetReplay's camera with the actions that move a player. The pointer stays free for a timeline,
## so the mouse turns the view only while salient_aim is held.

const Actions := preload("../client/actions.gd")
const Eyes := preload("../client/eyes.gd")

const SPRINT_FACTOR: float = 5.0

var _replay: NetReplay


func _init(client: NetClient) -> void:
	_replay = client as NetReplay
	Actions.add_missing(NetDeclaration.new())


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.is_action_pressed(&"salient_aim"):
		_turn(motion.screen_relative * _replay.mouse_sensitivity)


func update(delta: float) -> void:
	if get_viewport().gui_get_focus_owner() is LineEdit:
		return
	_turn(Input.get_vector(&"salient_look_left", &"salient_look_right", &"salient_look_up", &"salient_look_down") * _replay.stick_sensitivity * delta)
	var move: Vector2 = Input.get_vector(&"salient_move_left", &"salient_move_right", &"salient_move_forward", &"salient_move_back")
	var way: Vector3 = Basis.from_euler(Vector3(_replay.look.x, _replay.look.y, 0.0)) * Vector3(move.x, 0.0, move.y)
	way.y += Input.get_axis(&"salient_crouch", &"salient_use")
	if way != Vector3.ZERO:
		_replay.view = NetReplay.View.FREE
		_replay.free_position += way * _replay.fly_speed * delta * (SPRINT_FACTOR if Input.is_action_pressed(&"salient_sprint") else 1.0)


func _turn(degrees: Vector2) -> void:
	if _replay.local_player.team == 0:
		Eyes.turn_look(_replay, degrees)
