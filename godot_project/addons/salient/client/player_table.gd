## The players in view, a column for each value. Row 0 is the local player.

var ids: PackedInt64Array = [0]
var teams: PackedInt32Array = [0]
var positions: PackedVector3Array = [Vector3.ZERO]
var velocities: PackedVector3Array = [Vector3.ZERO]
## Each player's aim. Its yaw is that of the body.
var aims: PackedVector3Array = [Vector3.ZERO]
## How far the body is turned from the aim in x, and the distance of a wall in y.
var clearances: PackedVector3Array = [Vector3.ZERO]
var eyes: PackedVector3Array = [Vector3.ZERO]
## The stride in x, the progress of a reload in y, and the lean in z.
var motions: PackedVector3Array = [Vector3.ZERO]
var flags: PackedInt32Array = [0]
var stances: PackedInt32Array = [0]
## Indices into weapon_names, or -1.
var weapons: PackedInt32Array = [-1]
var weapon_names: PackedStringArray = []
var vehicle_ids: PackedInt64Array = [0]
## One column for each SalientLink.PlayerColumn, one after another. It is empty outside a match.
var _columns := PackedInt32Array()

## These values exist only for the local player.
var recoil := Vector3.ZERO
var zoom: float = 1.0
var spread: float = 0.0
var aim_progress: float = 0.0


## Takes the arrays of gdext/player_table.go, which describes them.
func read(all_ids: PackedInt64Array, numbers: PackedInt32Array, vectors: PackedVector3Array) -> void:
	var n: int = all_ids.size() >> 1
	ids = all_ids.slice(0, n)
	vehicle_ids = all_ids.slice(n)
	teams = numbers.slice(0, n)
	flags = numbers.slice(n, 2 * n)
	stances = numbers.slice(2 * n, 3 * n)
	weapons = numbers.slice(3 * n, 4 * n)
	_columns = numbers.slice(4 * n)
	positions = vectors.slice(0, n)
	velocities = vectors.slice(n, 2 * n)
	aims = vectors.slice(2 * n, 3 * n)
	clearances = vectors.slice(3 * n, 4 * n)
	eyes = vectors.slice(4 * n, 5 * n)
	motions = vectors.slice(5 * n, 6 * n)
	recoil = vectors[-2]
	zoom = vectors[-1].x
	spread = vectors[-1].y
	aim_progress = vectors[-1].z


func get_number(column: SalientLink.PlayerColumn, row: int) -> int:
	return 0 if _columns.is_empty() else _columns[column * ids.size() + row]
