extends VBoxContainer
## The last few kills. Names come from other players, so they go in Labels, which read no markup.

const MAX_ROWS: int = 6
const ROW_SECONDS: float = 6.0


## Adds a row of words, each in the colour at the same index.
func add_row(words: PackedStringArray, colors: PackedColorArray) -> void:
	var row := HBoxContainer.new()
	row.alignment = BoxContainer.ALIGNMENT_END
	row.mouse_filter = Control.MOUSE_FILTER_IGNORE
	row.add_theme_constant_override(&"separation", 8)
	for i: int in words.size():
		var label := Label.new()
		label.text = words[i]
		label.add_theme_color_override(&"font_color", colors[i])
		row.add_child(label)
	add_child(row)
	row.create_tween().tween_callback(row.queue_free).set_delay(ROW_SECONDS)

	if get_child_count() > MAX_ROWS:
		var oldest: Node = get_child(0)
		remove_child(oldest)
		oldest.queue_free()
