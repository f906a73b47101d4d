extends Control
## Health, weapons, the dash, the race for frags, and a line in the middle for what has just happened.

const STREAK_NAMES: Dictionary[int, String] = {3: "is on a roll", 5: "is on a rampage", 10: "is unstoppable"}
const LOW_HEALTH: int = 30
const DANGER := Color(1.0, 0.3, 0.25)
const NOTICE_S: float = 2.0

@export var client: NetClient

var _notice_left_s: float = 0.0

@onready var _vitals: Control = %Vitals
@onready var _health: Label = %Health
@onready var _health_bar: ProgressBar = %HealthBar
@onready var _dash_bar: ProgressBar = %DashBar
@onready var _ammo: Label = %Ammo
@onready var _weapons: Control = %Weapons
@onready var _race: Label = %Race
@onready var _notice: Label = %Notice
@onready var _hurt: Control = %Hurt
@onready var _hit_mark: Control = %HitMark


func _ready() -> void:
	client.player_hit.connect(_on_player_hit)
	client.player_killed.connect(_on_player_killed)
	client.get_event(&"frag_match.streak_reached").connect(_on_streak_reached)


func _process(delta: float) -> void:
	visible = client.get_state() == NetClient.State.CONNECTED
	if not visible:
		return
	var player: NetLocalPlayer = client.local_player
	_vitals.visible = player.alive
	_show_health(player)
	_show_weapons(player)
	_show_race(player)
	_hurt.modulate.a = move_toward(_hurt.modulate.a, 0.0, 2.0 * delta)
	_hit_mark.modulate.a = move_toward(_hit_mark.modulate.a, 0.0, 4.0 * delta)
	_notice_left_s -= delta
	_notice.modulate.a = clampf(4.0 * _notice_left_s, 0.0, 1.0)


func _show_health(player: NetLocalPlayer) -> void:
	_health.text = str(player.health)
	_health.modulate = DANGER if player.health <= LOW_HEALTH else Color.WHITE
	_health_bar.max_value = client.get_rule(&"body.health")
	_health_bar.value = player.health
	var wait: float = client.get_rule(&"dash.wait")
	var cooldown: float = player.get_field(&"dash.cooldown", 0.0)
	_dash_bar.ratio = 1.0 - cooldown / wait


func _show_weapons(player: NetLocalPlayer) -> void:
	_ammo.text = "∞" if player.spare_ammo < 0 or player.magazine_size == 0 else str(player.ammo + player.spare_ammo)
	for slot: int in _weapons.get_child_count():
		var label: Label = _weapons.get_child(slot)
		var weapon: String = player.weapons[slot] if slot < player.weapons.size() else ""
		label.text = "%s  %d" % [weapon.capitalize(), slot + 1]
		label.visible = not weapon.is_empty()
		label.modulate.a = 1.0 if slot == player.weapon_slot else 0.6


func _show_race(player: NetLocalPlayer) -> void:
	var best: int = 0
	for other: NetPlayer in client.get_players():
		if other != player:
			best = maxi(best, other.score)
	var seconds: int = ceili(client.match_state.seconds_left)
	var limit: int = client.match_state.get_field(&"frag_match.frag_limit", 0)
	var frags: String = "%d of %d" % [player.score, limit] if limit > 0 else str(player.score)
	_race.text = "Frags %s     %d:%02d     Best rival %d" % [frags, floori(seconds / 60.0), seconds % 60, best]


func _announce(line: String) -> void:
	_notice.text = line
	_notice_left_s = NOTICE_S


func _on_player_hit(attacker_id: int, victim_id: int, _damage: int) -> void:
	if victim_id == client.local_player.id:
		_hurt.modulate.a = 1.0
	elif attacker_id == client.local_player.id:
		_hit_mark.modulate.a = 1.0


func _on_player_killed(attacker_id: int, victim_id: int) -> void:
	var attacker: NetPlayer = client.get_player(attacker_id)
	var victim: NetPlayer = client.get_player(victim_id)
	if victim == client.local_player:
		_announce("Fragged by %s" % attacker.player_name if victim.is_enemy(attacker) else "You died")
	elif attacker == client.local_player and victim != null:
		_announce("You fragged %s" % victim.player_name)


func _on_streak_reached(_source_id: int, player_id: int, frags: int) -> void:
	var player: NetPlayer = client.get_player(player_id)
	if player != null:
		_announce("%s %s" % [player.player_name, STREAK_NAMES[frags]])
