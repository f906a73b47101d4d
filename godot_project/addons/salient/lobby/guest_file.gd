## Stores a guest's id and secret. Each lobby has a folder, and each running game locks the first free file in
## it. So one window is always the same player, and a second window is another.

const _Address := preload("address.gd")
const _Job := preload("job.gd")
const Schemas := preload("schemas.gd")

const FOLDER: String = "user://salient/guests"
const VERSION: int = 1
const MAX_WINDOWS: int = 64
const MAX_BYTES: int = 4096
const GUEST: Dictionary = {"id": Schemas.ID, "secret": Schemas.WORD}

var _lock: SalientLock
var _address: _Address
var _path: String = ""


func _init(lock: SalientLock, address: _Address) -> void:
	_lock = lock
	_address = address


## Returns the guest, or nothing if there is none yet or the job fails.
func read(job: _Job) -> Dictionary:
	if _path.is_empty():
		_claim(job)
	if not job.is_ok() or not FileAccess.file_exists(_path):
		return {}
	var file := FileAccess.open(_path, FileAccess.READ)
	if file == null:
		job.fail("The guest's file %s cannot be read: %s." % [_path, error_string(FileAccess.get_open_error())])
		return {}
	var text: String = _text_of(file)
	file.close()
	var header: Variant = Schemas.new().parse(text, {"version": TYPE_INT})
	var guest: Variant = Schemas.new().parse(text, GUEST)
	if header != null and header["version"] > VERSION:
		job.fail("The guest's file %s is from a newer version of the game. Update the game." % _path)
	elif header == null or guest == null:
		var kept: String = archive(job, "The guest's file is damaged.")
		job.fail("The guest's file is damaged. Try again to play as a new guest. The old one is kept in %s" % kept)
	else:
		return guest
	return {}


## For a lobby that has moved from http to https: returns the guest that this window had at its host, or nothing.
func read_from_http() -> Dictionary:
	var newest: Dictionary = {}
	var newest_time: int = -1
	if not _address.secure or _address.is_loopback():
		return newest
	for folder: String in DirAccess.get_directories_at(FOLDER):
		var path: String = FOLDER.path_join(folder).path_join(_path.get_file())
		var file := FileAccess.open(path, FileAccess.READ)
		var kept: Variant = Schemas.new().parse(_text_of(file), GUEST.merged({"lobby": Schemas.WORD})) if file else null
		if kept == null:
			continue
		var earlier := _Address.new(str(kept["lobby"]))
		if not earlier.secure and earlier.host == _address.host and FileAccess.get_modified_time(path) > newest_time:
			newest = {"id": kept["id"], "secret": kept["secret"]}
			newest_time = FileAccess.get_modified_time(path)
	return newest


## The write is atomic, and only the file's owner can read it.
func write(guest: Dictionary) -> void:
	var draft: String = _path + ".new"
	var file := FileAccess.open(draft, FileAccess.WRITE)
	var text: String = JSON.stringify(guest.merged({"version": VERSION, "lobby": _address.text}))
	if file != null:
		FileAccess.set_unix_permissions(draft, FileAccess.UNIX_READ_OWNER | FileAccess.UNIX_WRITE_OWNER)
		file.store_string(text)
		file.close()
	# The file is read back, as closing it does not report a full disk.
	if file == null or FileAccess.get_file_as_string(draft) != text or DirAccess.rename_absolute(draft, _path) != OK:
		push_warning("NetLobby: %s cannot be written, so this guest is lost when the game ends" % _path)


func remove() -> void:
	DirAccess.remove_absolute(_path)


## Renames the file to make way for a new guest, and returns its new path. It is kept, as the lobby may have lost
## its database only for a while. If it cannot be renamed, the job fails.
func archive(job: _Job, why: String) -> String:
	var number: int = 1
	while FileAccess.file_exists("%s.old-%d" % [_path, number]):
		number += 1
	var kept: String = "%s.old-%d" % [_path, number]
	if FileAccess.file_exists(_path) and DirAccess.rename_absolute(_path, kept) != OK:
		job.fail("%s Move %s away to play as a new guest." % [why, _path])
	return kept


static func _text_of(file: FileAccess) -> String:
	return file.get_buffer(mini(file.get_length(), MAX_BYTES)).get_string_from_utf8()


func _claim(job: _Job) -> void:
	var folder: String = ProjectSettings.globalize_path(FOLDER).path_join(_address.text.sha256_text().left(16))
	DirAccess.make_dir_recursive_absolute(folder)
	for number: int in range(1, MAX_WINDOWS + 1):
		var taken_and_problem: Array = _lock.take(folder.path_join("%d.lock" % number))
		if taken_and_problem[0]:
			_path = folder.path_join("%d.json" % number)
			return
		if taken_and_problem[1]:
			job.fail("A guest cannot be kept: %s." % taken_and_problem[1])
			return
	job.fail("This game is open %d times already. Close one." % MAX_WINDOWS)
