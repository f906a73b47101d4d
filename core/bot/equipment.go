package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// An equipmentUse is one use of a grenade, a rocket or a buildable: draw it, aim, fire once, and put it away.
type equipmentUse struct {
	slot int
	// aimPoint is where to aim, and follows is an entity that the point moves with, or zero.
	aimPoint geom.Vec3
	follows  sim.ID
	// lob chooses the higher of the two arcs that reach aimPoint.
	lob bool
	// startAmmo is the ammunition at the start. Once the bot has less, it has fired.
	startAmmo              int
	until, nextAt, firedAt int
	// fuseUntil is when the bot's last grenade goes off.
	fuseUntil int
}

// useEquipment aims and fires equipment if there is a use for any, and reports whether it has taken over the aim.
func (b *Bot) useEquipment(view *client.View, target *client.Other, c *client.Controls) bool {
	g := &b.equipment
	if b.tick >= g.until && b.tick >= g.nextAt {
		b.chooseEquipment(view, target)
	}
	if b.tick >= g.until {
		return false
	}
	it := b.inventory.items[g.slot]
	if ammunition(&view.Local, g.slot) < g.startAmmo || it.EndlessAmmo && b.tick == g.firedAt+1 {
		g.until, g.nextAt = 0, b.tickAfter(3, 8)
		if it.builds != nil && !it.builds.Spawns {
			b.stanceChoice = stanceChoice{sim.Crouch, b.tickAfter(2, 5)}
		}
		return false
	}
	yaw, pitch := geom.Aim(g.aimPoint.Sub(view.Eye))
	if it.launches != nil {
		yaw, pitch = b.ballisticAim(view, it.launches)
	}
	aimError := b.aim(view, yaw, pitch)
	c.Slot = g.slot
	if int(view.Local.Slot) == g.slot && b.isSafeToLaunch(view, it.launches) {
		c.Buttons |= b.tap(view, aimError)
	}
	if c.Buttons&sim.Fire != 0 {
		g.firedAt = b.tick
	}
	if p := it.launches; c.Buttons&sim.Fire != 0 && p != nil && !p.Impact {
		g.fuseUntil = b.tickAfter(p.FuseS, p.FuseS)
	}
	return true
}

func (b *Bot) chooseEquipment(view *client.View, target *client.Other) {
	g := &b.equipment
	g.nextAt = b.tickAfter(0.5, 1.5)
	for slot, it := range b.inventory.items[:b.inventory.count] {
		ammo, found := ammunition(&view.Local, slot), false
		g.follows = 0
		g.lob = false
		switch {
		case !b.inventory.canFire(&view.Local, slot):
		case it.builds != nil:
			g.aimPoint, found = b.buildTarget(view, target, it.builds)
		case it.launches != nil && it.launches.SmokeM > 0 && it.launches.Damage == 0:
			g.aimPoint, found = b.smokeTarget(view, target, it.launches)
		case it.launches != nil && it.launches.Impact:
			g.aimPoint, g.follows, found = b.rocketTarget(view, target, it.launches)
		case it.launches != nil:
			g.aimPoint, g.lob, found = b.grenadeTarget(view, it.launches)
		}
		if found {
			timeoutS := it.DrawS + 1
			if view.Local.Rounds[slot] == 0 {
				timeoutS += it.ReloadS
			}
			g.slot = slot
			g.startAmmo = ammo
			g.until = b.tickAfter(timeoutS, timeoutS+0.5)
			g.nextAt = g.until + sim.TickRate
			return
		}
	}
}

// ballisticAim returns the aim that takes a projectile to the equipment's aim point.
func (b *Bot) ballisticAim(view *client.View, p *rules.Projectile) (yaw, pitch geom.Angle) {
	g := &b.equipment
	drift := view.Local.Velocity.Scale(-p.InheritFactor) // a projectile may start with the speed of whoever launches it
	if e := view.Entity(g.follows); e != nil {
		g.aimPoint = e.Position
		drift = drift.Add(e.Velocity)
	}
	way := g.aimPoint.Sub(view.Eye)
	flightS := way.Length() / p.SpeedMps
	if g.lob {
		flightS = min(float32(1.8*p.SpeedMps)/b.gravityMps2(p), p.FuseS) // nearly straight up and down
	}
	way = way.AddScaled(drift.Flat(), flightS)
	yaw, _ = geom.Aim(way)
	// This form of the launch angle does not divide by gravity, which the rules may set to zero.
	sag := b.gravityMps2(p) / float32(p.SpeedMps*p.SpeedMps)
	reachM := way.Flat().Length()
	rise := float32(float32(sag*reachM)*reachM) + way.Y + way.Y
	slack := 1 - float32(sag*rise)
	if slack <= 0 {
		return yaw, geom.QuarterTurn / 2 // out of range, so aim at 45° for the longest flight
	}
	root := geom.Sqrt(slack)
	if g.lob {
		return yaw, geom.Atan2(1+root, float32(sag*reachM))
	}
	return yaw, geom.Atan2(rise, float32(reachM*(1+root)))
}

func (b *Bot) gravityMps2(p *rules.Projectile) float32 {
	return float32(b.world.Rules().Movement.GravityMps2 * p.GravityFactor)
}
