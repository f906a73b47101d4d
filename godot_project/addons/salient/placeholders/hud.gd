extends CanvasLayer
## A minimal HUD: a crosshair, health, ammunition, and a hint of what to do next.

const Actions := preload("../client/actions.gd")
const Caption := preload("caption.gd")
const Crosshair := preload("crosshair.gd")

## Laying out text costs more than drawing all the players, so it is not done in every frame.
const REFRESH_S: float = 0.05

var _client: NetClient
var _crosshair := Crosshair.new()
var _health := Caption.new(HORIZONTAL_ALIGNMENT_LEFT, VERTICAL_ALIGNMENT_BOTTOM, 26)
var _ammo := Caption.new(HORIZONTAL_ALIGNMENT_RIGHT, VERTICAL_ALIGNMENT_BOTTOM, 26)
var _hint := Caption.new(HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_CENTER, 22)
var _wait: float = 0.0


func _init(client: NetClient) -> void:
	_client = client
	_crosshair.set_anchors_preset(Control.PRESET_CENTER)
	_crosshair.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_hint.anchor_top = 0.5
	for child: Control in [_crosshair, _health, _ammo, _hint]:
		add_child(child)
	client.player_hit.connect(_on_player_hit)
	client.entity_hit.connect(_crosshair.mark.bind(Color.GOLD).unbind(3))


func update(delta: float) -> void:
	var player: NetLocalPlayer = _client.local_player
	_crosshair.visible = player.alive or _client.kill_cam.playing
	_crosshair.spread = player.spread
	_crosshair.gun_offset = _locate_gun(player)
	_wait -= delta
	if _wait > 0.0:
		return
	_wait = REFRESH_S
	_health.text = "+ %d" % player.health
	_health.modulate = _client.get_team_color(player.team).lightened(0.5)
	_ammo.text = "%s   %s" % [player.weapon.capitalize(), _count_rounds(player)]
	_ammo.visible = player.alive and (player.on_gun or player.vehicle_id == 0 or player.seat != 0 and not player.enclosed)
	_hint.text = _advise(player)


func _locate_gun(player: NetLocalPlayer) -> Vector2:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if not player.on_gun or camera == null:
		return Vector2.INF
	var point: Vector3 = player.gun_point
	return Vector2.INF if camera.is_position_behind(point) else camera.unproject_position(point) - _crosshair.position


func _count_rounds(player: NetLocalPlayer) -> String:
	if player.reloading:
		return "reloading"
	if player.magazine_size == 0:
		return ""
	return "%d / %s" % [player.ammo, "∞" if player.spare_ammo < 0 else str(player.spare_ammo)]


func _advise(player: NetLocalPlayer) -> String:
	if _client.controls_enabled and _client.capture_mouse and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		return "Click to play"
	var killer: NetPlayer = _client.get_player(_client.kill_cam.killer_id)
	if _client.kill_cam.playing and killer != null:
		return "Killed by %s%s" % [killer.player_name, "\n%s: Skip" % Actions.describe(&"salient_jump") if _client.controls_enabled else ""]
	if not player.alive:
		return "Respawning in %d" % ceili(player.seconds_to_respawn) if player.seconds_to_respawn > 0.0 else "Waiting to spawn…"
	if player.breath < 0.7:
		return "Air: %d%%" % roundi(100.0 * player.breath)
	var vehicle: NetEntity = _client.get_entity(player.vehicle_id)
	if vehicle != null and _client.controls_enabled and not player.on_gun and vehicle.velocity.length() < 1.0:
		for turret: NetTurret in vehicle.turrets:
			if not vehicle.occupied_seats & 1 << turret.seat and not _client.get_rule("match.lock_seats"):
				return "%s: Change seats" % Actions.describe(&"salient_switch_seat")
	var usable: NetEntity = _client.get_entity(player.usable_id)
	if usable != null and _client.controls_enabled:
		return "%s: %s" % [Actions.describe(&"salient_use"), usable.variant.capitalize()]
	return ""


func _on_player_hit(attacker_id: int, victim_id: int, _damage: int) -> void:
	if attacker_id == _client.local_player.id and victim_id != attacker_id:
		_crosshair.mark(Color.WHITE)
