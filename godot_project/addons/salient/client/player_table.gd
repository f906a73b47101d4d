## The players in view, a column for each value. Row 0 is the local player.

var ids: PackedInt64Array = [0]
var teams: PackedInt32Array = [0]
var positions: PackedVector3Array = [Vector3.ZERO]
var velocities: PackedVector3Array = [Vector3.ZERO]
var aims: PackedVector3Array = [Vector3.ZERO]
var flags: PackedInt32Array = [0]
var stances: PackedInt32Array = [0]
## Indices into weapon_names, or -1.
var weapons: PackedInt32Array = [-1]
var weapon_names: PackedStringArray = []
var vehicle_ids: PackedInt64Array = [0]
var seats: PackedInt32Array = [0]


func read(link: SalientLink) -> void:
	teams = link.get_player_teams()
	positions = link.get_player_positions()
	velocities = link.get_player_velocities()
	aims = link.get_player_aims()
	flags = link.get_player_flags()
	stances = link.get_player_stances()
	weapons = link.get_player_weapons()
	vehicle_ids = link.get_player_vehicle_ids()
	seats = link.get_player_seats()
