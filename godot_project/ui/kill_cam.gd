extends "res://ui/view.gd"
## Frames the kill cam, and says whose view it is and how to skip it.

const BAND_SHARE: float = 0.11

var _weapon: String = ""

@onready var _killer: Label = $Killer
@onready var _hint: Label = $Hint


func _ready() -> void:
	client.player_killed.connect(_on_player_killed)


func _process(_delta: float) -> void:
	visible = client.kill_cam.playing
	if not visible:
		return
	_killer.text = "Kill cam: " + name_of(client.kill_cam.killer_id)
	_killer.self_modulate = color_of(client.kill_cam.killer_id)
	_hint.text = "%s[%s] skips" % [_weapon + "  ·  " if _weapon else "", Actions.describe(&"salient_jump")]
	queue_redraw()


func _draw() -> void:
	var band := Vector2(size.x, size.y * BAND_SHARE)
	draw_rect(Rect2(Vector2.ZERO, band), Color.BLACK)
	draw_rect(Rect2(Vector2(0.0, size.y - band.y), band), Color.BLACK)
	draw_rect(Rect2(Vector2(0.0, size.y - band.y), Vector2(size.x * client.kill_cam.progress, 3.0)), Color.RED)


func _on_player_killed(_attacker_id: int, victim_id: int) -> void:
	if victim_id == client.local_player.id:
		_weapon = describe_damage()
