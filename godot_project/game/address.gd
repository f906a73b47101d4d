## A server's address as people write it: HOST or HOST:PORT.


static func of(client: NetClient) -> String:
	return "%s:%d" % [client.server_address, client.server_port]


## Points the client at an address. NetClient says what is wrong with it, if anything is.
static func apply(text: String, client: NetClient) -> void:
	var parts: PackedStringArray = text.strip_edges().rsplit(":", true, 1)
	client.server_address = parts[0] if parts.size() > 0 else ""
	if parts.size() == 2:
		client.server_port = parts[1].to_int() if parts[1].is_valid_int() else 0
