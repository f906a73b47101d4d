@tool
## A server's address as people type it: a host name, an IPv4 address or an IPv6 address, with or without a port. An
## IPv6 address needs brackets before a port. Several addresses of one server may be listed with commas.

const EXAMPLES: String = "192.0.2.7, 192.0.2.7:7777 or [2001:db8::7]:7777"


## Returns each address of a list as HOST:PORT, with [param port] for those that name none.
static func with_port(list: String, port: int) -> String:
	var all: PackedStringArray = []
	for address: String in list.split(",", false):
		var parts: PackedStringArray = split(address)
		var host: String = "[%s]" % parts[0] if ":" in parts[0] else parts[0]
		all.append("%s:%s" % [host, parts[1] if parts.size() > 1 else str(port)])
	return ",".join(all)


## Returns one address's host, with no brackets, and then its port if it names one.
static func split(address: String) -> PackedStringArray:
	var text: String = address.strip_edges()
	if text.begins_with("[") and "]:" in text:
		return text.trim_prefix("[").split("]:", true, 1)
	if text.count(":") == 1:
		return text.split(":")
	return [text.trim_prefix("[").trim_suffix("]")]


## Returns what is wrong with a list, as the end of a sentence, or an empty text.
static func problem(list: String) -> String:
	for address: String in list.split(",", false):
		var parts: PackedStringArray = split(address)
		var host: String = parts[0].get_slice("%", 0)
		if "/" in address or " " in host or (":" in host and not host.is_valid_ip_address()):
			return "must be a bare host name or IP address, such as %s." % EXAMPLES
		if parts.size() > 1 and not (parts[1].is_valid_int() and parts[1].to_int() >= 1 and parts[1].to_int() <= 65535):
			return "ends in the port \"%s\". Use one from 1 to 65535." % parts[1]
	return ""
