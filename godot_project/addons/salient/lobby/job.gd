## One operation on a lobby, which may take several requests. After its first failure, its later requests
## return at once with nothing.

## The code of a failure after which the lobby may or may not have done what was asked.
const UNANSWERED: String = "unanswered"

## A POST to this path is not retried: it fails with UNANSWERED instead.
var unrepeatable: String = ""
## How long a request is retried while the lobby is down or busy.
var retry_for_msec: int
## A line for the player while a request is being retried.
var retry_reason: String = ""
var cancelled: bool = false
## The error message for the player. It is empty until the job fails.
var problem: String = ""
## The lobby's error code, such as "not_found".
var code: String = ""


func _init(retry_for: int) -> void:
	retry_for_msec = retry_for


func is_ok() -> bool:
	return not cancelled and problem.is_empty()


func fail(text: String, refusal: String = "") -> void:
	if is_ok():
		problem = text
		code = refusal


## Clears the failure if it has that error code, and returns whether it did.
func clear_error(refusal: String) -> bool:
	if code != refusal:
		return false
	problem = ""
	code = ""
	return true
