package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// frontM is how near the enemy must be for a spawn point to save anyone a walk.
const frontM = 120

// buildingMark returns what to face while building: cover goes towards an enemy who is not yet
// close, and a spawn point goes down on the way to one.
func (b *Bot) buildingMark(view *client.View, target *client.Other, what *rules.Buildable) (mark geom.Vec3, ok bool) {
	switch p := &view.Local; {
	case p.Vehicle != 0 || p.Carrier != 0:
		return mark, false
	case what.Spawns:
		mark = b.destination(view)
		rangeM := mark.Sub(p.Feet).Length()
		return mark.Raised(feelerHeightM), rangeM > closeM && rangeM < frontM && b.oneIn(6)
	case target != nil:
		return target.Feet.Raised(feelerHeightM), target.Feet.Sub(p.Feet).Length() > closeM && b.oneIn(6)
	}
	return mark, false
}
