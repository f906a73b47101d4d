class_name NetLocalPlayer
extends NetPlayer
## The player at this machine: [member NetClient.local_player].
##
## All of it is predicted, so it responds to the controls at once, and corrections are smoothed.

## The feet exactly as the server last reported them, so about a round trip old. At rest
## [member Node3D.position] equals it bit for bit.
var server_position: Vector3:
	get:
		return _link.get_local_server_position()
## The player's health, which is 0 when dead.
var health: int:
	get:
		return _link.get_local_health()
## Whether the eye is under water.
var underwater: bool:
	get:
		return _link.get_water_depth(eye_position) > 0.0
## What their next round would hit, before spread and drop. On a turret, which lags behind the aim, draw a reticle there.
var gun_point: Vector3:
	get:
		var muzzle: PackedVector3Array = _link.get_local_muzzle()
		var far: Vector3 = muzzle[0] + muzzle[1] * NetSpace._AIM_RANGE_M
		var hit: Array = _link.cast_ray(muzzle[0], far, NetSpace.Mask.SOLID)
		return far if hit.is_empty() else hit[0]
## The share of their breath that is left, from 1 to 0. At 0 they are drowning.
var breath: float:
	get:
		return _link.get_local_breath()
## How long a dead player still waits. A mode that spawns in waves may add to it.
var seconds_to_respawn: float:
	get:
		return _link.get_local_seconds_to_respawn()
## The [NetEntity] that the use button would work on, or 0.
var usable_id: int:
	get:
		return _link.get_local_usable_id()
## The [NetEntity] that the player stands on, or 0. Controls of your own should turn the aim as it turns.
var carrier_id: int:
	get:
		return _link.get_local_carrier_id()
## This life's loadout, which differs from [member NetClient.loadout] if that has changed since the spawn.
var loadout: String:
	get:
		return _link.get_local_loadout()
## The weapon in each slot: the loadout's, or what a mode has given. A slot that it has emptied has an empty name.
## While they are [member NetPlayer.on_gun], these are the turret's guns.
var weapons: PackedStringArray:
	get:
		return _link.get_local_weapons()
## The slot of the weapon in hand.
var weapon_slot: int:
	get:
		return _link.get_local_weapon_slot()
## The rounds in the magazine.
var ammo: int:
	get:
		return _link.get_local_ammo()
## The magazine's capacity, or 0 for a weapon that is never reloaded.
var magazine_size: int:
	get:
		return _link.get_local_magazine_size()
## The rounds carried outside the magazine, or -1 if they never run out.
var spare_ammo: int:
	get:
		return _link.get_local_spare_ammo()
## How far the sights are up, from 0 to 1.
var aim_progress: float:
	get:
		return _table.aim_progress
## The camera's magnification; at least 1.
var zoom: float:
	get:
		return _table.zoom
## The recoil as pitch, yaw and 0. Bullets follow it. Add it to a camera's rotation, but not to the input.
var recoil: Vector3:
	get:
		return _table.recoil
## Half the width of the cone that the next bullet leaves in, in radians.
var spread: float:
	get:
		return _table.spread
