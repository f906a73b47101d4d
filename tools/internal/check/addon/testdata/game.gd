extends Node3D
## Stands in for NetClient. Its arguments are the number of bots, and then perhaps "churn".

const LocalMatch = preload("res://addons/salient/play/local_match.gd")


func _ready():
	Engine.max_fps = 60
	var args = OS.get_cmdline_user_args()
	if "churn" in args: # restart at each stage of a start
		for frames in 6:
			var brief = LocalMatch.new()
			add_child(brief)
			brief.start(self, 0)
			for i in frames:
				await get_tree().process_frame
			brief.free()
	var local = LocalMatch.new()
	add_child(local, false, INTERNAL_MODE_BACK)
	local.progressed.connect(func(text): print("progressed ", text))
	local.started.connect(func(address): print("started ", address))
	local.failed.connect(func(reason):
		print("failed ", reason)
		get_tree().quit())
	if "churn" in args:
		local.started.connect(func(_address): get_tree().quit())
	local.start(self, int(args[0]))
