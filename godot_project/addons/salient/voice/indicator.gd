extends CanvasLayer
## The default list of who is speaking, with a line on the microphone.

const Caption := preload("../placeholders/caption.gd")

const NOTICE_MSEC: int = 5000
const NOTICE_COLOR := Color(1.0, 0.6, 0.5)
const OWN_COLOR := Color(0.55, 1.0, 0.5)
const WIDTH: float = 380.0

var _voice: NetVoice
var _rows := VBoxContainer.new()
var _notice: String = ""
var _notice_until_msec: int = 0
## The text and the colour of each row.
var _shown: Array[Array] = []


func _init(voice: NetVoice) -> void:
	name = "Indicator"
	_voice = voice
	# Under the game's own menus.
	layer = -1
	_rows.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_rows.anchor_left = 1.0
	_rows.anchor_right = 1.0
	_rows.anchor_top = 0.55
	_rows.anchor_bottom = 0.55
	_rows.offset_left = -WIDTH - Caption.MARGIN
	_rows.offset_right = -Caption.MARGIN
	add_child(_rows)


## Takes any new reason why the player cannot talk. The client may be null.
func update(client: NetClient, failure: String) -> void:
	if failure:
		_notice = failure
		_notice_until_msec = Time.get_ticks_msec() + NOTICE_MSEC
	var lines: Array[Array] = []
	if _voice.show_indicator and client != null:
		lines = _list(client)
	if lines == _shown:
		return
	_shown = lines
	while _rows.get_child_count() < lines.size():
		_rows.add_child(Caption.new(HORIZONTAL_ALIGNMENT_RIGHT, VERTICAL_ALIGNMENT_TOP, 18))
	for i: int in _rows.get_child_count():
		var row: Label = _rows.get_child(i)
		row.visible = i < lines.size()
		if row.visible:
			row.text = lines[i][0]
			row.modulate = lines[i][1]


func _list(client: NetClient) -> Array[Array]:
	var lines: Array[Array] = []
	var speakers: Dictionary[int, StringName] = _voice.get_speakers()
	var own_id: int = client.local_player.id
	if speakers.has(own_id):
		_notice_until_msec = 0
		lines.append(["You  •  %s" % speakers[own_id].capitalize(), OWN_COLOR])
	elif _voice.is_microphone_open():
		lines.append(["Microphone open", Color(1.0, 1.0, 1.0, 0.7)])
	if Time.get_ticks_msec() < _notice_until_msec:
		lines.append([_notice, NOTICE_COLOR])
	for id: int in speakers:
		var player: NetPlayer = client.get_player(id)
		if player != null and id != own_id:
			lines.append(["%s  •  %s" % [player.player_name, speakers[id].capitalize()], client.get_team_color(player.team).lightened(0.5)])
	return lines
