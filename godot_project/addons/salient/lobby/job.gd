## One thing that is asked of a lobby, over any number of requests. Its first failure sticks, and
## makes the later requests return at once with nothing.

## The code of a failure after which the lobby may or may not have done what was asked.
const UNANSWERED: String = "unanswered"

## A POST to this path fails with UNANSWERED, where another would be repeated.
var unrepeatable: String = ""
## How long a lobby may be down or busy before a request fails.
var patience_msec: int
## A line for the player while a request has to be tried again.
var setback: String = ""
var cancelled: bool = false
## For the player. It is empty until the job fails.
var problem: String = ""
## The lobby's word for its refusal, such as "not_found".
var code: String = ""


func _init(patience: int) -> void:
	patience_msec = patience


func is_ok() -> bool:
	return not cancelled and problem.is_empty()


func fail(text: String, refusal: String = "") -> void:
	if is_ok():
		problem = text
		code = refusal


## Takes back the failure if it is that refusal, and returns whether it was.
func forgive(refusal: String) -> bool:
	if code != refusal:
		return false
	problem = ""
	code = ""
	return true
