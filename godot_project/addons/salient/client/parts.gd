extends Node
## The default parts of a NetClient, such as its controls and HUD. Each exists only while its switch is on, is made from the client, and
## may have update(delta).

const CollisionView := preload("../debug/collision_view.gd")
const _Controls := preload("controls.gd")
const Daylight := preload("../placeholders/daylight.gd")
const Explosions := preload("../placeholders/explosions.gd")
const _Eyes := preload("eyes.gd")
const Figures := preload("../placeholders/figures.gd")
const HitboxView := preload("../debug/hitbox_view.gd")
const Hud := preload("../placeholders/hud.gd")
const KillCamera := preload("kill_camera.gd")
const LibraryHud := preload("../library/nodes/hud.gd")
const Map := preload("../placeholders/map.gd")
const NetGraph := preload("../debug/net_graph.gd")
const Smoke := preload("../placeholders/smoke.gd")
const Status := preload("../placeholders/status.gd")
const Tracers := preload("../placeholders/tracers.gd")
const VoteKeys := preload("vote_keys.gd")
const Votes := preload("../placeholders/votes.gd")
const Water := preload("../placeholders/water.gd")

var _client: NetClient
var _session_number: int = 0
var _live: Dictionary[StringName, Node] = {}


func _init(client: NetClient) -> void:
	name = "Parts"
	_client = client


func _exit_tree() -> void:
	for part: Node in _live.values():
		part.queue_free()
	_live.clear()


func update(delta: float) -> void:
	# Parts made for one match are freed before the next, however soon that begins.
	var playing: bool = _client.get_state() == NetClient.State.CONNECTED and _session_number == _client._net_session.number
	_session_number = _client._net_session.number
	if _live.has(&"Controls") and not _client.controls_enabled:
		(_live[&"Controls"] as _Controls).release()
	_run(&"Controls", _Controls, _client.controls_enabled, delta)
	_run(&"Eyes", _Eyes, _client.camera_enabled, delta)
	_run(&"KillCamera", KillCamera, _client.kill_cam.playing, delta)
	_run(&"Daylight", Daylight, _client.add_daylight, delta)
	_run(&"Map", Map, playing and _client.map_display != NetClient.MapDisplay.NEVER, delta)
	_run(&"Figures", Figures, playing and _client.show_placeholders, delta)
	_run(&"Hud", Hud, playing and _client.show_hud, delta)
	_run(&"LibraryHud", LibraryHud, playing and _client.show_hud, delta)
	_run(&"Votes", Votes, playing and _client.show_hud, delta)
	_run(&"VoteKeys", VoteKeys, playing and _client.controls_enabled, delta)
	_run(&"Tracers", Tracers, playing and _client.show_effects, delta)
	_run(&"Explosions", Explosions, playing and _client.show_effects, delta)
	_run(&"Smoke", Smoke, playing and _client.show_smoke, delta)
	_run(&"Water", Water, playing and _client.show_effects, delta)
	_run(&"Status", Status, not playing and _client.show_status, delta)
	_run(&"NetGraph", NetGraph, playing and _client.debug_net_graph, delta)
	_run(&"CollisionView", CollisionView, playing and _client.debug_collision, delta)
	_run(&"HitboxView", HitboxView, playing and _client.debug_hitboxes, delta)


## Turns the camera to the client's look, and returns the pitch and the yaw that the player aims with.
func turn_camera() -> Vector2:
	var eyes: _Eyes = _live.get(&"Eyes")
	var through_camera: bool = _client.aim_at_crosshair or eyes != null and (_client.camera_offset != Vector3.ZERO or _client.local_player.on_gun)
	if eyes != null and (through_camera or not _live.has(&"Controls")):
		eyes.turn()
	if through_camera and _client.get_state() == NetClient.State.CONNECTED and get_viewport().get_camera_3d() != null:
		return _client.space.aim_through(get_viewport().get_camera_3d())
	return _client.look


func _run(title: StringName, script: GDScript, wanted: bool, delta: float) -> void:
	var part: Node = _live.get(title)
	if not wanted:
		if part != null:
			_live.erase(title)
			part.free()
		return
	if part == null:
		part = script.new(_client)
		part.name = title
		_live[title] = part
		add_child(part)
	if part.has_method(&"update"):
		part.call(&"update", delta)
