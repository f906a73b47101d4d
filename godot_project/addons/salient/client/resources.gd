## Answers a server that checks the game's files, whether they are in a folder or in a pack.

## How much of a frame the hashing may take while joining. One large file can overrun it.
const BUDGET_USEC: int = 10000
## How long the next question is waited for, once one has come.
const PATIENCE_USEC: int = 1000


## The session passes on only paths that stay under the root.
static func answer(link: SalientLink) -> void:
	var deadline: int = Time.get_ticks_usec() + BUDGET_USEC
	var path: String = link.next_resource(0)
	while path:
		link.answer_resource(FileAccess.get_sha256("res://" + path) if FileAccess.file_exists("res://" + path) else "")
		path = link.next_resource(PATIENCE_USEC) if Time.get_ticks_usec() < deadline else ""
