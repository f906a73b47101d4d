@tool
@icon("client/icon.svg")
class_name SalientGame
extends Resource
## A game's mechanics, modes, rules and settings, for [member NetClient.game].
##
## Save it to a file to share it among levels. Play runs it on the local server, and an export writes it to the server's
## folder. A server that is elsewhere has its own, and never reads this one.

# Godot saves only what differs from the defaults below, so they are part of the format: see docs/reference/formats.md.
const _VERSION: int = 1
const _LIBRARY: String = "res://addons/salient/library/%s.gd"
# Each is the name of a switch below, and of a script of the library.
const _SWITCHES: Array[StringName] = [
	&"double_jump", &"dash", &"slide", &"vault", &"stamina", &"regeneration",
	&"bleeding", &"downed", &"suppression", &"ping",
]
const _LIBRARY_MODES: Array[String] = ["capture_the_flag"]

## The version of the format that it was saved in. Its default is no version, so that each saved file has one.
@export_storage var version: int = 0

## The mechanics and modes that every level has, beside those on nodes in its scene. The exported variables of each
## appear below, under its name. A node's value takes the place of the one here.
@export var scripts: Array[Script] = []:
	set(value):
		scripts = value
		notify_property_list_changed()
## Movement, weapons, vehicles and loadouts. If empty, they are the defaults.
@export var rules: SalientRules

@export_group("Library")
## A second jump, in the air.
@export var double_jump: bool = false:
	set(value):
		double_jump = value
		notify_property_list_changed()
## A short burst of speed, on the action [code]salient_dash[/code].
@export var dash: bool = false:
	set(value):
		dash = value
		notify_property_list_changed()
## Crouching in a sprint slides.
@export var slide: bool = false:
	set(value):
		slide = value
		notify_property_list_changed()
## Jumping at a fence, a window or a ledge climbs it.
@export var vault: bool = false:
	set(value):
		vault = value
		notify_property_list_changed()
## Sprinting and the moves above tire a player.
@export var stamina: bool = false:
	set(value):
		stamina = value
		notify_property_list_changed()
## Health comes back after a while.
@export var regeneration: bool = false:
	set(value):
		regeneration = value
		notify_property_list_changed()
## Wounds bleed until they are bandaged, with [code]salient_bandage[/code].
@export var bleeding: bool = false:
	set(value):
		bleeding = value
		notify_property_list_changed()
## A player who would die is downed, and a teammate can revive them with [code]salient_revive[/code].
@export var downed: bool = false:
	set(value):
		downed = value
		notify_property_list_changed()
## Shots that pass close by shake a player's aim.
@export var suppression: bool = false:
	set(value):
		suppression = value
		notify_property_list_changed()
## Players mark places for their team, with [code]salient_ping[/code].
@export var ping: bool = false:
	set(value):
		ping = value
		notify_property_list_changed()

@export_group("Match")
## The mode, which for a script is its file's name without [code].gd[/code]. If empty, it is the first among the
## scripts, or else deathmatch.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "deathmatch,free_for_all,warfare,capture_the_flag") var mode: String = "":
	set(value):
		var lists_others: bool = (mode in _LIBRARY_MODES) or (value in _LIBRARY_MODES)
		mode = value
		if lists_others:
			notify_property_list_changed()
## How many teams play, from 2. With 0 it is what the mode has, or else two.
@export_range(0, 16) var teams: int = 0
## The score of a team, or in a free-for-all of a player, that ends a match. 0 is no limit.
@export_range(0, 1000, 1, "or_greater") var score_limit: int = 0
## How long a match lasts. 0 is no limit.
@export_range(0, 7200, 1, "or_greater", "suffix:s") var length_s: int = 1200
## How long the results are shown.
@export_range(1, 600, 1, "suffix:s") var results_s: int = 15
## Keeps the teams even.
@export var team_balance: bool = true

