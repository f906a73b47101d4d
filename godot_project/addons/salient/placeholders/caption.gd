extends Label
## A line of plain text that can be read against any picture, laid over the whole screen.

const MARGIN: float = 20.0


func _init(across: HorizontalAlignment, down: VerticalAlignment, font_size: int) -> void:
	horizontal_alignment = across
	vertical_alignment = down
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label_settings = LabelSettings.new()
	label_settings.font_size = font_size
	label_settings.outline_size = 6
	label_settings.outline_color = Color(0.0, 0.0, 0.0, 0.8)
	set_anchors_preset(PRESET_FULL_RECT)
	offset_left = MARGIN
	offset_top = MARGIN
	offset_right = -MARGIN
	offset_bottom = -MARGIN
