## Schedules the attempts to reconnect after a disconnection. The times are those of core/dial's Reconnector.

## How long after the loss an attempt may still begin.
const LIMIT_MSEC: int = 60000
## How long to wait for a lobby's server to restart before accepting another server.
const SAME_SERVER_MSEC: int = 15000
## Each wait is a random 0.5 to 1.5 times one of these, so that a match's players do not all reconnect at
## once. The first is short, as a dial itself keeps trying for 5 s. The second doubles while the server is
## busy.
const LOST_WAIT_MSEC: int = 500
const REFUSED_WAIT_MSEC: int = 2000
const LONGEST_WAIT_MSEC: int = 8000

## Why the player was disconnected from the match.
var cause: String
## How the last connection ended.
var reason: String
var failure: SalientLink.Failure
## Set while no connection is open.
var waiting: bool = false

var _began_msec: int = Time.get_ticks_msec()
var _next_msec: int = 0
var _busy_wait_msec: int = REFUSED_WAIT_MSEC
# A separate generator, as a game may give the global one the same seed for every player.
var _random := RandomNumberGenerator.new()


func _init(why: String) -> void:
	cause = why


## Starts the wait before the next attempt.
func schedule() -> void:
	var wait_msec: int = REFUSED_WAIT_MSEC
	if failure == SalientLink.FAILURE_CONNECTION_LOST:
		wait_msec = LOST_WAIT_MSEC
	elif failure == SalientLink.FAILURE_SERVER_BUSY:
		wait_msec = _busy_wait_msec
		_busy_wait_msec = mini(2 * _busy_wait_msec, LONGEST_WAIT_MSEC)
	waiting = true
	_next_msec = Time.get_ticks_msec() + roundi(wait_msec * _random.randf_range(0.5, 1.5))


func is_due() -> bool:
	return waiting and Time.get_ticks_msec() >= _next_msec


func is_overdue() -> bool:
	return Time.get_ticks_msec() - _began_msec >= SAME_SERVER_MSEC


func is_over() -> bool:
	return Time.get_ticks_msec() - _began_msec > LIMIT_MSEC


## Returns whether the lobby's reservation may still be valid.
func seat_may_hold() -> bool:
	return failure in [SalientLink.FAILURE_CONNECTION_LOST, SalientLink.FAILURE_SERVER_BUSY]
