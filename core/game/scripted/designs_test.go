package scripted_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// These are mechanics as a designer would first write them.

func TestADashWaitsForItsCooldown(t *testing.T) {
	p := play(t, "Dash.gd", `class_name Dash
extends SalientMechanic
signal dashed
const BUTTONS = ["dash"]
@export var cooldown := 0.5
var left := 0.0
func _before_move(player, delta):
	left = max(left - delta, 0)
	if left <= 0 and player.just_pressed("dash"):
		player.velocity += player.right * 16
		left = cooldown
		dashed.emit()
`)
	id := p.Add(1, geom.V(0, 0, 20))
	dashes := 0
	for range 5 {
		dashes += len(p.Named(p.Press(id, p.Button("dash")), "Dash.dashed"))
		p.Run(10)
	}
	equal(t, "dashes", dashes, 2)
	equal(t, "moved right", p.Player(id).Feet.X > 2, true)
}

func TestAJetpackLiftsAPlayerOffTheGroundUntilItIsEmpty(t *testing.T) {
	p := play(t, "jetpack.gd", mechanicTop+"const AXES := [&'thrust']\nvar fuel := 1.0\n"+moveHook+`	var thrust := player.get_axis(&"thrust")
	if thrust > 0.0 and fuel > 0.0:
		fuel -= delta
		player.velocity.y += 30.0 * thrust * delta
`)
	id := p.Add(1, geom.Vec3{})
	p.Run(5)
	p.Input(id).Axes[0] = sim.MaxAxis
	p.Run(60)
	equal(t, "flying", p.Player(id).Feet.Y > 3, true)
	p.Run(300)
	equal(t, "landed", p.Player(id).Feet.Y < 0.1, true)
}

func TestAThrownBombSticksToAnEnemyAndATurretShootsOne(t *testing.T) {
	p := play(t, "gadgets.gd", mechanicTop+moveHook+`	if player.just_pressed(&"use"):
		spawn(&"bomb", player.eye_position).velocity = player.aim_direction * 20
	if player.just_pressed(&"reload"):
		spawn(&"turret", player.position + player.right)
`, "bomb.gd", `extends SalientEntityMechanic
const MOTION := Motion.BALLISTIC
var stuck_to: SalientPlayer = null
var fuse := 1.0
func _on_tick(entity: SalientEntity, delta: float) -> void:
	fuse -= delta
	if not stuck_to:
		for enemy in players_near(entity.position, 0.5, ENEMIES):
			stuck_to = enemy
	elif is_instance_valid(stuck_to):
		entity.position = stuck_to.center
		entity.velocity = Vector3.ZERO
	if fuse <= 0:
		explode(entity.position, 2, 200)
		entity.remove()
`, "turret.gd", `extends SalientEntityMechanic
const SOLID = true
func _on_tick(entity: SalientEntity, _delta: float) -> void:
	for enemy in players_near(entity.position, 30, ENEMIES):
		if tick % 30 == 0 and not is_blocked(entity.position, enemy.center):
			enemy.damage(10)
`)
	thrower, first := p.Add(1, geom.Vec3{}), p.Add(2, geom.V(0, 0, -4))
	p.Press(thrower, sim.Use)
	p.Run(20)
	p.teleport(first, geom.V(-40, 0, 40))
	p.Run(50)
	equal(t, "the carrier lives", p.Player(first).Alive(), false)
	second := p.Add(2, geom.V(9, 0, 0))
	p.Press(thrower, sim.Reload)
	p.Run(60)
	equal(t, "health after the turret", p.Player(second).Health, 80)
	equal(t, "output", p.reports(), "")
}

func TestHealthComesBackAfterBleedingHasStopped(t *testing.T) {
	p := play(t, "wounds.gd", mechanicTop+`var bleeding := false
var calm := 0.0
func _on_damage(player: SalientPlayer, attacker: SalientPlayer, amount: int, zone: int, cause: int) -> int:
	bleeding = bleeding or amount > 20
	calm = 0
	return amount
func _after_move(player: SalientPlayer, delta: float) -> void:
	calm += delta
	if player.is_pressed(&"use"):
		bleeding = false
	if bleeding and tick % 10 == 0:
		player.damage(2)
	if calm > 1 and player.health < player.max_health:
		player.heal(1)
`)
	id := p.Add(1, geom.Vec3{})
	p.hurt(id, 30)
	p.Run(50)
	equal(t, "after bleeding", p.Player(id).Health, 60)
	p.Press(id, sim.Use)
	p.Run(120)
	equal(t, "after resting", p.Player(id).Health, 100)
}
