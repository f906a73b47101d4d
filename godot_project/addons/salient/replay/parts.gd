extends "../client/parts.gd"
## The default parts of a NetReplay. Its controls move the camera, and its animations follow the playback
## time.

const Pilot := preload("pilot.gd")
const _Viewpoint := preload("viewpoint.gd")

var _viewpoint: _Viewpoint


func _init(replay: NetReplay) -> void:
	super(replay)
	_viewpoint = _Viewpoint.new(replay)
	replay.connected_to_server.connect(_viewpoint.reset)


func _run(title: StringName, script: GDScript, wanted: bool, delta: float) -> void:
	var replay := _client as NetReplay
	match title:
		&"Controls":
			super(&"Pilot", Pilot, wanted, delta)
			_viewpoint.place()
		&"Tracers", &"Explosions":
			super(title, script, wanted, replay._passed)
		&"Hud":
			super(title, script, wanted and replay.local_player.team != 0 and replay.local_player.alive, delta)
		_:
			super(title, script, wanted, delta)
