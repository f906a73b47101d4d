extends Node
## Reads the game's own files for the link, whether they are in a folder or in a pack: the maps that
## came with the game, and the files that a server checks.
##
## It does so on a thread, so that no frame waits for a disk and no join waits for a frame.
## gdext/internal/gamefiles describes the requests.

## The most that is read for one request. It bounds how long leaving the tree can block.
const PIECE_BYTES: int = 256 << 10
const MISSING: int = -1

var _link: SalientLink
var _thread := Thread.new()


func _init(link: SalientLink) -> void:
	name = "GameFiles"
	_link = link


func _enter_tree() -> void:
	_link.start_file_requests()
	_thread.start(_serve)


func _exit_tree() -> void:
	_link.stop_file_requests()
	_thread.wait_to_finish()


# The link passes on only paths that stay under the root.
func _serve() -> void:
	var open: Dictionary[int, FileAccess] = {}
	var request: Array = _link.await_file_request()
	while not request.is_empty():
		var path: String = "res://%s" % ("" if request[1] == "." else request[1])
		var handle: int = request[2]
		match request[0]:
			SalientLink.FILE_MEASURE:
				var file: FileAccess = _open(path)
				_link.answer_file_request(file.get_length() if file else MISSING, [])
			SalientLink.FILE_LIST:
				_link.answer_file_request(0, _list(path).to_utf8_buffer())
			SalientLink.FILE_READ:
				if not open.has(handle):
					open[handle] = _open(path)
				_answer_read(open[handle])
			SalientLink.FILE_CLOSE:
				open.erase(handle)
				_link.answer_file_request(0, [])
		request = _link.await_file_request()


func _answer_read(file: FileAccess) -> void:
	if file == null:
		_link.answer_file_request(MISSING, [])
	else:
		_link.answer_file_request(0, file.get_buffer(clampi(file.get_length() - file.get_position(), 0, PIECE_BYTES)))


static func _open(path: String) -> FileAccess:
	return FileAccess.open(path, FileAccess.READ) if FileAccess.file_exists(path) else null


static func _list(path: String) -> String:
	var lines: String = ""
	var folder := DirAccess.open(path)
	if folder != null:
		for file_name: String in folder.get_files():
			lines += file_name + "\n"
		for folder_name: String in folder.get_directories():
			lines += folder_name + "/\n"
	return lines
