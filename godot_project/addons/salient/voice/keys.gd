## The input action of each voice channel. A project remaps one by having an action of that name.

const Actions := preload("../client/actions.gd")
const GameKeys := preload("../client/game_keys.gd")

const PREFIX: String = "salient_voice_"
## Each channel gets the first of these that no other action has.
const SPARE: Array[Key] = [
	KEY_V, KEY_B, KEY_H, KEY_J, KEY_K, KEY_I, KEY_O, KEY_P, KEY_COMMA, KEY_PERIOD, KEY_SLASH, KEY_SEMICOLON,
	KEY_APOSTROPHE, KEY_BRACKETLEFT, KEY_BRACKETRIGHT, KEY_MINUS, KEY_EQUAL, KEY_KP_7, KEY_KP_8, KEY_KP_9,
]

## The built-in channels come first, so that a player's keys do not move as they join and leave channels.
var _channels: Array[StringName] = [&"proximity", &"squad", &"team", &"command"]
var _is_stale: bool = true
## Keys that were down while the player typed. They are ignored until released.
var _typed: Array[StringName] = []
var _held: StringName = &""


static func describe(channel: StringName) -> String:
	var action: StringName = PREFIX + channel
	return Actions.describe(action) if InputMap.has_action(action) and InputMap.action_get_events(action) else ""


## Call this when there are new channels, or the game may have new actions.
func invalidate() -> void:
	_is_stale = true


## Returns the channel whose key is down, or nothing. Of several, it is the one pressed last. Call it in each frame.
func held_channel(voice: NetVoice) -> StringName:
	var present: Array[StringName] = voice.get_channels()
	# The game's own actions choose their keys first, as a match begins.
	if _is_stale and voice.keys_enabled and not present.is_empty():
		_bind(present)
	var down: Array[StringName] = []
	for channel: StringName in _channels:
		var action: StringName = PREFIX + channel
		if not voice.keys_enabled or not InputMap.has_action(action) or not Input.is_action_pressed(action):
			_typed.erase(channel)
		elif channel not in _typed and _is_typing(voice.get_tree()):
			_typed.append(channel)
		elif channel not in _typed:
			down.append(channel)
			if Input.is_action_just_pressed(action):
				_held = channel
	if _held not in down:
		_held = down[0] if down else &""
	return _held


# Each dialog and SubViewport has a focus of its own. Godot lists them all only in this group.
static func _is_typing(tree: SceneTree) -> bool:
	for viewport: Viewport in tree.get_nodes_in_group(&"_viewports"):
		var focus: Control = viewport.gui_get_focus_owner()
		var takes_text: bool = focus is TextEdit or focus is LineEdit and (focus as LineEdit).is_editing()
		if takes_text and (focus.get_window() == tree.root or focus.get_window().has_focus()):
			return true
	return false


func _bind(present: Array[StringName]) -> void:
	_is_stale = false
	for channel: StringName in present:
		if channel not in _channels:
			_channels.append(channel)
	var unbound: Array[StringName] = []
	for channel: StringName in _channels:
		if not InputMap.has_action(PREFIX + channel):
			InputMap.add_action(PREFIX + channel)
			unbound.append(PREFIX + channel)
		elif _drop_clashing_default(PREFIX + channel):
			unbound.append(PREFIX + channel)
	for action: StringName in unbound:
		var taken: Array[Key] = _keys_of_others(action)
		var free: Array[Key] = SPARE.filter(func(key: Key) -> bool: return key not in taken)
		if free.is_empty():
			push_warning("NetVoice: no key is free for %s. Give it one in the Input Map." % action)
			continue
		var event: InputEvent = Actions._key(free[0])
		event.set_meta(&"salient_default", true)
		InputMap.action_add_event(action, event)


# A later server's game may claim a key that an earlier one left free.
static func _drop_clashing_default(action: StringName) -> bool:
	for event: InputEvent in InputMap.action_get_events(action):
		if event.has_meta(&"salient_default") and Actions._is_one_of(event, _keys_of_others(action)):
			InputMap.action_erase_event(action, event)
			return true
	return false


static func _keys_of_others(own: StringName) -> Array[Key]:
	var bound: Dictionary[StringName, Array] = {}
	for action: StringName in InputMap.get_actions():
		if action != own:
			bound[action] = InputMap.action_get_events(action)
	return GameKeys.keys_in(bound)
