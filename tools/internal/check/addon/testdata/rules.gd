extends SceneTree
## Takes each named rules file through a saved resource, and back to a file. Then it opens the frozen samples.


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

	var game = load("res://saved/game_version1.tres")
	print(game.rules.save_toml("res://saved.again.toml"))
	var design = load("res://addons/salient/design/design.gd")
	var data = design.new([], game).to_data()
	print(JSON.stringify([data.settings, data.scripts, data.reports, game.levels]))
	game.rules.version = 99
	print(game.rules.save_toml("res://newer.toml"))
	var newer = SalientGame.new()
	newer.version = 99
	print(design.new([], newer).to_data().reports)
	quit()
