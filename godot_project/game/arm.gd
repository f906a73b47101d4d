extends MeshInstance3D
## A hand and its sleeve in the first-person view. The sleeve points from the hand to an elbow below the screen.

const BoxModel := preload("res://addons/salient/placeholders/box_model.gd")

const SKIN := Color(0.8, 0.6, 0.47)
const SLEEVE := Color(0.33, 0.36, 0.25)
const CUFF := Color(0.25, 0.28, 0.19)

## In the camera's space. The left arm's has an x below zero.
@export var elbow: Vector3


func _ready() -> void:
	var inward: float = -signf(elbow.x)
	var model := BoxModel.new()
	model.add(Vector3(-0.004 * inward, -0.002, 0.004), Vector3(0.026, 0.024, 0.034), SKIN)
	for finger: int in 4:
		model.add(Vector3(0.011 * inward, 0.004, -0.014 + 0.0085 * finger), Vector3(0.012, 0.022, 0.0075), SKIN.darkened(0.06))
	model.add(Vector3(-0.012 * inward, 0.013, -0.01), Vector3(0.009, 0.009, 0.028), SKIN.lightened(0.05))
	model.add(Vector3(0.0, -0.003, 0.028), Vector3(0.021, 0.019, 0.02), SKIN.darkened(0.1))
	model.add(Vector3(0.0, -0.003, 0.045), Vector3(0.032, 0.03, 0.018), CUFF)
	model.add(Vector3(0.0, -0.003, 0.2), Vector3(0.036, 0.034, 0.3), SLEEVE)
	mesh = model.commit()


## Puts the hand at a place in the camera's space.
func reach(hand: Vector3) -> void:
	transform = Transform3D(Basis.looking_at(hand - elbow), hand)
