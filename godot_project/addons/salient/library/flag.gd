extends SalientEntityMechanic
## A team's flag. While it has an owner, it flies over their head.

const MOTION := Motion.KINEMATIC
const SIZE := Vector3(0.4, 2.0, 0.4)


func _on_tick(entity: SalientEntity, _delta: float) -> void:
	var carrier := entity.owner_player
	if carrier != null and carrier.alive:
		entity.position = carrier.position + Vector3.UP * 2.0
