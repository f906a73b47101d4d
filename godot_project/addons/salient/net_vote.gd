class_name NetVote
extends RefCounted
## A vote to kick a player or for the next map, from [member NetModeration.votes]. Read its properties, and do not set
## them. Its texts are other people's: show them in a [Label], never as BBCode.

## What a vote decides.
enum Kind {
	KICK, ## Whether to kick a teammate. Its options are [constant YES] and [constant NO].
	MAP, ## Which map comes next.
}
## How a vote stands.
enum Outcome {
	RUNNING, ## It is not decided yet.
	PASSED, ## The player is kicked, or the [member winner] is the next map.
	FAILED, ## Too few were for it, or took part.
	CANCELLED, ## An admin has stopped it, or the player has left the match.
}

## The option for a kick.
const YES: int = 0
## The option against a kick.
const NO: int = 1

const _OUTCOMES: Array[String] = ["", "passed", "failed", "cancelled"]

## Tells the votes of one server apart.
var id: int = 0
## What it decides.
var kind: NetVote.Kind = Kind.KICK
## The player who has called it, or 0 for the server or an admin.
var caller_id: int = 0
## The player whom it would kick, or 0.
var target_id: int = 0
## That player's name, which stays if they leave.
var target_name: String = ""
## Why the caller wants them kicked. It may be empty.
var reason: String = ""
## What can be voted for: [code]yes[/code] and [code]no[/code], or up to five maps.
var options := PackedStringArray()
## The ballots for each of the [member options].
var counts := PackedInt32Array()
## The fewest ballots with which it passes: for [constant YES] in a vote to kick, and in all in a vote for a map.
var needed: int = 0
## The time until it closes. It runs down in every frame.
var seconds_left: float:
	get:
		return maxf(_ends_at - Time.get_ticks_msec() / 1000.0, 0.0) if outcome == Outcome.RUNNING else 0.0
## The option that the local player has voted for, or -1.
var choice: int = -1
## Whether the local player can still [method cast] a ballot.
var can_vote: bool = false
## Whether it runs, or how it has ended.
var outcome: NetVote.Outcome = Outcome.RUNNING
## The option that has won, or -1 unless it has passed.
var winner: int = -1

var _client: NetClient
var _ends_at: float = 0.0


func _init(client: NetClient = null) -> void:
	_client = client


## Votes for one of the [member options], by its index. A ballot cannot be changed.
func cast(option: int) -> Error:
	if not can_vote or not is_instance_valid(_client):
		return ERR_UNAVAILABLE
	if option < 0 or option >= options.size():
		push_error("NetVote.cast: the option is %d, and must be from 0 to %d" % [option, options.size() - 1])
		return ERR_INVALID_PARAMETER
	return _client.moderation._send("cast", {"action": "cast", "vote": id, "option": option})


## Returns a line that says what is asked, or what was decided.
func describe() -> String:
	match outcome:
		Outcome.RUNNING when kind == Kind.MAP:
			return "Vote for the next map"
		Outcome.RUNNING:
			return "Kick %s?%s" % [target_name, " (%s)" % reason if reason else ""]
		Outcome.PASSED:
			return "The next map is " + options[winner] if kind == Kind.MAP else "%s is voted out" % target_name
		Outcome.FAILED:
			return "Too few voted for a map" if kind == Kind.MAP else "%s stays" % target_name
	return "The vote is cancelled"


# Takes the JSON of match.Vote. Whatever is missing or of the wrong type reads as zero.
func _read(sent: Dictionary) -> void:
	id = NetMatch._id(sent.get("id"))
	kind = Kind.MAP if NetMatch._text(sent.get("kind")) == "map" else Kind.KICK
	caller_id = NetMatch._id(sent.get("caller"))
	target_id = NetMatch._id(sent.get("target"))
	target_name = NetMatch._text(sent.get("target_name"))
	reason = NetMatch._text(sent.get("reason"))
	options = PackedStringArray()
	counts = PackedInt32Array()
	for option: Variant in NetMatch._list(sent.get("options")).slice(0, NetModeration._MAX_OPTIONS):
		counts.append(int(NetMatch._number(NetMatch._item(NetMatch._list(sent.get("counts")), options.size()))))
		options.append(NetMatch._text(option))
	needed = int(NetMatch._number(sent.get("needed")))
	choice = clampi(int(NetMatch._number(sent.get("choice"))), -1, options.size() - 1)
	outcome = maxi(_OUTCOMES.find(NetMatch._text(sent.get("outcome"))), 0) as NetVote.Outcome
	can_vote = is_same(sent.get("can_vote"), true) and outcome == Outcome.RUNNING
	winner = clampi(int(NetMatch._number(sent.get("winner"))), 0, options.size() - 1) if outcome == Outcome.PASSED else -1
	# The server sends whole seconds, so the clock is corrected only if it is off by more than that.
	var left: float = NetMatch._number(sent.get("left_s"))
	if _ends_at == 0.0 or absf(left - seconds_left) >= NetMatch._CLOCK_SLACK_S:
		_ends_at = Time.get_ticks_msec() / 1000.0 + left
