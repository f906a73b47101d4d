package level

import (
	"fmt"
	"math"

	"github.com/salient-net/salient/core/geom"
)

// A level may lie far from the zero of its own coordinates, as exports of map data do. The map then has an origin near
// the level's middle. Everything in the map and in the simulation is relative to that origin, and so is as precise as
// in any other map. The level's own coordinates are only for what people and their scripts see.
const (
	// MaxOriginM is more than any coordinate on the Earth, in any common projection.
	MaxOriginM = 100_000_000
	// MaxOffsetM is the farthest origin at which 32 bits still hold a position to 1/16 m.
	MaxOffsetM = 1_000_000
)

// Origin returns where the map's zero is in the level's own coordinates, in whole metres. It is zero for a level that
// lies within MaxCoordinateM of its own zero.
func (l *Level) Origin() geom.Vec3d { return l.origin }

// Offset returns what to add to a position in the map to show it in 32 bits, to Godot or to a script. It is Origin,
// unless that is past MaxOffsetM. Then it is zero, and they see the map's own positions.
func (l *Level) Offset() geom.Vec3 {
	if !l.origin.Within(MaxOffsetM) {
		return geom.Vec3{}
	}
	return l.origin.Narrow()
}

// OriginFor returns the origin for a level that lies between two corners, in its own coordinates. It is zero on each
// axis on which the level needs no other, and otherwise the roundest number near the middle that holds the level.
func OriginFor(low, high geom.Vec3d) geom.Vec3d {
	return geom.Vec3d{X: originOnAxis(low.X, high.X), Y: originOnAxis(low.Y, high.Y), Z: originOnAxis(low.Z, high.Z)}
}

func originOnAxis(low, high float64) float64 {
	holds := func(origin float64) bool { return low >= origin-MaxCoordinateM && high <= origin+MaxCoordinateM }
	if holds(0) {
		return 0
	}
	middle := float64((low + high) / 2)
	for _, stepM := range []float64{1000, 100, 10} {
		if origin := float64(math.Floor(middle/stepM+0.5) * stepM); holds(origin) {
			return origin
		}
	}
	return math.Floor(middle + 0.5)
}

func checkOrigin(o geom.Vec3d) error {
	whole := geom.Vec3d{X: math.Floor(o.X), Y: math.Floor(o.Y), Z: math.Floor(o.Z)}
	if o != whole || !o.Within(MaxOriginM) {
		return fmt.Errorf("the map's origin is (%g, %g, %g), and must be whole metres, up to %d on each axis", o.X, o.Y, o.Z, MaxOriginM)
	}
	return nil
}
