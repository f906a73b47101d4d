package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// rocketRangeM is how far a bot fires rockets, and breachRangeM how far at a destructible that is in its way.
	rocketRangeM = 120
	breachRangeM = 40
	// aheadCos is the cosine of the widest angle off course at which a wall still counts as in the way.
	aheadCos = 0.9
)

// rocketTarget returns the nearest entity worth a rocket, if it is in sight. With no gun left to
// fire, an enemy on foot is worth one too.
func (b *Bot) rocketTarget(view *client.View, target *client.Other, p *rules.Projectile) (aimPoint geom.Vec3, id sim.ID, ok bool) {
	ahead := b.destination(view).Sub(view.Local.Feet).Flat().Unit()
	nearestM := float32(rocketRangeM)
	for i := range view.Entities {
		e := &view.Entities[i]
		way := e.Position.Sub(view.Eye)
		rangeM := way.Length()
		if rangeM >= nearestM || rangeM < p.BlastM+e.Velocity.Length()+2 {
			continue
		}
		kind := b.world.Kind(e.Kind)
		hostile := kind.Solid && (kind.Engine || e.Health > 0) && e.Team != sim.NoTeam && !e.OnSideOf(view.ID, view.Local.Team)
		inTheWay := e.Kind == sim.Destructible && rangeM < breachRangeM && way.Flat().Unit().Dot(ahead) > aheadCos
		if hostile || inTheWay {
			aimPoint = e.Position
			id = e.ID
			nearestM = rangeM
		}
	}
	if id != 0 && b.hasSight(view, aimPoint, id) {
		return aimPoint, id, true
	}
	if target != nil && (b.inventory.items[b.inventory.gun].launches != nil || !b.inventory.canFire(&view.Local, b.inventory.gun)) {
		return target.Feet, 0, target.Feet.Sub(view.Eye).Length() > p.BlastM
	}
	return aimPoint, 0, false
}
