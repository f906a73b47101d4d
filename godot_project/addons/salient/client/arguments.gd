## The command line's options. Any others are the game's own, and are left alone.

const PROPERTIES: Dictionary[String, StringName] = {
	"--server": &"server_address", "--password": &"password", "--name": &"player_name", "--loadout": &"loadout",
}


## Takes both "--name Ann" and "--name=Ann".
static func apply(words: PackedStringArray, node: Node, properties: Dictionary[String, StringName] = PROPERTIES) -> void:
	for i: int in words.size():
		var option: String = words[i].get_slice("=", 0)
		if not properties.has(option):
			continue
		if option != words[i]:
			node.set(properties[option], words[i].substr(option.length() + 1))
		elif i + 1 < words.size() and not words[i + 1].begins_with("--"):
			node.set(properties[option], words[i + 1])
		else:
			push_error("%s: %s on the command line needs a value after it" % [node.name, option])
