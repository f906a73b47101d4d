## Gets a new placement for a player who has lost their match. core/dial's Seat takes the same steps.

const _Account := preload("account.gd")
const _Job := preload("job.gd")
const _Party := preload("party.gd")
const _Retry := preload("../client/retry.gd")
const Schemas := preload("schemas.gd")


## Returns the id of the server that is listed at a placement's address, or "".
static func find_server(job: _Job, account: _Account, previous: Dictionary, version: Dictionary) -> String:
	var query: String = HTTPClient.new().query_string_from_dict(version.merged({"address": previous["address"]}))
	var page: Dictionary = await account.send(job, HTTPClient.METHOD_GET, "/v1/servers?" + query, {"items": [{"id": Schemas.ID}]})
	var found: String = ""
	for server: Dictionary in page.get("items", []):
		# A server that has crashed may be listed for a while beside the one that took its address.
		if found in ["", previous["server_id"]]:
			found = server["id"]
	return found


## Returns a placement on that server, or nothing if none is needed or available yet.
static func get_placement(job: _Job, account: _Account, party: _Party, previous: Dictionary, server_id: String, retry: _Retry) -> Dictionary:
	var path: String = "/v1/servers/%s/join" % server_id
	var restarted: bool = server_id != previous["server_id"]
	var alone: bool = retry.is_overdue() if restarted else retry.failure == SalientLink.FAILURE_TICKET_REFUSED
	var response: Dictionary = {}
	# A leader asks for the whole party, to keep it on one team. The members find their placements by polling.
	if restarted and not party.is_following():
		response = await account.request_placement(job, path, Schemas.PLACEMENT)
		alone = job.clear_error("full")
	if alone:
		response = await account.request_placement(job, path + "?alone=true", Schemas.PLACEMENT)
	var placement: Dictionary = response.get("placement", response)
	return placement if placement.has("ticket") else {}
