@icon("../../client/icon.svg")
class_name SalientPingMarkers
extends Node3D
## Draws the pings of your team, through walls. Put it under the [NetClient], and the library's ping is in the game.
##
## [member NetClient.show_hud] adds one by itself to a game that has pings and no such node.

## A teammate, or you, has marked a place.
signal pinged(player_id: int, at: Vector3, on_enemy: bool)

const _GROUP: StringName = &"_salient_ping_markers"
## The message between players for [method ping_at]. It has three floats of 32 bits.
const _MESSAGE: String = "library.ping"
const _MESSAGE_BYTES: int = 12
const _FADE_S: float = 0.5

## How long a mark stays. A player's next ping takes the place of their last.
@export_range(0.5, 60.0, 0.5, "suffix:s") var lifetime: float = 8.0
@export var color := Color(1.0, 0.85, 0.2)
@export var enemy_color := Color(1.0, 0.25, 0.2)

var _client: NetClient
# Each player's mark.
var _marks: Dictionary[int, _Mark] = {}


class _Mark extends Label3D:
	var on_enemy: bool = false
	var time_left: float = 0.0

	func _init() -> void:
		top_level = true
		billboard = BaseMaterial3D.BILLBOARD_ENABLED
		no_depth_test = true
		fixed_size = true
		pixel_size = 0.001
		vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM


func _ready() -> void:
	add_to_group(_GROUP)
	var ancestor: Node = get_parent()
	while ancestor != null and ancestor is not NetClient:
		ancestor = ancestor.get_parent()
	_client = ancestor as NetClient
	if _client == null:
		push_warning("SalientPingMarkers: put it under a NetClient")
		return
	_client.get_event(&"ping.pinged").connect(_mark)
	_client.player_message_received.connect(_on_message)
	_client.map_changing.connect(_clear)
	_client.server_disconnected.connect(_clear.unbind(1))


func _process(delta: float) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	for player_id: int in _marks.keys():
		var mark: _Mark = _marks[player_id]
		mark.time_left -= delta
		mark.modulate.a = minf(mark.time_left / _FADE_S, 1.0)
		mark.outline_modulate.a = mark.modulate.a
		if mark.time_left <= 0.0:
			_marks.erase(player_id)
			mark.queue_free()
		elif camera != null:
			mark.text = "%d m\nV" % roundi(camera.global_position.distance_to(mark.global_position))


## Marks any place for your team, as after a click on a map. It returns what [method NetClient.send_to_players] does.
func ping_at(at: Vector3) -> Error:
	if _client == null:
		return ERR_UNCONFIGURED
	return _client.send_to_players(NetClient.Audience.TEAM, _MESSAGE, PackedFloat32Array([at.x, at.y, at.z]).to_byte_array())


## Returns the marks that are shown now. Each has [code]player_id[/code], [code]position[/code], [code]on_enemy[/code]
## and [code]time_left[/code].
func get_pings() -> Array[Dictionary]:
	var pings: Array[Dictionary] = []
	for player_id: int in _marks:
		var mark: _Mark = _marks[player_id]
		pings.append({"player_id": player_id, "position": mark.global_position, "on_enemy": mark.on_enemy, "time_left": mark.time_left})
	return pings


# The data is another player's, and may hold anything.
func _on_message(sender_id: int, message_name: String, data: PackedByteArray) -> void:
	if message_name != _MESSAGE or data.size() != _MESSAGE_BYTES:
		return
	var at := Vector3(data.decode_float(0), data.decode_float(4), data.decode_float(8))
	if at.is_finite() and _client.space.get_bounds().grow(1000.0).has_point(at):
		_mark(sender_id, at, false)


func _mark(player_id: int, at: Vector3, on_enemy: bool) -> void:
	if not _marks.has(player_id):
		_marks[player_id] = _Mark.new()
		add_child(_marks[player_id])
	var mark: _Mark = _marks[player_id]
	mark.global_position = at
	mark.on_enemy = on_enemy
	mark.time_left = lifetime
	mark.modulate = enemy_color if on_enemy else color
	pinged.emit(player_id, at, on_enemy)


func _clear() -> void:
	for mark: _Mark in _marks.values():
		mark.queue_free()
	_marks.clear()
