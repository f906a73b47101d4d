class_name NetShot
extends RefCounted
## The path of one bullet or pellet, from [signal NetCues.round_fired].

## Who fired it.
var shooter_id: int = 0
## The weapon's name in the rules.
var weapon: String = ""
## The number that its impacts have as [member NetHit.bullet].
var bullet: int = 0
## Where it starts: at the shooter's eye, or at the breech of a mounted gun.
var from := Vector3.ZERO
## Where it ends. One that flies may be stopped sooner, as an impact then says.
var to := Vector3.ZERO
## How long it flies. It is 0 for a ray, which hits at once.
var seconds: float = 0.0
## The velocity with which one that flies starts.
var velocity := Vector3.ZERO
## How fast one that flies accelerates downwards.
var drop: float = 0.0


## Returns where it is some seconds after the shot.
func get_position(after_seconds: float) -> Vector3:
	if after_seconds >= seconds:
		return to
	var time: float = maxf(after_seconds, 0.0)
	return from + velocity * time + Vector3.DOWN * (drop * time * time / 2.0)
