@tool
## The InputMap actions of the default controls. A project remaps one by having an action of that name.

const GameKeys := preload("game_keys.gd")

const DEADZONE: float = 0.2
## These give up their default keys to any other action that has them, but for salient_use, which shares E.
const LEANS: Array[StringName] = [&"salient_lean_left", &"salient_lean_right"]


## Adds the actions that the project lacks, for this run.
static func add_missing(declaration: NetDeclaration) -> void:
	var bound: Dictionary[StringName, Array] = {}
	for action: StringName in InputMap.get_actions():
		bound[action] = InputMap.action_get_events(action)
	var missing: Dictionary[StringName, Array] = _missing(declaration, bound)
	for action: StringName in missing:
		InputMap.add_action(action, DEADZONE)
		for event: InputEvent in missing[action]:
			event.set_meta(&"salient_default", true)
			InputMap.action_add_event(action, event)
	# A server's game may claim a key that an earlier call gave to leaning.
	var taken: Array[Key] = _rivals_of_leaning(bound.merged(missing))
	for action: StringName in LEANS:
		for event: InputEvent in InputMap.action_get_events(action):
			if _is_one_of(event, taken) and event.has_meta(&"salient_default"):
				InputMap.action_erase_event(action, event)


## Adds them to project.godot, where the editor's Input Map can change them.
static func save_to_project(declaration: NetDeclaration) -> void:
	# In the editor, InputMap has the editor's actions and not the project's.
	var bound: Dictionary[StringName, Array] = {}
	for setting: Dictionary in ProjectSettings.get_property_list():
		var setting_name: String = setting["name"]
		if setting_name.begins_with("input/"):
			bound[StringName(setting_name.trim_prefix("input/"))] = ProjectSettings.get_setting(setting_name)["events"]
	var missing: Dictionary[StringName, Array] = _missing(declaration, bound)
	var taken: Array[Key] = _rivals_of_leaning(bound.merged(missing))
	for action: StringName in missing:
		if action in LEANS:
			missing[action] = missing[action].filter(func(event: InputEvent) -> bool: return not _is_one_of(event, taken))
		ProjectSettings.set_setting("input/" + action, {"deadzone": DEADZONE, "events": missing[action]})
	var error: Error = ProjectSettings.save()
	if error != OK:
		push_error("NetClient: cannot save project.godot: " + error_string(error))
		return
	# The Project Settings dialog lists the actions once, and has no public way to refresh them.
	var dialogs: Array[Node] = (Engine.get_main_loop() as SceneTree).root.find_children("*", "ProjectSettingsEditor", true, false)
	var listed: bool = not dialogs.is_empty() and dialogs[0].has_method(&"_update_action_map_editor")
	if listed:
		dialogs[0].call(&"_update_action_map_editor")
	print("The salient_* actions are in Project > Project Settings > Input Map%s." % ("" if listed else ", once the project is reloaded"))


## Returns the first key or button of an action, as the player would call it.
static func describe(action: StringName) -> String:
	var events: Array[InputEvent] = InputMap.action_get_events(action) if InputMap.has_action(action) else ([] as Array[InputEvent])
	if events.is_empty():
		return String(action)
	var key := events[0] as InputEventKey
	return key.as_text_physical_keycode() if key and key.physical_keycode else events[0].as_text()


