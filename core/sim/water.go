package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// The map's water is a set of upright boxes, each with its top as the surface.

// waterDrag is the share of its speed that a projectile, a corpse or a player who is faster than a swimmer keeps for
// each tick in water. A fall at 20 m/s ends within 2 m.
const waterDrag = 0.85

// indexWater fills waterBounds.
func (c *catalog) indexWater(waters []level.Water) {
	c.waterBounds.Resize(len(waters))
	for i, water := range waters {
		box := solid.Place(solid.NewBox(water.Half), geom.NewPose(water.Center, geom.YawQuat(water.Yaw)))
		c.waterBounds.Put(i, box.Bounds.Min, box.Bounds.Max)
	}
	c.waterBounds.Fit()
}

// WaterDepthM returns how far a point is under the surface of the water that it is in, or 0.
func (w *World) WaterDepthM(point geom.Vec3) float32 { return w.immersionM(point, 0) }

// immersionM returns how far some feet are under the surface of any water that a body of a height touches, or 0.
func (w *World) immersionM(feet geom.Vec3, heightM float32) (depthM float32) {
	if w.waterBounds.Len() == 0 {
		return 0
	}
	w.waterBounds.EachOverlapping(&geom.Box{Min: feet, Max: feet.Raised(heightM)}, func(i int) {
		water := &w.level.Fixtures().Waters[i]
		if over(&water.Block, feet) && feet.Y+heightM >= water.Center.Y-water.Half.Y {
			depthM = max(depthM, water.SurfaceY()-feet.Y)
		}
	})
	return depthM
}

// over reports whether a point is within a block's outline, as seen from above.
func over(block *level.Block, point geom.Vec3) bool {
	sin, cos := block.Yaw.SinCos()
	offset := point.Sub(block.Center)
	x := offset.Dot(geom.V(cos, 0, -sin))
	z := offset.Dot(geom.V(sin, 0, cos))
	return max(x, -x) <= block.Half.X && max(z, -z) <= block.Half.Z
}

// RayWater returns how far along a unit direction a ray from above meets the surface of water, within a range.
func (w *World) RayWater(from, direction geom.Vec3, rangeM float32) (distanceM float32, hit bool) {
	if w.waterBounds.Len() == 0 || direction.Y >= 0 || w.WaterDepthM(from) > 0 {
		return 0, false
	}
	distanceM = rangeM
	w.waterBounds.EachCrossed(&bvh.Segment{Origin: from, Direction: direction, Limit: rangeM}, func(i int) {
		water := &w.level.Fixtures().Waters[i]
		along := (water.SurfaceY() - from.Y) / direction.Y
		if along >= 0 && along <= distanceM && over(&water.Block, from.AddScaled(direction, along)) {
			distanceM = along
			hit = true
		}
	})
	return distanceM, hit
}
