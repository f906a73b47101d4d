extends "scenario.gd"


func _play() -> void:
	var camera := Camera3D.new()
	var variants: Dictionary[String, PackedScene] = {"jeep": null}
	for case: Array in [
		[{"server_address": "udp://example"}, "bare host name"],
		[{"server_address": "[2001:db8::x]:7777"}, "bare host name"],
		[{"server_address": "[::1]:0"}, "1 to 65535"],
		[{"server_address": "::1, [::1], [fe80::7%Ethernet 2]:7777, example.com:7777"}, ""],
		[{"server_address": "127.0.0.1:70000"}, "1 to 65535"],
		[{"server_key": "abc"}, "64 hex digits"],
		[{"player_name": "é".repeat(33)}, "33 characters"],
		[{"player_name": "🇫🇷".repeat(25)}, "200 bytes"],
		[{"password": "sesame"}, "Password is not saved"],
		[{"cosmetics": "x".repeat(65)}, "65 bytes"],
		[{"camera": camera, "camera_enabled": false}, "Turn on Camera Enabled"],
		[{"player_scene": _scene(Node2D.new())}, "Player Scene is a Node2D"],
		[{"vehicle_scene": _scene(VehicleBody3D.new())}, "physics"],
		[{"vehicle_variants": variants}, "\"jeep\" in Vehicle Variants has no scene"],
		[{"server_address": "127.0.0.1:7777", "player_name": "e\u0301".repeat(32), "player_scene": _scene(CharacterBody3D.new())}, ""],
		[{}, ""],
	]:
		var client := NetClient.new()
		for property: String in case[0]:
			client.set(property, case[0][property])
		var warnings: PackedStringArray = client._get_configuration_warnings()
		expect(warnings.size() == 1 and case[1] in warnings[0] if case[1] else warnings.is_empty(), "\"%s\", not %s" % [case[1], warnings])
		client.free()
	camera.free()

	var first := NetClient.new()
	first.add_child(NetClient.new())
	expect("also takes the camera" in first._get_configuration_warnings()[0], "a word on the second client")
	first.free()
	_check_lobby()


func _check_lobby() -> void:
	var client := NetClient.new()
	var direct := NetClient.new()
	direct.server_address = "127.0.0.1"
	for case: Array in [
		[{"url": ""}, "no lobby URL"],
		[{"url": "lobby.example.com"}, "must be like"],
		[{"url": "https://ann:sesame@lobby.example.com"}, "no password"],
		[{"url": "https://lobby.example.com:70000"}, "1 to 65535"],
		[{"url": "http://lobby.example.com"}, "in clear"],
		[{"url": "http+insecure://lobby.example.com"}, "Start URL with https"],
		[{"url": "http://127.0.0.1:7780", "trusted_certificate": X509Certificate.new()}, "not used with http"],
		[{"client": null}, "Assign Client"],
		[{"client": direct}, "passes the lobby by"],
		[{"game_version": "x".repeat(33)}, "Game Version is 33 bytes"],
		[{"url": "http://[::1]:7780/lobby/"}, ""],
		[{}, ""],
	]:
		var lobby := NetLobby.new()
		lobby.url = "https://lobby.example.com"
		lobby.client = client
		for property: String in case[0]:
			lobby.set(property, case[0][property])
		var warnings: PackedStringArray = lobby._get_configuration_warnings()
		expect(warnings.size() == 1 and case[1] in warnings[0] if case[1] else warnings.is_empty(), "\"%s\", not %s" % [case[1], warnings])
		lobby.free()
	client.free()
	direct.free()


func _scene(node: Node) -> PackedScene:
	var scene := PackedScene.new()
	node.name = "Root"
	scene.pack(node)
	node.free()
	return scene
