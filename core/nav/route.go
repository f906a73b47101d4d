package nav

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

const (
	// berthM is how far from the mesh's border a route keeps, where there is room.
	berthM = 0.4
	// maxShortcutM bounds the rays that straighten a route.
	maxShortcutM = 64
)

// A Waypoint is a corner of a route. A player can walk straight from each to the next, unless it has a Link.
type Waypoint struct {
	Feet geom.Vec3
	// Link, if it is not nil, leads from here to the next waypoint.
	Link *Link
}

// A router is the scratch space in which a search's polygons become waypoints.
type router struct {
	chain   []int32
	gates   []gate
	corners []place
}

// A gate is a portal as the route meets it, narrowed by the berth.
type gate struct {
	left, right geom.Vec3
	id          int32
}

// Path finds a route at once, whatever the budget, and returns it in the memory of route. It starts at the nearest
// place to from. If it cannot get to the nearest place to the goal, Path reports false, and the route ends as near as
// it can.
func (n *Navigator) Path(route []Waypoint, from, to geom.Vec3, agent Agent) (_ []Waypoint, arrives bool) {
	start, ok := n.locate(from, snapM)
	if !ok || !to.Within(math.MaxInt16) {
		return route[:0], false
	}
	onMesh := n.beginTowards(&n.own, start, to, agent)
	n.advance(&n.own, math.MaxInt)
	return n.appendRoute(route[:0], &n.own), onMesh && n.own.found
}

// beginTowards starts a search for the nearest place to a point. It reports false if there is none near it, and the
// search can then only get nearer.
func (n *Navigator) beginTowards(s *search, start place, to geom.Vec3, agent Agent) bool {
	goal, ok := n.locate(to, snapM)
	if ok {
		n.begin(s, start, goal, agent)
		return true
	}
	n.begin(s, start, place{to, start.id}, agent)
	s.goalPolygon = none
	s.homeZone = n.zoneOf(start.id)
	s.nodesLeft = hopelessNodes
	return false
}

// appendRoute appends the waypoints of a search that has ended.
func (n *Navigator) appendRoute(route []Waypoint, s *search) []Waypoint {
	r := &n.router
	r.chain = r.chain[:0]
	for index := s.best; index != none; index = s.nodes[index].parent {
		r.chain = append(r.chain, index)
	}
	slices.Reverse(r.chain)
	marginM := berthM + s.agent.extraM(&n.graph.Profile)
	start := place{s.nodes[0].at, s.ids.ids[0]}
	r.gates = r.gates[:0]
	for _, index := range r.chain[1:] {
		node, id := &s.nodes[index], s.ids.ids[index]
		before := s.ids.ids[node.parent]
		if node.link != none {
			link := &n.mesh.links[node.link]
			route = n.appendWalk(route, start, place{link.From, before}, marginM)
			route[len(route)-1].Link = link
			start = place{link.To, id}
			r.gates = r.gates[:0]
			continue
		}
		p := n.polygon(before)
		a, b := n.graph.Ends(&p, node.side, node.from, node.until)
		ends := inset(geom.Box{Min: a, Max: b}, marginM)
		if ends.Max.Sub(ends.Min).Dot(leftOf(node.side.Outward())) > 0 {
			ends.Min, ends.Max = ends.Max, ends.Min
		}
		r.gates = append(r.gates, gate{ends.Min, ends.Max, id})
	}
	end := place{s.goal.at, s.ids.ids[s.best]}
	if !s.found {
		p := n.polygon(end.id)
		end.at = n.mesh.ground(n.floorOf(end.id), inset(n.graph.Outline(&p), marginM).Nearest(end.at))
	}
	return n.appendWalk(route, start, end, marginM)
}

// appendWalk appends the waypoints from one place to another, through the router's gates.
func (n *Navigator) appendWalk(route []Waypoint, start, end place, marginM float32) []Waypoint {
	r := &n.router
	r.gates = append(r.gates, gate{end.at, end.at, end.id})
	r.pullString(start)
	for i := 1; i < len(r.corners)-1; i++ {
		r.corners[i].at = n.mesh.ground(n.floorOf(r.corners[i].id), r.corners[i].at)
	}
	for i := 1; i < len(r.corners)-1; i++ {
		n.leaveWalls(r.corners[i-1:i+2], float32(1.5*marginM))
	}
	n.straighten(marginM)
	for i := 1; i < len(r.corners)-1; i++ {
		n.widenTurn(r.corners[i-1:i+2], marginM)
	}
	for _, corner := range r.corners {
		route = append(route, Waypoint{Feet: corner.at})
	}
	return route
}

