class_name NetModeration
extends RefCounted
## Votes, warnings, mutes and reports: [member NetClient.moderation].
##
## The default HUD shows them, and the default controls answer with F1 to F6. Players can do all of it in chat too, so a
## game needs this only for an interface of its own. If the server turns a call down,
## [signal NetClient.request_refused] says why.

## A vote that concerns the player has begun, or they have entered a match in which one runs.
signal vote_started(vote: NetVote)
## Its counts or the player's own [member NetVote.choice] have changed.
signal vote_changed(vote: NetVote)
## It has its [member NetVote.outcome]. One follows each [signal vote_started].
signal vote_ended(vote: NetVote)
## An admin has warned the player, or the server is going to kick them for team-killing, idling or lag. The text also
## comes as a line of chat.
signal warned(text: String)
## A teammate has killed or downed the player, who may [method forgive] that.
signal team_killed(killer_id: int, text: String)
## [member muted] has changed, or the terms of the mute have. The text says why, and until when.
signal muted_changed(text: String)

const _VOTE: String = "salient.vote"
const _NOTICE: String = "salient.notice"
const _MOTION: String = "salient.motion"
const _MAX_OPTIONS: int = 5
## A real server has a player in two at most.
const _MAX_VOTES: int = 8
const _MAX_TEXT_BYTES: int = 256
## How long the default HUD and controls offer to forgive.
const _OFFER_MSEC: int = 15000

## The running votes that concern the player, oldest first. There can be one to kick and one for a map.
var votes: Array[NetVote] = []
## Whether the server keeps the player's chat and voice from the others.
var muted: bool = false
## The teammate who has killed the player in the last 15 seconds and is not forgiven yet, or 0.
var team_killer_id: int:
	get:
		return _killer_id if Time.get_ticks_msec() < _offer_ends_at else 0

var _client: NetClient
var _killer_id: int = 0
var _offer_ends_at: int = 0


func _init(client: NetClient = null) -> void:
	_client = client


## Returns the oldest of the [member votes] in which the player can still vote, or null. The default keys answer it.
func get_open_vote() -> NetVote:
	var at: int = votes.find_custom(func(vote: NetVote) -> bool: return vote.can_vote)
	return votes[at] if at >= 0 else null


## Asks the player's team to kick one of its players. The others are shown 100 bytes of the reason.
func call_kick_vote(player_id: int, reason: String = "") -> Error:
	return _send("call_kick_vote", {"action": "kick", "player": player_id, "text": reason})


## Asks everyone which map of the server's rotation comes next. With a map's name, it also votes for that.
func call_map_vote(map_name: String = "") -> Error:
	return _send("call_map_vote", {"action": "map", "text": map_name})


## Forgives the last teammate who killed the player, so that the kill does not count towards a kick.
func forgive() -> Error:
	_offer_ends_at = 0
	return _send("forgive", {"action": "forgive"})


## Tells the server's admins something, in up to 256 bytes. It may be about a player.
func report(text: String, player_id: int = 0) -> Error:
	return _send("report", {"action": "report", "player": player_id, "text": text})


func _send(method: String, motion: Dictionary) -> Error:
	var text: String = motion.get("text", "")
	if text.to_utf8_buffer().size() > _MAX_TEXT_BYTES:
		push_error("NetClient.moderation.%s: the text is over the limit of %d bytes" % [method, _MAX_TEXT_BYTES])
		return ERR_INVALID_PARAMETER
	motion["text"] = text.strip_escapes()
	return _client._sent("moderation." + method, _client._link.send_message(_MOTION, JSON.stringify(motion).to_utf8_buffer()))


# Takes a message of either name, and emits its signal.
func _read(message_name: String, data: PackedByteArray) -> void:
	var json := JSON.new()
	var sent: Dictionary = NetMatch._record(json.data) if json.parse(data.get_string_from_utf8()) == OK else {}
	if message_name == _VOTE:
		_read_vote(sent)
		return
	var text: String = NetMatch._text(sent.get("text"))
	var kind: String = NetMatch._text(sent.get("kind"))
	match kind:
		"warning":
			warned.emit(text)
		"team_killed":
			_killer_id = NetMatch._id(sent.get("player"))
			_offer_ends_at = Time.get_ticks_msec() + _OFFER_MSEC
			team_killed.emit(_killer_id, text)
		"muted", "unmuted":
			muted = kind == "muted"
			muted_changed.emit(text)


func _read_vote(sent: Dictionary) -> void:
	if NetMatch._list(sent.get("options")).is_empty():
		return
	var at: int = votes.find_custom(func(known: NetVote) -> bool: return known.id == NetMatch._id(sent.get("id")))
	var vote: NetVote = votes[at] if at >= 0 else NetVote.new(_client)
	vote._read(sent)
	var running: bool = vote.outcome == NetVote.Outcome.RUNNING
	if at >= 0 and running:
		vote_changed.emit(vote)
	elif at >= 0:
		votes.remove_at(at)
		vote_ended.emit(vote)
	elif running and votes.size() < _MAX_VOTES:
		votes.append(vote)
		vote_started.emit(vote)


# The server tells of a mute, and of a vote that still runs, again in the next match.
func _clear() -> void:
	for vote: NetVote in votes:
		vote.outcome = NetVote.Outcome.CANCELLED
		vote.can_vote = false
		vote_ended.emit.call_deferred(vote)
	votes = []
	if muted:
		muted = false
		muted_changed.emit.call_deferred("")
	_offer_ends_at = 0
