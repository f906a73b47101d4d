package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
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
	if target = b.search(view); target != nil {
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
			b.eyes.quarry, b.eyes.hasQuarry, nearest = o.Feet, true, distance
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

func (b *Bot) sees(view *client.View, o *client.Other) bool {
	head := o.Feet.Add(view.Eye.Sub(view.Local.Feet))
	return head.Sub(view.Eye).Length() < sightM && !b.level.Blocked(view.Eye, head)
}
