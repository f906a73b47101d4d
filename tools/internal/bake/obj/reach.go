package obj

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// A reach follows how far a level goes. The whole of it tells why a part is too far out.
type reach struct {
	bounds geom.Box
	// stray is the first point that was too far out, and place is where the file used it.
	stray geom.Vec3
	place string
}

// admit reports whether these points, and all before them, are near enough to the origin.
func (r *reach) admit(place func() string, points ...geom.Vec3) bool {
	for _, p := range points {
		r.bounds = r.bounds.With(p)
		if r.place == "" && !p.Within(level.MaxCoordinateM) {
			r.stray, r.place = p, place()
		}
	}
	return r.place == ""
}

func (r *reach) check() error {
	if r.place == "" {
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
		r.place, r.stray.X, r.stray.Y, r.stray.Z, level.MaxCoordinateM, across, remedy)
}
