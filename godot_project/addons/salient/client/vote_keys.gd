extends Node
## Answers votes, and forgives, with the default controls. A key is taken only while there is something to answer, so
## the game may use it for something else too.

var _moderation: NetModeration


func _init(client: NetClient) -> void:
	_moderation = client.moderation


## Returns the action that votes for an option.
static func action_of(option: int) -> StringName:
	return StringName("salient_vote_%d" % (option + 1))


func _input(event: InputEvent) -> void:
	if not event.is_pressed():
		return
	var vote: NetVote = _moderation.get_open_vote()
	for option: int in vote.options.size() if vote else 0:
		if event.is_action_pressed(action_of(option)):
			vote.cast(option)
			get_viewport().set_input_as_handled()
			return
	if _moderation.team_killer_id != 0 and event.is_action_pressed(&"salient_forgive"):
		_moderation.forgive()
		get_viewport().set_input_as_handled()
