// Package survey finds the part of a level that is meant to be played on. It walks the game's own
// character controller over the ground, and then judges the regions that turn out to be
// connected. It knows nothing of teams or spawn points.
//
// Like the simulation, it rounds every product, so that it gives the same result everywhere.
package survey

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

// These bound the work on any level.
const (
	// reachCells is how far the survey goes from its centre, in cells of one metre. Teams at its
	// two ends are still near enough to meet.
	reachCells = 125
	// maxNodes is enough for four floors over the whole survey. Beyond it, no new region is started.
	maxNodes = 4 * (2*reachCells + 1) * (2*reachCells + 1)
	// maxLayers is how many surfaces are looked at under one point.
	maxLayers = 48
	// maxSpanned is the most cells that the triangles' bounds may cover in total. A town has a few hundred thousand,
	// and only long slivers or stacked sheets come near it.
	maxSpanned = 64_000_000
)

// MaxNeighbours is how many neighbours a spot has on open ground.
const MaxNeighbours = 8

// A Spot is a position at which a player can stand.
type Spot struct {
	Feet geom.Vec3
	// Neighbours counts the spots about a metre away.
	Neighbours int
}

type surveyor struct {
	level  *level.Level
	space  *solid.Space
	stand  rules.Stance
	shape  walk.Shape
	walker walk.Walker
	graph
}

// PlayArea returns about one spot for each square metre of the region that looks most playable. A player can walk from
// any of them to any other. There are none if the level has no walkable ground.
func PlayArea(l *level.Level, r rules.Rules) ([]Spot, error) {
	s := surveyor{level: l, space: solid.NewSpace(l), stand: r.Stand, shape: walk.Shape{
		RadiusM: r.Body.RadiusM, HeightM: r.Stand.HeightM, StepM: r.Body.StepHeightM, SlopeLimit: geom.Degrees(r.Body.SlopeLimitDeg),
	}}
	s.graph = newGraph(s.centre(), r.Stand.HeightM)
	if s.spanned() > maxSpanned {
		return nil, fmt.Errorf("too many long triangles overlap round (%.0f, %.0f) to search there for spawn points; mark some in the level", s.origin.X, s.origin.Z)
	}
	for c := range cellsOutward(reachCells) {
		for ground := range s.groundUnder(s.middleOf(c)) {
			if len(s.nodes) < maxNodes && s.find(c, ground.point.Y) == none {
				if feet, ok := s.standOn(ground); ok {
					s.flood(s.add(c, feet))
				}
			}
		}
	}
	var spots []Spot
	for _, n := range s.mostPlayable(s.regions()) {
		if feet := s.nodes[n].feet; !l.Overlaps(s.capsule(feet)) {
			spots = append(spots, Spot{feet, s.neighbours(n)})
		}
	}
	return spots, nil
}

// spanned adds up the cells that the bounds of each triangle cover, which is about how often it will be tested.
func (s *surveyor) spanned() (cells int64) {
	square := geom.Box{Min: s.origin, Max: s.origin}.Grown(reachCells)
	for i := range s.level.TriangleCount() {
		bounds := s.level.Triangle(i).Bounds()
		if size := bounds.Max.Min(square.Max).Sub(bounds.Min.Max(square.Min)); size.X >= 0 && size.Z >= 0 {
			cells += int64(size.X+1) * int64(size.Z+1)
		}
	}
	return cells
}

// centre returns the standing room nearest to the median triangle. A level has most of its triangles where it is
// played, whereas its bounds may be those of a backdrop.
func (s *surveyor) centre() geom.Vec3 {
	var xs, zs []float32
	for t := range sampleTriangles(s.level) {
		middle := t.Bounds().Center()
		xs, zs = append(xs, middle.X), append(zs, middle.Z)
	}
	slices.Sort(xs)
	slices.Sort(zs)
	median := geom.V(xs[len(xs)/2], 0, zs[len(zs)/2])

	const steps = 64
	bounds := s.level.Bounds()
	step := bounds.Max.Sub(bounds.Min).Scale(1.0 / steps)
	for c := range cellsOutward(steps) {
		p := median.Add(geom.V(float32(float32(c.i)*step.X), 0, float32(float32(c.j)*step.Z)))
		for ground := range s.groundUnder(p) {
			if _, ok := s.standOn(ground); ok {
				return p
			}
		}
	}
	return median
}

// sampleTriangles yields a few thousand triangles from all over the level.
func sampleTriangles(l *level.Level) func(yield func(geom.Triangle) bool) {
	const samples = 8192
	return func(yield func(geom.Triangle) bool) {
		for i := 0; i < l.TriangleCount(); i += 1 + l.TriangleCount()/samples {
			if !yield(l.Triangle(i)) {
				return
			}
		}
	}
}

// flood adds every node that can be walked to from start, and back.
func (s *surveyor) flood(start int32) {
	for n := start; int(n) < len(s.nodes); n++ {
		from := s.nodes[n]
		for _, side := range [...]cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			c := from.plus(side)
			if !c.surveyed() || s.joined(n, s.find(c, from.feet.Y)) {
				continue
			}
			feet, ok := s.roundTrip(from.feet, s.middleOf(c))
			if !ok || s.cellOf(feet) != c {
				continue
			}
			// A thin wall may cross the cell, so a node that is there already has to be reached too.
			if other := s.find(c, feet.Y); other == none {
				s.join(n, s.add(c, feet))
			} else if !s.joined(n, other) && s.connects(feet, s.nodes[other].feet) {
				s.join(n, other)
			}
		}
	}
}
