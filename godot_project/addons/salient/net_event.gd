class_name NetEvent
extends RefCounted
## Where one of the game's events came from, from [member NetClient.last_event]. Read its properties, and do not set
## them.

## Its name, as [method NetClient.get_event] takes it.
var event_name: StringName = &""
## The player or the entity that emitted it. It is 0 for the match, and for a source that is hidden from you.
var source_id: int = 0
## That player, or the entity's owner, or 0.
var player_id: int = 0
## The source's team, or 0.
var team: int = 0
## Where the source was, or zero.
var position := Vector3.ZERO
## For an event that is only predicted, its number in [signal NetClient.effect_confirmed] or
## [signal NetClient.effect_cancelled]. It is 0 for one from the server.
var effect: int = 0
