package marker

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// The floor that a ladder leads to may be this far under its marker's top, as rails often go on
	// past it, or this far over.
	railsM, shortM = 1.25, 0.5
	// standOffM is how far from the wall a marker may be.
	standOffM = 0.25
	// landingM is how far behind the marker that floor is looked for.
	landingM = standOffM + 0.125
)

// ladder takes the wall to be on the side of the block that has a floor at the top. A wall's own
// faces cannot tell: they have two sides, and a marker may be sunk into them.
func (u *furnisher) ladder(b level.Block) (best level.Ladder, err error) {
	if u.scenery == nil {
		u.scenery, err = level.Bake(level.Source{Faces: u.source.Faces, Surfaces: u.source.Surfaces})
		if err != nil {
			return best, err
		}
	}
	bottom, top := b.Center.Y-b.Half.Y, b.Center.Y+b.Half.Y
	for _, yaw := range []geom.Angle{b.Yaw, b.Yaw + geom.HalfTurn} {
		inward := geom.Direction(yaw, 0)
		face := b.Center.AddScaled(inward, b.Half.Z).Flat()
		over := face.AddScaled(inward, landingM).Raised(top + shortM)
		floor, ok := u.scenery.Raycast(over, geom.V(0, -1, 0), shortM+railsM)
		if heightM := over.Y - floor.DistanceM - bottom; ok && heightM > best.HeightM {
			best = level.Ladder{Foot: face.Raised(bottom), Yaw: yaw, HeightM: heightM, WidthM: 2 * b.Half.X}
		}
	}
	if best.HeightM == 0 {
		return best, fmt.Errorf("it leads to no floor; stand it against a wall, with its top from %g m under to %g m over the floor above", shortM, railsM)
	}
	inward := geom.Direction(best.Yaw, 0)
	depthM := 2*b.Half.Z + standOffM
	before := best.Foot.AddScaled(inward, -depthM)
	if wall, ok := u.scenery.Raycast(before.Raised(best.HeightM/2), inward, depthM+standOffM); ok {
		best.Foot = before.AddScaled(inward, wall.DistanceM)
	}
	return best, nil
}
