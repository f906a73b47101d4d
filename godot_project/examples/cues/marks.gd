extends Node3D
## Effects of your own: a coloured mark for each impact, step and landing, by the surface that it is on.

const COLORS: Dictionary[String, Color] = {
	"wood": Color.ORANGE, "metal": Color.CYAN, "grass": Color.GREEN_YELLOW, "water": Color.DODGER_BLUE, "flesh": Color.RED,
}
const LIFETIME_S: float = 4.0

@export var client: NetClient
@export var readout: Label


func _ready() -> void:
	client.cues.impact.connect(_on_impact)
	client.cues.stepped.connect(_on_stepped)
	client.cues.landed.connect(_on_landed)


func _on_impact(hit: NetHit) -> void:
	_add_mark(hit.position, hit.normal, hit.surface, 0.12)
	if hit.shooter_id == client.local_player.id:
		readout.text = "Your %s hit %s" % [hit.weapon, hit.surface]


func _on_stepped(player: NetPlayer) -> void:
	# The walk cycle has one foot's step at 0, and the other's at 0.5.
	var side: float = -0.12 if player.stride < 0.5 else 0.12
	_add_mark(player.position + player.basis.x * side, Vector3.UP, player.surface, 0.1)
	if player == client.local_player:
		readout.text = "You stepped on %s" % player.surface


func _on_landed(player: NetPlayer, speed: float) -> void:
	_add_mark(player.position, Vector3.UP, player.surface, speed * 0.08)
	if player == client.local_player:
		readout.text = "You landed on %s at %.1f m/s" % [player.surface, speed]


func _add_mark(at: Vector3, normal: Vector3, surface: String, radius: float) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = COLORS.get(surface, Color.WHITE)
	var mark := MeshInstance3D.new()
	mark.mesh = preload("mark.tres")
	mark.material_override = material
	mark.transform = Transform3D(Basis(Quaternion(Vector3.UP, normal)).scaled_local(Vector3(radius, 1.0, radius)), at)
	add_child(mark)
	var tween: Tween = mark.create_tween()
	tween.tween_property(mark, "scale", Vector3.ONE * 0.01, 0.5).set_delay(LIFETIME_S)
	tween.tween_callback(mark.queue_free)
