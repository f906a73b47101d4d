extends CanvasLayer
## Frames the kill cam, and says how you died. The kill cam itself needs no code.

@export var client: NetClient

@onready var _caption: Label = $Bar/Caption
@onready var _progress: ProgressBar = $Bar/Progress


func _ready() -> void:
	client.player_killed.connect(_on_player_killed)
	client.kill_cam.started.connect(show)
	client.kill_cam.ended.connect(hide)


func _process(_delta: float) -> void:
	_progress.ratio = client.kill_cam.progress


func _on_player_killed(_attacker_id: int, victim_id: int) -> void:
	if victim_id == client.local_player.id:
		var zone: String = NetDamage.Zone.keys()[client.last_damage.zone]
		_caption.text = "%s, to the %s" % [client.last_damage.weapon.capitalize(), zone.to_lower()]