static func defaults() -> Dictionary[StringName, Array]:
	var all: Dictionary[StringName, Array] = {
		&"salient_move_forward": [_key(KEY_W), _axis(JOY_AXIS_LEFT_Y, -1.0)],
		&"salient_move_back": [_key(KEY_S), _axis(JOY_AXIS_LEFT_Y, 1.0)],
		&"salient_move_left": [_key(KEY_A), _axis(JOY_AXIS_LEFT_X, -1.0)],
		&"salient_move_right": [_key(KEY_D), _axis(JOY_AXIS_LEFT_X, 1.0)],
		&"salient_look_up": [_key(KEY_UP), _axis(JOY_AXIS_RIGHT_Y, -1.0)],
		&"salient_look_down": [_key(KEY_DOWN), _axis(JOY_AXIS_RIGHT_Y, 1.0)],
		&"salient_look_left": [_key(KEY_LEFT), _axis(JOY_AXIS_RIGHT_X, -1.0)],
		&"salient_look_right": [_key(KEY_RIGHT), _axis(JOY_AXIS_RIGHT_X, 1.0)],
		&"salient_jump": [_key(KEY_SPACE), _pad(JOY_BUTTON_A)],
		&"salient_sprint": [_key(KEY_SHIFT), _pad(JOY_BUTTON_LEFT_STICK)],
		&"salient_crouch": [_key(KEY_C), _key(KEY_CTRL), _pad(JOY_BUTTON_B)],
		&"salient_prone": [_key(KEY_Z), _pad(JOY_BUTTON_RIGHT_STICK)],
		&"salient_fire": [_mouse(MOUSE_BUTTON_LEFT), _axis(JOY_AXIS_TRIGGER_RIGHT, 1.0)],
		&"salient_aim": [_mouse(MOUSE_BUTTON_RIGHT), _axis(JOY_AXIS_TRIGGER_LEFT, 1.0)],
		&"salient_reload": [_key(KEY_R), _pad(JOY_BUTTON_X)],
		&"salient_use": [_key(KEY_E), _pad(JOY_BUTTON_Y)],
		&"salient_lean_left": [_key(KEY_Q), _pad(JOY_BUTTON_DPAD_LEFT)],
		&"salient_lean_right": [_key(KEY_E), _pad(JOY_BUTTON_DPAD_RIGHT)],
		&"salient_switch_seat": [_key(KEY_X), _pad(JOY_BUTTON_DPAD_DOWN)],
		&"salient_next_weapon": [_mouse(MOUSE_BUTTON_WHEEL_DOWN), _pad(JOY_BUTTON_RIGHT_SHOULDER)],
		&"salient_previous_weapon": [_mouse(MOUSE_BUTTON_WHEEL_UP), _pad(JOY_BUTTON_LEFT_SHOULDER)],
		&"salient_next_loadout": [_key(KEY_L), _pad(JOY_BUTTON_DPAD_UP)],
		&"salient_forgive": [_key(KEY_F6)],
	}
	for option: int in NetModeration._MAX_OPTIONS:
		all[StringName("salient_vote_%d" % (option + 1))] = [_key((KEY_F1 + option) as Key)]
	for slot: int in SalientLink.MAX_SLOTS:
		all[StringName("salient_weapon_%d" % (slot + 1))] = [_key((KEY_1 + slot) as Key)]
	return all


# Returns the default events of each action that bound lacks: the addon's, and then the game's.
static func _missing(declaration: NetDeclaration, bound: Dictionary[StringName, Array]) -> Dictionary[StringName, Array]:
	var missing: Dictionary[StringName, Array] = defaults()
	for action: StringName in bound:
		missing.erase(action)
	var all: Dictionary[StringName, Array] = bound.duplicate()
	all.merge(missing)
	var keys: Dictionary[StringName, Key] = GameKeys.choose(declaration, all)
	for action: StringName in keys:
		missing[action] = [] if keys[action] == KEY_NONE else [_key(keys[action])]
	return missing


static func _rivals_of_leaning(bound: Dictionary) -> Array[Key]:
	var rivals: Dictionary[StringName, Array] = {}
	for action: StringName in bound:
		if action not in LEANS and action != &"salient_use":
			rivals[action] = bound[action]
	return GameKeys.keys_in(rivals)


static func _is_one_of(event: InputEvent, keys: Array[Key]) -> bool:
	return event is InputEventKey and (event as InputEventKey).physical_keycode in keys


static func _key(code: Key) -> InputEvent:
	var event := InputEventKey.new()
	event.physical_keycode = code
	return _on_any_device(event)


static func _mouse(button: MouseButton) -> InputEvent:
	var event := InputEventMouseButton.new()
	event.button_index = button
	return _on_any_device(event)


static func _pad(button: JoyButton) -> InputEvent:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	return _on_any_device(event)


static func _axis(axis: JoyAxis, direction: float) -> InputEvent:
	var event := InputEventJoypadMotion.new()
	event.axis = axis
	event.axis_value = direction
	return _on_any_device(event)


static func _on_any_device(event: InputEvent) -> InputEvent:
	event.device = -1
	return event
