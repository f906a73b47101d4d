## What each weapon of the default rules looks like to its holder: small and near, so that it never pokes into a wall.
## Any other looks like the weapon that its rules are most like.

const BoxModel := preload("res://addons/salient/placeholders/box_model.gd")

const STEEL := Color(0.3, 0.3, 0.31)
const BLADE := Color(0.72, 0.74, 0.76)
const BLACK := Color(0.15, 0.15, 0.16)
const WOOD := Color(0.42, 0.26, 0.14)
const OLIVE := Color(0.3, 0.38, 0.2)
const GREY := Color(0.55, 0.57, 0.55)
const SAND := Color(0.72, 0.64, 0.45)

## How a weapon is used, which decides how the hands move.
enum Use { FIRE, THROW, STRIKE, BUILD }


class Model:
	var use: Use = Use.FIRE
	var body: ArrayMesh
	## What the left hand takes away in a reload, or null. It is drawn at magazine_at.
	var magazine: ArrayMesh
	var magazine_at := Vector3(0.0, -0.02, -0.07)
	## Where the hands hold it. With Vector3.INF the left one is free.
	var right_grip := Vector3(0.004, -0.032, -0.012)
	var left_grip := Vector3.INF


## Takes a weapon's name and its rules.
static func build(weapon: String, rules: Dictionary) -> Model:
	var model := Model.new()
	var body := BoxModel.new()
	if rules["melee"]:
		_knife(model, body)
	elif rules["builds"]:
		_kit(model, body, weapon == "spawn_point")
	elif weapon.ends_with("grenade"):
		_grenade(model, body, OLIVE if weapon == "grenade" else GREY)
	elif rules["launches"]:
		_launcher(model, body)
	else:
		_gun(model, body, "shotgun" if rules["pellets"] > 1 else weapon)
	model.body = body.commit()
	return model


static func _gun(model: Model, body: BoxModel, weapon: String) -> void:
	body.add(Vector3(0.0, -0.028, -0.005), Vector3(0.014, 0.04, 0.018), BLACK)
	model.left_grip = Vector3(-0.004, -0.022, -0.16)
	match weapon:
		"pistol":
			body.add(Vector3(0.0, 0.002, -0.04), Vector3(0.015, 0.02, 0.095), STEEL)
			body.add(Vector3(0.0, 0.016, -0.082), Vector3(0.003, 0.008, 0.005), BLACK)
			_magazine(model, Vector3(0.0, -0.035, -0.005), Vector3(0.01, 0.036, 0.014), STEEL)
			model.left_grip = Vector3(-0.016, -0.04, -0.016)
		"submachine_gun":
			body.add(Vector3(0.0, 0.0, -0.07), Vector3(0.022, 0.028, 0.16), BLACK)
			body.add(Vector3(0.0, 0.002, -0.18), Vector3(0.011, 0.011, 0.06), STEEL)
			body.add(Vector3(0.0, 0.018, -0.14), Vector3(0.003, 0.01, 0.005), STEEL)
			_magazine(model, Vector3(0.0, -0.05, -0.09), Vector3(0.012, 0.08, 0.016), STEEL)
			model.left_grip = Vector3(-0.004, -0.024, -0.13)
		"machine_gun":
			body.add(Vector3(0.0, -0.006, -0.04), Vector3(0.034, 0.04, 0.22), BLACK)
			body.add(Vector3(0.0, 0.0, -0.22), Vector3(0.018, 0.018, 0.16), STEEL)
			body.add(Vector3(0.0, 0.015, -0.29), Vector3(0.003, 0.014, 0.005), STEEL)
			for side: float in [-1.0, 1.0]:
				body.add(Vector3(0.012 * side, -0.035, -0.27), Vector3(0.004, 0.06, 0.004), BLACK)
			_magazine(model, Vector3(-0.035, -0.025, -0.09), Vector3(0.045, 0.045, 0.04), OLIVE)
			model.left_grip = Vector3(-0.006, -0.02, -0.18)
		"sniper_rifle":
			body.add(Vector3(0.0, -0.01, -0.05), Vector3(0.02, 0.028, 0.32), WOOD)
			body.add(Vector3(0.0, 0.004, -0.26), Vector3(0.007, 0.007, 0.26), STEEL)
			body.add(Vector3(0.0, 0.02, -0.07), Vector3(0.017, 0.017, 0.11), BLACK)
			_magazine(model, Vector3(0.0, -0.03, -0.07), Vector3(0.014, 0.02, 0.03), STEEL)
			model.left_grip = Vector3(-0.004, -0.03, -0.16)
		"shotgun":
			body.add(Vector3(0.0, -0.012, 0.06), Vector3(0.02, 0.034, 0.12), WOOD)
			body.add(Vector3(0.0, 0.0, -0.045), Vector3(0.022, 0.028, 0.1), BLACK)
			body.add(Vector3(0.0, 0.007, -0.19), Vector3(0.013, 0.013, 0.2), STEEL)
			body.add(Vector3(0.0, -0.009, -0.16), Vector3(0.021, 0.018, 0.075), WOOD)
			_magazine(model, Vector3(0.0, -0.008, -0.06), Vector3(0.01, 0.01, 0.028), Color.FIREBRICK)
		_:
			body.add(Vector3(0.0, -0.012, 0.06), Vector3(0.02, 0.034, 0.12), WOOD)
			body.add(Vector3(0.0, 0.0, -0.05), Vector3(0.022, 0.028, 0.12), STEEL)
			body.add(Vector3(0.0, -0.002, -0.16), Vector3(0.02, 0.022, 0.1), WOOD)
			body.add(Vector3(0.0, 0.004, -0.25), Vector3(0.008, 0.008, 0.1), STEEL)
			body.add(Vector3(0.0, 0.014, -0.285), Vector3(0.003, 0.014, 0.005), STEEL)
			body.add(Vector3(0.0, 0.018, -0.02), Vector3(0.012, 0.008, 0.006), STEEL)
			_magazine(model, Vector3(0.0, -0.038, -0.075), Vector3(0.014, 0.05, 0.028), STEEL)


