extends Node
## Chooses the weapon in hand, and the loadout of the next life.

@export var client: NetClient

## The wheel may turn several times before a tick takes the first.
var _slot: int = 0


func _ready() -> void:
	client.spawned.connect(func(_yaw: float) -> void: _slot = 0)


func _unhandled_input(event: InputEvent) -> void:
	var count: int = client.get_local_weapons().size() if event.is_pressed() else 0
	if count == 0 or Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		return
	if event.is_action_pressed(&"next_loadout"):
		var names: PackedStringArray = client.get_loadout_names()
		client.loadout = names[(maxi(names.find(client.loadout), 0) + 1) % names.size()]
	elif event.is_action_pressed(&"next_weapon"):
		_slot = posmod(_slot + 1, count)
	elif event.is_action_pressed(&"previous_weapon"):
		_slot = posmod(_slot - 1, count)
	for slot: int in count:
		if event.is_action_pressed("weapon_%d" % (slot + 1)):
			_slot = slot
	client.select_weapon(_slot)
