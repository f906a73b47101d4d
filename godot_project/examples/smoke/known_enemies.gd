extends Label
## Counts the enemies that the server tells this client of. Those behind smoke are in none of its packets.

@export var client: NetClient


func _process(_delta: float) -> void:
	var enemies: Array[NetPlayer] = client.get_players().filter(client.local_player.is_enemy)
	var known: Array[NetPlayer] = enemies.filter(func(enemy: NetPlayer) -> bool: return enemy.in_view)
	text = "The server is sending you %d of %d enemies" % [known.size(), enemies.size()]
