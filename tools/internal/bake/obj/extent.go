package obj

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// An extent tracks a level's bounds, and the first point that is too far from the map's origin. The bounds show whether
// another origin would hold the level.
type extent struct {
	bounds geom.Box
	// stray is the first point that was too far out, and location is where the file used it.
	stray    geom.Vec3
	location string
}

// admit reports whether these points, and all before them, are near enough to the origin.
func (r *extent) admit(location func() string, points ...geom.Vec3) bool {
	for _, p := range points {
		r.bounds = r.bounds.With(p)
		if r.location == "" && !p.Within(level.MaxCoordinateM) {
			r.stray, r.location = p, location()
		}
	}
	return r.location == ""
}

// An originError says that the file must be read again, relative to another origin.
type originError struct{ origin geom.Vec3d }

func (e originError) Error() string {
	return fmt.Sprintf("the level lies round (%.0f, %.0f, %.0f)", e.origin.X, e.origin.Y, e.origin.Z)
}

// check takes the origin that the points were relative to.
func (r *extent) check(origin geom.Vec3d) error {
	if r.location == "" {
		return nil
	}
	low, high := r.bounds.Min.Wide(), r.bounds.Max.Wide()
	size := high.Sub(low)
	across := max(size.X, size.Y, size.Z)
	stray := r.stray.Wide().Add(origin)
	switch {
	case across > 2*level.MaxCoordinateM || origin != geom.Vec3d{}:
		return fmt.Errorf("%s: with (%.9g, %.9g, %.9g) the level is %.7g m across; give a --scale that makes metres "+
			"(0.01 for centimetres, 0.001 for millimetres), or cut it down to %d m",
			r.location, stray.X, stray.Y, stray.Z, across, 2*level.MaxCoordinateM)
	case !low.Within(level.MaxOriginM) || !high.Within(level.MaxOriginM):
		return fmt.Errorf("%s: (%.7g, %.7g, %.7g) is over %d km from the origin; move the level nearer, or if it is not in metres give a --scale",
			r.location, stray.X, stray.Y, stray.Z, level.MaxOriginM/1000)
	}
	// The bounds were rounded to 32 bits.
	const rounding = 1.0 / (1 << 23)
	margin := high.Max(low.Neg()).Scale(rounding)
	return originError{level.OriginFor(low.Sub(margin), high.Add(margin))}
}
