@tool
@icon("client/icon.svg")
class_name NetVoice
extends Node
## Voice chat. Add one to the scene of a [NetClient], and turn on Audio > Driver > Enable Input in the project settings.
##
## Each channel gets a key to hold, the action [code]salient_voice_NAME[/code]. The server decides who hears whom.
## Proximity comes from where the speaker stands, and the other channels come over the radio. [NetVoicePanel] has the
## player's settings.
## [br][br]
## The microphone is open only while the player holds a key, or has turned on [member microphone_on],
## [member keep_microphone_open] or [member testing_microphone]. No scene saves those three. Nothing is recorded.

## A player's voice has begun, your own included.
signal speaking_started(player_id: int, channel: StringName)
## It has ended. The player may have left the match.
signal speaking_stopped(player_id: int, channel: StringName)
## [method get_channels] has changed, or what the player may do on one.
signal channels_changed
## The player wants to talk and cannot. [param reason] is a line to show them.
signal talking_failed(reason: String)

## The choices for [member mode].
enum Mode {
	PUSH_TO_TALK, ## Sends while a channel's key is held.
	VOICE_ACTIVATION, ## The key of [member activation_channel] toggles [member microphone_on]. The other keys are held.
}

const _Channels := preload("voice/channels.gd")
const _Indicator := preload("voice/indicator.gd")
const _Keys := preload("voice/keys.gd")
const _Microphone := preload("voice/microphone.gd")
const _Output := preload("voice/output.gd")
const _Talker := preload("voice/talker.gd")
const _Volumes := preload("voice/volumes.gd")

## The match to talk in. If empty, it is the [NetClient] that this node is under, or else the first in the scene. It is
## read on entering the tree.
@export var client: NetClient:
	set(value):
		client = value
		update_configuration_warnings()
## Lists who is speaking at the right of the screen, and says why the player cannot talk.
@export var show_indicator: bool = true

@export_group("Talking")
## How the player talks.
@export var mode: NetVoice.Mode = Mode.PUSH_TO_TALK:
	set(value):
		mode = value
		microphone_on = microphone_on and mode == Mode.VOICE_ACTIVATION
## The channel on which voice activation sends.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "proximity,squad,team,command") var activation_channel: StringName = &"proximity"
## The [method get_input_level_db] that speech must reach for voice activation.
@export_range(-70.0, -10.0, 1.0, "suffix:dB") var activation_threshold_db: float = -45.0
## Talks through the [code]salient_voice_*[/code] actions, and adds those that the Input Map lacks, each with a free
## key. They do nothing while the player types in a text field.
@export var keys_enabled: bool = true

@export_group("Microphone")
## Removes the game's own sound from the microphone, for a player with loudspeakers.
@export var echo_cancelling: bool = true
## Removes steady noise, such as a fan's.
@export var noise_suppression: bool = true
## Makes soft and loud players about equally loud.
@export var gain_control: bool = true
## Amplifies the microphone before all else.
@export_range(-24.0, 24.0, 1.0, "suffix:dB") var input_gain_db: float = 0.0

@export_group("Listening")
## The volume of all voices. At 0 the server sends none.
@export_range(0.0, 2.0, 0.01) var volume: float = 1.0
## The audio bus for proximity. If the project has none of this name, it is made. It is read on entering the tree.
@export var proximity_bus: StringName = &"Salient Voice"
## The same for the other channels. One that is made has a filter that takes out the bass, as a radio does.
@export var radio_bus: StringName = &"Salient Radio"

## One of [method get_input_devices]. One that is not there falls back on the system's default.
var input_device: String = "Default"
## In [constant Mode.VOICE_ACTIVATION], whether the microphone is open. Set it only when the player asks.
var microphone_on: bool = false
## Keeps the microphone open through a match, and still sends only while the player talks. It suits a headset that is
## slow to open, and loudspeakers, whose echo otherwise has to be learnt at each key press. Set it only when the player
## asks.
var keep_microphone_open: bool = false
## Opens the microphone for [method get_input_level_db], also outside a match. It sends nothing by itself.
var testing_microphone: bool = false

var _voice: SalientVoice
var _number: int = 0
var _client: NetClient
var _channels := _Channels.new()
var _volumes := _Volumes.new()
var _keys := _Keys.new()
var _talker: _Talker
var _output: _Output
var _indicator: _Indicator
var _input_level_db: float = SalientVoice.SILENCE_DB
## The channel of each player who is speaking, by id, and their level.
var _speaking: Dictionary[int, StringName] = {}
var _levels: Dictionary[int, float] = {}


