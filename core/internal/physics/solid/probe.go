package solid

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/collide"
	"github.com/salient-net/salient/core/level"
)

// usualSolids is more solids than a query meets, but for a pile-up. Room for them keeps a steady tick from allocating.
const usualSolids = 32

// A Face is a triangle of the level or of a solid, in the world's space.
type Face struct {
	geom.Triangle
	Owner int
}

// A Probe gathers the triangles near a box: the level's, then each solid's in order. The zero value
// is ready, for one goroutine at a time, and each query replaces what the last one gathered.
type Probe struct {
	collide.Nearby
	batches []bvh.Batch
	// The level's batches come first, and owners has the solid of each of the rest.
	levelBatches int
	owners       []int
	solids       []int
	faces        []Face
}

// Gather readies Nearby for a capsule, given relative to origin, that stays within a box.
func (p *Probe) Gather(s *Space, box *geom.Box, skip int, origin geom.Vec3, c *collide.Capsule) {
	p.collect(s, box, skip)
	p.Reset(p.batches, origin, c)
}

func (p *Probe) collect(s *Space, box *geom.Box, skip int) {
	p.batches = s.tree.AppendBatches(p.batches[:0], *box)
	p.owners = slices.Grow(p.owners[:0], 4*usualSolids)
	p.solids = slices.Grow(p.solids[:0], usualSolids)
	p.levelBatches = len(p.batches)
	s.Each(box, func(index int) { p.solids = append(p.solids, index) })
	if len(p.solids) > 1 {
		slices.Sort(p.solids)
	}
	for _, index := range p.solids {
		if index == skip {
			continue
		}
		for p.batches = s.Solid(index).appendBatches(p.batches, box); p.levelBatches+len(p.owners) < len(p.batches); {
			p.owners = append(p.owners, index)
		}
	}
}

// Owner returns the solid of one of Nearby's triangles, or None.
func (p *Probe) Owner(triangle int32) int {
	if batch := int(triangle)/bvh.BatchSize - p.levelBatches; batch >= 0 {
		return p.owners[batch]
	}
	return None
}

// Faces returns the triangles near a box. They are valid until the probe's next use.
func (p *Probe) Faces(s *Space, box geom.Box, skip int) []Face {
	p.collect(s, &box, skip)
	p.faces = p.faces[:0]
	for i := range p.batches {
		for lanes := p.batches[i].Lanes; lanes != 0; lanes &= lanes - 1 {
			p.faces = append(p.faces, Face{p.batches[i].Triangle(bits.TrailingZeros32(lanes)), p.Owner(int32(i * bvh.BatchSize))})
		}
	}
	return p.faces
}

// Fits reports whether a capsule is clear of the level and of every solid.
func (p *Probe) Fits(s *Space, c level.Capsule) bool { return p.FitsExcept(s, c, None) }

// FitsExcept is Fits, but ignores the solid at index skip.
func (p *Probe) FitsExcept(s *Space, c level.Capsule, skip int) bool {
	p.collect(s, new(c.Bounds()), skip)
	if p.touches(c) {
		return false
	}
	return !slices.ContainsFunc(p.solids, func(index int) bool { return index != skip && s.Solid(index).Contains(c.Feet.Raised(c.RadiusM)) })
}

// Overlaps reports whether a capsule reaches into one solid.
func (p *Probe) Overlaps(s *Solid, c level.Capsule) bool {
	box := c.Bounds()
	if !s.Bounds.Overlaps(box) {
		return false
	}
	if s.Contains(c.Feet.Raised(c.RadiusM)) {
		return true
	}
	p.batches = s.appendBatches(p.batches[:0], &box)
	return p.touches(c)
}

func (p *Probe) touches(c level.Capsule) bool {
	shape := collide.Standing(c.RadiusM, c.HeightM)
	p.Reset(p.batches, c.Feet, &shape)
	for _, candidate := range p.Candidates(&shape, collide.Vec{}, collide.SlopM) {
		if t := p.Triangle(candidate.Index); t != nil && t.Overlaps(shape) {
			return true
		}
	}
	return false
}

// SweepSphere moves a sphere a short way, and finds its first touch. It passes through nothing,
// however thin.
func (p *Probe) SweepSphere(s *Space, center, motion geom.Vec3, radiusM float32, skip int) (Hit, bool) {
	box := geom.Box{Min: center, Max: center}.With(center.Add(motion)).Grown(radiusM + coplanarM)
	return p.sweep(s, &box, center, collide.Capsule{Radius: float64(radiusM)}, motion, skip)
}

// SweepSphereAgainst is SweepSphere for one solid alone. The hit's Owner is None.
func (p *Probe) SweepSphereAgainst(s *Solid, center, motion geom.Vec3, radiusM float32) (Hit, bool) {
	box := geom.Box{Min: center, Max: center}.With(center.Add(motion)).Grown(radiusM + coplanarM)
	if !s.Bounds.Overlaps(box) {
		return Hit{}, false
	}
	shape := collide.Capsule{Radius: float64(radiusM)}
	p.batches = s.appendBatches(p.batches[:0], &box)
	p.levelBatches = len(p.batches)
	p.Reset(p.batches, center, &shape)
	return p.firstTouch(shape, motion)
}

// Sweep is SweepSphere for a capsule. One that starts in something touches it only by going deeper.
func (p *Probe) Sweep(s *Space, c level.Capsule, motion geom.Vec3, skip int) (Hit, bool) {
	end := c
	end.Feet = c.Feet.Add(motion)
	box := c.Bounds().Union(end.Bounds()).Grown(coplanarM)
	return p.sweep(s, &box, c.Feet, collide.Standing(c.RadiusM, c.HeightM), motion, skip)
}

// sweep takes a shape that is relative to origin, and stays within a box.
func (p *Probe) sweep(s *Space, box *geom.Box, origin geom.Vec3, shape collide.Capsule, motion geom.Vec3, skip int) (Hit, bool) {
	p.Gather(s, box, skip, origin, &shape)
	return p.firstTouch(shape, motion)
}

// firstTouch sweeps a shape through the triangles that have been gathered for it.
func (p *Probe) firstTouch(shape collide.Capsule, motion geom.Vec3) (Hit, bool) {
	best, owner := collide.Hit{Fraction: 1}, None
	for _, candidate := range p.Candidates(&shape, motion.Wide(), collide.SlopM) {
		if t := p.Triangle(candidate.Index); t != nil && t.Cast(shape, motion.Wide(), collide.SlopM, best.Fraction, &best) {
			owner = p.Owner(candidate.Index)
		}
	}
	return Hit{float32(float32(best.Fraction) * motion.Length()), best.Normal.Narrow(), owner}, best.Fraction < 1
}

// Slide moves a capsule towards a point, sliding along whatever it meets, and returns where its feet end.
func (p *Probe) Slide(s *Space, c level.Capsule, feet geom.Vec3, skip int) geom.Vec3 {
	const maxSurfaces = 3 // enough for a floor and two walls
	var surfaces collide.Planes
	motion := feet.Sub(c.Feet)
	for range maxSurfaces + 1 {
		if motion == (geom.Vec3{}) {
			break
		}
		hit, stopped := p.Sweep(s, c, motion, skip)
		if !stopped {
			return c.Feet.Add(motion)
		}
		c.Feet = c.Feet.AddScaled(motion.Unit(), hit.DistanceM)
		surfaces.Add(hit.Normal.Wide(), 0)
		motion = surfaces.Clip(feet.Sub(c.Feet).Wide()).Narrow()
	}
	return c.Feet
}
