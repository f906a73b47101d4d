package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// onTargetM is how near to its target a seat's gun must point, for a bot to fire a shell.
const onTargetM = 1.5

// gunnery is the state of a bot on a seat's gun.
type gunnery struct {
	// vehicle is the enemy's that it fires at, or zero. It looks for another at searchAt.
	vehicle  sim.ID
	searchAt int
	// gun is an index into the turret's guns.
	gun int
}

// workGun aims and fires the gun of the bot's seat: at an enemy's vehicle if it has shells, or else at its target. It
// reports whether there is anything to fire at.
func (b *Bot) workGun(view *client.View, target *client.Other, c *client.Controls) bool {
	g, own := &b.ride.gunnery, view.Entity(view.Local.Vehicle)
	if own == nil {
		return false
	}
	vehicle := &b.world.Rules().Vehicles[own.Variant]
	turret := vehicle.TurretOf(int(view.Local.Seat))
	if turret < 0 {
		return false
	}
	if b.tick >= g.searchAt {
		g.searchAt = b.tickAfter(1, 2)
		g.vehicle = b.findEnemyVehicle(view)
		g.gun = b.chooseSeatGun(view, vehicle.Turrets[turret].Guns, target)
	}
	c.Slot = g.gun
	weapon := b.world.Weapon(&view.Local)
	shell := b.projectileOf(weapon)
	var point, velocity geom.Vec3
	switch enemy := view.Entity(g.vehicle); {
	case enemy != nil && enemy.Health > 0 && shell != nil:
		point = enemy.Position
		velocity = enemy.Velocity
	case target != nil && shell != nil:
		point = target.Feet.Add(b.miss(view, target))
		velocity = target.Velocity
	case target != nil:
		point = b.zoneCenter(target, b.perception.zone).Add(b.miss(view, target))
		velocity = target.Velocity
	default:
		return false
	}
	from := view.Muzzle.From
	rangeM := point.Sub(from).Length()
	if shell != nil {
		point, _ = sim.AimArc(shell.SpeedMps, b.gravityMps2(shell), from, point, velocity)
	} else {
		point, _ = sim.AimAhead(weapon, from, point, velocity)
	}
	way := point.Sub(from).Unit()
	if !b.world.GunReaches(own, turret, way) {
		return false
	}
	yaw, pitch := geom.Aim(way)
	aimError := b.aim(view, yaw, pitch)
	switch offM := float32(view.Muzzle.Direction.Sub(way).Length() * rangeM); {
	case offM > onTargetM || shell != nil && rangeM < 2*shell.BlastM:
	case weapon.Automatic:
		c.Buttons |= b.burst(aimError)
	default:
		c.Buttons |= b.tap(view, aimError)
	}
	return true
}

// chooseSeatGun returns the first gun that fires shells, for a vehicle or a distant player, or else the first that
// fires bullets.
func (b *Bot) chooseSeatGun(view *client.View, guns []rules.Gun, target *client.Other) int {
	r := b.world.Rules()
	wantsShells := b.ride.gunnery.vehicle != 0 || target == nil || target.Feet.Sub(view.Eye).Length() > 2*longRangeM
	for i := range guns {
		if (r.Weapons[rules.Index(r.Weapons, guns[i].Weapon)].Launches != "") == wantsShells {
			return i
		}
	}
	return 0
}

// seesEnemyVehicle is findEnemyVehicle for a driver, who looks only now and then.
func (b *Bot) seesEnemyVehicle(view *client.View) bool {
	if g := &b.ride.gunnery; b.tick >= g.searchAt {
		g.searchAt = b.tickAfter(1, 2)
		g.vehicle = b.findEnemyVehicle(view)
	}
	return b.ride.gunnery.vehicle != 0
}

// findEnemyVehicle returns the nearest vehicle in sight that has enemies aboard, or zero.
func (b *Bot) findEnemyVehicle(view *client.View) (id sim.ID) {
	nearestM := b.ability.visionM
	for i := range view.Entities {
		e := &view.Entities[i]
		if e.Kind != sim.Vehicle || e.Seats == 0 || e.Health == 0 || e.ID == view.Local.Vehicle || e.Team.Allied(view.Local.Team) {
			continue
		}
		if rangeM := e.Position.Sub(view.Eye).Length(); rangeM < nearestM && b.hasSight(view, e.Position, e.ID) {
			id = e.ID
			nearestM = rangeM
		}
	}
	return id
}

// projectileOf returns what a weapon launches, or nil.
func (b *Bot) projectileOf(weapon *rules.Weapon) *rules.Projectile {
	projectiles := b.world.Rules().Projectiles
	if i := rules.Index(projectiles, weapon.Launches); i >= 0 {
		return &projectiles[i]
	}
	return nil
}
