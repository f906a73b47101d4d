extends Label
## Names the last level node that a player in view has used. The scene connects their signals to it.


func _on_launched() -> void:
	text = "A jump pad has launched someone"


func _on_teleported() -> void:
	text = "A teleporter has moved someone"


func _on_taken(kind: SalientPickup.Kind) -> void:
	var kind_name: String = SalientPickup.Kind.keys()[kind]
	text = "A pickup is taken: %s" % kind_name.to_lower()
