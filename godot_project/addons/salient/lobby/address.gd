@tool
## A lobby's URL, parsed into its parts.

const PATTERN: String = "(?i)\\A(https|http|http\\+insecure)://([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(?::([0-9]{1,5}))?(/[a-z0-9._~%/-]*)?\\z"
const IN_CLEAR: String = "With http://, players' secrets would cross the network in clear, so it is only for a lobby on this machine. Start the URL with https://, or with http+insecure:// on a network that is encrypted or all your own."
## The IPv6 loopback address as Godot's resolver writes it. HTTPClient refuses the short form.
const IPV6_LOOPBACK: String = "0:0:0:0:0:0:0:1"
const IPV6_LOOPBACK_PATTERN: String = "\\A\\[[0:]*:0{0,3}1\\]\\z"

## Empty if the URL is good.
var problem: String = ""
var secure: bool = false
## Set for http, whose requests may not leave this machine.
var loopback_only: bool = false
var host: String = ""
var port: int = 0
## The value of the Host header.
var authority: String = ""
## What comes before each route, for a lobby behind a proxy.
var prefix: String = ""
## The URL in a canonical form.
var text: String = ""


func _init(url: String) -> void:
	var found: RegExMatch = RegEx.create_from_string(PATTERN).search(url.strip_edges())
	if url.strip_edges().is_empty():
		problem = "There is no lobby URL. Set URL on the NetLobby, or run the game with: -- --lobby URL"
		return
	if found == null:
		problem = "The lobby's URL must be like https://lobby.example.com, http://127.0.0.1:7780 or http://[::1]:7780, with no password or query."
		return
	var scheme: String = found.get_string(1).to_lower()
	var written_host: String = found.get_string(2).to_lower()
	secure = scheme == "https"
	loopback_only = scheme == "http"
	var usual_port: int = 443 if secure else 80
	host = written_host.lstrip("[").rstrip("]")
	var valid_host: bool = host == written_host or (":" in host and host.is_valid_ip_address())
	if valid_host and RegEx.create_from_string(IPV6_LOOPBACK_PATTERN).search(written_host):
		host = IPV6_LOOPBACK
	port = found.get_string(3).to_int() if found.get_string(3) else usual_port
	authority = written_host if port == usual_port else "%s:%d" % [written_host, port]
	prefix = found.get_string(4).rstrip("/")
	text = "%s://%s:%d%s" % ["https" if secure else "http", written_host, port, prefix]
	if port < 1 or port > 65535:
		problem = "The lobby's URL has the port %d. Use one from 1 to 65535." % port
	elif not valid_host:
		problem = "The lobby's URL has %s, which is not an IPv6 address." % written_host
	elif host.is_valid_ip_address() and not allows(host):
		problem = IN_CLEAR


## Returns whether a request may go to one of the host's IP addresses.
func allows(ip: String) -> bool:
	return not loopback_only or _is_loopback(ip)


## Returns whether the host is this machine, as far as that is known without a DNS lookup.
func is_loopback() -> bool:
	return host == "localhost" or _is_loopback(host)


static func _is_loopback(ip: String) -> bool:
	return ip == IPV6_LOOPBACK or (ip.is_valid_ip_address() and ip.begins_with("127."))
