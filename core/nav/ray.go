package nav

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

// maxRaySteps is more polygons than a line across the largest map meets.
const maxRaySteps = 1 << 16

// A trace is the result of a straight walk over the mesh.
type trace struct {
	// end's height is that of its polygon's plane.
	end place
	// blocked says that a side of end's polygon stopped it.
	blocked bool
	side    graph.Side
}

// cast walks from a place towards a point, whatever its height. It does not enter the forbidden areas.
func (n *Navigator) cast(from place, to geom.Vec3, forbidden graph.Area) trace {
	// cornerCells is how near to a corner a line counts as passing through it.
	const cornerCells = 0.01
	start := from.at.Wide().Sub(n.graph.Origin.Wide()).Scale(1 / graph.CellM)
	way := to.Wide().Sub(from.at.Wide()).Scale(1 / graph.CellM)
	origin, along := [2]float64{start.X, start.Z}, [2]float64{way.X, way.Z}
	result := trace{end: place{to, from.id}}
	for range maxRaySteps {
		p := n.polygon(result.end.id)
		var sides [2]graph.Side
		exits := [2]float64{math.MaxFloat32, math.MaxFloat32}
		for axis := range 2 {
			sides[axis] = graph.Side(axis)
			if along[axis] < 0 {
				sides[axis] = sides[axis].Opposite()
			}
			if along[axis] != 0 {
				exits[axis] = max((float64(p.Edge(sides[axis]))-origin[axis])/along[axis], 0)
			}
		}
		fraction := min(exits[0], exits[1])
		next, isAtEnd := int32(none), true
		for axis := range 2 {
			if float64((1-exits[axis])*math.Abs(along[axis])) <= cornerCells || along[axis] == 0 {
				continue
			}
			if isAtEnd {
				n.rayPortals = n.appendPortals(n.rayPortals[:0], result.end.id)
			}
			isAtEnd = false
			if next == none && float64((exits[axis]-fraction)*math.Abs(along[axis])) <= cornerCells {
				result.side = sides[axis]
				at := origin[1-axis] + float64(along[1-axis]*fraction)
				next = n.portalAt(sides[axis], at, cornerCells, forbidden)
			}
		}
		if next == none {
			result.blocked = !isAtEnd
			if result.blocked {
				result.end.at = from.at.Lerp(to, float32(fraction))
			}
			break
		}
		result.end.id = next
	}
	result.end.at.Y = n.mesh.planeY(n.floorOf(result.end.id), result.end.at)
	return result
}

// portalAt returns where the portal of rayPortals leads that a point of a side is deepest in.
func (n *Navigator) portalAt(side graph.Side, at, toleranceCells float64, forbidden graph.Area) int32 {
	best, bestCells := int32(none), -toleranceCells
	for _, portal := range n.rayPortals {
		cells := min(at-float64(portal.From), float64(portal.Until)-at)
		if portal.Side == side && cells > bestCells && n.polygon(portal.To).Area&forbidden == 0 {
			best, bestCells = portal.To, cells
		}
	}
	return best
}

// reaches reports whether a straight walk from a place ends at some feet, and not over or under them.
func (n *Navigator) reaches(from place, feet geom.Vec3, forbidden graph.Area) bool {
	t := n.cast(from, feet, forbidden)
	return !t.blocked && abs(t.end.at.Y-feet.Y) <= n.floorOf(t.end.id).SlackM()+standingGapM
}

// Ray walks straight from the nearest place to from, towards a point at any height. It returns where the walk ends, and
// whether it got there. With no place within two metres it returns from.
func (n *Navigator) Ray(from, to geom.Vec3) (end geom.Vec3, isClear bool) {
	start, ok := n.locate(from, 2)
	if !ok || !to.Within(math.MaxInt16) {
		return from, false
	}
	t := n.cast(start, to, 0)
	return n.mesh.ground(n.floorOf(t.end.id), t.end.at), !t.blocked
}

// Confine returns a player's wish, a level direction of length up to 1, turned or cut so that it takes them off no edge
// and into no hazard. It is for moves that follow no route, such as strafing.
func (n *Navigator) Confine(p *sim.Player, wish geom.Vec3) geom.Vec3 {
	const rangeM, spareM = 3, 0.2
	here, ok := n.locate(p.Feet, rangeM)
	if !ok {
		return wish
	}
	rate := n.graph.Profile.GroundMps2
	if !p.Grounded {
		rate = max(n.graph.Profile.AirMps2, 1)
	}
	velocity := p.Velocity.Flat()
	stopM := velocity.Dot(velocity)/(rate+rate) + spareM
	forbidden := graph.Avoid &^ n.polygon(here.id).Area
	if !p.Grounded && n.cast(here, here.at.AddScaled(velocity.Unit(), stopM), forbidden).blocked {
		return velocity.Unit().Neg()
	}
	for range 2 {
		t := n.cast(here, here.at.AddScaled(wish.Unit(), stopM), forbidden)
		if !t.blocked {
			break
		}
		wish = wish.AddScaled(t.side.Outward(), -wish.Dot(t.side.Outward()))
	}
	if flatDistance(here.at, p.Feet) > graph.CellM/2 {
		wish = wish.Add(flatDirection(p.Feet, here.at))
	}
	return limited(wish.Add(n.awayFromLedges(here)), 1)
}

// awayFromLedges returns a wish that grows as a place nears the top of a drop. A player who runs along the very edge
// slips off where it slants, or is pushed off by a neighbour.
func (n *Navigator) awayFromLedges(here place) (wish geom.Vec3) {
	// The ground is looked for beyondM past the mesh's border, from kneeM above it to dropM below.
	const ledgeBerthM, beyondM, kneeM, dropM = 0.6, 0.6, 0.6, 1
	p := n.polygon(here.id)
	outline := n.graph.Outline(&p)
	for side := range graph.Sides {
		to := here.at.AddScaled(side.Outward(), ledgeBerthM)
		if outline.Nearest(to).Sub(to).Flat().Within(0.002) {
			continue
		}
		t := n.cast(here, to, 0)
		if !t.blocked {
			continue
		}
		knee := t.end.at.Raised(kneeM)
		beyond := knee.AddScaled(side.Outward(), beyondM)
		if !n.mesh.level.Blocked(beyond, beyond.Raised(-kneeM-dropM)) && !n.mesh.level.Blocked(knee, beyond) {
			wish = wish.AddScaled(side.Outward(), float32(1.5*(flatDistance(here.at, t.end.at)/ledgeBerthM-1)))
		}
	}
	return wish
}

// limited returns a vector, shortened to a length if it is longer.
func limited(v geom.Vec3, most float32) geom.Vec3 { return v.Scale(most / max(v.Length(), most)) }
