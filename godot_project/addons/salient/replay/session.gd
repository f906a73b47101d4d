extends "../client/session.gd"
## Opens a NetReplay's source in place of a server.

signal opening


func join() -> void:
	var replay := _client as NetReplay
	leave()
	state = NetClient.State.CONNECTING
	var source: String = replay.source.strip_edges()
	if source.is_empty():
		end("no file or address is given", SalientLink.FAILURE_FINAL)
		return
	_link.open_replay(_locate(source), replay.watch_password)
	opening.emit()
	_set_status("Waiting for the match…" if replay.is_live() else "Loading the replay…")


func send_choices() -> void:
	pass


func _failure_title(_was_in_match: bool) -> String:
	return "Cannot play"


static func _locate(source: String) -> String:
	if source.begins_with("http://") or source.begins_with("https://") or source.is_absolute_path():
		return ProjectSettings.globalize_path(source)
	var parts: PackedStringArray = _Address.split(source)
	if parts.size() > 1 and parts[1].is_valid_int():
		return "http://" + source.replace("%", "%25")
	# Godot has moved into the project's folder, so only the shell knows where the user was.
	return OS.get_environment("PWD").path_join(source)
