package builtin

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// FirstValley returns the valley as it was first released, byte for byte, for the replays that name it by its hash. Its
// ground is triangles, in rows that bend with the road.
func FirstValley() (*level.Level, error) {
	v := newValley(bentPoint)
	row := func(i int) []geom.Vec3 {
		points := make([]geom.Vec3, 2*halfCells+1)
		for n := range points {
			points[n] = bentPoint(i, n-halfCells)
		}
		return points
	}
	west := row(-halfCells)
	for i := -halfCells; i < halfCells; i++ {
		east := row(i + 1)
		for n := range 2 * halfCells {
			j := n - halfCells
			for _, t := range [2]geom.Triangle{{A: west[n], B: west[n+1], C: east[n+1]}, {A: east[n+1], B: east[n], C: west[n]}} {
				v.polygon(groundSurface(i, j, t, j == -1 || j == 0), t.A, t.B, t.C)
			}
		}
		west = east
	}
	return v.furnish()
}
