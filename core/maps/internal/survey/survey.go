// Package survey finds the part of a level's navigation mesh that is meant to be played on. It knows nothing of teams
// or spawn points.
//
// Like the simulation, it rounds every product, so that it gives the same result everywhere.
package survey

import (
	"cmp"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	// reachM is how far the survey goes from its centre. Teams at its two ends are still near enough to meet.
	reachM = 125
	// maxSpots is enough for four floors over the whole survey.
	maxSpots = 4 * (2*reachM + 1) * (2*reachM + 1)
	// openM is how far from the mesh's border a spot counts as in the open.
	openM = 0.75
	// walkedPercent of a region is enough for a roomy island to be used alone, so that no team starts on a crate.
	walkedPercent = 60
	// vehicleM is how far from a vehicle spawn a spot is in its way.
	vehicleM = 4.5
	// rayOffsetM takes a ray beyond the surface that it starts on.
	rayOffsetM = 0.01
)

var down = geom.V(0, -1, 0)

// How good a spot is to start from.
const (
	// InTheWay is in a trigger, or where a mover or a vehicle goes.
	InTheWay = iota
	// Cramped is near a wall or an edge.
	Cramped
	Open
)

// A Spot is a position at which a player can stand.
type Spot struct {
	Feet geom.Vec3
	Rank int

	island, zone int
}

type surveyor struct {
	level *level.Level
	stand rules.Stance
}

// Square returns the part of a level that is surveyed: round its sectors, or else round its median triangle. A level
// has most of its triangles where it is played, whereas its bounds may be those of a backdrop.
func Square(l *level.Level) geom.Box {
	var xs, zs []float32
	for _, sector := range l.Fixtures().Sectors {
		xs, zs = append(xs, sector.Center.X), append(zs, sector.Center.Z)
	}
	if len(xs) == 0 {
		for t := range sampleTriangles(l) {
			middle := t.Bounds().Center()
			xs, zs = append(xs, middle.X), append(zs, middle.Z)
		}
	}
	centre := l.Bounds().Center()
	if len(xs) > 0 {
		slices.Sort(xs)
		slices.Sort(zs)
		centre = geom.V(xs[len(xs)/2], 0, zs[len(zs)/2])
	}
	return squareAround(centre)
}

func squareAround(centre geom.Vec3) geom.Box {
	return geom.Box{Min: centre.Flat(), Max: centre.Flat()}.Grown(reachM)
}

// PlayArea returns about one spot for each square metre of the region that looks most playable. A player can get from
// any of them to any other. The mesh is of the world's level, which is l less its vehicles.
func PlayArea(l *level.Level, world *sim.World, mesh *nav.Mesh) []Spot {
	s := surveyor{level: l, stand: world.Rules().Stand}
	polygons := mesh.AppendPolygons(nil)
	spots := spotsIn(Square(l), mesh, polygons)
	if len(spots) < roomyM2 {
		// The middle of the level may be a mountain or a lake.
		if other := spotsIn(squareAround(largestZone(polygons, Square(l).Center())), mesh, polygons); len(other) > len(spots) {
			spots = other
		}
	}
	spots = s.mostPlayable(groupBy(spots, func(spot Spot) int { return spot.zone }))
	islands := groupBy(spots, func(spot Spot) int { return spot.island })
	isEnough := func(island []Spot) bool { return 100*len(island) >= walkedPercent*len(spots) && len(island) >= roomyM2 }
	if at := slices.IndexFunc(islands, isEnough); at >= 0 {
		spots = islands[at]
	}
	return rank(l, world, mesh, spots)
}

// spotsIn returns the points of a grid of one metre that are on roomy ground.
func spotsIn(square geom.Box, mesh *nav.Mesh, polygons []nav.Polygon) (spots []Spot) {
	// The offset keeps the points off the polygons' sides.
	const offsetM = 0.125
	first := func(at float32) float32 { return float32(math.Ceil(float64(at-offsetM))) + offsetM }
	for index, p := range polygons {
		low, high := p.Corners[0].Max(square.Min), p.Corners[2].Min(square.Max)
		for z := first(low.Z); z < high.Z && p.Roomy && len(spots) < maxSpots; z++ {
			for x := first(low.X); x < high.X; x++ {
				spots = append(spots, Spot{Feet: mesh.Ground(index, geom.V(x, 0, z)), island: p.Island, zone: p.Zone})
			}
		}
	}
	return spots
}

