@tool
extends EditorPlugin
## Takes the tutorial's steps in the editor, presses Play, and presses Stop once res://stop exists.


# The editor's first scan reloads this script, which would end a coroutine, so it uses _process.
func _process(_delta):
	var arena = EditorInterface.get_edited_scene_root()
	if arena != null and arena.get_child_count() == 0:
		build(arena)
	elif FileAccess.file_exists("res://stop"):
		set_process(false)
		EditorInterface.stop_playing_scene()
		print("stopped")


func build(arena):
	add(arena, CSGBox3D.new()).size = Vector3(40, 1, 40)
	add(arena, CSGBox3D.new()).size = Vector3(8, 6, 8)
	for entry in ProjectSettings.get_global_class_list():
		if entry["class"] == "NetClient":
			var client = add(arena, load(entry["path"]).new())
			client.name = "NetClient"
			print("warnings ", client._get_configuration_warnings())
	EditorInterface.save_scene_as(arena.scene_file_path, false)
	EditorInterface.play_main_scene()


func add(parent, node):
	parent.add_child(node, true)
	node.owner = parent
	return node
