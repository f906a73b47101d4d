## What each weapon of the default rules looks like. Any other looks like a rifle.

const BoxModel := preload("res://addons/salient/placeholders/box_model.gd")

const STEEL := Color(0.3, 0.3, 0.31)
const BLACK := Color(0.15, 0.15, 0.16)
const WOOD := Color(0.42, 0.26, 0.14)
const GLOVE := Color(0.33, 0.33, 0.25)
const OLIVE := Color(0.3, 0.38, 0.2)
const SAND := Color(0.72, 0.64, 0.45)


## Builds a weapon as its holder sees it: small and near, so that it never pokes into a wall.
static func build(weapon: String) -> ArrayMesh:
	var model := BoxModel.new()
	match weapon:
		"submachine_gun":
			model.add(Vector3(0.0, 0.0, -0.07), Vector3(0.022, 0.028, 0.16), BLACK)
			model.add(Vector3(0.0, 0.002, -0.18), Vector3(0.011, 0.011, 0.06), STEEL)
			model.add(Vector3(0.0, 0.018, -0.14), Vector3(0.003, 0.01, 0.005), STEEL)
			model.add(Vector3(0.0, -0.05, -0.1), Vector3(0.012, 0.08, 0.016), STEEL)
			model.add(Vector3(-0.004, -0.03, -0.1), Vector3(0.03, 0.024, 0.03), GLOVE)
		"machine_gun":
			model.add(Vector3(0.0, -0.006, -0.04), Vector3(0.034, 0.04, 0.22), BLACK)
			model.add(Vector3(0.0, 0.0, -0.22), Vector3(0.018, 0.018, 0.16), STEEL)
			model.add(Vector3(0.0, 0.015, -0.29), Vector3(0.003, 0.014, 0.005), STEEL)
			model.add(Vector3(-0.035, -0.025, -0.09), Vector3(0.045, 0.045, 0.04), OLIVE)
			for side: float in [-1.0, 1.0]:
				model.add(Vector3(0.012 * side, -0.035, -0.27), Vector3(0.004, 0.06, 0.004), BLACK)
		"sniper_rifle":
			model.add(Vector3(0.0, -0.01, -0.05), Vector3(0.02, 0.028, 0.32), WOOD)
			model.add(Vector3(0.0, 0.004, -0.26), Vector3(0.007, 0.007, 0.26), STEEL)
			model.add(Vector3(0.0, 0.02, -0.07), Vector3(0.017, 0.017, 0.11), BLACK)
			model.add(Vector3(-0.004, -0.022, -0.16), Vector3(0.03, 0.022, 0.04), GLOVE)
		"grenade":
			model.add(Vector3(0.0, 0.0, -0.03), Vector3(0.03, 0.04, 0.03), OLIVE)
			model.add(Vector3(0.0, 0.025, -0.03), Vector3(0.012, 0.012, 0.012), STEEL)
			model.add(Vector3(0.004, -0.022, -0.015), Vector3(0.04, 0.026, 0.05), GLOVE)
		"rocket_launcher":
			model.add(Vector3(0.0, -0.004, -0.05), Vector3(0.04, 0.04, 0.36), OLIVE)
			model.add(Vector3(0.0, -0.004, -0.24), Vector3(0.052, 0.052, 0.03), BLACK)
			model.add(Vector3(-0.028, 0.016, -0.12), Vector3(0.014, 0.02, 0.02), STEEL)
		"sandbags":
			model.add(Vector3(-0.01, -0.01, -0.07), Vector3(0.12, 0.035, 0.07), SAND)
			model.add(Vector3(-0.075, -0.01, -0.07), Vector3(0.016, 0.016, 0.025), WOOD)
		"spawn_point":
			model.add(Vector3(0.0, -0.005, -0.06), Vector3(0.05, 0.06, 0.03), STEEL)
			model.add(Vector3(0.0, 0.008, -0.044), Vector3(0.034, 0.016, 0.002), Color.LIME_GREEN)
			model.add(Vector3(0.018, 0.06, -0.06), Vector3(0.003, 0.08, 0.003), BLACK)
		_:
			model.add(Vector3(0.0, -0.012, 0.06), Vector3(0.02, 0.034, 0.12), WOOD)
			model.add(Vector3(0.0, 0.0, -0.05), Vector3(0.022, 0.028, 0.12), STEEL)
			model.add(Vector3(0.0, -0.002, -0.16), Vector3(0.02, 0.022, 0.1), WOOD)
			model.add(Vector3(0.0, 0.004, -0.25), Vector3(0.008, 0.008, 0.1), STEEL)
			model.add(Vector3(0.0, 0.014, -0.285), Vector3(0.003, 0.014, 0.005), STEEL)
			model.add(Vector3(0.0, 0.018, -0.02), Vector3(0.012, 0.008, 0.006), STEEL)
			model.add(Vector3(0.0, -0.038, -0.075), Vector3(0.014, 0.05, 0.028), STEEL)
			model.add(Vector3(-0.004, -0.018, -0.16), Vector3(0.03, 0.022, 0.04), GLOVE)
	return model.commit()
