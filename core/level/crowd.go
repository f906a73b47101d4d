package level

import (
	"cmp"
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// Whatever moves is tested against all that is near it, so these limit the cost of a tick.
const (
	// A cube that is crowdM across may meet the bounds of maxCrowd triangles.
	maxCrowd, crowdM = 65_536, 1
	// Within pileM of a mover, a destructible or a vehicle spawn there may be so many of them.
	maxPiledBlocks, maxPiledVehicles, pileM = 512, 8, 2
)

func checkCrowd(tree *bvh.Tree) error {
	if at, crowded := tree.Crowded(maxCrowd, crowdM); crowded {
		return fmt.Errorf("over %d triangles lie in or slant across one cubic metre, at (%.1f, %.1f, %.1f); give what is there simpler collision",
			maxCrowd, at.X, at.Y, at.Z)
	}
	return nil
}

// checkPiles needs fixtures that have passed their own checks.
func (f *Fixtures) checkPiles() error {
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
		checkPile("vehicle spawns", vehicles, maxPiledVehicles, vehicles),
		checkPile("movers and destructibles", blocks, maxPiledBlocks, append(vehicles, blocks...)),
	)
}

func checkPile(what string, boxes []geom.Box, limit int, places []geom.Box) error {
	if len(boxes) <= limit {
		return nil
	}
	var set bvh.Set
	set.Resize(len(boxes))
	for i, box := range boxes {
		set.Put(i, box.Min, box.Max)
	}
	set.Fit()
	for _, place := range places {
		at, count := place.Center(), 0
		set.EachOverlapping(new(geom.Box{Min: at, Max: at}.Grown(pileM)), func(int) { count++ })
		if count > limit {
			return fmt.Errorf("%d %s are within %d m of (%.1f, %.1f, %.1f); the limit is %d", count, what, pileM, at.X, at.Y, at.Z, limit)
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
