package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// visionRangeM is how far away a person notices an enemy without a scope.
	visionRangeM = 180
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
}

// updateTarget returns the enemy in sight, or nil.
func (b *Bot) updateTarget(view *client.View) *client.Other {
	e := &b.perception
	var target *client.Other
	for i := range view.Others {
		if o := &view.Others[i]; o.ID == e.target && o.Alive {
			target = o
		}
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
		e.target, b.trigger.nextAt = target.ID, b.tickAfter(0.2, 0.45) // the bot's reaction time
	}
	return target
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
		if !o.Alive || o.Team.Allied(view.Local.Team) {
			continue
		}
		distance := o.Feet.Sub(view.Local.Feet).Length()
		if (!b.perception.knowsEnemy || distance < nearest) && !b.isLostInSmoke(view, o, distance) {
			b.perception.nearestEnemy = o.Feet
			b.perception.knowsEnemy = true
			nearest = distance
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
	if o.Feet.Sub(view.Eye).Length() >= visionRangeM {
		return false
	}
	for _, zone := range [...]string{"torso", "head"} {
		if part := b.zoneCenter(o, zone); b.hasLineOfSight(view, part) {
			b.perception.zone = zone
			return true
		}
	}
	return false
}

// hasLineOfSight reports whether neither the level, an entity nor smoke hides a point.
func (b *Bot) hasLineOfSight(view *client.View, point geom.Vec3) bool {
	return !b.world.Level().Blocked(view.Eye, point) && !b.blockedByEntity(view, view.Eye, point, 0) && !b.world.InSmoke(view.Entities, view.Eye, point)
}

// isLostInSmoke reports whether an enemy is hidden by smoke, and too far away for their steps to be heard.
func (b *Bot) isLostInSmoke(view *client.View, o *client.Other, distanceM float32) bool {
	return distanceM > b.world.Rules().Interest.FootstepsM && b.world.InSmoke(view.Entities, view.Eye, b.world.FigureEye(o.Figure))
}

// zoneCenter returns the middle of a zone of someone's body, in the stance that they have.
func (b *Bot) zoneCenter(o *client.Other, zone string) geom.Vec3 {
	r := b.world.Rules()
	stance := [...]*rules.Stance{sim.Standing: &r.Stand, sim.Crouching: &r.Crouch, sim.Lying: &r.Prone}[o.Stance]
	for i := range stance.Hitboxes {
		if box := &stance.Hitboxes[i]; box.Zone == zone {
			middle := box.From.Lerp(box.To, 0.5)
			return o.Feet.Raised(middle.Y).AddScaled(geom.Direction(o.Yaw, 0), -middle.Z)
		}
	}
	return o.Feet.Raised(stance.EyeHeightM)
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
