package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// sightM is how far a player picks out an enemy with no scope.
	sightM = 180
	// glances is how many enemies one search checks for a line of sight.
	glances = 6
)

type eyes struct {
	target   sim.ID
	searchAt int
	// zone is the part of the target to aim at: the torso, unless only the head shows.
	zone string
	// quarry is where the nearest known enemy was, seen or not.
	quarry    geom.Vec3
	hasQuarry bool
}

// look returns the enemy in sight, or nil.
func (b *Bot) look(view *client.View) *client.Other {
	e := &b.eyes
	var target *client.Other
	for i := range view.Others {
		if o := &view.Others[i]; o.ID == e.target && o.Alive {
			target = o
		}
	}
	if b.tick < e.searchAt {
		return target
	}
	e.searchAt = b.after(0.1, 0.3)
	if target != nil && b.sees(view, target) {
		return target
	}
	e.target = 0
	target = b.search(view)
	if target != nil {
		e.target, b.trigger.nextAt = target.ID, b.after(0.2, 0.45) // time to react
	}
	return target
}

// search tries the nearest enemies first, with some chance in what counts as near, so that a few
// behind a wall do not hide all the rest for good.
func (b *Bot) search(view *client.View) *client.Other {
	type candidate struct {
		other *client.Other
		rank  float32
	}
	var best [glances]candidate
	nearest := float32(0)
	b.eyes.hasQuarry = false
	for i := range view.Others {
		o := &view.Others[i]
		if !o.Alive || o.Team == view.Local.Team {
			continue
		}
		distance := o.Feet.Sub(view.Local.Feet).Length()
		if !b.eyes.hasQuarry || distance < nearest {
			b.eyes.quarry = o.Feet
			b.eyes.hasQuarry = true
			nearest = distance
		}
		c := candidate{o, distance * b.random.Between(1, 3)}
		for j := 0; j < glances && c.other != nil; j++ {
			if best[j].other == nil || c.rank < best[j].rank {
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

// sees reports whether any of an enemy shows, and notes which part.
func (b *Bot) sees(view *client.View, o *client.Other) bool {
	if o.Feet.Sub(view.Eye).Length() >= sightM {
		return false
	}
	for _, zone := range [...]string{"torso", "head"} {
		if part := b.partOf(o, zone); !b.world.Level().Blocked(view.Eye, part) && !b.screened(view, view.Eye, part, 0) {
			b.eyes.zone = zone
			return true
		}
	}
	return false
}

// partOf returns the middle of a zone of someone's body, in the stance that they have.
func (b *Bot) partOf(o *client.Other, zone string) geom.Vec3 {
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

// screened reports whether an entity is between two points, other than one to ignore and the
// vehicle that the bot sits in.
func (b *Bot) screened(view *client.View, from, to geom.Vec3, ignore sim.ID) bool {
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
