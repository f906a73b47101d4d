package marker

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// fit returns the upright block with the smallest footprint that contains the points. The block's X axis is its
// longer horizontal one, and points east (+X) or south (+Z), whichever is nearer. It reorders the points.
func fit(points []geom.Vec3) level.Block {
	// The smallest rectangle has a side along an edge of the convex hull. Trying only the longest edges limits
	// the work for a round object, whose yaw hardly matters.
	const tries = 64
	corners := outline(points)
	edges := make([]geom.Vec3, len(corners))
	for i, corner := range corners {
		edges[i] = corners[(i+1)%len(corners)].Sub(corner).Flat()
	}
	slices.SortStableFunc(edges, func(a, b geom.Vec3) int { return cmp.Compare(b.Dot(b), a.Dot(a)) })
	yaw, least := geom.Angle(0), math.Inf(1)
	for _, edge := range edges[:min(len(edges), tries)] {
		along, _ := geom.Aim(edge)
		if half := around(corners, along).Half; float64(half.X*half.Z) < least {
			yaw, least = along, float64(half.X*half.Z)
		}
	}
	// Of the four yaws that give this rectangle, first the one whose X axis is nearest to east.
	yaw = (yaw+geom.QuarterTurn/2)%geom.QuarterTurn - geom.QuarterTurn/2
	if half := around(corners, yaw).Half; half.Z > half.X+level.MinSizeM {
		yaw -= geom.QuarterTurn
	}
	return around(points, yaw)
}

// around returns the smallest block of a given yaw that holds the points.
func around(points []geom.Vec3, yaw geom.Angle) level.Block {
	right := geom.Direction(yaw-geom.QuarterTurn, 0)
	back := geom.Direction(yaw, 0).Neg()
	box := geom.EmptyBox()
	for _, p := range points {
		offset := p.Sub(points[0]) // small numbers keep their precision far from the origin
		box = box.With(geom.V(offset.Dot(right), offset.Y, offset.Dot(back)))
	}
	middle := box.Center()
	return level.Block{
		Center: points[0].AddScaled(right, middle.X).AddScaled(back, middle.Z).Raised(middle.Y),
		Half:   box.Max.Sub(middle), Yaw: yaw,
	}
}

// outline returns the convex hull of at least one point, seen from above.
func outline(points []geom.Vec3) (hull []geom.Vec3) {
	slices.SortFunc(points, func(a, b geom.Vec3) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z)) })
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for n := len(hull); n >= start+2 && hull[n-1].Wide().Sub(hull[n-2].Wide()).Cross(p.Wide().Sub(hull[n-2].Wide())).Y <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		slices.Reverse(points)
	}
	return hull
}