// largestZone returns the point of the largest zone that is about the nearest to another.
func largestZone(polygons []nav.Polygon, near geom.Vec3) (best geom.Vec3) {
	areasM2 := map[int]float32{}
	largest := 0
	for _, p := range polygons {
		if size := p.Corners[2].Sub(p.Corners[0]); p.Roomy {
			areasM2[p.Zone] += float32(size.X * size.Z)
		}
		if areasM2[p.Zone] > areasM2[largest] {
			largest = p.Zone
		}
	}
	bestM := float32(math.MaxFloat32)
	for _, p := range polygons {
		if distanceM := p.Corners[0].Sub(near).Flat().Length(); p.Zone == largest && distanceM < bestM {
			best, bestM = p.Corners[0], distanceM
		}
	}
	return best
}

func groupBy(spots []Spot, key func(Spot) int) (groups [][]Spot) {
	slices.SortStableFunc(spots, func(a, b Spot) int { return cmp.Compare(key(a), key(b)) })
	start := 0
	for i := range spots {
		if i+1 == len(spots) || key(spots[i+1]) != key(spots[i]) {
			groups = append(groups, spots[start:i+1])
			start = i + 1
		}
	}
	return groups
}

// standAt returns a body on a point of the mesh, as near to the ground as it fits. The mesh may lie a little below
// uneven ground.
func standAt(l *level.Level, world *sim.World, ground geom.Vec3) (body sim.Player, fits bool) {
	for _, liftM := range [...]float32{walk.SkinM, 0.02} {
		body = sim.Player{Feet: ground.Raised(liftM), Health: 1}
		if !l.Overlaps(world.Capsule(&body)) {
			return body, true
		}
	}
	return body, false
}

// rank sets each spot's Rank, and drops those at which a body does not fit or is not safe.
func rank(l *level.Level, world *sim.World, mesh *nav.Mesh, spots []Spot) (ranked []Spot) {
	const snapM = 0.1
	navigator := nav.NewNavigator(mesh, world)
	navigator.Update(world.NewFrame(0).Entities)
	var walls []nav.Wall
	for _, spot := range spots {
		body, fits := standAt(l, world, spot.Feet)
		if _, isFree := navigator.Nearest(spot.Feet, snapM); !isFree || !fits || mesh.InHazard(spot.Feet) {
			continue
		}
		spot.Feet = body.Feet
		walls = navigator.AppendWalls(walls[:0], spot.Feet, openM)
		switch {
		case isInTheWay(l, world, &body):
			spot.Rank = InTheWay
		case len(walls) > 0:
			spot.Rank = Cramped
		default:
			spot.Rank = Open
		}
		ranked = append(ranked, spot)
	}
	return ranked
}

func isInTheWay(l *level.Level, world *sim.World, body *sim.Player) bool {
	fixtures := l.Fixtures()
	for i := range fixtures.Triggers {
		if t := &fixtures.Triggers[i]; t.Center.Sub(body.Feet).Within(t.Half.Length()+vehicleM) && world.InTrigger(body, i) {
			return true
		}
	}
	for i := range fixtures.Movers {
		m := &fixtures.Movers[i]
		path := geom.Box{Min: m.Center, Max: m.Center}.With(m.Center.Add(m.Travel))
		if path.Nearest(body.Feet).Sub(body.Feet).Length() < m.Half.Length()+m.Hinge.Length()+openM {
			return true
		}
	}
	return slices.ContainsFunc(fixtures.Vehicles, func(v level.VehicleSpawn) bool { return v.Ground.Sub(body.Feet).Length() < vehicleM })
}

// sampleTriangles yields a few thousand triangles from all over the level. Those of its meshes go before those of its
// terrain, which are spread evenly whatever stands on it.
func sampleTriangles(l *level.Level) func(yield func(geom.Triangle) bool) {
	const samples, leastMesh = 8192, 256
	count := l.TriangleCount()
	if l.MeshTriangleCount() >= leastMesh {
		count = l.MeshTriangleCount()
	}
	return func(yield func(geom.Triangle) bool) {
		for i := 0; i < count; i += 1 + count/samples {
			if t := l.Triangle(i); t.Normal() != (geom.Vec3{}) && !yield(t) {
				return
			}
		}
	}
}
