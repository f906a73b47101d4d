package level

import (
	"cmp"
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// A moving body is tested against everything near it, so these limits on density bound the cost of a tick.
const (
	// A cube that is cubeM across may overlap the bounds of at most maxTrianglesPerCube triangles.
	maxTrianglesPerCube, cubeM = 65_536, 1
	// The most movers and destructibles, and the most vehicle spawns, that may be within nearbyM of any one of them.
	maxNearbyBlocks, maxNearbyVehicles, nearbyM = 512, 8, 2
)

func checkTriangleDensity(tree *bvh.Tree) error {
	if at, dense := tree.FindDenseCube(maxTrianglesPerCube, cubeM); dense {
		return fmt.Errorf("over %d triangles lie in or slant across one cubic metre, at (%.1f, %.1f, %.1f); give what is there simpler collision",
			maxTrianglesPerCube, at.X, at.Y, at.Z)
	}
	return nil
}

// checkDensity must run after the fixtures have passed their own checks.
func (f *Fixtures) checkDensity() error {
	var blocks, vehicles []geom.Box
	for _, m := range f.Movers {
		blocks = append(blocks, m.bounds())
	}
	for _, d := range f.Destructibles {
		blocks = append(blocks, d.bounds())
	}
	for _, v := range f.Vehicles {
		vehicles = append(vehicles, geom.Box{Min: v.Ground, Max: v.Ground})
	}
	return cmp.Or(
		checkFixtureDensity("vehicle spawns", vehicles, maxNearbyVehicles, vehicles),
		checkFixtureDensity("movers and destructibles", blocks, maxNearbyBlocks, append(vehicles, blocks...)),
	)
}

func checkFixtureDensity(what string, boxes []geom.Box, limit int, points []geom.Box) error {
	if len(boxes) <= limit {
		return nil
	}
	var set bvh.Set
	set.Resize(len(boxes))
	for i, box := range boxes {
		set.Put(i, box.Min, box.Max)
	}
	set.Fit()
	for _, box := range points {
		at, count := box.Center(), 0
		set.EachOverlapping(new(geom.Box{Min: at, Max: at}.Grown(nearbyM)), func(int) { count++ })
		if count > limit {
			return fmt.Errorf("%d %s are within %d m of (%.1f, %.1f, %.1f); the limit is %d", count, what, nearbyM, at.X, at.Y, at.Z, limit)
		}
	}
	return nil
}

func (b Block) bounds() geom.Box {
	sin, cos := b.Yaw.SinCos()
	sin, cos = max(sin, -sin), max(cos, -cos)
	reach := geom.V(float32(b.Half.X*cos)+float32(b.Half.Z*sin), b.Half.Y, float32(b.Half.X*sin)+float32(b.Half.Z*cos))
	return geom.Box{Min: b.Center.Sub(reach), Max: b.Center.Add(reach)}
}
