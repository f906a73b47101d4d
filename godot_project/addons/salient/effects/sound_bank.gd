extends Node
## Holds the built-in sounds. A thread synthesizes them while the node is in the tree, so no frame waits for one.

const Recipes := preload("recipes.gd")

var _thread := Thread.new()
## It guards the two variables below.
var _mutex := Mutex.new()
var _takes: Dictionary[String, Array] = {}
var _stopping: bool = false


func _enter_tree() -> void:
	_stopping = false
	_thread.start(_synthesize, Thread.PRIORITY_LOW)


func _exit_tree() -> void:
	_mutex.lock()
	_stopping = true
	_mutex.unlock()
	_thread.wait_to_finish()


func is_complete() -> bool:
	return not _thread.is_alive()


## Returns any take of a sound, or null if there is no such sound yet.
func pick(sound: String) -> AudioStream:
	_mutex.lock()
	var takes: Array = _takes.get(sound, [])
	_mutex.unlock()
	return null if takes.is_empty() else takes.pick_random()


func _synthesize() -> void:
	for sound: String in Recipes.TAKES:
		if pick(sound) != null:
			continue
		var takes: Array[AudioStream] = []
		for take: int in Recipes.TAKES[sound]:
			takes.append(Recipes.make(sound, take))
		_mutex.lock()
		_takes[sound] = takes
		var stopping: bool = _stopping
		_mutex.unlock()
		if stopping:
			return