// pullString sets corners to the shortest line from a place through the gates, by the funnel algorithm. The last gate
// is the end.
func (r *router) pullString(start place) {
	// turn is positive if b is to the left of a, as seen from the apex.
	turn := func(apex, a, b geom.Vec3) float32 { return b.Sub(apex).Dot(leftOf(a.Sub(apex))) }
	r.corners = append(r.corners[:0], start)
	apex := start.at
	left, right := apex, apex
	leftGate, rightGate := 0, 0
	for i := 0; i < len(r.gates); i++ {
		g := &r.gates[i]
		corner := none
		if turn(apex, right, g.right) >= 0 {
			if turn(apex, left, g.right) > 0 {
				corner, apex = leftGate, left
			}
			right, rightGate = g.right, i
		}
		if corner == none && turn(apex, left, g.left) <= 0 {
			if turn(apex, right, g.left) < 0 {
				corner, apex = rightGate, right
			}
			left, leftGate = g.left, i
		}
		if corner != none && corner < len(r.gates)-1 {
			r.corners = append(r.corners, place{apex, r.gates[corner].id})
			left, right = apex, apex
			i = corner
		}
	}
	last := r.gates[len(r.gates)-1]
	r.corners = append(r.corners, place{last.left, last.id})
}

// straighten drops the corners that only the search's choice of polygons, or the steps of a slanting border, have made.
func (n *Navigator) straighten(marginM float32) {
	// maxMisses is how many corners in a row may be out of reach, before no further one is tried.
	const maxMisses = 3
	corners := n.router.corners
	kept := corners[:1]
	for at := 0; at < len(corners)-1; {
		from, next := corners[at], at+1
		for i := next + 1; i < len(corners) && i <= next+maxMisses && flatDistance(from.at, corners[i].at) <= maxShortcutM; i++ {
			if i == next+1 && corners[next].at.Sub(corners[i].at).Within(0.01) || n.isWide(from, corners[i].at, float32(0.7*marginM)) {
				next = i
			}
		}
		kept = append(kept, corners[next])
		at = next
	}
	n.router.corners = kept
}

// isWide reports whether a straight walk crosses only plain ground, with some room on each side.
func (n *Navigator) isWide(from place, to geom.Vec3, roomM float32) bool {
	forbidden := costlyAreas &^ (n.polygon(from.id).Area & (graph.Shallow | graph.Deep))
	if !n.reaches(from, to, forbidden) {
		return false
	}
	// The lines at the sides leave out the ends, which may be near a wall themselves.
	along := flatDirection(from.at, to).Scale(min(float32(2*roomM), float32(flatDistance(from.at, to)/2)))
	lines := int(roomM/(2*graph.CellM)) + 1
	for line := -lines; line <= lines; line++ {
		if line == 0 {
			continue
		}
		side := leftOf(along.Unit()).Scale(float32(roomM*float32(line)) / float32(lines))
		beside := n.cast(from, from.at.Add(along).Add(side), forbidden)
		if beside.blocked || n.cast(beside.end, to.Sub(along).Add(side), forbidden).blocked {
			return false
		}
	}
	return true
}

// leaveWalls moves the second of three corners to a distance from the walls near it, or to the middle between them.
func (n *Navigator) leaveWalls(corners []place, distanceM float32) {
	at := corners[1].at
	var away geom.Vec3
	var lackM float32
	n.walls = n.appendWallsNear(n.walls[:0], corners[1], distanceM)
	for i := range n.walls {
		nearest := n.walls[i].nearest(at).AddScaled(n.walls[i].Outward, 0.01)
		shortM := max(distanceM-flatDistance(nearest, at), 0)
		away = away.AddScaled(flatDirection(nearest, at), shortM)
		lackM = max(lackM, shortM)
	}
	if lackM > 0 {
		n.moveCorner(corners, limited(away, lackM))
	}
}

// widenTurn moves the second of three corners away from what it turns round. The sharper the turn, the more its legs
// need that.
func (n *Navigator) widenTurn(corners []place, marginM float32) {
	outward := flatDirection(corners[0].at, corners[1].at).Sub(flatDirection(corners[1].at, corners[2].at))
	n.moveCorner(corners, limited(outward, 1).Scale(marginM))
}

// moveCorner moves the second of three corners by an offset, or by half of the room that there is, if both of its legs
// are then still clear.
func (n *Navigator) moveCorner(corners []place, offset geom.Vec3) {
	corner := corners[1]
	forbidden := costlyAreas &^ n.polygon(corner.id).Area
	room := n.cast(corner, corner.at.AddScaled(offset, 2), forbidden)
	moved := n.cast(corner, corner.at.Lerp(room.end.at, 0.5), forbidden).end
	moved.at = n.mesh.ground(n.floorOf(moved.id), moved.at)
	forbidden &^= graph.Tight | n.polygon(corners[0].id).Area | n.polygon(corners[2].id).Area
	if n.reaches(moved, corners[0].at, forbidden) && n.reaches(moved, corners[2].at, forbidden) {
		corners[1] = moved
	}
}
