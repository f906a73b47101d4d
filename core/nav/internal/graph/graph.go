// Package graph is the navigation mesh as data: rectangles on a grid, the portals between them, the stored links, an
// index by place, and the bytes that a map stores. It knows no level, no entity and no search.
package graph

import (
	"fmt"
	"iter"
	"math"

	"github.com/salient-net/salient/core/geom"
)

// The grid.
const (
	// CellM is the width of a cell. It is under a body's radius, so no wall fits between two bodies in adjacent cells.
	CellM = 0.25
	// BlockCells is the width of a block, the unit in which open ground is baked.
	BlockCells = 4
	// TileCells is the width of a tile. No polygon crosses a tile's border.
	TileCells = 128
	// HeightUnitM is the unit of a polygon's heights, and OpenHeightUnits the step of those of an Open one.
	HeightUnitM     = 1.0 / 16
	OpenHeightUnits = 8
	// LinkGrid is the precision of a stored link.
	LinkGrid geom.Grid = 32

	// bucketCells is the width of a bucket of the index.
	bucketCells = 16
)

// Limits of a mesh.
const (
	// MaxTilesAcross covers the largest map.
	MaxTilesAcross = 260
	MaxPolygons    = 8_000_000
	MaxLinks       = 1_000_000
	maxJoins       = 4 * MaxPolygons
	// maxIndexed limits the entries of the index, and maxPairs the pairs of polygons that share a bucket.
	maxIndexed = 48_000_000
	maxPairs   = 1 << 31
)

// None is the index of no polygon.
const None = -1

// An Area is a set of flags that describe a polygon's ground.
type Area uint8

// The flags.
const (
	// Coarse polygons consist of whole blocks.
	Coarse Area = 1 << iota
	// Open polygons have no floor or ceiling near them, so their heights are stored roughly.
	Open
	// Tight ground is at an edge, or touches a wall. It is kept only where there is no roomier way.
	Tight
	// Low ground has room only to crouch.
	Low
	// Shallow water is waded, and Deep water is swum. A Deep polygon is at the height of a swimmer's feet.
	Shallow
	Deep
	// Avoid marks ground in a harmful trigger, a jump pad or a teleporter. It is never stored.
	Avoid
)

// A Side is one of a polygon's four: +X, +Z, -X and -Z.
type Side uint8

// Sides is how many there are.
const Sides Side = 4

// Axis is 0 for the sides that face along X, and 1 for those that face along Z.
func (s Side) Axis() int { return int(s & 1) }

// Opposite returns the side that faces the other way.
func (s Side) Opposite() Side { return s ^ 2 }

// Sign is 1 for the sides that face towards greater coordinates, and -1 for the others.
func (s Side) Sign() int { return 1 - int(s&2) }

// Outward returns the direction in which a side faces.
func (s Side) Outward() geom.Vec3 { return [Sides]geom.Vec3{{X: 1}, {Z: 1}, {X: -1}, {Z: -1}}[s&3] }

// A Polygon is a sloping rectangle, anywhere on which the middle of a body can be.
type Polygon struct {
	// Min and Max are its corners along X and Z, in cells from the mesh's origin.
	Min, Max [2]uint16
	// Y is the height of its middle, and Rise how much it gains from Min to Max along X and Z, in HeightUnitM.
	Y    int32
	Rise [2]int16
	Area Area
}

// Edge returns the coordinate of a side, in cells.
func (p *Polygon) Edge(s Side) uint16 {
	if s.Sign() > 0 {
		return p.Max[s.Axis()]
	}
	return p.Min[s.Axis()]
}

// Shared returns the range of cells along which another polygon abuts a side. It is empty if it does not.
func (p *Polygon) Shared(s Side, other *Polygon) (from, until uint16) {
	if p.Edge(s) != other.Edge(s.Opposite()) {
		return 0, 0
	}
	along := 1 - s.Axis()
	return max(p.Min[along], other.Min[along]), min(p.Max[along], other.Max[along])
}

// Cells returns the polygon's area in cells.
func (p *Polygon) Cells() int { return int(p.Max[0]-p.Min[0]) * int(p.Max[1]-p.Min[1]) }