# Notifications reach every script in the chain, so a script that extends this one needs no super().
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		if what == NOTIFICATION_READY and not ProjectSettings.settings_changed.is_connected(update_configuration_warnings):
			ProjectSettings.settings_changed.connect(update_configuration_warnings)
	elif what == NOTIFICATION_ENTER_TREE:
		_enter()
	elif what == NOTIFICATION_EXIT_TREE and _voice != null:
		_exit()
	elif what == NOTIFICATION_INTERNAL_PROCESS and _voice != null:
		_step()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if _find_client() == null:
		warnings.append("There is no NetClient in this scene. Put this node under one, or set Client.")
	if not _Microphone.is_enabled():
		warnings.append("Players can listen but not talk. Turn on Project Settings > Audio > Driver > Enable Input, which is an advanced setting.")
	return warnings


## Talks on a channel until [method stop_talking], as if its key were held. Call it only when the player asks.
func start_talking(channel: StringName) -> void:
	if _talker != null:
		_talker.scripted = channel


## Ends [method start_talking].
func stop_talking() -> void:
	start_talking(&"")


## Returns the channels that the player hears now, such as [code]proximity[/code] and [code]squad[/code]. It is empty
## outside a match, and on a server with no voice.
func get_channels() -> Array[StringName]:
	return _channels.names()


## Returns why the player cannot talk on a channel now, or nothing if the server lets them.
func get_channel_problem(channel: StringName) -> String:
	return _channels.problem_with(channel)


## Returns the first key or button of a channel's action, as the player would call it, or nothing.
func get_channel_key(channel: StringName) -> String:
	return _Keys.describe(channel)


## Returns the channel on which each player is speaking now, by id. It includes the local player.
func get_speakers() -> Dictionary[int, StringName]:
	return _speaking.duplicate()


## Returns whether a player is speaking now.
func is_speaking(player_id: int) -> bool:
	return _speaking.has(player_id)


## Returns how loudly a player is speaking, from -90 for silence to 0, before any volume. Use it to move a mouth.
func get_speaker_level_db(player_id: int) -> float:
	return _levels.get(player_id, float(SalientVoice.SILENCE_DB))


## Sets how loud one player is, from 0 to 2. It follows their name, through later matches and servers.
func set_player_volume(player_id: int, player_volume: float) -> void:
	if is_finite(player_volume):
		_volumes.set_volume(_name_of(player_id), clampf(player_volume, 0.0, 2.0))
	else:
		push_error("NetVoice.set_player_volume: the volume %s must be finite" % player_volume)


## Returns what [method set_player_volume] set, or 1.
func get_player_volume(player_id: int) -> float:
	return _volumes.volume_of(_name_of(player_id))


## Silences one player for this one, or ends that. It follows their name as the volume does. They are not told.
func set_player_muted(player_id: int, muted: bool) -> void:
	_volumes.set_muted(_name_of(player_id), muted)


## Returns what [method set_player_muted] set.
func is_player_muted(player_id: int) -> bool:
	return _volumes.is_muted(_name_of(player_id))


## Takes over all that the player has chosen from the [NetVoice] of the last scene, with the volumes and mutes.
func copy_settings(from: NetVoice) -> void:
	for setting: StringName in [
		&"mode", &"activation_channel", &"activation_threshold_db", &"echo_cancelling", &"noise_suppression",
		&"gain_control", &"input_gain_db", &"volume", &"input_device", &"keep_microphone_open",
	]:
		set(setting, from.get(setting))
	_volumes.copy(from._volumes)


## Returns the microphones for [member input_device]. The first is [code]Default[/code].
func get_input_devices() -> PackedStringArray:
	return AudioServer.get_input_device_list()


## Returns the microphone's level without echo and noise, from -90 to 0. It is -90 while the microphone is closed.
func get_input_level_db() -> float:
	return _input_level_db


## Returns whether the microphone is open now.
func is_microphone_open() -> bool:
	return _talker != null and _talker.microphone.is_open()


## Returns a line for the player on why there is no microphone to open, or nothing. It asks the system, so do not call
## it in every frame.
func get_microphone_problem() -> String:
	return _Microphone.find_problem()


