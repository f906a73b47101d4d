## Reads all that a lobby holds on a player.

const _Account := preload("account.gd")
const _Job := preload("job.gd")
const Schemas := preload("schemas.gd")

## This keeps a lobby whose pages never end from filling the memory. It allows 200,000 matches.
const MAX_PAGES: int = 1000


## Returns the export with the matches of all its pages, or nothing if the job fails.
static func fetch(job: _Job, account: _Account) -> Dictionary:
	var data: Dictionary = await account.send(job, HTTPClient.METHOD_GET, "/v1/account", Schemas.EXPORT)
	var matches: Array = data.get("matches", [])
	var page: Dictionary = data
	for count: int in MAX_PAGES:
		if not page.has("next"):
			data.erase("next")
			return data if job.is_ok() else {}
		page = await account.send(job, HTTPClient.METHOD_GET, "/v1/account?cursor=" + str(page["next"]).uri_encode(), Schemas.EXPORT)
		var more: Array = page.get("matches", [])
		matches.append_array(more)
	job.fail("The lobby's export does not end. Ask its operator for a copy.")
	return {}
