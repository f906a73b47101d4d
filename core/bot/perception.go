package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// A bot notices an enemy within alertM whichever way it faces, and any enemy for alertTicks after it is hurt.
	alertM     = 6
	alertTicks = 2 * sim.TickRate
	// maxSightChecks is how many enemies one search checks for a line of sight.
	maxSightChecks = 6
)

type perception struct {
	target   sim.ID
	searchAt int
	// zone is the part of the target to aim at: the torso, unless only the head shows.
	zone string
	// nearestEnemy is where the nearest known enemy was, in sight or not.
	nearestEnemy geom.Vec3
	knowsEnemy   bool
	// targetSince is when the target was noticed. health is the bot's at the last tick, and alertUntil follows a loss.
	targetSince, alertUntil int
	health                  uint8
}

// updateTarget returns the enemy in sight, or nil.
func (b *Bot) updateTarget(view *client.View) *client.Other {
	e := &b.perception
	if view.Local.Health < e.health && !b.aid.IsBleeding(&view.Local) {
		e.alertUntil = b.tick + alertTicks
	}
	e.health = view.Local.Health
	target := view.Other(e.target)
	if target != nil && !b.isThreat(view, target) {
		target = nil
	}
	if b.tick < e.searchAt {
		return target
	}
	e.searchAt = b.tickAfter(0.1, 0.3)
	if target != nil && b.sees(view, target) {
		return target
	}
	e.target = 0
	target = b.findTarget(view)
	if target != nil {
		e.target = target.ID
		e.targetSince = b.tick
		b.trigger.nextAt = b.tickAfter(b.ability.reactionS, float32(2.25*b.ability.reactionS))
	}
	return target
}

func (b *Bot) wasJustHurt() bool { return b.tick < b.perception.alertUntil }

// isThreat reports whether a player is an enemy who can fight, and whom bullets can reach.
func (b *Bot) isThreat(view *client.View, o *client.Other) bool {
	return !o.Team.Allied(view.Local.Team) && o.Alive && o.ID != view.ID && !o.Enclosed && !b.aid.IsDowned(&o.State)
}

// notices reports whether an enemy, a way off, is where the bot would notice them if nothing were between.
func (b *Bot) notices(way geom.Vec3, distanceM float32) bool {
	if b.wasJustHurt() || distanceM < alertM {
		return true
	}
	facing := b.ability.facingCos
	return distanceM < b.ability.visionM && (facing == -1 || way.Dot(geom.Direction(b.aiming.yaw, 0)) >= float32(facing*distanceM))
}

// findTarget returns an enemy in sight, or nil. It tries the nearest first, with the distances scaled at random, so
// that a few enemies behind a wall do not use up the checks every time.
func (b *Bot) findTarget(view *client.View) *client.Other {
	type candidate struct {
		other *client.Other
		cost  float32
	}
	var best [maxSightChecks]candidate
	nearest := float32(0)
	b.perception.knowsEnemy = false
	for i := range view.Others {
		o := &view.Others[i]
		if !b.isThreat(view, o) {
			continue
		}
		way := o.Feet.Sub(view.Local.Feet)
		distance := way.Length()
		if (!b.perception.knowsEnemy || distance < nearest) && !b.isLostInSmoke(view, o, distance) {
			b.perception.nearestEnemy = o.Feet
			b.perception.knowsEnemy = true
			nearest = distance
		}
		if !b.notices(way, distance) {
			continue
		}
		c := candidate{o, distance * b.random.Between(1, 3)}
		for j := 0; j < maxSightChecks && c.other != nil; j++ {
			if best[j].other == nil || c.cost < best[j].cost {
				best[j], c = c, best[j]
			}
		}
	}
	for _, c := range best {
		if c.other != nil && b.sees(view, c.other) {
			return c.other
		}
	}
	return nil
}

// sees reports whether an enemy's torso or head is in sight, and stores which.
func (b *Bot) sees(view *client.View, o *client.Other) bool {
	if o.Feet.Sub(view.Eye).Length() >= abilities[Hard].visionM {
		return false
	}
	for _, zone := range [...]string{"torso", "head"} {
		if b.hasSight(view, b.zoneCenter(o, zone), 0) {
			b.perception.zone = zone
			return true
		}
	}
	return false
}

// hasSight reports whether nothing hides a point from the bot, but for an entity to ignore.
func (b *Bot) hasSight(view *client.View, point geom.Vec3, ignore sim.ID) bool {
	return !b.world.Level().Blocked(view.Eye, point) && !b.blockedByEntity(view, view.Eye, point, ignore) &&
		!b.world.InSmoke(view.Entities, view.Eye, point)
}

// isLostInSmoke reports whether an enemy is hidden by smoke, and too far away for their steps to be heard.
func (b *Bot) isLostInSmoke(view *client.View, o *client.Other, distanceM float32) bool {
	return distanceM > b.world.Rules().Interest.FootstepsM && b.world.InSmoke(view.Entities, view.Eye, b.world.FigureEye(o.Figure))
}

// zoneCenter returns the middle of a zone of someone's body, in the stance and the lean that they have.
func (b *Bot) zoneCenter(o *client.Other, zone string) geom.Vec3 {
	var buffer [12]rules.Hitbox
	for _, box := range b.world.AppendHitboxes(buffer[:0], o.Figure) {
		if box.Zone == zone {
			middle := box.From.Lerp(box.To, 0.5)
			sin, cos := o.Yaw.SinCos()
			return o.Feet.Raised(middle.Y).AddScaled(geom.V(cos, 0, -sin), middle.X).AddScaled(geom.V(sin, 0, cos), middle.Z)
		}
	}
	return b.world.FigureEye(o.Figure)
}

// blockedByEntity reports whether an entity is between two points, other than one to ignore and the
// vehicle that the bot sits in.
func (b *Bot) blockedByEntity(view *client.View, from, to geom.Vec3, ignore sim.ID) bool {
	direction := to.Sub(from).Unit()
	rangeM := to.Sub(from).Length()
	for i := range view.Entities {
		if e := &view.Entities[i]; e.ID != ignore && e.ID != view.Local.Vehicle {
			if _, hit := b.world.RayEntity(from, direction, rangeM, e); hit {
				return true
			}
		}
	}
	return false
}
