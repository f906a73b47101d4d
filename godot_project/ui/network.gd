extends "res://ui/view.gd"
## A line of connection statistics, and the keys for the netcode's debug views.

const BAD_LATENCY_MS: int = 150
const BAD_JITTER_MS: int = 20
const BAD_LOSS_PERCENT: float = 5.0

@onready var _line: Label = $Plate/Line


func _ready() -> void:
	($Refresh as Timer).timeout.connect(_refresh)
	client.connected_to_server.connect(_refresh)


func _unhandled_input(event: InputEvent) -> void:
	if not is_playing():
		return
	if event.is_action_pressed(&"demo_net_graph"):
		client.debug_net_graph = not client.debug_net_graph
	elif event.is_action_pressed(&"demo_other_players"):
		client.other_players = NetClient.OtherPlayers.INTERPOLATED if _predicts() else NetClient.OtherPlayers.PREDICTED
	elif event.is_action_pressed(&"demo_collision"):
		client.debug_collision = not client.debug_collision
	elif event.is_action_pressed(&"demo_hitboxes"):
		client.debug_hitboxes = not client.debug_hitboxes
	elif event.is_action_pressed(&"demo_bad_network") and OS.is_debug_build():
		var bad: bool = client.simulated_latency_ms == 0
		client.simulated_latency_ms = BAD_LATENCY_MS if bad else 0
		client.simulated_jitter_ms = BAD_JITTER_MS if bad else 0
		client.simulated_loss_percent = BAD_LOSS_PERCENT if bad else 0.0
	else:
		return
	_refresh()


func _predicts() -> bool:
	return client.other_players == NetClient.OtherPlayers.PREDICTED


func _refresh() -> void:
	var parts: PackedStringArray = [
		"%d fps" % Engine.get_frames_per_second(), "%.0f ms" % client.get_stats()["round_trip_ms"],
		"others predicted" if _predicts() else "others interpolated",
	]
	if client.debug_hitboxes:
		parts.append("hitboxes on each shot")
	if client.simulated_latency_ms > 0:
		parts.append("bad network")
	_line.text = "  ·  ".join(parts)
	($Plate as Control).reset_size()
