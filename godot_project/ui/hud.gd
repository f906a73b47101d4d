extends "res://ui/view.gd"
## The living player's health, weapons and location.

const STANCES: Array[String] = ["", "  ·  Crouching", "  ·  Prone"]
const LOW_HEALTH: int = 30
const WARNING := Color(1.0, 0.45, 0.35)
const FAINT := Color(1.0, 1.0, 1.0, 0.75)

@onready var _team: Label = %Team
@onready var _health: Label = %Health
@onready var _bar: ProgressBar = %Bar
@onready var _ammo: Label = %Ammo
@onready var _spare: Label = %Spare
@onready var _weapons: Control = %Weapons
@onready var _supplies: Label = %Supplies
@onready var _arms: Control = $Arms
@onready var _place: Label = $Place


func _ready() -> void:
	client.spawned.connect(_on_spawned.unbind(1))
	client.connected_to_server.connect(_place.set_text.bind(""))
	client.trigger_entered.connect(func(trigger_name: String) -> void: _place.text = trigger_name.capitalize())
	client.trigger_left.connect(_on_trigger_left)


func _process(_delta: float) -> void:
	var player: NetLocalPlayer = client.local_player
	visible = player.alive and not Mechanics.is_downed(client, player)
	if not visible:
		return
	_team.text = _describe(player)
	_team.self_modulate = color_of(player.id)
	_health.text = str(player.health)
	_bar.max_value = maxf(_bar.max_value, player.health)
	_bar.value = player.health
	_bar.modulate = WARNING if player.health <= LOW_HEALTH else Color.WHITE
	_ammo.text = "Reloading" if player.reloading else str(player.ammo)
	_ammo.modulate = WARNING if player.ammo * 5 <= player.magazine_size and not player.reloading else Color.WHITE
	_spare.text = "/ %d" % player.spare_ammo if player.spare_ammo >= 0 else ""
	_ammo.visible = player.magazine_size > 0
	_spare.visible = _ammo.visible
	_supplies.text = "[%s] Map" % Actions.describe(&"demo_map")
	if Mechanics.has(client, &"bleeding.bandages"):
		_supplies.text = "Bandages: %d  ·  %s" % [player.get_field(&"bleeding.bandages", 0), _supplies.text]
	_arms.visible = can_shoot(player)
	_list_weapons(player)


func _describe(player: NetLocalPlayer) -> String:
	var text: String = "%s  ·  %s" % [team_name(player.team), player.loadout.capitalize()]
	if next_loadout() != player.loadout:
		text += " (next life: %s)" % next_loadout().capitalize()
	if player.swimming:
		return text + "  ·  Swimming"
	return text if player.vehicle_id != 0 else text + STANCES[player.stance]


func _list_weapons(player: NetLocalPlayer) -> void:
	var guns: PackedStringArray = _guns_of_seat(player)
	var weapons: PackedStringArray = guns if guns else player.weapons
	var held: int = guns.find(player.weapon) if guns else player.weapon_slot
	trim(_weapons, weapons.size())
	for slot: int in weapons.size():
		var row: Label = _weapons.get_child(slot) if slot < _weapons.get_child_count() else add_label(_weapons, "")
		row.visible = not weapons[slot].is_empty()
		row.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		row.text = "%s   %d" % [weapons[slot].capitalize(), slot + 1]
		row.modulate = Color.GOLD if slot == held else FAINT


func _guns_of_seat(player: NetLocalPlayer) -> PackedStringArray:
	var vehicle: NetEntity = client.get_entity(player.vehicle_id)
	return vehicle.get_turret(player.seat).weapons if player.on_gun and vehicle != null else PackedStringArray()


# A life starts at full health, so this learns the maximum that the rules set.
func _on_spawned() -> void:
	_bar.max_value = maxi(client.local_player.health, 1)


func _on_trigger_left(trigger_name: String) -> void:
	if _place.text == trigger_name.capitalize():
		_place.text = ""
