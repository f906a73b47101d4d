extends MeshInstance3D
## Draws the arc of the local player's last round, and lists what it met.

const PIECES: int = 32

@export var client: NetClient
@export var readout: Label

var _shot: NetShot
var _lines := ImmediateMesh.new()


func _ready() -> void:
	mesh = _lines
	client.cues.round_fired.connect(_on_round_fired)
	client.cues.impact.connect(_on_impact)


func _on_round_fired(shot: NetShot) -> void:
	if shot.shooter_id != client.local_player.id:
		return
	_shot = shot
	readout.text = ""
	_lines.clear_surfaces()
	_lines.surface_begin(Mesh.PRIMITIVE_LINE_STRIP)
	for piece: int in PIECES + 1:
		_lines.surface_add_vertex(shot.get_position(shot.seconds * piece / PIECES))
	_lines.surface_end()


func _on_impact(hit: NetHit) -> void:
	if _shot != null and hit.bullet == _shot.bullet:
		var passage: String = NetHit.Passage.keys()[hit.passage]
		readout.text += "%s: %s at %.1f m\n" % [hit.surface, passage.to_lower(), _shot.from.distance_to(hit.position)]
