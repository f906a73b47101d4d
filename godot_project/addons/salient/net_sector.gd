class_name NetSector
extends RefCounted
## A part of the map that teams take from each other, from [member NetMatch.sectors]. Read its
## properties, and do not set them.

## What the server calls it, in chat too: the host's name for it, or else the map's. Show it in a [Label], never as
## BBCode.
var sector_name: String = ""
## Its centre, to a metre.
var position := Vector3.ZERO
## How far it reaches along its shorter side.
var radius: float = 0.0
## The team that holds it, or 0.
var owner_team: int = 0
## The team that is taking it, or 0.
var taker_team: int = 0
## That team's capture progress, from 0 to 1. It is updated every 3 seconds.
var progress: float = 0.0

var _open: Array[bool] = [false, false]


## Returns whether a team may take it now.
func is_open_to(team: int) -> bool:
	return team in [1, 2] and _open[team - 1]
