package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A gadget is one use of something that is not a gun: draw it, aim, fire once, and put it away.
type gadget struct {
	slot int
	// mark is where to aim, and follows is an entity that it moves with, or zero.
	mark    geom.Vec3
	follows sim.ID
	// lob takes the higher of the two arcs that lead there.
	lob bool
	// had is the ammunition at the start. Having less is how the bot knows that it worked.
	had           int
	until, nextAt int
}

// wield works a gadget if there is a use for one, and reports whether it did.
func (b *Bot) wield(view *client.View, target *client.Other, c *client.Controls) bool {
	g := &b.gadget
	if b.tick >= g.until && b.tick >= g.nextAt {
		b.chooseGadget(view, target)
	}
	if b.tick >= g.until {
		return false
	}
	it := b.arms.items[g.slot]
	if ammunition(&view.Local, g.slot) < g.had {
		g.until, g.nextAt = 0, b.after(3, 8)
		if it.builds != nil && !it.builds.Spawns {
			b.posture = posture{sim.Crouch, b.after(2, 5)}
		}
		return false
	}
	yaw, pitch := geom.Aim(g.mark.Sub(view.Eye))
	if it.launches != nil {
		yaw, pitch = b.arc(view, it.launches)
	}
	aimError := b.aim(view, yaw, pitch)
	c.Slot = g.slot
	if int(view.Local.Slot) == g.slot {
		c.Buttons |= b.tap(view, aimError)
	}
	return true
}

func (b *Bot) chooseGadget(view *client.View, target *client.Other) {
	g := &b.gadget
	g.nextAt = b.after(0.5, 1.5)
	for slot, it := range b.arms.items[:b.arms.count] {
		had, found := ammunition(&view.Local, slot), false
		g.follows = 0
		g.lob = false
		switch {
		case had == 0:
		case it.builds != nil:
			g.mark, found = b.buildingMark(view, target, it.builds)
		case it.launches != nil && it.launches.Impact:
			g.mark, g.follows, found = b.rocketMark(view, target, it.launches)
		case it.launches != nil:
			g.mark, g.lob, found = b.grenadeMark(view, it.launches)
		}
		if found {
			patienceS := it.DrawS + 1
			if view.Local.Rounds[slot] == 0 {
				patienceS += it.ReloadS
			}
			g.slot = slot
			g.had = had
			g.until = b.after(patienceS, patienceS+0.5)
			g.nextAt = g.until + sim.TickRate
			return
		}
	}
}

// arc returns the aim that takes a projectile to the gadget's mark.
func (b *Bot) arc(view *client.View, p *rules.Projectile) (yaw, pitch geom.Angle) {
	g := &b.gadget
	drift := view.Local.Velocity.Neg() // a projectile starts with the speed of whoever launches it
	if e := view.Entity(g.follows); e != nil {
		g.mark = e.Position
		drift = drift.Add(e.Velocity)
	}
	way := g.mark.Sub(view.Eye)
	flightS := way.Length() / p.SpeedMps
	if g.lob {
		flightS = min(float32(1.8*p.SpeedMps)/b.gravityMps2(p), p.FuseS) // nearly straight up and down
	}
	way = way.AddScaled(drift.Flat(), flightS)
	yaw, _ = geom.Aim(way)
	// This form of the launch angle does not divide by gravity, which the rules may set to nothing.
	sag := b.gravityMps2(p) / float32(p.SpeedMps*p.SpeedMps)
	reachM := way.Flat().Length()
	rise := float32(float32(sag*reachM)*reachM) + way.Y + way.Y
	slack := 1 - float32(sag*rise)
	if slack <= 0 {
		return yaw, geom.QuarterTurn / 2 // out of reach, so as far as it goes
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
