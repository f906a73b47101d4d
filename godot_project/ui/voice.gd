extends "res://ui/view.gd"
## The voice settings, beside the menu. Any panel of the group side_panels has their place while it is open.

@export var menu: Control


func _ready() -> void:
	(%Open as Button).toggled.connect((%Settings as Control).set_visible)


func _process(_delta: float) -> void:
	visible = menu.visible and not get_tree().get_nodes_in_group(&"side_panels").any(func(panel: Control) -> bool: return panel.visible)
