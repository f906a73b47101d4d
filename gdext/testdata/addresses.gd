extends "scenario.gd"
## The port is that of a lobby's plain HTTP, and the argument that of its TLS. res://hosts is the system's hosts file.

const SILENT: String = "127.0.0.2"
const WORKING: String = "127.0.0.3"
const BROKEN: String = "127.0.0.4"
const CLOSED: String = "127.0.0.5"
const NOT_LOOPBACK: String = "0.0.0.0"

var _secure_url: String = "https://example.com:" + OS.get_cmdline_user_args()[0]


func _play() -> void:
	await _keep_secrets()
	for first: String in [SILENT, BROKEN]:
		print("step: the first address is ", first)
		_point_name_at([first, WORKING])
		var lobby: NetLobby = _new_lobby(_secure_url)
		expect(await lobby.sign_in(), "the second address to be tried")
		await _quit(lobby)
	for old: String in [CLOSED, BROKEN]:
		print("step: the name moves from ", old)
		_point_name_at([old])
		var lobby: NetLobby = _new_lobby(_secure_url)
		lobby.status_changed.connect(_point_name_at.bind([WORKING]).unbind(1), CONNECT_ONE_SHOT)
		expect(await lobby.sign_in(), "the name to be looked up again")
		await _quit(lobby)


func _keep_secrets() -> void:
	print("step: plain HTTP")
	_point_name_at([NOT_LOOPBACK])
	for host: String in [NOT_LOOPBACK, "example.com"]:
		var refusing: NetLobby = _new_lobby("http://%s:%d/refused" % [host, port])
		expect(not await refusing.sign_in() and "in clear" in refusing.get_status(), "a refusal, not: " + refusing.get_status())
		await _quit(refusing)
	var lobby: NetLobby = _new_lobby("http+insecure://example.com:%d" % port)
	expect(await lobby.sign_in(), "http+insecure to go through")

	print("step: a guest follows their lobby from http to https")
	var id: String = lobby.get_player_id()
	_point_name_at([WORKING])
	lobby.url = _secure_url
	expect(await lobby.sign_in() and lobby.get_player_id() == id, "the same guest")
	await _quit(lobby)


func _point_name_at(addresses: Array) -> void:
	# A mount follows the file and not its name, so it is changed in place.
	var file := FileAccess.open("res://hosts", FileAccess.READ_WRITE)
	file.resize(0)
	for address: String in addresses:
		file.store_line(address + " example.com")
	file.close()


func _new_lobby(url: String) -> NetLobby:
	var lobby := NetLobby.new()
	lobby.url = url
	lobby.trusted_certificate = X509Certificate.new()
	lobby.trusted_certificate.load("res://lobby.crt")
	root.add_child(lobby)
	return lobby


func _quit(lobby: NetLobby) -> void:
	lobby.queue_free()
	await frames(2)
