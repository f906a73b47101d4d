## Writes the game's folder for NetHosting in a game that runs from the editor, as an export would.

const Layout := preload("../hosting/layout.gd")
const _Command := preload("../bake/command.gd")
const _FolderJob := preload("../design/folder_job.gd")

var _folder: String = _Command.project_folder().path_join("hosted")
var _job: _FolderJob
var _progressed: Signal


## [param scene] has the game, unless an export preset ships the server. [param progressed] is emitted with a text.
func _init(scene: String, progressed: Signal) -> void:
	var shipped: String = Layout.shipped_scene()
	_job = _FolderJob.new(shipped if shipped else scene, _folder)
	_progressed = progressed


## Returns nothing until the job has ended, and then a "problem", or else the server's "program" and its "folder".
func step() -> Dictionary:
	var before: String = _job.baking
	if _job.step():
		return {"problem": _job.problem} if _job.problem else {"program": _Command.new().program_path("salient-server"), "folder": _folder}
	if _job.baking and _job.baking != before:
		_progressed.emit("Baking %s…" % _job.baking.get_file())
	return {}
