## The addresses of a lobby's host, looked up again for each connection. Those that have failed come last.

const MAX_ADDRESSES: int = 16
## After this long the addresses from the last look-up are used, if there are any.
const TIMEOUT_MSEC: int = 2000

var _host: String = ""
var _known: Array[String] = []
## The addresses that have failed, in the order in which they last did.
var _failed: Array[String] = []
var _query: int = IP.RESOLVER_INVALID_ID
var _began_msec: int = 0


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _query != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_query)


func begin(host: String) -> void:
	cancel()
	if host != _host:
		_host = host
		_known = []
		_failed = []
	_began_msec = Time.get_ticks_msec()
	if host.is_valid_ip_address():
		_known = [host]
	else:
		# Godot would otherwise cache an answer for as long as the game runs.
		IP.clear_cache(host)
		_query = IP.resolve_hostname_queue_item(host)


func cancel() -> void:
	if _query != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_query)
		_query = IP.RESOLVER_INVALID_ID


## Returns whether the look-up is over. One that fails leaves the addresses as they were.
func poll() -> bool:
	if _query == IP.RESOLVER_INVALID_ID:
		return true
	var status: IP.ResolverStatus = IP.get_resolve_item_status(_query)
	if status == IP.RESOLVER_STATUS_WAITING and (_known.is_empty() or Time.get_ticks_msec() - _began_msec < TIMEOUT_MSEC):
		return false
	if status == IP.RESOLVER_STATUS_DONE:
		_known.assign(alternate_families(IP.get_resolve_item_addresses(_query)).slice(0, MAX_ADDRESSES))
		_failed.assign(_failed.filter(_known.has))
	cancel()
	return true


## Returns the addresses in the order in which to try them.
func addresses() -> Array[String]:
	var ordered: Array[String] = []
	ordered.assign(_known.filter(func(address: String) -> bool: return address not in _failed))
	ordered.append_array(_failed)
	return ordered


## Returns the addresses with IPv4 and IPv6 in turn, so that a family which does not work costs only one attempt.
static func alternate_families(found: Array) -> Array[String]:
	var first: Array = found.filter(func(address: String) -> bool: return (":" in address) == (":" in str(found[0])))
	var second: Array = found.filter(func(address: String) -> bool: return address not in first)
	var ordered: Array[String] = []
	for i: int in maxi(first.size(), second.size()):
		ordered.append_array(first.slice(i, i + 1) + second.slice(i, i + 1))
	return ordered


func demote(address: String) -> void:
	if address in _known:
		_failed.erase(address)
		_failed.append(address)
