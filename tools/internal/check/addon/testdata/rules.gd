extends SceneTree
## Takes each named rules file through a saved resource, and back to a file.


func _initialize():
	for file in OS.get_cmdline_user_args():
		var rules = SalientRules.new()
		print(rules.load_toml("res://%s.toml" % file))
		ResourceSaver.save(rules, "res://%s.tres" % file)
		print(load("res://%s.tres" % file).save_toml("res://%s.again.toml" % file))
	var fresh = SalientRules.new()
	print(fresh.load_toml("res://bad.toml"))
	print(fresh.save_toml("res://new.again.toml"))
	fresh.weapons[1].name = "rifle"
	print(fresh.save_toml("res://twice.toml"))
	quit()
