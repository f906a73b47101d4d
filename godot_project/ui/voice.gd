extends "res://ui/view.gd"
## The voice settings, beside the menu. The list of servers has their place while it is open.

@export var menu: Control
@export var browser: Control


func _ready() -> void:
	(%Open as Button).toggled.connect((%Settings as Control).set_visible)


func _process(_delta: float) -> void:
	visible = menu.visible and not browser.visible
