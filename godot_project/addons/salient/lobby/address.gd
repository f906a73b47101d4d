@tool
## A lobby's URL, taken apart.

const PATTERN: String = "(?i)\\A(https?)://([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(?::([0-9]{1,5}))?(/[a-z0-9._~%/-]*)?\\z"

## Empty if the URL is good.
var problem: String = ""
var secure: bool = false
var host: String = ""
var port: int = 0
## What comes before each route, for a lobby behind a proxy.
var prefix: String = ""
## The same for every way to write one URL.
var text: String = ""


func _init(url: String) -> void:
	var found: RegExMatch = RegEx.create_from_string(PATTERN).search(url.strip_edges())
	if url.strip_edges().is_empty():
		problem = "There is no lobby URL. Set URL on the NetLobby, or run the game with: -- --lobby URL"
		return
	if found == null:
		problem = "The lobby's URL must be like https://lobby.example.com or http://127.0.0.1:7780, with no password or query."
		return
	secure = found.get_string(1).to_lower() == "https"
	host = found.get_string(2).to_lower().lstrip("[").rstrip("]")
	port = found.get_string(3).to_int() if found.get_string(3) else (443 if secure else 80)
	prefix = found.get_string(4).rstrip("/")
	text = "%s://%s:%d%s" % [found.get_string(1).to_lower(), found.get_string(2).to_lower(), port, prefix]
	if port < 1 or port > 65535:
		problem = "The lobby's URL has the port %d. Use one from 1 to 65535." % port


func is_loopback() -> bool:
	return host in ["localhost", "::1"] or (host.is_valid_ip_address() and host.begins_with("127."))
