package nav

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

const (
	// DefaultNodesPerTick is under a millisecond of searching.
	DefaultNodesPerTick = 2000
	// snapM is how far from the mesh the ends of a route may be.
	snapM = 24
	// costlyAreas are those that a route leaves alone unless they save much.
	costlyAreas = graph.Tight | graph.Low | graph.Shallow | graph.Deep | graph.Avoid
)

// A Navigator answers questions about a mesh, as the entities of the last Update leave it. It holds scratch space, and
// uses its world's, so it serves the one goroutine that uses that world. In a steady state it allocates nothing.
type Navigator struct {
	// NodesPerTick is how many polygons the searches of all followers may visit between one Update and the next.
	NodesPerTick int

	mesh  *Mesh
	graph *graph.Graph
	world *sim.World
	tick  int
	// nodesLeft is what remains of this tick's budget.
	nodesLeft int
	// longestWait is the most ticks that a follower had waited for a search in the last tick, and nextWait in this one.
	longestWait, nextWait int

	entities
	carving
	// searches are lent to followers. own is for questions that are answered at once.
	searches [4]search
	own      search
	router   router

	// These are scratch space. A mark counts as set if it equals stamp.
	rayPortals, wallPortals []graph.Portal
	walls                   []Wall
	frontier                []int32
	visited                 indexTable
	zoneMarks               []uint32
	stamp                   uint32
}

// NewNavigator returns a navigator for a mesh of a world's level. It knows of no entities until Update.
func NewNavigator(mesh *Mesh, world *sim.World) *Navigator {
	n := &Navigator{NodesPerTick: DefaultNodesPerTick, nodesLeft: DefaultNodesPerTick, mesh: mesh, graph: mesh.graph, world: world}
	n.Update(nil)
	return n
}

// Mesh returns the navigator's mesh.
func (n *Navigator) Mesh() *Mesh { return n.mesh }

// A place is a point, and the polygon or the piece that it is on.
type place struct {
	at geom.Vec3
	id int32
}

// Nearest returns the nearest place to stand, within a range. It prefers one with no wall in between.
func (n *Navigator) Nearest(p geom.Vec3, rangeM float32) (geom.Vec3, bool) {
	found, ok := n.locate(p, rangeM)
	return found.at, ok
}

// locate returns the place that Nearest does.
func (n *Navigator) locate(p geom.Vec3, rangeM float32) (best place, ok bool) {
	// hiddenM is added to the distance of a place that is behind a wall.
	const kneeM, hiddenM, firstRangeM = 0.6, 3, 0.5
	bestM := float32(math.MaxFloat32)
	if !p.Within(math.MaxInt16) {
		return best, false
	}
	for reachM := min(firstRangeM, rangeM); ; reachM = min(float32(4*reachM), rangeM) {
		for parent := range n.graph.Near(around(p, reachM)) {
			if n.mesh.closest(&n.graph.Polygons[parent], p).Sub(p).Length() > min(bestM, rangeM) {
				continue
			}
			first, end := n.piecesOf(parent)
			for id := first; id < end; id++ {
				polygon := n.polygon(id)
				at := inset(n.graph.Outline(&polygon), 0.01).Nearest(p)
				if !(flatDistance(at, p) < min(bestM, rangeM+0.01)) {
					continue
				}
				at = n.mesh.ground(&n.graph.Polygons[parent], at)
				// Feet are often some way over the ground, in a jump or on a crate.
				miss := at.Sub(p)
				miss.Y = max(miss.Y-standingGapM, float32(-0.5*miss.Y)-standingGapM, 0)
				distanceM := miss.Length()
				if distanceM > rangeM || distanceM >= bestM {
					continue
				}
				if distanceM > graph.CellM && n.mesh.level.Blocked(p.Raised(kneeM), at.Raised(kneeM)) {
					distanceM += hiddenM
				}
				if distanceM < bestM {
					best, bestM = place{at, id}, distanceM
				}
			}
		}
		if bestM <= reachM || !(reachM < rangeM) {
			return best, bestM < math.MaxFloat32
		}
	}
}

// Reachable reports whether a player can get from one place to another, whatever the entities. Each must be within
// about two metres of the mesh.
func (n *Navigator) Reachable(from, to geom.Vec3) bool {
	const rangeM = 2
	start, hasStart := n.locate(from, rangeM)
	goal, hasGoal := n.locate(to, rangeM)
	return hasStart && hasGoal && n.leadsTo(n.zoneOf(start.id), n.zoneOf(goal.id))
}

func (n *Navigator) zoneOf(id int32) int32 { return n.mesh.zoneOf(n.parentOf(id)) }

// leadsTo reports whether links lead from one zone to another.
func (n *Navigator) leadsTo(from, to int32) bool {
	if from <= to { // links lead only to lower numbers
		return from == to
	}
	if n.zoneMarks == nil {
		n.zoneMarks = make([]uint32, n.mesh.zones.Count)
	}
	n.stamp++
	n.frontier = append(n.frontier[:0], from)
	for i := 0; i < len(n.frontier); i++ {
		for _, zone := range n.mesh.zones.Exits(n.frontier[i]) {
			if zone == to {
				return true
			}
			if zone > to && n.zoneMarks[zone] != n.stamp {
				n.zoneMarks[zone] = n.stamp
				n.frontier = append(n.frontier, zone)
			}
		}
	}
	return false
}

// RandomPlace returns a place within a radius, or anywhere if that is zero, to which a player can go and from which
// they can come back. Every square metre of roomy ground is as likely. The time that it takes grows with the area.
func (n *Navigator) RandomPlace(random *geom.Random, from geom.Vec3, radiusM float32) (geom.Vec3, bool) {
	const tries = 16
	start, ok := n.locate(from, snapM)
	if !ok {
		return geom.Vec3{}, false
	}
	if radiusM <= 0 {
		radiusM = math.MaxInt16
	}
	zone, square := n.zoneOf(start.id), around(from, radiusM)
	for range tries {
		var chosen int32
		var within geom.Box
		var totalM2 float32
		for id := range n.graph.Near(square) {
			p := &n.graph.Polygons[id]
			if n.mesh.zoneOf(id) != zone || p.Area&costlyAreas != 0 {
				continue
			}
			box := n.graph.Outline(p)
			box = geom.Box{Min: box.Min.Max(square.Min), Max: box.Max.Min(square.Max)}
			size := box.Max.Sub(box.Min)
			areaM2 := float32(max(size.X, 0) * max(size.Z, 0))
			totalM2 += areaM2
			if areaM2 > 0 && float32(random.Float()*totalM2) <= areaM2 {
				chosen, within = id, box
			}
		}
		if totalM2 == 0 {
			break
		}
		at := geom.V(random.Between(within.Min.X, within.Max.X), 0, random.Between(within.Min.Z, within.Max.Z))
		if id := n.pieceAt(chosen, at); id != none && n.polygon(id).Area&graph.Avoid == 0 && flatDistance(at, from) <= radiusM {
			return n.mesh.ground(&n.graph.Polygons[chosen], at), true
		}
	}
	return geom.Vec3{}, false
}
