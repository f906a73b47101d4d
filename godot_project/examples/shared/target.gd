extends SalientMechanic
## Makes the players of team 2 stand still and hold their fire.

const TARGET_TEAM := 2


func _before_move(player: SalientPlayer, _delta: float) -> void:
	if player.team != TARGET_TEAM:
		return
	player.speed_factor = 0.0
	player.jump_factor = 0.0
	player.weapon_blocked = true
	player.block_use()
	player.set_pressed(&"crouch", false)
	player.set_pressed(&"prone", false)
	player.set_pressed(&"lean_left", false)
	player.set_pressed(&"lean_right", false)
