package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

// spawnBuildRangeM is how near the destination must be for a spawn point to be worth building.
const spawnBuildRangeM = 120

// buildTarget returns the point to face while building, if it is time to build. Cover faces an enemy who is not yet
// close, and a spawn point is built on the way to the destination.
func (b *Bot) buildTarget(view *client.View, target *client.Other, what *rules.Buildable) (aimPoint geom.Vec3, ok bool) {
	switch p := &view.Local; {
	case p.Vehicle != 0 || p.Carrier != 0:
		return aimPoint, false
	case what.Spawns:
		aimPoint = b.destination(view)
		rangeM := aimPoint.Sub(p.Feet).Length()
		return aimPoint.Raised(wallProbeHeightM), rangeM > closeM && rangeM < spawnBuildRangeM && b.oneIn(6)
	case target != nil:
		return target.Feet.Raised(wallProbeHeightM), target.Feet.Sub(p.Feet).Length() > closeM && b.oneIn(6)
	}
	return aimPoint, false
}
