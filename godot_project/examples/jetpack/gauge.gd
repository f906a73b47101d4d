extends ProgressBar
## Shows the local player's fuel, and plays a sound for each jetpack that ignites.

const Jetpack := preload("jetpack.gd")

@export var client: NetClient
@export var effects: NetEffects
## Outside a player's scene, a mechanic's node has the local player's variables.
@export var jetpack: Jetpack


func _ready() -> void:
	client.get_event(&"jetpack.ignited").connect(_on_ignited)


func _process(_delta: float) -> void:
	ratio = jetpack.fuel


func _on_ignited(_player_id: int) -> void:
	effects.play(&"launch.rocket", client.last_event.position, -10.0)
