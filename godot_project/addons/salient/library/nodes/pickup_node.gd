@tool
@icon("../../nodes/icons/trigger.svg")
class_name SalientPickup
extends "res://addons/salient/library/nodes/placed.gd"
## Health, ammunition or a weapon, which a player takes by walking into its box if they have a use for it.
##
## It is hidden, with its children, until it comes back.

## A player whom you can see has taken it. For your own, it comes at once.
signal taken(kind: SalientPickup.Kind)

enum Kind { HEALTH, AMMO, WEAPON }

const _COLORS: Array[Color] = [Color(0.2, 0.9, 0.3), Color(1.0, 0.75, 0.1), Color(0.2, 0.6, 1.0)]
## The sizes of the bars that make up the plain shape of each kind.
const _BARS: Array[Array] = [
	[Vector3(0.6, 0.2, 0.2), Vector3(0.2, 0.6, 0.2)],
	[Vector3(0.5, 0.3, 0.3), Vector3(0.3, 0.4, 0.06)],
	[Vector3(0.9, 0.08, 0.08), Vector3(0.35, 0.2, 0.1)],
]
## In radians a second.
const _SPIN: float = 1.5

@export var kind: SalientPickup.Kind = Kind.HEALTH:
	set(value):
		kind = value
		notify_property_list_changed()
		_changed()
## Points of health, or for ammunition the percentage of what each of the player's weapons starts with.
@export_range(1, 255) var amount: int = 50
## The name of one of the rules' weapons. A player who has it already gets its ammunition.
@export var weapon: StringName = &"":
	set(value):
		weapon = value
		_changed()
## The slot that the weapon goes in, from 0. With -1 it is the first that is empty, or else the one in hand.
@export_range(-1, 5) var slot: int = -1
## How long it takes to come back. With 0 it never does.
@export_range(0.0, 3600.0, 0.5, "suffix:s") var respawn_time: float = 20.0

var _was_available: bool = true


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		set_process_internal(not Engine.is_editor_hint())
	elif what == NOTIFICATION_INTERNAL_PROCESS and _mechanic != null:
		_visual.rotate_y(_SPIN * get_process_delta_time())
		if is_available() != _was_available:
			_was_available = is_available()
			visible = _was_available


## Whether it is there to be taken, as far as you are told.
func is_available() -> bool:
	return _mechanic == null or _mechanic.get(&"available")


func _validate_property(property: Dictionary) -> void:
	if property["name"] in (["amount"] if kind == Kind.WEAPON else ["weapon", "slot"]):
		property["usage"] = PROPERTY_USAGE_NO_EDITOR


func _default_size() -> Vector3:
	return Vector3.ONE


func _mechanic_name() -> String:
	return "pickup"


func _signal_name() -> StringName:
	return &"taken"


func _get_values() -> Dictionary:
	var values: Dictionary = super().merged({"kind": kind, "respawn_time": respawn_time})
	return values.merged({"weapon": weapon, "slot": slot} if kind == Kind.WEAPON else {"amount": amount})


func _salient_flaws() -> PackedStringArray:
	var flaws: PackedStringArray = super()
	if kind == Kind.WEAPON and weapon.is_empty():
		flaws.append("it gives nothing; set its Weapon to the name of one in the rules")
	return flaws


func _plain_mesh() -> Mesh:
	var bars := SurfaceTool.new()
	for bar: Vector3 in _BARS[kind]:
		bars.append_from(_box_mesh(bar), 0, Transform3D.IDENTITY)
	return bars.commit()


func _plain_color() -> Color:
	return _COLORS[kind]
