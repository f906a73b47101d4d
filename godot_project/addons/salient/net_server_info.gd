class_name NetServerInfo
extends RefCounted
## What a server has told a [NetBrowser] of itself.
##
## Its name, map and mode are a stranger's text, cut to one line of 64 characters. Show them in a [Label], never as BBCode.

## Where it answered, as HOST:PORT. Give it to [method NetClient.connect_to_server].
var address: String = ""
## The name that its host has given it.
var server_name: String = ""
## The map that it is playing.
var map: String = ""
## The mode that it is playing.
var mode: String = ""
## How many people play on it, or are loading its map.
var players: int = 0
## How many of its own bots play. They make way for people.
var bots: int = 0
## How many seats it has.
var max_players: int = 0
## How many wait for a seat.
var queued: int = 0
## Whether it asks for a password.
var has_password: bool = false
## Whether it has voice chat.
var has_voice: bool = false
## How long its answer took.
var round_trip_ms: float = 0.0
## Tells the player why this client cannot join it: it has another game or version, or is closing or full. It is
## otherwise empty.
var problem: String = ""
## Whether there is no [member problem]. A wrong password, a ban or a reserved seat can still turn the player away.
var can_join: bool:
	get:
		return problem.is_empty()
