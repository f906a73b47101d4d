@tool
## Writes the folder that [code]salient-server --game[/code] runs, and waits for that.

const _FolderJob := preload("../design/folder_job.gd")


## Takes the game from a saved scene. Returns why that failed, or "".
static func write(scene: String, folder: String) -> String:
	var job := _FolderJob.new(scene, folder)
	while not job.step():
		OS.delay_msec(2)
	return job.problem
