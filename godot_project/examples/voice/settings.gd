extends PanelContainer
## Shows the voice settings while the mouse is free.


func _process(_delta: float) -> void:
	visible = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