// HeightAt returns the height of the polygon's plane at a point that is given in cells.
func (p *Polygon) HeightAt(x, z float32) float32 {
	units := float32(p.Y)
	for axis, at := range [2]float32{x, z} {
		fraction := (at - float32(p.Min[axis])) / float32(p.Max[axis]-p.Min[axis])
		units += float32((fraction - 0.5) * float32(p.Rise[axis]))
	}
	return float32(units * HeightUnitM)
}

// SlackM is how far the ground may be from the polygon's plane.
func (p *Polygon) SlackM() float32 {
	if p.Area&Open != 0 {
		return 2.75
	}
	return 0.6
}

// A Portal is a stretch of a polygon's side over which a body can walk to another.
type Portal struct {
	To int32
	// From and Until are its ends along the side, in cells.
	From, Until uint16
	Side        Side
}

// A Join is a portal through the +X or the +Z side of a polygon. It stands for the way back too.
type Join struct {
	Polygon int32
	Portal
}

// A Leap is a jump or a drop. Its numbers are on LinkGrid.
type Leap struct {
	From, To geom.Vec3
	// RunUpM is the distance from From to where the feet leave the ground.
	RunUpM float32
	Jump   bool
}

// A Profile is the body and the movement for which a mesh was baked.
type Profile struct {
	RadiusM, StandM, CrouchM, StepM, SlopeDeg      float32
	WalkMps, SprintMps, JumpMps, SafeFallMps       float32
	GravityMps2, GroundMps2, AirMps2, FallLimitMps float32
	// FloatM is how far under the surface a swimmer's feet are.
	SwimMps, ClimbOutM, FloatM float32
}

// A Grid is where a mesh's tiles lie.
type Grid struct {
	// Origin is the least corner of the first tile, on a multiple of CellM. Its Y is zero.
	Origin geom.Vec3
	// Tiles is how many there are along X and Z.
	Tiles [2]int
}

// ToCells returns a point's X and Z in cells.
func (g *Grid) ToCells(p geom.Vec3) (x, z float32) {
	return float32((p.X - g.Origin.X) / CellM), float32((p.Z - g.Origin.Z) / CellM)
}

// ToWorld returns the point, at height zero, that is some cells from the origin.
func (g *Grid) ToWorld(x, z float32) geom.Vec3 { return g.Origin.AddScaled(geom.V(x, 0, z), CellM) }

// TileOf returns the index of a polygon's tile.
func (g *Grid) TileOf(p *Polygon) int {
	return int(p.Min[1]/TileCells)*g.Tiles[0] + int(p.Min[0]/TileCells)
}

// Cover returns the first and the last of the squares, each some cells wide, that a box overlaps along X and Z.
func (g *Grid) Cover(box geom.Box, cells int) (first, last [2]int) {
	square := func(at float32, axis int) int {
		count := g.Tiles[axis] * TileCells / cells
		return int(math.Floor(float64(geom.Clamp(at/float32(cells), 0, float32(count-1)))))
	}
	lowX, lowZ := g.ToCells(box.Min)
	highX, highZ := g.ToCells(box.Max)
	return [2]int{square(lowX, 0), square(lowZ, 1)}, [2]int{square(highX, 0), square(highZ, 1)}
}

// A Graph is a whole mesh. It does not change once it is shared.
type Graph struct {
	Profile Profile
	Grid
	// Polygons are in the order of their tiles.
	Polygons []Polygon
	Leaps    []Leap

	portals lists[Portal]
	buckets lists[int32]
}

// New indexes some polygons, and joins them.
func New(profile Profile, grid Grid, polygons []Polygon, joins []Join) (*Graph, error) {
	g := &Graph{Profile: profile, Grid: grid, Polygons: polygons}
	if len(polygons) > MaxPolygons || len(joins) > maxJoins {
		return nil, fmt.Errorf("the navigation mesh has %d polygons and %d portals; the limits are %d and %d",
			len(polygons), len(joins), MaxPolygons, maxJoins)
	}
	if err := g.index(); err != nil {
		return nil, err
	}
	g.join(joins)
	return g, nil
}

