@tool
## Gives the inspector a slot for each kind of entity that the build's game declares. The slots edit
## NetClient.entity_scenes, which is what a scene file stores.

const PREFIX: String = "kinds/"


static func list(declaration: NetDeclaration) -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for kind_name: StringName in declaration._variants:
		properties.append({
			"name": PREFIX + kind_name, "type": TYPE_OBJECT, "usage": PROPERTY_USAGE_EDITOR,
			"hint": PROPERTY_HINT_RESOURCE_TYPE, "hint_string": "PackedScene",
		})
	return properties


## Returns the scene in a slot, or null.
static func read(client: NetClient, property: StringName) -> Variant:
	return client.entity_scenes.get(property.trim_prefix(PREFIX)) if property.begins_with(PREFIX) else null


## Returns whether the property is a slot.
static func write(client: NetClient, property: StringName, scene: Variant) -> bool:
	if not property.begins_with(PREFIX):
		return false
	# The dictionary may be shared with the scene that this node was instantiated from.
	var scenes: Dictionary[String, PackedScene] = client.entity_scenes.duplicate()
	if scene is PackedScene:
		scenes[property.trim_prefix(PREFIX)] = scene
	else:
		scenes.erase(property.trim_prefix(PREFIX))
	client.entity_scenes = scenes
	return true
