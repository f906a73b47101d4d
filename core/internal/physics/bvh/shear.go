package bvh

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

// A Shear is the test of one ray against triangles. It shears space so that the ray runs along one axis, its z.
type Shear struct {
	// x, y and z are the world's axes that serve as the ray's own, and origin is on those.
	x, y, z                uint32
	origin                 geom.Vec3
	shearX, shearY, scaleZ float32
}

// Aim prepares the test for a ray.
func (s *Shear) Aim(r *Ray) {
	o := [4]float32{r.Origin.X, r.Origin.Y, r.Origin.Z}
	d := [4]float32{r.Direction.X, r.Direction.Y, r.Direction.Z}
	z, greatest := uint32(0), math.Float32bits(d[0])<<1
	if along := math.Float32bits(d[1]) << 1; along > greatest {
		z, greatest = 1, along
	}
	if math.Float32bits(d[2])<<1 > greatest {
		z = 2
	}
	x, y := (z+1)%3, (z+2)%3
	s.x, s.y = x, y
	s.z = z
	s.origin = geom.V(o[x], o[y], o[z])
	s.shearX = d[x] / d[z]
	s.shearY = d[y] / d[z]
	s.scaleZ = 1 / d[z]
}

// Project gives a vertex the same result in every triangle that shares it.
func (s *Shear) Project(p *geom.Vec3) geom.Vec3 {
	axes := [4]float32{p.X, p.Y, p.Z}
	return s.project(axes[s.x%4], axes[s.y%4], axes[s.z%4])
}

// project is Project for a vertex that is already on the ray's own axes.
func (s *Shear) project(x, y, z float32) geom.Vec3 {
	z -= s.origin.Z
	return geom.Vec3{X: x - s.origin.X - float32(s.shearX*z), Y: y - s.origin.Y - float32(s.shearY*z), Z: z}
}

// Distance returns how far along the ray a projected triangle is, or a negative number for a
// miss. The test is watertight (Woop, Benthin and Wald, 2013): an edge gives its two triangles
// exactly opposite values, and zero counts for both.
func (s *Shear) Distance(p, q, r geom.Vec3) float32 {
	u := float32(r.X*q.Y) - float32(r.Y*q.X)
	v := float32(p.X*r.Y) - float32(p.Y*r.X)
	w := float32(q.X*p.Y) - float32(q.Y*p.X)
	sum := u + v + w
	if (u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0) || sum == 0 {
		return -1
	}
	return float32((float32(u*p.Z)+float32(v*q.Z)+float32(w*r.Z))*s.scaleZ) / sum
}
