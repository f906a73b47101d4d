extends CanvasLayer
## What the default HUD shows of moderation: the running votes with their keys, and the server's warnings.

const Actions := preload("../client/actions.gd")
const Caption := preload("caption.gd")
const VoteKeys := preload("../client/vote_keys.gd")

## Laying out text is slow, so it is not done in every frame.
const REFRESH_S: float = 0.1
## How long a warning or a vote's outcome stays.
const NOTICE_S: float = 8.0
const NOTICE_COLOR := Color(1.0, 0.9, 0.55)

var _client: NetClient
var _votes := Caption.new(HORIZONTAL_ALIGNMENT_LEFT, VERTICAL_ALIGNMENT_CENTER, 20)
var _notice := Caption.new(HORIZONTAL_ALIGNMENT_CENTER, VERTICAL_ALIGNMENT_TOP, 22)
var _notice_text: String = ""
var _notice_left: float = 0.0
var _wait: float = 0.0


func _init(client: NetClient) -> void:
	_client = client
	_votes.anchor_right = 0.35
	_notice.anchor_top = 0.15
	_notice.anchor_left = 0.15
	_notice.anchor_right = 0.85
	_notice.modulate = NOTICE_COLOR
	add_child(_votes)
	add_child(_notice)
	client.moderation.warned.connect(_show_notice)
	client.moderation.muted_changed.connect(_show_notice)
	client.moderation.vote_ended.connect(_on_vote_ended)
	client.request_refused.connect(_on_request_refused)


func update(delta: float) -> void:
	_notice_left -= delta
	_wait -= delta
	if _wait > 0.0:
		return
	_wait = REFRESH_S
	_notice.text = _notice_text if _notice_left > 0.0 else ""
	var paragraphs := PackedStringArray()
	for vote: NetVote in _client.moderation.votes:
		paragraphs.append(_describe(vote))
	var killer: NetPlayer = _client.get_player(_client.moderation.team_killer_id)
	if killer != null and _client.controls_enabled:
		paragraphs.append("%s: Forgive %s" % [Actions.describe(&"salient_forgive"), killer.player_name])
	_votes.text = "\n\n".join(paragraphs)


func _describe(vote: NetVote) -> String:
	var has_keys: bool = _client.controls_enabled and vote == _client.moderation.get_open_vote()
	var lines: PackedStringArray = [vote.describe()]
	for option: int in vote.options.size():
		var key: String = Actions.describe(VoteKeys.action_of(option)) + ": " if has_keys else ""
		lines.append("%s%s   %d%s" % [key, vote.options[option].capitalize(), vote.counts[option], "   (your vote)" if option == vote.choice else ""])
	lines.append("Needs %d, closes in %d s" % [vote.needed, ceili(vote.seconds_left)])
	return "\n".join(lines)


func _show_notice(text: String) -> void:
	_notice_text = text
	_notice_left = NOTICE_S


func _on_vote_ended(vote: NetVote) -> void:
	_show_notice(vote.describe())


func _on_request_refused(request: String, reason: String) -> void:
	if request == "vote":
		_show_notice(reason.left(1).to_upper() + reason.substr(1))