## Returns counts of 20 ms frames since the node entered the tree: [code]frames_sent[/code],
## [code]frames_received[/code] and [code]frames_played[/code]. Of those played, [code]frames_recovered[/code] were lost
## and rebuilt by error correction, and [code]frames_concealed[/code] were guessed.
func get_stats() -> Dictionary[String, int]:
	var stats: Dictionary[String, int] = {}
	if _voice != null:
		stats.assign(_voice.get_stats())
	return stats


func _find_client() -> NetClient:
	if is_instance_valid(client):
		return client
	var top: Node = get_tree().edited_scene_root if Engine.is_editor_hint() and is_inside_tree() else null
	var above: Node = self
	while above != null and above is not NetClient:
		var found: Array[Node] = above.find_children("*", "NetClient", true, false)
		if not found.is_empty():
			return found[0]
		above = null if above == top else above.get_parent()
	return above


func _name_of(player_id: int) -> String:
	var player: NetPlayer = _client.get_player(player_id) if is_instance_valid(_client) else null
	return player.player_name if player != null else ""


func _enter() -> void:
	_client = _find_client()
	if _client == null:
		push_error("NetVoice: put %s in a scene that has a NetClient, or set its Client" % get_path())
		return
	var voice := SalientVoice.new()
	_number = voice.open(roundi(AudioServer.get_mix_rate()))
	if _number == 0:
		return
	_voice = voice
	_talker = _Talker.new(self, _voice)
	_output = _Output.new(self, _number)
	_indicator = _Indicator.new(self)
	add_child(_output, false, INTERNAL_MODE_BACK)
	add_child(_indicator, false, INTERNAL_MODE_BACK)
	add_child(_talker.microphone, false, INTERNAL_MODE_BACK)
	_volumes.follow(_client, _voice)
	_client.declaration_changed.connect(_keys.invalidate)
	process_mode = PROCESS_MODE_ALWAYS
	set_process_internal(true)


func _exit() -> void:
	if is_instance_valid(_client):
		_client.declaration_changed.disconnect(_keys.invalidate)
	_volumes.unfollow()
	_voice.close()
	_voice = null
	for part: Node in [_output, _indicator, _talker.microphone]:
		remove_child(part)
		part.free()
	_talker = null
	_channels = _Channels.new()
	_speaking = {}
	_levels = {}
	_input_level_db = SalientVoice.SILENCE_DB
	microphone_on = false


# Signals come last, as a handler may take this node out of the tree.
func _step() -> void:
	if is_instance_valid(_client):
		_client._link.update_voice(_number)
	else:
		_client = null
		_voice.leave()
	var frame: Array = _voice.poll()
	_channels.state = frame[0]
	_channels.connection_problem = frame[1]
	_channels.is_muted = frame[2]
	var have_channels_changed: bool = frame[3]
	var sending_on: int = frame[4]
	_input_level_db = frame[5]
	var ids: PackedInt64Array = frame[6]
	var channel_ids: PackedInt32Array = frame[7]
	var levels: PackedFloat32Array = frame[8]
	if have_channels_changed:
		_channels.read(_voice.get_channels())
		_keys.invalidate()

	_volumes.update()
	_voice.set_deaf(volume <= 0.0)
	_output.update(_client, _channels, ids, channel_ids)
	var failure: String = _talker.update(_keys.held_channel(self), _channels)
	if sending_on >= 0 and _client != null and _client.local_player.id != 0:
		ids.append(_client.local_player.id)
		channel_ids.append(sending_on)
		levels.append(_input_level_db)
	var before: Dictionary[int, StringName] = _speaking
	_read_speakers(ids, channel_ids, levels)
	_indicator.update(_client, failure)

	if have_channels_changed:
		channels_changed.emit()
	_emit_missing(speaking_stopped, before, _speaking)
	_emit_missing(speaking_started, _speaking, before)
	if failure:
		talking_failed.emit(failure)


func _read_speakers(ids: PackedInt64Array, channel_ids: PackedInt32Array, levels: PackedFloat32Array) -> void:
	_speaking = {}
	_levels = {}
	for i: int in ids.size():
		if ids[i] != 0:
			_speaking[ids[i]] = _channels.name_of(channel_ids[i])
			_levels[ids[i]] = levels[i]


static func _emit_missing(change: Signal, speakers: Dictionary[int, StringName], from: Dictionary[int, StringName]) -> void:
	for id: int in speakers:
		if not from.has(id) or from[id] != speakers[id]:
			change.emit(id, speakers[id])
