## Gets a new seat for a player who has lost their match. core/dial's Seat takes the same steps.

const Account := preload("account.gd")
const Job := preload("job.gd")
const Party := preload("party.gd")
const Retry := preload("../client/retry.gd")
const Shapes := preload("shapes.gd")


## Returns the id of the server that is listed at a seat's address, or "".
static func find_server(job: Job, account: Account, seat: Dictionary, version: Dictionary) -> String:
	var query: String = HTTPClient.new().query_string_from_dict(version.merged({"address": seat["address"]}))
	var page: Dictionary = await account.send(job, HTTPClient.METHOD_GET, "/v1/servers?" + query, {"items": [{"id": Shapes.ID}]})
	var found: String = ""
	for server: Dictionary in page.get("items", []):
		# A server that has crashed may be listed for a while beside the one that took its address.
		if found in ["", seat["server_id"]]:
			found = server["id"]
	return found


## Returns a placement on that server, or nothing if none is needed or to be had yet.
static func ask_for_seat(job: Job, account: Account, party: Party, seat: Dictionary, server_id: String, retry: Retry) -> Dictionary:
	var path: String = "/v1/servers/%s/join" % server_id
	var restarted: bool = server_id != seat["server_id"]
	var alone: bool = retry.is_overdue() if restarted else retry.failure == SalientLink.FAILURE_TICKET_REFUSED
	var answer: Dictionary = {}
	# A leader brings the party, so that it is counted on one team. The members' watch finds their seats.
	if restarted and not party.is_following():
		answer = await account.ask_for_seats(job, path, Shapes.PLACEMENT)
		alone = job.forgive("full")
	if alone:
		answer = await account.ask_for_seats(job, path + "?alone=true", Shapes.PLACEMENT)
	var placement: Dictionary = answer.get("placement", answer)
	return placement if placement.has("ticket") else {}
