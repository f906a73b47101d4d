## Adds a NetClient's statistics to the debugger's monitors. With several clients, only the first does.

const CATEGORY: String = "Salient/"
const CLAIM: StringName = &"_salient_monitored"


static func add(client: NetClient) -> void:
	if Performance.has_meta(CLAIM):
		return
	Performance.set_meta(CLAIM, client.get_instance_id())
	for key: String in client.get_stats():
		Performance.add_custom_monitor(CATEGORY + key, _read, [client, key])


static func remove(client: NetClient) -> void:
	if Performance.get_meta(CLAIM, 0) != client.get_instance_id():
		return
	Performance.remove_meta(CLAIM)
	for key: String in client.get_stats():
		Performance.remove_custom_monitor(CATEGORY + key)


static func _read(client: NetClient, key: String) -> float:
	return client.get_stats()[key]
