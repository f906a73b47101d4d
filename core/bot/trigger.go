package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// aimDownSightsM is the range beyond which a bot aims down the sights.
const aimDownSightsM = 20

type trigger struct {
	heldUntil, nextAt int
	// miss is how far the aim is off, sideways and upwards, as shares of the most. It holds until missUntil.
	miss      [2]float32
	missUntil int
}

// miss returns how far beside a target the bot aims, by its skill.
func (b *Bot) miss(view *client.View, target *client.Other) geom.Vec3 {
	t, a := &b.trigger, b.ability
	if a.firstMissM == 0 {
		return geom.Vec3{}
	}
	if b.tick >= t.missUntil {
		t.miss = [2]float32{b.random.Between(-1, 1), b.random.Between(-0.7, 0.5)}
		t.missUntil = b.tickAfter(0.25, 0.5)
	}
	settled := min(float32(b.tick-b.perception.targetSince)/float32(a.settleS*sim.TickRate), 1)
	way := target.Feet.Sub(view.Eye).Flat()
	// At arm's length, a miss by metres would look blind.
	mostM := min(a.firstMissM+float32((a.missM-a.firstMissM)*settled), way.Length()/4)
	return geom.V(-way.Z, 0, way.X).Unit().Scale(t.miss[0]).Raised(t.miss[1]).Scale(mostM)
}

// shoot aims the gun at an enemy, and returns the buttons to press.
func (b *Bot) shoot(view *client.View, target *client.Other) sim.Buttons {
	// Leading a moving target by the aim's own lag makes up for that lag.
	lead := target.Velocity.Sub(view.Local.Velocity).Flat().Scale(aimLagS)
	gun, shell := b.inventory.items[b.inventory.gun].Weapon, b.inventory.items[b.inventory.gun].launches
	point, _ := sim.AimAhead(gun, view.Eye, b.zoneCenter(target, b.perception.zone), target.Velocity)
	if shell != nil && shell.Impact {
		drift := target.Velocity.AddScaled(view.Local.Velocity, -shell.InheritFactor).Flat()
		point, _ = sim.AimArc(shell.SpeedMps, b.gravityMps2(shell), view.Eye, target.Feet.Raised(lowCoverM), drift)
	}
	way := point.Add(lead).Add(b.miss(view, target)).Sub(view.Eye)
	yaw, pitch := geom.Aim(way)
	aimError := b.aim(view, yaw, pitch)
	var sights sim.Buttons
	if way.Length() > aimDownSightsM {
		sights = sim.Aim
	}
	switch {
	case int(view.Local.Slot) != b.inventory.gun: // equipment is still in hand
		return 0
	case shell == nil && way.Length() > gun.RangeM, shell != nil && shell.Impact && (way.Length() < shell.BlastM || !b.isSafeToLaunch(view, shell)):
		return 0
	case gun.Automatic:
		return sights | b.burst(aimError)
	case sights != 0 && b.world.Aimed(&view.Local) < 1:
		return sights
	}
	return sights | b.tap(view, aimError)
}

// burst holds the trigger for a few shots, with pauses between.
func (b *Bot) burst(aimError int32) sim.Buttons {
	t := &b.trigger
	if b.tick >= t.nextAt && aimError < maxFiringError {
		t.heldUntil = b.tickAfter(0.25, 0.7)
		t.nextAt = t.heldUntil + b.tickAfter(0.2, 0.7) - b.tick
	}
	if b.tick < t.heldUntil {
		return sim.Fire
	}
	return 0
}

// tap presses the trigger for one tick, once the weapon is ready.
func (b *Bot) tap(view *client.View, aimError int32) sim.Buttons {
	if p := &view.Local; b.tick < b.trigger.nextAt || aimError >= maxFiringError || p.CooldownTicks > 0 || p.ReloadTicks > 0 {
		return 0
	}
	b.trigger.nextAt = b.tickAfter(0.15, 0.35)
	return sim.Fire
}
