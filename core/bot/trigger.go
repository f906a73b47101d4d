package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// sightsM is the range beyond which people aim down the sights.
const sightsM = 20

type trigger struct{ heldUntil, nextAt int }

// shoot aims the gun at an enemy, and returns the buttons that work it.
func (b *Bot) shoot(view *client.View, target *client.Other) sim.Buttons {
	// People lead a moving target by about the lag of their own hand.
	lead := target.Velocity.Sub(view.Local.Velocity).Flat().Scale(handLagS)
	way := b.partOf(target, b.eyes.zone).Add(lead).Sub(view.Eye)
	yaw, pitch := geom.Aim(way)
	aimError := b.aim(view, yaw, pitch)
	var sights sim.Buttons
	if way.Length() > sightsM {
		sights = sim.Aim
	}
	switch {
	case int(view.Local.Slot) != b.arms.gun: // a gadget is still in hand
		return 0
	case b.arms.items[b.arms.gun].Automatic:
		return sights | b.burst(aimError)
	case sights != 0 && b.world.Aimed(&view.Local) < 1:
		return sights
	}
	return sights | b.tap(view, aimError)
}

// burst holds the trigger for a few rounds, with pauses between.
func (b *Bot) burst(aimError int32) sim.Buttons {
	t := &b.trigger
	if b.tick >= t.nextAt && aimError < onTarget {
		t.heldUntil = b.after(0.25, 0.7)
		t.nextAt = t.heldUntil + b.after(0.2, 0.7) - b.tick
	}
	if b.tick < t.heldUntil {
		return sim.Fire
	}
	return 0
}

// tap presses the trigger for one tick, once the weapon is ready.
func (b *Bot) tap(view *client.View, aimError int32) sim.Buttons {
	if p := &view.Local; b.tick < b.trigger.nextAt || aimError >= onTarget || p.CooldownTicks > 0 || p.ReloadTicks > 0 {
		return 0
	}
	b.trigger.nextAt = b.after(0.15, 0.35)
	return sim.Fire
}
