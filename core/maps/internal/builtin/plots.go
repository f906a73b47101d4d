package builtin

import "github.com/salient-net/salient/core/geom"

const plotM = 2

// plots record which squares of the valley's ground are in use, so that nothing is built in a
// doorway or on a spawn point.
type plots map[[2]int32]bool

// take marks the ground within radiusM of p on both axes.
func (taken plots) take(p geom.Vec3, radiusM float32) {
	for plot := range plotsAround(p, radiusM) {
		taken[plot] = true
	}
}

// takeIfFree takes the ground only if all of it is free, and reports whether it did.
func (taken plots) takeIfFree(p geom.Vec3, radiusM float32) bool {
	for plot := range plotsAround(p, radiusM) {
		if taken[plot] {
			return false
		}
	}
	taken.take(p, radiusM)
	return true
}

func plotsAround(p geom.Vec3, radiusM float32) func(yield func([2]int32) bool) {
	const grid geom.Grid = 1.0 / plotM
	return func(yield func([2]int32) bool) {
		for i := grid.Index(p.X - radiusM); i <= grid.Index(p.X+radiusM); i++ {
			for j := grid.Index(p.Z - radiusM); j <= grid.Index(p.Z+radiusM); j++ {
				if !yield([2]int32{i, j}) {
					return
				}
			}
		}
	}
}
