extends Label
## Says how the local player is getting through the water.

@export var client: NetClient


func _process(_delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	var depth: float = client.space.get_water_depth(player.position)
	if player.underwater:
		text = "Diving, %.1f m down" % client.space.get_water_depth(player.eye_position)
	elif player.swimming:
		text = "Swimming"
	elif player.wading:
		text = "Wading in %.1f m" % depth
	else:
		text = ""
