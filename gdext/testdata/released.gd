extends "scenario.gd"
## Opens what a release wrote, which is in res://released.

const Address := preload("res://addons/salient/lobby/address.gd")
const GuestFile := preload("res://addons/salient/lobby/guest_file.gd")
const Job := preload("res://addons/salient/lobby/job.gd")


func _play() -> void:
	for title: String in ["yard", "spectator", "rubble"]:
		await _watch("res://released/replays/" + title)
	_find_guest()


## Plays a replay to its end, and compares it with what the release exported of it.
func _watch(path: String) -> void:
	var exported: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path + ".json"))
	var events: Array = exported["events"]
	var replay := NetReplay.new()
	var heard: Array[String] = []
	replay.shot_fired.connect(func(_id: int, _from: Vector3, _to: Vector3) -> void: heard.append("shot"))
	replay.player_killed.connect(func(_attacker: int, _victim: int) -> void: heard.append("killed"))
	replay.chat_received.connect(func(_id: int, _sender: String, _text: String, _team: bool) -> void: heard.append("chat"))
	replay.source = ProjectSettings.globalize_path(path + ".srep")
	replay.speed = 16.0
	root.add_child(replay)
	await replay.finished
	for kind: String in ["shot", "killed", "chat"]:
		var count: int = events.filter(func(event: Dictionary) -> bool: return event["kind"] == kind).size()
		expect(heard.count(kind) == count, "%d of %s in %s, not %d" % [count, kind, path, heard.count(kind)])
	expect(replay.get_map_name() == exported["match"]["map"] and part(replay, "Map").get_child_count() > 0, "the map of " + path)
	expect(replay.get_players().size() == exported["match"]["players_at_end"], "the players of " + path)
	replay.queue_free()
	await frames(2)


func _find_guest() -> void:
	var folder: String = DirAccess.get_directories_at("res://released/guests")[0]
	var sample: String = "res://released/guests/%s/1.json" % folder
	DirAccess.make_dir_recursive_absolute("user://salient/guests/" + folder)
	DirAccess.copy_absolute(sample, "user://salient/guests/%s/1.json" % folder)
	var kept: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(sample))
	var lock := SalientLock.new()
	var guest: Dictionary = GuestFile.new(lock, Address.new(str(kept["lobby"]))).read(Job.new(0))
	expect(guest.get("id") == kept["id"] and guest.get("secret") == kept["secret"], "the guest, not %s" % guest)
	lock.free()
