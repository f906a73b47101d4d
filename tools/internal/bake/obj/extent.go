package obj

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// An extent tracks a level's bounds, and the first point that is too far from the origin. The bounds show whether
// the cause is the scale or the position.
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

func (r *extent) check() error {
	if r.location == "" {
		return nil
	}
	size := r.bounds.Max.Sub(r.bounds.Min)
	middle := r.bounds.Center()
	across := max(size.X, size.Y, size.Z)
	remedy := "give a --scale that makes metres: 0.01 for centimetres, 0.001 for millimetres"
	if across <= level.MaxCoordinateM && !middle.Within(across) {
		remedy = fmt.Sprintf("move its middle from (%.7g, %.7g, %.7g) to the origin, or if it is not in metres give a --scale", middle.X, middle.Y, middle.Z)
	}
	return fmt.Errorf("%s: (%.7g, %.7g, %.7g) is over %d m from the origin, in a level %.7g m across; %s",
		r.location, r.stray.X, r.stray.Y, r.stray.Z, level.MaxCoordinateM, across, remedy)
}