// Portals returns the ways out of a polygon.
func (g *Graph) Portals(polygon int32) []Portal { return g.portals.of(int(polygon)) }

func (g *Graph) join(joins []Join) {
	g.portals = newLists(len(g.Polygons), func(add func(int, Portal)) {
		for _, j := range joins {
			add(int(j.Polygon), j.Portal)
			add(int(j.To), Portal{j.Polygon, j.From, j.Until, j.Side.Opposite()})
		}
	})
}

func (g *Graph) bucketsAcross() int { return g.Tiles[0] * TileCells / bucketCells }

func (p *Polygon) buckets() (first, last [2]int) {
	for axis := range 2 {
		first[axis] = int(p.Min[axis]) / bucketCells
		last[axis] = int(p.Max[axis]-1) / bucketCells
	}
	return first, last
}

func (g *Graph) index() error {
	entries := 0
	for i := range g.Polygons {
		first, last := g.Polygons[i].buckets()
		entries += (last[0] - first[0] + 1) * (last[1] - first[1] + 1)
	}
	if entries > maxIndexed {
		return fmt.Errorf("the navigation mesh needs an index of %d entries; the limit is %d", entries, maxIndexed)
	}
	count := g.bucketsAcross() * g.Tiles[1] * TileCells / bucketCells
	g.buckets = newLists(count, func(add func(int, int32)) {
		for i := range g.Polygons {
			first, last := g.Polygons[i].buckets()
			for z := first[1]; z <= last[1]; z++ {
				for x := first[0]; x <= last[0]; x++ {
					add(z*g.bucketsAcross()+x, int32(i))
				}
			}
		}
	})
	pairs := int64(0)
	for bucket := range count {
		size := int64(len(g.buckets.of(bucket)))
		pairs += size * size
	}
	if pairs > maxPairs {
		return fmt.Errorf("the navigation mesh has %d pairs of polygons that lie over or beside each other; the limit is %d", pairs, int64(maxPairs))
	}
	return nil
}

// Near yields, once each, the polygons whose outlines may overlap that of a box.
func (g *Graph) Near(box geom.Box) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		first, last := g.Cover(box, bucketCells)
		for z := first[1]; z <= last[1]; z++ {
			for x := first[0]; x <= last[0]; x++ {
				for _, id := range g.buckets.of(z*g.bucketsAcross() + x) {
					p := &g.Polygons[id]
					isFirst := x == max(first[0], int(p.Min[0])/bucketCells) && z == max(first[1], int(p.Min[1])/bucketCells)
					if isFirst && !yield(id) {
						return
					}
				}
			}
		}
	}
}

// Outline returns a polygon's rectangle in metres, at height zero.
func (g *Grid) Outline(p *Polygon) geom.Box {
	return geom.Box{Min: g.ToWorld(float32(p.Min[0]), float32(p.Min[1])), Max: g.ToWorld(float32(p.Max[0]), float32(p.Max[1]))}
}

// Ends returns the ends of a stretch of a polygon's side, at height zero.
func (g *Grid) Ends(p *Polygon, s Side, from, until uint16) (a, b geom.Vec3) {
	edge := float32(p.Edge(s))
	if s.Axis() == 0 {
		return g.ToWorld(edge, float32(from)), g.ToWorld(edge, float32(until))
	}
	return g.ToWorld(float32(from), edge), g.ToWorld(float32(until), edge)
}

// lists holds many short lists in one array.
type lists[T any] struct {
	starts []uint32
	items  []T
}

// newLists calls fill twice: to count the items of each list, and to store them.
func newLists[T any](count int, fill func(add func(list int, item T))) lists[T] {
	starts := make([]uint32, count+2)
	fill(func(list int, _ T) { starts[list+2]++ })
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	items := make([]T, starts[count+1])
	fill(func(list int, item T) {
		items[starts[list+1]] = item
		starts[list+1]++
	})
	return lists[T]{starts[:count+1], items}
}

func (l *lists[T]) of(list int) []T { return l.items[l.starts[list]:l.starts[list+1]] }
