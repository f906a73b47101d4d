extends VBoxContainer
## The last few kills.

const MAX_LINES: int = 5
const LIFETIME_S: float = 6.0
const OWN := Color(1.0, 0.8, 0.3)

@export var client: NetClient


func _ready() -> void:
	client.player_killed.connect(_on_player_killed)


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var attacker: NetPlayer = client.get_player(attacker_id)
	var victim: NetPlayer = client.get_player(victim_id)
	if victim == null:
		return
	var line := Label.new()
	line.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	line.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	line.text = _describe(attacker, victim, client.last_damage)
	if client.local_player in [attacker, victim]:
		line.modulate = OWN
	add_child(line)
	line.create_tween().tween_callback(line.queue_free).set_delay(LIFETIME_S)
	if get_child_count() > MAX_LINES:
		get_child(0).free()


func _describe(attacker: NetPlayer, victim: NetPlayer, damage: NetDamage) -> String:
	if victim.is_enemy(attacker):
		return "%s  [%s]  %s" % [attacker.player_name, damage.weapon.capitalize(), victim.player_name]
	match damage.cause:
		NetDamage.Cause.BLAST:
			return "%s blew themselves up" % victim.player_name
		NetDamage.Cause.GAME:
			return "%s melted" % victim.player_name
	return "%s fell" % victim.player_name
