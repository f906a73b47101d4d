// Package nav finds the way through a level. It bakes the navigation mesh, answers questions about it, and turns a
// route into a player's inputs. It knows no network, file or clock, and nothing of why anyone goes anywhere.
//
// A Mesh is fixed, and shared. A Navigator adds the entities that are in the way now, and the scratch space of
// searches. A Follower takes one player to a goal.
//
// Like the simulation, it rounds every product, so that it gives the same result everywhere.
package nav

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

const none = graph.None

// A LinkKind says how a link is taken.
type LinkKind uint8

// The kinds.
const (
	// Drop walks off an edge, and Jump jumps over a gap, onto a ledge or out of water.
	Drop LinkKind = iota + 1
	Jump
	// Ladder climbs up or down.
	Ladder
	// Lift rides a mover from one of its ends to the other. Bridge walks over a mover that rests.
	Lift
	Bridge
	// Breakable walks over a destructible.
	Breakable
	// Trigger walks into a jump pad or a teleporter.
	Trigger
)

func (k LinkKind) String() string {
	return [...]string{"", "drop", "jump", "ladder", "lift", "bridge", "breakable floor", "trigger"}[k]
}

// A Link is a way from one place to another that is not a walk over the mesh. It leads one way.
type Link struct {
	From, To geom.Vec3
	Kind     LinkKind
	// open says at which end a mover is boarded.
	open bool
	// Fixture is the index, in the map, of the ladder, the mover, the destructible or the trigger.
	Fixture uint16
	// runUpM is the distance from From to where a drop or a jump leaves the ground.
	runUpM float32
	// costM is the walk that takes as long.
	costM float32
	// fromPolygon and toPolygon are under its ends.
	fromPolygon, toPolygon int32
}

// A Mesh is where a player can go in a level. It never changes, so any number of goroutines may use it.
type Mesh struct {
	level *level.Level
	graph *graph.Graph
	// links is in the order of fromPolygon, and hasLinks has a bit for each polygon that starts one.
	links    []Link
	hasLinks []uint64
	// hazards are the triggers that harm, throw or teleport those who walk in.
	hazards []obstacle

	// A player can walk all over an island, and can reach any part of a zone from any other.
	islandOf []int32
	islands  int
	zones    graph.Zones
}

func newMesh(l *level.Level, g *graph.Graph) *Mesh {
	m := &Mesh{level: l, graph: g}
	m.islandOf, m.islands = g.Islands()
	return m.withLinks(nil)
}

// withLinks returns the same ground with other links. It leaves out any that does not end on the mesh.
func (m *Mesh) withLinks(links []Link) *Mesh {
	linked := *m
	linked.links = nil
	linked.hasLinks = make([]uint64, len(m.graph.Polygons)/64+1)
	var ways [][2]int32
	for _, link := range links {
		link.fromPolygon = m.polygonAt(link.From)
		link.toPolygon = m.polygonAt(link.To)
		if link.fromPolygon != none && link.toPolygon != none {
			linked.links = append(linked.links, link)
			linked.hasLinks[link.fromPolygon/64] |= 1 << (link.fromPolygon % 64)
			ways = append(ways, [2]int32{m.islandOf[link.fromPolygon], m.islandOf[link.toPolygon]})
		}
	}
	slices.SortStableFunc(linked.links, func(a, b Link) int { return cmp.Compare(a.fromPolygon, b.fromPolygon) })
	linked.zones = graph.NewZones(m.islands, ways)
	return &linked
}

// Encode returns the mesh as a map stores it: without the links through fixtures, which depend on the game.
func (m *Mesh) Encode() []byte { return m.graph.Encode() }

// Level returns the level that the mesh is of.
func (m *Mesh) Level() *level.Level { return m.level }

// WithLevel returns the same mesh for a level that differs only in its spawn points, its vehicles or its stored mesh.
func (m *Mesh) WithLevel(l *level.Level) *Mesh {
	changed := *m
	changed.level = l
	return &changed
}

// Links returns every link, which the caller must not change.
func (m *Mesh) Links() []Link { return m.links }

// PolygonCount returns how many polygons there are.
func (m *Mesh) PolygonCount() int { return len(m.graph.Polygons) }

// linksFrom returns the range of links that start on a polygon.
func (m *Mesh) linksFrom(polygon int32) (first, end int) {
	if m.hasLinks[polygon/64]>>(polygon%64)&1 == 0 {
		return 0, 0
	}
	first, _ = slices.BinarySearchFunc(m.links, polygon, func(l Link, p int32) int { return cmp.Compare(l.fromPolygon, p) })
	end = first
	for end < len(m.links) && m.links[end].fromPolygon == polygon {
		end++
	}
	return first, end
}

func (m *Mesh) zoneOf(polygon int32) int32 { return m.zones.Of[m.islandOf[polygon]] }

// planeY returns the height of a polygon's plane over or under a point.
func (m *Mesh) planeY(p *graph.Polygon, at geom.Vec3) float32 {
	return p.HeightAt(m.graph.ToCells(at))
}

