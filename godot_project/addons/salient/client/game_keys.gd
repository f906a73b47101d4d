@tool
## Chooses the keys of the input actions that a game declares.

## The keys for an action that declares none, with those near the left hand first.
const SPARE: Array[Key] = [
	KEY_F, KEY_G, KEY_V, KEY_B, KEY_H, KEY_T, KEY_Y, KEY_J, KEY_K, KEY_M, KEY_N, KEY_U, KEY_I, KEY_O, KEY_P,
	KEY_7, KEY_8, KEY_9, KEY_0, KEY_COMMA, KEY_PERIOD, KEY_SLASH, KEY_SEMICOLON, KEY_APOSTROPHE, KEY_BRACKETLEFT,
	KEY_BRACKETRIGHT, KEY_MINUS, KEY_EQUAL, KEY_KP_1, KEY_KP_2, KEY_KP_3, KEY_KP_4, KEY_KP_5, KEY_KP_6, KEY_KP_7, KEY_KP_8,
]


## Returns a key for each of the game's actions but those in bound, which has the events of the actions that exist. It
## is KEY_NONE once every spare key is taken.
static func choose(declaration: NetDeclaration, bound: Dictionary[StringName, Array]) -> Dictionary[StringName, Key]:
	var chosen: Dictionary[StringName, Key] = {}
	for action: StringName in declaration._keys:
		if not bound.has(action):
			chosen[action] = _key_named(declaration._keys[action], action)
	var taken: Array[Key] = keys_in(bound) + chosen.values()
	var free: Array[Key] = SPARE.filter(func(key: Key) -> bool: return key not in taken)
	for action: StringName in chosen:
		if chosen[action] == KEY_NONE and not free.is_empty():
			chosen[action] = free.pop_front()
		elif chosen[action] == KEY_NONE:
			push_warning("NetClient: no key is free for %s. Give it one in the Input Map." % action)
	return chosen


static func _key_named(key_name: String, action: StringName) -> Key:
	var key: Key = OS.find_keycode_from_string(key_name) if key_name else KEY_NONE
	if key_name and (key == KEY_NONE or key & KEY_MODIFIER_MASK != 0):
		push_warning("NetClient: \"%s\" is not Godot's name for one key, so %s gets a free one" % [key_name, action])
		return KEY_NONE
	return key


static func keys_in(bound: Dictionary[StringName, Array]) -> Array[Key]:
	var keys: Array[Key] = []
	for action: StringName in bound:
		# Godot's own actions are for menus and text fields.
		if action.begins_with("ui_"):
			continue
		for event: InputEvent in bound[action]:
			var press := event as InputEventKey
			if press != null:
				keys.append(press.physical_keycode if press.physical_keycode != KEY_NONE else press.keycode)
	return keys
