@tool
## What the editor shows beside a NetLobby that is set up wrongly.

const Address := preload("address.gd")

const MAX_LABEL_BYTES: int = 32


static func of(lobby: NetLobby) -> PackedStringArray:
	var warnings := PackedStringArray()
	var address := Address.new(lobby.url)
	if address.problem:
		warnings.append(address.problem)
	elif not address.secure and lobby.trusted_certificate != null:
		warnings.append("Trusted Certificate is not used with http. Start URL with https://, or clear it.")
	elif address.loopback_only and not address.is_loopback():
		warnings.append(Address.IN_CLEAR)
	elif not address.secure and not address.is_loopback():
		warnings.append("With http+insecure, anyone on the way can take a player's account. Start URL with https:// before you ship.")
	if lobby.client == null or lobby.client is NetReplay:
		warnings.append("Assign Client the NetClient that is to play.")
	elif lobby.client.auto_connect and lobby.client.server_address.strip_edges():
		warnings.append("%s connects to its Server Address and passes the lobby by. Clear that, or turn off its Auto Connect." % lobby.client.name)
	for property: StringName in [&"region", &"mode", &"game_version"]:
		var length: int = str(lobby.get(property)).to_utf8_buffer().size()
		if length > MAX_LABEL_BYTES:
			warnings.append("%s is %d bytes long. Shorten it to %d." % [property.capitalize(), length, MAX_LABEL_BYTES])
	return warnings
