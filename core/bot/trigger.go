package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// aimDownSightsM is the range beyond which a bot aims down the sights.
const aimDownSightsM = 20

type trigger struct{ heldUntil, nextAt int }

// shoot aims the gun at an enemy, and returns the buttons to press.
func (b *Bot) shoot(view *client.View, target *client.Other) sim.Buttons {
	// Leading a moving target by the aim's own lag makes up for that lag.
	lead := target.Velocity.Sub(view.Local.Velocity).Flat().Scale(aimLagS)
	way := b.zoneCenter(target, b.perception.zone).Add(lead).Sub(view.Eye)
	yaw, pitch := geom.Aim(way)
	aimError := b.aim(view, yaw, pitch)
	var sights sim.Buttons
	if way.Length() > aimDownSightsM {
		sights = sim.Aim
	}
	switch {
	case int(view.Local.Slot) != b.inventory.gun: // equipment is still in hand
		return 0
	case b.inventory.items[b.inventory.gun].Automatic:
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
