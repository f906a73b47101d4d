package marker

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// The floor that a ladder leads to may be railsM below the marker's top, as rails often extend past it, or
	// shortM above.
	railsM, shortM = 1.25, 0.5
	// standOffM is how far from the wall a marker may be.
	standOffM = 0.25
	// landingM is how far behind the marker that floor is looked for.
	landingM = standOffM + 0.125
)

// ladder makes a ladder of a block. The wall is on whichever side has a floor at the top. The wall's own faces
// cannot tell the side: they are two-sided, and the marker may be sunk into them.
func (builder *fixtureBuilder) ladder(b level.Block) (best level.Ladder, err error) {
	scenery, err := builder.bakedScenery()
	if err != nil {
		return best, err
	}
	bottom, top := b.Center.Y-b.Half.Y, b.Center.Y+b.Half.Y
	for _, yaw := range []geom.Angle{b.Yaw, b.Yaw + geom.HalfTurn} {
		inward := geom.Direction(yaw, 0)
		face := b.Center.AddScaled(inward, b.Half.Z).Flat()
		over := face.AddScaled(inward, landingM).Raised(top + shortM)
		floor, ok := scenery.Raycast(over, geom.V(0, -1, 0), shortM+railsM)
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
	if wall, ok := scenery.Raycast(before.Raised(best.HeightM/2), inward, depthM+standOffM); ok {
		best.Foot = before.AddScaled(inward, wall.DistanceM)
	}
	return best, nil
}
