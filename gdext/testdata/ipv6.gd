extends "scenario.gd"

const ReplaySession := preload("res://addons/salient/replay/session.gd")


func _play() -> void:
	var client: NetClient = new_client()
	# The server is only on IPv6, so the list's first address is dead.
	for address: String in ["::1", " [::1] ", "[::1]:%d" % port, "127.0.0.1, ::1"]:
		client.server_address = address
		await join(client)
		client.disconnect_from_server()
	for source: String in ["[::1]:7778", "192.0.2.7:7778"]:
		expect(ReplaySession._locate(source) == "http://" + source, "%s to be a live match" % source)
