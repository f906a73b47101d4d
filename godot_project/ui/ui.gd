extends "res://ui/view.gd"
## Holds the views, hides them outside a match, and frees the mouse for those that need it.

## The mouse is free while any node of this group is visible. That also turns the controls off.
const POINTER_GROUP: StringName = &"needs_pointer"

var _pointing: bool = false

@onready var _match: Control = $Match
@onready var _menu: Control = $Menu


func _process(_delta: float) -> void:
	_match.visible = is_playing() and not _menu.visible
	var pointing: bool = get_tree().get_nodes_in_group(POINTER_GROUP).any(func(view: Control) -> bool: return view.is_visible_in_tree())
	if pointing:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif _pointing and get_window().has_focus():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	_pointing = pointing