// closest returns the point of a polygon that is nearest to another, at any height that its ground may have there.
func (m *Mesh) closest(p *graph.Polygon, to geom.Vec3) geom.Vec3 {
	at := m.graph.Outline(p).Nearest(to)
	y := m.planeY(p, at)
	at.Y = geom.Clamp(to.Y, y-p.SlackM(), y+p.SlackM())
	return at
}

// ground returns where feet rest on a polygon, over or under a point.
func (m *Mesh) ground(p *graph.Polygon, at geom.Vec3) geom.Vec3 {
	at.Y = m.planeY(p, at)
	if p.Area&graph.Deep != 0 {
		return at
	}
	const leastCosine = 0.5
	slackM, radiusM := p.SlackM(), m.graph.Profile.RadiusM
	if hit, ok := m.level.Raycast(at.Raised(slackM), geom.V(0, -1, 0), float32(2*slackM)+radiusM); ok {
		// On a slope the round foot touches uphill of its lowest point.
		at.Y += slackM - hit.DistanceM + radiusM/max(hit.Normal.Y, leastCosine) - radiusM
	}
	return at
}

// standingGapM is how far feet may be over or under the ground of a polygon that they stand on, beyond its slack.
const standingGapM = 0.3

// holds reports whether some feet are on a polygon.
func (m *Mesh) holds(p *graph.Polygon, feet geom.Vec3) bool {
	miss := m.closest(p, feet).Sub(feet)
	return miss.Flat().Within(0.002) && abs(miss.Y) <= standingGapM
}

// polygonAt returns the polygon that some feet are on.
func (m *Mesh) polygonAt(feet geom.Vec3) int32 {
	best, bestM := int32(none), float32(0)
	for id := range m.graph.Near(geom.Box{Min: feet, Max: feet}.Grown(0.002)) {
		p := &m.graph.Polygons[id]
		if !m.holds(p, feet) {
			continue
		}
		if gapM := abs(m.planeY(p, feet) - feet.Y); best == none || gapM < bestM {
			best, bestM = id, gapM
		}
	}
	return best
}

// A Polygon is a part of the mesh, for drawing and measuring.
type Polygon struct {
	// Corners lie on the ground, counter-clockwise from above. The first has the least X and Z, and the third the
	// greatest.
	Corners [4]geom.Vec3
	// A player can walk from any polygon to any other of its Island, and can get to any other of its Zone by links.
	Island, Zone int
	// Roomy ground is dry, free of harmful triggers, and has room to stand clear of walls and edges.
	Roomy bool
}

// AppendPolygons appends every polygon.
func (m *Mesh) AppendPolygons(polygons []Polygon) []Polygon {
	for id := range m.graph.Polygons {
		polygons = append(polygons, m.Polygon(id))
	}
	return polygons
}

// Polygon returns one of PolygonCount polygons.
func (m *Mesh) Polygon(index int) Polygon {
	p := &m.graph.Polygons[index]
	box := m.graph.Outline(p)
	polygon := Polygon{
		Corners: [4]geom.Vec3{box.Min, {X: box.Min.X, Z: box.Max.Z}, box.Max, {X: box.Max.X, Z: box.Min.Z}},
		Island:  int(m.islandOf[index]), Zone: int(m.zoneOf(int32(index))), Roomy: p.Area&costlyAreas == 0,
	}
	for i, corner := range polygon.Corners {
		polygon.Corners[i].Y = m.ground(p, inset(box, graph.CellM/2).Nearest(corner)).Y
	}
	return polygon
}

// Ground returns where feet rest on a polygon, over or under a point of it.
func (m *Mesh) Ground(polygon int, at geom.Vec3) geom.Vec3 {
	return m.ground(&m.graph.Polygons[polygon], at)
}

// inset moves the sides of an outline inward, but not past its middle.
func inset(box geom.Box, marginM float32) geom.Box {
	margin := geom.V(marginM, 0, marginM)
	return geom.Box{Min: box.Min.Add(margin).Min(box.Center()), Max: box.Max.Sub(margin).Max(box.Center())}
}

func around(p geom.Vec3, radiusM float32) geom.Box { return geom.Box{Min: p, Max: p}.Grown(radiusM) }

func abs(x float32) float32 { return max(x, -x) }

// flatDistance returns the distance between two points, as seen from above.
func flatDistance(a, b geom.Vec3) float32 { return a.Sub(b).Flat().Length() }

// flatDirection returns the level unit vector from one point to another, or zero.
func flatDirection(from, to geom.Vec3) geom.Vec3 { return to.Sub(from).Flat().Unit() }

// leftOf returns a level direction turned left by a quarter.
func leftOf(direction geom.Vec3) geom.Vec3 { return geom.V(direction.Z, 0, -direction.X) }

func yawOf(direction geom.Vec3) geom.Angle { return geom.Atan2(-direction.X, -direction.Z) }
