class_name NetDamage
extends RefCounted
## What dealt a hit or a kill, from [member NetClient.last_damage]. Read its properties, and do not set them.

## The values of [member cause].
enum Cause {
	UNKNOWN = 0, ## Nothing has been hit yet, or the replay does not say.
	BULLET = SalientLink.CAUSE_BULLET, ## A bullet.
	BLAST = SalientLink.CAUSE_BLAST, ## An explosion.
	FALL = SalientLink.CAUSE_FALL, ## A landing, or falling off the map.
	VEHICLE = SalientLink.CAUSE_VEHICLE, ## A crash, or being run over.
	SERVER = SalientLink.CAUSE_SERVER, ## An order of the mode or of an admin.
	GAME = SalientLink.CAUSE_GAME, ## One of the game's own mechanics.
	DROWNING = SalientLink.CAUSE_DROWNING, ## Too long under water.
	MELEE = SalientLink.CAUSE_MELEE, ## A blow of a melee weapon.
}

## The values of [member zone].
enum Zone {
	TORSO = SalientLink.ZONE_TORSO, ## The body. Damage that has no zone counts as this.
	HEAD = SalientLink.ZONE_HEAD, ## The head.
	LIMB = SalientLink.ZONE_LIMB, ## An arm or a leg.
}

## What kind of thing dealt it.
var cause: NetDamage.Cause = Cause.UNKNOWN
## The weapon's name in the rules, or empty if none was used.
var weapon: String = ""
## Where it landed on a player.
var zone: NetDamage.Zone = Zone.TORSO
## How far away the victim was, for your own kill with a bullet or a blow. Otherwise it is 0.
var distance: float = 0.0
