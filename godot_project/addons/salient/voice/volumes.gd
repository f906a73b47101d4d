## Each other player's volume and mute. They are kept by name, since ids change with each match.

const _Volumes := preload("volumes.gd")

var _volumes: Dictionary[String, float] = {}
var _muted: Dictionary[String, bool] = {}
var _client: NetClient
var _voice: SalientVoice
## The gains other than 1 that the library has, by id.
var _applied: Dictionary[int, float] = {}
var _is_stale: bool = false


func follow(client: NetClient, voice: SalientVoice) -> void:
	_client = client
	_voice = voice
	_applied = {}
	_is_stale = true
	client.player_joined.connect(_on_player_joined)


func unfollow() -> void:
	_voice = null
	if is_instance_valid(_client):
		_client.player_joined.disconnect(_on_player_joined)


func copy(from: _Volumes) -> void:
	_volumes = from._volumes.duplicate()
	_muted = from._muted.duplicate()
	_is_stale = true


func volume_of(player_name: String) -> float:
	return _volumes.get(player_name, 1.0)


func is_muted(player_name: String) -> bool:
	return _muted.get(player_name, false)


func set_volume(player_name: String, volume: float) -> void:
	if player_name:
		_volumes[player_name] = volume
		_is_stale = true


func set_muted(player_name: String, muted: bool) -> void:
	if player_name:
		_muted[player_name] = muted
		_is_stale = true


## Between two matches the old ids go on talking, so their gains stay until the next has begun.
func update() -> void:
	if not _is_stale or not is_instance_valid(_client) or _client.get_state() != NetClient.State.CONNECTED:
		return
	_is_stale = false
	var gains: Dictionary[int, float] = {}
	for player: NetPlayer in _client.get_players():
		var gain: float = 0.0 if is_muted(player.player_name) else volume_of(player.player_name)
		if gain != 1.0:
			gains[player.id] = gain
	for id: int in gains.merged(_applied):
		var gain: float = gains.get(id, 1.0)
		if gain != _applied.get(id, 1.0):
			_voice.set_gain(id, gain)
	_applied = gains


func _on_player_joined(_id: int, _player_name: String) -> void:
	_is_stale = true
