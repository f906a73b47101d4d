package builtin

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// vertexGrid leaves the low bits of every coordinate zero, so that the file compresses.
const vertexGrid geom.Grid = 256

// A site adds shapes and fixtures to a map, in coordinates of its own that are moved and turned about Y.
// Faces run counter-clockwise seen from outside.
type site struct {
	source *level.Source
	origin geom.Vec3
	yaw    geom.Angle
}

// world returns where a point of the site is in the map.
func (s site) world(p geom.Vec3) geom.Vec3 {
	sin, cos := s.yaw.SinCos()
	return s.origin.Raised(p.Y).AddScaled(geom.V(cos, 0, -sin), p.X).AddScaled(geom.V(sin, 0, cos), p.Z)
}

// at returns a site within s.
func (s site) at(p geom.Vec3, yaw geom.Angle) site { return site{s.source, s.world(p), s.yaw + yaw} }

// polygon adds a convex face.
func (s site) polygon(of surface, corners ...geom.Vec3) {
	first := vertexGrid.Snap(s.world(corners[0]))
	previous := vertexGrid.Snap(s.world(corners[1]))
	for _, corner := range corners[2:] {
		next := vertexGrid.Snap(s.world(corner))
		s.source.Faces = append(s.source.Faces, level.Face{Triangle: geom.Triangle{A: first, B: previous, C: next}, Surface: uint8(of)})
		previous = next
	}
}

// A ring is a convex outline that runs counter-clockwise seen from above.
type ring []geom.Vec3

// rectangle is centred on the Y axis.
func rectangle(halfX, y, halfZ float32) ring {
	return ring{geom.V(halfX, y, halfZ), geom.V(halfX, y, -halfZ), geom.V(-halfX, y, -halfZ), geom.V(-halfX, y, halfZ)}
}

// circle is centred on the Y axis. With no radius it is the tip of a cone.
func circle(sides int, radius, y float32) ring {
	r := make(ring, sides)
	for i := range r {
		sin, cos := geom.Angle(i << 16 / sides).SinCos()
		r[i] = geom.V(mul(cos, radius), y, -mul(sin, radius))
	}
	return r
}

// roughened moves each corner by up to amount on each axis.
func (r ring) roughened(random *geom.Random, amount float32) ring {
	for i := range r {
		r[i] = r[i].AddScaled(geom.V(random.Between(-1, 1), random.Between(-1, 1), random.Between(-1, 1)), amount)
	}
	return r
}

// mound joins rings with faces, from the lowest up, and closes the top. The bottom is left open, to be buried. Baking
// drops the faces that collapse at a tip or a ridge.
func (s site) mound(of surface, rings ...ring) {
	for n, upper := range rings[1:] {
		lower := rings[n]
		for i := range lower {
			next := (i + 1) % len(lower)
			s.polygon(of, lower[i], lower[next], upper[next], upper[i])
		}
	}
	s.polygon(of, rings[len(rings)-1]...)
}

// solid is a mound with a bottom.
func (s site) solid(of surface, rings ...ring) {
	s.mound(of, rings...)
	bottom := slices.Clone(rings[0])
	slices.Reverse(bottom)
	s.polygon(of, bottom...)
}

// box is a solid between two opposite corners.
func (s site) box(of surface, low, high geom.Vec3) {
	half := high.Sub(low).Scale(0.5)
	s.at(low.Add(half).Flat(), 0).solid(of, rectangle(half.X, low.Y, half.Z), rectangle(half.X, high.Y, half.Z))
}

// panel is an upright rectangle that faces +Z.
func (s site) panel(of surface, left, right, bottom, top, z float32) {
	s.polygon(of, geom.V(left, bottom, z), geom.V(right, bottom, z), geom.V(right, top, z), geom.V(left, top, z))
}
