extends RefCounted
## Says what a weapon or a vehicle should sound and look like, from its rules. So a game's own need no setting.

## The damage from which a gun sounds heavier than a rifle, and below which it sounds lighter.
const SNIPER_DAMAGE: float = 60.0
const RIFLE_DAMAGE: float = 26.0
const HEAVY_MAGAZINE: int = 60
## The speeds of a projectile below which it is thrown, and from which it comes from a cannon.
const THROW_MPS: float = 35.0
const CANNON_MPS: float = 120.0
const HEAVY_VEHICLE_KG: float = 3000.0


class _Weapon:
	## The kind of sound that it makes: shot, launch, swing or build.
	var kind: String = "shot"
	var variety: String = "rifle"
	var launches: String = ""
	var reload_s: float = 0.0


class _Vehicle:
	var variety: String = "light"
	var top_speed_mps: float = 1.0
	var is_tracked: bool = false


var _client: NetClient
var _weapons: Dictionary[String, _Weapon] = {}
var _vehicles: Dictionary[String, _Vehicle] = {}


func _init(client: NetClient) -> void:
	_client = client


## Reads the rules of the match that the client has joined.
func read_rules() -> void:
	_weapons.clear()
	_vehicles.clear()
	var weapons: Dictionary = _client.get_rule(&"weapons", {})
	for weapon_name: String in weapons:
		var rules: Dictionary = weapons[weapon_name]
		_weapons[weapon_name] = _describe_weapon(rules)
	var vehicles: Dictionary = _client.get_rule(&"vehicles", {})
	for vehicle_name: String in vehicles:
		var rules: Dictionary = vehicles[vehicle_name]
		var described := _Vehicle.new()
		described.variety = "heavy" if rules["mass_kg"] >= HEAVY_VEHICLE_KG else "light"
		described.top_speed_mps = rules["top_speed_mps"]
		described.is_tracked = rules["tracked"]
		_vehicles[vehicle_name] = described


func weapon(weapon_name: String) -> _Weapon:
	return _weapons[weapon_name] if _weapons.has(weapon_name) else _Weapon.new()


func vehicle(vehicle_name: String) -> _Vehicle:
	return _vehicles[vehicle_name] if _vehicles.has(vehicle_name) else _Vehicle.new()


func _describe_weapon(rules: Dictionary) -> _Weapon:
	var described := _Weapon.new()
	described.launches = rules["launches"]
	described.reload_s = rules["reload_s"]
	if rules["melee"]:
		described.kind = "swing"
	elif rules["builds"]:
		described.kind = "build"
	elif described.launches:
		var speed: float = _client.get_rule("projectiles.%s.speed_mps" % described.launches)
		described.kind = "launch"
		described.variety = "throw" if speed < THROW_MPS else "rocket" if speed < CANNON_MPS else "cannon"
	elif rules["pellets"] > 1:
		described.variety = "shotgun"
	elif rules["damage"] >= SNIPER_DAMAGE:
		described.variety = "sniper"
	elif rules["damage"] < RIFLE_DAMAGE:
		described.variety = "light"
	elif rules["magazine"] >= HEAVY_MAGAZINE:
		described.variety = "heavy"
	return described
