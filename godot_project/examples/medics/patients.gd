extends Node
## Floats a cross over each teammate who is downed.

@export var client: NetClient
## What is copied for each player.
@export var cross: Label3D


func _ready() -> void:
	client.player_joined.connect(_on_player_joined)


func _process(_delta: float) -> void:
	for player: NetPlayer in client.get_players():
		var is_downed: bool = player.get_field(&"downed.is_downed", false)
		var own_cross: Node3D = player.get_node(NodePath(cross.name))
		own_cross.visible = is_downed and player.alive and player.is_teammate(client.local_player)


func _on_player_joined(id: int, _player_name: String) -> void:
	var player: NetPlayer = client.get_player(id)
	# The local player's node lasts from one match to the next.
	if not player.has_node(NodePath(cross.name)):
		player.add_child(cross.duplicate())
