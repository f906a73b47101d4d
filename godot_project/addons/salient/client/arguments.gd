## The command line's options. Any others are the game's own, and are left alone.

const PROPERTIES: Dictionary[String, StringName] = {"--server": &"server_address", "--name": &"player_name", "--loadout": &"loadout"}


## Takes both "--name Ann" and "--name=Ann".
static func apply(words: PackedStringArray, client: NetClient) -> void:
	for i: int in words.size():
		var option: String = words[i].get_slice("=", 0)
		if not PROPERTIES.has(option):
			continue
		if option != words[i]:
			client.set(PROPERTIES[option], words[i].substr(option.length() + 1))
		elif i + 1 < words.size() and not words[i + 1].begins_with("--"):
			client.set(PROPERTIES[option], words[i + 1])
		else:
			push_error("NetClient: %s on the command line needs a value after it" % option)
