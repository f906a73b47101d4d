@tool
extends RefCounted
## One run of the [code]salient[/code] command that ships in the addon. No call blocks. The command's
## standard input closes when this object is freed or Godot exits.

const Collector := preload("collector.gd")
const _Motion := preload("motion.gd")

## All that the command has written to its standard error.
var errors: String:
	get:
		return _errors.get_string_from_utf8().strip_edges().trim_prefix("salient: ")

static var _abandoned: Array[int] = []

var _pid: int = -1
var _stdio: FileAccess
var _stderr: FileAccess
var _output := PackedByteArray()
var _errors := PackedByteArray()
var _collections := PackedStringArray()


## Returns a folder for working files, which version control and exports leave out.
static func project_folder() -> String:
	var hidden: bool = ProjectSettings.get_setting("application/config/use_hidden_project_data_directory", true)
	return ProjectSettings.globalize_path("res://%s/salient" % (".godot" if hidden else "godot"))


## Returns the part of that folder that is a level's.
static func work_folder(level: Node) -> String:
	return folder_of(level.scene_file_path)


## As [method work_folder], by the path of the scene.
static func folder_of(scene: String) -> String:
	return project_folder().path_join(scene.md5_text())


## Returns the file in which the last bake has left its navigation mesh, for drawing.
static func preview_path(level: Node) -> String:
	return work_folder(level).path_join("preview")


## Returns where a scene's map belongs: beside it, under the same name.
static func map_path(level: Node) -> String:
	if level.scene_file_path.is_empty():
		return work_folder(level).path_join("unsaved.smap")
	return ProjectSettings.globalize_path(level.scene_file_path.get_basename() + ".smap")


## Collects [param level], and runs [code]salient VERB COLLECTION -o MAP OPTIONS[/code].
## Returns why that failed, or "". [param motion] is what moves in the level, if that is known.
func start(verb: String, level: Node, options: PackedStringArray = [], motion: _Motion = null) -> String:
	var problem: String = _collect(level, motion)
	return problem if problem else start_collected(verb, map_path(level), options)


## Returns the path of a new file for what is collected of [param level]. It is deleted with this object.
func new_collection(level: Node) -> String:
	DirAccess.make_dir_recursive_absolute(work_folder(level)) # If this fails, so does writing the file.
	_collections.append(work_folder(level).path_join("%d-%d.collection" % [OS.get_process_id(), Time.get_ticks_usec()]))
	return _collections[-1]


## As [method start], once the file from [method new_collection] has been written.
func start_collected(verb: String, map: String, options: PackedStringArray) -> String:
	var problem: String = _prepare(program_path("salient-server"))
	return problem if problem else begin(PackedStringArray([verb, _collections[-1], "-o", map]) + options)


## Starts [code]salient ARGUMENTS[/code]. Returns why that failed, or "".
func begin(arguments: PackedStringArray) -> String:
	var program: String = program_path("salient")
	var problem: String = _prepare(program)
	if not problem.is_empty():
		return problem
	# Calling is_process_running reaps the processes that have exited.
	_abandoned.assign(_abandoned.filter(OS.is_process_running))
	# Unlike OS.execute, this passes the arguments through no shell.
	var process: Dictionary = OS.execute_with_pipe(program, arguments, false)
	if process.is_empty():
		return "cannot run %s" % program
	_pid = process["pid"]
	_stdio = process["stdio"]
	_stderr = process["stderr"]
	return ""


## Passes over the command's output, and returns whether it has ended.
func has_ended() -> bool:
	var running: bool = is_running()
	read_lines()
	return not running


## Returns why a command that has ended failed, or "".
func failure() -> String:
	return "" if exit_code() == 0 else errors if errors else "%s has failed" % program_path("salient")


## Sends [param request] to the running command, as a line of JSON. Unless [param level] is null, it is
## collected first, and the request's "collection" names the file. Returns why that failed, or "".
func send(request: Dictionary, level: Node, motion: _Motion) -> String:
	if level != null:
		var problem: String = _collect(level, motion)
		if not problem.is_empty():
			return problem
		request = request.merged({"collection": _collections[-1]})
	_stdio.store_line(JSON.stringify(request, "", false, true))
	return ""


## Call this before [method read_lines], so that the last lines are not missed.
func is_running() -> bool:
	return _pid >= 0 and OS.is_process_running(_pid)


func exit_code() -> int:
	return OS.get_process_exit_code(_pid)


## Returns the complete lines of output since the last call.
func read_lines() -> PackedStringArray:
	_errors.append_array(_drain(_stderr))
	_output.append_array(_drain(_stdio))
	var end: int = _output.rfind(10) + 1 if not _output.is_empty() else 0
	var lines: PackedStringArray = _output.slice(0, end).get_string_from_utf8().split("\n", false)
	_output = _output.slice(end)
	return lines


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	if _pid >= 0:
		_abandoned.append(_pid)
	for collection: String in _collections:
		if FileAccess.file_exists(collection):
			DirAccess.remove_absolute(collection)


func _collect(level: Node, motion: _Motion) -> String:
	var file: String = new_collection(level)
	var collector := Collector.new()
	collector.motion = motion
	var error: Error = collector.save(level, map_path(level).get_file().get_basename(), file)
	return "" if error == OK else "cannot write %s: %s" % [file, error_string(error)]


static func _drain(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	var more: PackedByteArray = pipe.get_buffer(4096)
	while not more.is_empty():
		bytes.append_array(more)
		more = pipe.get_buffer(4096)
	return bytes


## Returns where the addon has one of its programs for this machine.
func program_path(program: String) -> String:
	var system: String = "darwin" if OS.get_name() == "macOS" else OS.get_name().to_lower()
	var processor: String = Engine.get_architecture_name().replace("x86_64", "amd64")
	var script: Script = get_script()
	var addon: String = script.resource_path.get_base_dir().get_base_dir()
	return ProjectSettings.globalize_path(addon.path_join("bin/%s-%s/%s%s" % [system, processor, program, ".exe" if system == "windows" else ""]))


# Makes a program executable, as Godot's asset installer and some unzip tools drop that permission. Returns
# why it cannot be run, or "".
static func _prepare(binary: String) -> String:
	if not FileAccess.file_exists(binary):
		return "%s is missing; install the whole addon, or run ./build.sh build in its checkout" % binary
	if OS.get_name() == "Windows":
		return ""
	var permissions: int = FileAccess.get_unix_permissions(binary)
	if permissions & FileAccess.UNIX_EXECUTE_OWNER == 0:
		if FileAccess.set_unix_permissions(binary, permissions | FileAccess.UNIX_EXECUTE_OWNER) != OK:
			return "%s may not be run; allow it with chmod +x" % binary
	return ""