@export_group("Exported Server")
## The scenes that the server plays in turn. If empty, it plays the scene that its folder is written from.
@export_file("*.tscn", "*.scn") var levels: Array[String] = []
## The name that a list of servers shows.
@export_placeholder("Salient server") var server_name: String = ""
## Further players are told that the server is full.
@export_range(1, 512) var max_players: int = 128
## Keeps this many seats filled with bots while anyone is playing. Play has [member NetClient.bots] instead.
@export_range(0, 512) var fill_bots: int = 0
## How well bots fight, also in Play.
@export_enum("easy", "normal", "hard") var bot_skill: String = "normal"
## The players that the warm-up's countdown waits for. Play has no warm-up.
@export_range(1, 512) var min_players: int = 2
## How long that countdown lasts.
@export_range(0, 3600, 1, "suffix:s") var warmup_s: int = 15

## For each script, the exported variables that differ from its own values.
@export_storage var _exports: Dictionary[Script, Dictionary] = {}


func _init() -> void:
	version = _VERSION


func _get_property_list() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for script: Script in _all_scripts():
		if script == null:
			continue
		var prefix: String = _prefix_of(script)
		properties.append({"name": prefix.trim_suffix("/").capitalize(), "type": TYPE_NIL, "usage": PROPERTY_USAGE_GROUP, "hint_string": prefix})
		for property: Dictionary in script.get_script_property_list():
			if property["usage"] & PROPERTY_USAGE_EDITOR != 0:
				properties.append(property.merged({"name": prefix + property["name"], "usage": PROPERTY_USAGE_EDITOR}, true))
	return properties


func _get(property: StringName) -> Variant:
	var script: Script = _script_of(property)
	if script == null:
		return null
	var tuned: Dictionary = _exports.get(script, {})
	return tuned.get(property.get_slice("/", 1), _property_get_revert(property))


func _set(property: StringName, value: Variant) -> bool:
	var script: Script = _script_of(property)
	if script == null:
		return false
	var tuned: Dictionary = _exports.get_or_add(script, {})
	var default: Variant = _property_get_revert(property)
	tuned[property.get_slice("/", 1)] = value
	if typeof(value) == typeof(default) and value == default:
		tuned.erase(property.get_slice("/", 1))
	return true


func _property_can_revert(property: StringName) -> bool:
	return _script_of(property) != null


func _property_get_revert(property: StringName) -> Variant:
	var script: Script = _script_of(property)
	return script.get_property_default_value(property.get_slice("/", 1)) if script != null else null


# A script that has left the list must not stay a dependency of the file.
func _validate_property(property: Dictionary) -> void:
	if property["name"] == "_exports" and Engine.is_editor_hint():
		for script: Script in _exports.keys():
			if script not in _all_scripts():
				_exports.erase(script)


# Returns the game's scripts, and those of the library that are switched on and that none of them replaces.
func _all_scripts() -> Array[Script]:
	var all: Array[Script] = scripts.duplicate()
	var names: Array = _SWITCHES.filter(get) + _LIBRARY_MODES.filter(func(known: String) -> bool: return known == mode)
	for script_name: String in names:
		if not scripts.any(func(own: Script) -> bool: return own != null and _prefix_of(own) == script_name + "/"):
			all.append(load(_LIBRARY % script_name))
	return all


static func _prefix_of(script: Script) -> String:
	return script.resource_path.get_file().get_basename() + "/"


func _script_of(property: StringName) -> Script:
	if not property.contains("/"):
		return null
	for script: Script in _all_scripts():
		if script != null and property.begins_with(_prefix_of(script)):
			return script
	return null


# The keys are those of the server's settings file.
func _settings() -> Dictionary:
	var settings: Dictionary = {
		"max_players": max_players, "fill_bots": fill_bots, "bot_skill": bot_skill,
		"match": {
			"teams": teams, "score_limit": score_limit, "length_s": length_s, "results_s": results_s,
			"team_balance": team_balance, "min_players": mini(min_players, max_players), "warmup_s": warmup_s,
		},
	}
	if mode:
		settings["mode"] = mode
	if server_name:
		settings["name"] = server_name
	return settings