static func _launcher(model: Model, body: BoxModel) -> void:
	body.add(Vector3(0.0, -0.004, -0.05), Vector3(0.04, 0.04, 0.36), OLIVE)
	body.add(Vector3(0.0, -0.004, -0.24), Vector3(0.052, 0.052, 0.03), BLACK)
	body.add(Vector3(-0.028, 0.016, -0.12), Vector3(0.014, 0.02, 0.02), STEEL)
	_magazine(model, Vector3(0.0, -0.004, -0.25), Vector3(0.03, 0.03, 0.08), GREY)
	model.right_grip = Vector3(0.004, -0.042, -0.05)
	model.left_grip = Vector3(-0.014, -0.034, -0.16)


static func _grenade(model: Model, body: BoxModel, color: Color) -> void:
	model.use = Use.THROW
	body.add(Vector3(0.0, 0.008, -0.03), Vector3(0.028, 0.04, 0.028), color)
	body.add(Vector3(0.0, 0.033, -0.03), Vector3(0.012, 0.012, 0.012), STEEL)
	model.right_grip = Vector3(0.006, -0.01, -0.022)


static func _knife(model: Model, body: BoxModel) -> void:
	model.use = Use.STRIKE
	body.add(Vector3(0.0, 0.0, -0.025), Vector3(0.012, 0.016, 0.055), BLACK)
	body.add(Vector3(0.0, 0.0, -0.054), Vector3(0.008, 0.03, 0.005), STEEL)
	body.add(Vector3(0.0, 0.002, -0.1), Vector3(0.003, 0.016, 0.09), BLADE)
	model.right_grip = Vector3(0.0, -0.004, -0.025)


static func _kit(model: Model, body: BoxModel, is_radio: bool) -> void:
	model.use = Use.BUILD
	if is_radio:
		body.add(Vector3(0.0, -0.005, -0.06), Vector3(0.05, 0.06, 0.03), STEEL)
		body.add(Vector3(0.0, 0.008, -0.044), Vector3(0.034, 0.016, 0.002), Color.LIME_GREEN)
		body.add(Vector3(0.018, 0.06, -0.06), Vector3(0.003, 0.08, 0.003), BLACK)
	else:
		body.add(Vector3(-0.035, -0.005, -0.07), Vector3(0.12, 0.035, 0.07), SAND)
	model.right_grip = Vector3(0.028, -0.018, -0.055)
	model.left_grip = Vector3(-0.03 if is_radio else -0.1, -0.018, -0.055)


static func _magazine(model: Model, at: Vector3, size: Vector3, color: Color) -> void:
	var part := BoxModel.new()
	part.add(Vector3.ZERO, size, color)
	model.magazine = part.commit()
	model.magazine_at = at
