extends "../client/visit.gd"
## Opens a NetReplay's source in place of a server.

signal opening


func join() -> void:
	var replay := _client as NetReplay
	leave()
	state = NetClient.State.CONNECTING
	var place: String = replay.source.strip_edges()
	if place.is_empty():
		end("no file or address is given", SalientLink.FAILURE_FINAL)
		return
	_link.open_replay(_locate(place), replay.watch_password)
	opening.emit()
	_say("Waiting for the match…" if replay.is_live() else "Loading the replay…")


func send_choices() -> void:
	pass


func _name_failure(_was_in_match: bool) -> String:
	return "Cannot play"


static func _locate(place: String) -> String:
	if place.begins_with("http://") or place.begins_with("https://") or place.is_absolute_path():
		return ProjectSettings.globalize_path(place)
	if place.count(":") == 1 and place.get_slice(":", 1).is_valid_int():
		return "http://" + place
	# Godot has moved into the project's folder, so only the shell knows where the user was.
	return OS.get_environment("PWD").path_join(place)
