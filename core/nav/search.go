package nav

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

const (
	// greed is the weight of the distance to the goal. Over 1, a search across open ground visits few polygons that are
	// not on its route, and the route is at most that many times longer than the best.
	greed = 1.3
	// A search gives up after baseNodes, and nodesPerMetre for each metre to its goal. One that is known to fail visits
	// hopelessNodes, to get near.
	baseNodes, nodesPerMetre, hopelessNodes = 40_000, 200, 2000
	// A vehicle's gives up vehicleShare times as soon. Its goal is often in a house, which only a search of all the open
	// ground would show to be out of reach.
	vehicleShare = 20
	// narrowCostM is the cost of a portal of one cell. It keeps routes off the small polygons along walls.
	narrowCostM = 0.3
	// vehicleSlope is the steepest ground that a vehicle takes willingly, as a tangent.
	vehicleSlope = 0.5
)

// An Agent is what a route is for. The zero value is a player on foot.
type Agent struct {
	// VehicleRadiusM, if not zero, is half the width of a vehicle. It takes no link, and keeps out of deep water.
	VehicleRadiusM float32
}

// VehicleAgent returns the agent for a vehicle.
func VehicleAgent(world *sim.World, vehicle *sim.Entity) Agent {
	const spareM = 0.3
	hull := world.Bounds(vehicle)
	return Agent{max(hull.Max.X, -hull.Min.X) + spareM}
}

func (a Agent) isVehicle() bool { return a.VehicleRadiusM > 0 }

// extraM is how much farther than a player the agent must keep from walls.
func (a Agent) extraM(profile *graph.Profile) float32 {
	return max(a.VehicleRadiusM-profile.RadiusM, 0)
}

// costFactor is how many metres of open ground one metre of a polygon is worth.
func (a Agent) costFactor(p *graph.Polygon, area graph.Area) float32 {
	factor := float32(1)
	switch {
	case area&graph.Avoid != 0:
		factor = 40
	case area&graph.Deep != 0:
		factor = 5
	case area&graph.Low != 0:
		factor = 3
	case area&(graph.Tight|graph.Shallow) != 0:
		factor = 2
	}
	for axis := 0; axis < 2 && a.isVehicle(); axis++ {
		if abs(float32(p.Rise[axis])) > float32(float32(p.Max[axis]-p.Min[axis])*(vehicleSlope*graph.CellM/graph.HeightUnitM)) {
			factor += 8
		}
	}
	return factor
}

// A search is A* over polygons, which can be paused.
type search struct {
	// owner is the follower that it is lent to, who last advanced it at ownerTick.
	owner     *Follower
	ownerTick int
	// resets is the navigator's count when it began.
	resets int

	agent Agent
	goal  place
	// goalPolygon is the goal's, or the one that its piece was cut from.
	goalPolygon int32
	// homeZone, unless it is none, is the zone that the route must not leave, as there is no way back.
	homeZone int32
	// setbacks is nil, or those of the follower.
	setbacks *setbacks
	// nodesLeft and maxCostM make it give up.
	nodesLeft int
	maxCostM  float32

	// nodes is indexed like ids.
	ids     indexTable
	nodes   []searchNode
	open    []openNode
	portals []graph.Portal
	// best is the node nearest to the goal so far, at bestM. found says that it is the goal's.
	best  int32
	bestM float32
	found bool
}

type searchNode struct {
	// at is where the route enters the polygon.
	at     geom.Vec3
	costM  float32
	parent int32
	// The route comes from the parent by link, or else through a side of the parent.
	link        int32
	from, until uint16
	side        graph.Side
	closed      bool
}

type openNode struct {
	estimateM float32
	node      int32
}

// begin starts a search.
func (n *Navigator) begin(s *search, start, goal place, agent Agent) {
	s.resets = n.resets
	s.agent = agent
	s.goal = goal
	s.goalPolygon = n.parentOf(goal.id)
	s.homeZone = none
	s.setbacks = nil
	s.nodesLeft = baseNodes + nodesPerMetre*int(flatDistance(start.at, goal.at))
	if agent.isVehicle() {
		s.nodesLeft /= vehicleShare
	}
	s.maxCostM = math.MaxFloat32
	isCutOff := agent.isVehicle() && n.mesh.islandOf[n.parentOf(start.id)] != n.mesh.islandOf[s.goalPolygon]
	if isCutOff || !n.leadsTo(n.zoneOf(start.id), n.zoneOf(goal.id)) {
		s.homeZone = n.zoneOf(start.id)
		s.nodesLeft = hopelessNodes
	}
	s.ids.clear()
	s.nodes = s.nodes[:0]
	s.open = s.open[:0]
	s.best = 0
	s.bestM = math.MaxFloat32
	s.found = false
	s.offer(start.id, searchNode{at: start.at, parent: none, link: none})
}

// advance visits up to some nodes. It returns how many it did, and whether the search has ended.
func (n *Navigator) advance(s *search, most int) (used int, ended bool) {
	for ; used < most; used++ {
		index := s.pop()
		if index == none || s.nodesLeft == 0 {
			return used, true
		}
		s.nodesLeft--
		id := s.ids.ids[index]
		p := n.polygon(id)
		nearest := n.graph.Outline(&p).Nearest(s.goal.at)
		if n.parentOf(id) == s.goalPolygon && nearest.Sub(s.goal.at).Flat().Within(0.002) {
			s.best = index
			s.found = true
			return used + 1, true
		}
		nearest.Y = n.mesh.planeY(n.floorOf(id), nearest)
		if distanceM := nearest.Sub(s.goal.at).Length(); distanceM < s.bestM && p.Area&graph.Avoid == 0 {
			s.best, s.bestM = index, distanceM
		}
		used += n.expand(s, index, &p)
	}
	return used, false
}

// expand offers the neighbours of a node. It returns how many more nodes the work is worth.
func (n *Navigator) expand(s *search, index int32, p *graph.Polygon) (extra int) {
	id, node := s.ids.ids[index], s.nodes[index]
	floor := n.floorOf(id)
	factor := s.agent.costFactor(floor, p.Area)
	extraM := s.agent.extraM(&n.graph.Profile)
	s.portals = n.appendPortals(s.portals[:0], id)
	for _, portal := range s.portals {
		if node.parent != none && portal.To == s.ids.ids[node.parent] {
			continue
		}
		a, b := n.graph.Ends(p, portal.Side, portal.From, portal.Until)
		at := crossing(node.at, s.goal.at, inset(geom.Box{Min: a, Max: b}, graph.CellM+extraM), portal.Side)
		at.Y = n.mesh.planeY(floor, at)
		costM := node.costM + float32(factor*at.Sub(node.at).Length()) + narrowCostM/float32(portal.Until-portal.From)
		costM += s.setbacks.placeCostM(at)
		if s.agent.isVehicle() {
			if n.polygon(portal.To).Area&(graph.Low|graph.Deep) != 0 || s.isClosed(portal.To) {
				continue
			}
			// A vehicle may start or stop nearer to a wall than it would pass one.
			extra += 2
			isAtEnd := min(flatDistance(at, s.nodes[0].at), flatDistance(at, s.goal.at)) < float32(2*s.agent.VehicleRadiusM)
			if !isAtEnd && !n.hasRoom(place{at, id}, extraM) {
				continue
			}
		}
		s.offer(portal.To, searchNode{at: at, costM: costM, parent: index, link: none, from: portal.From, until: portal.Until, side: portal.Side})
	}
	first, end := n.mesh.linksFrom(n.parentOf(id))
	for i := first; i < end && !s.agent.isVehicle(); i++ {
		link := &n.mesh.links[i]
		if !n.graph.Outline(p).Nearest(link.From).Sub(link.From).Flat().Within(0.002) || !n.isPassable(link) {
			continue
		}
		to := n.pieceAt(link.toPolygon, link.To)
		if to == none || s.homeZone != none && n.mesh.zoneOf(link.toPolygon) != s.homeZone {
			continue
		}
		costM := node.costM + float32(factor*link.From.Sub(node.at).Length()) + link.costM + s.setbacks.linkCostM(link)
		s.offer(to, searchNode{at: link.To, costM: costM, parent: index, link: int32(i)})
	}
	return extra
}

// isClosed reports whether the search has visited a polygon.
func (s *search) isClosed(id int32) bool {
	index := s.ids.slots[s.ids.slotOf(id)]
	return index != 0 && s.nodes[index-1].closed
}

// crossing returns the point of a portal through which the way from one point to another is shortest.
func crossing(from, to geom.Vec3, portal geom.Box, side graph.Side) geom.Vec3 {
	before := abs(portal.Min.Sub(from).Dot(side.Outward()))
	after := abs(to.Sub(portal.Min).Dot(side.Outward()))
	return portal.Nearest(from.Lerp(to, before/max(before+after, 0.001)))
}

// offer notes a way to a polygon, unless a cheaper one is known.
func (s *search) offer(id int32, node searchNode) {
	leftM := node.at.Sub(s.goal.at).Length()
	if node.costM+leftM > s.maxCostM {
		return
	}
	index, isNew := s.ids.add(id)
	if isNew {
		s.nodes = append(s.nodes, node)
	} else {
		// The two ways enter at different points, so what is left counts too.
		old := &s.nodes[index]
		if old.closed || old.costM+old.at.Sub(s.goal.at).Length() <= node.costM+leftM {
			return
		}
		*old = node
	}
	s.push(openNode{node.costM + float32(greed*leftM), index})
}

// push adds to the binary heap of open nodes.
func (s *search) push(entry openNode) {
	at := len(s.open)
	s.open = append(s.open, entry)
	for at > 0 && s.open[(at-1)/2].estimateM > entry.estimateM {
		s.open[at] = s.open[(at-1)/2]
		at = (at - 1) / 2
	}
	s.open[at] = entry
}

// pop closes and returns the open node with the least estimate, or none.
func (s *search) pop() int32 {
	for len(s.open) > 0 {
		top, count := s.open[0].node, len(s.open)-1
		last, at := s.open[count], 0
		for child := 1; child < count; child = 2*at + 1 {
			if child+1 < count && s.open[child+1].estimateM < s.open[child].estimateM {
				child++
			}
			if s.open[child].estimateM >= last.estimateM {
				break
			}
			s.open[at] = s.open[child]
			at = child
		}
		s.open[at] = last
		s.open = s.open[:count]
		if !s.nodes[top].closed {
			s.nodes[top].closed = true
			return top
		}
	}
	return none
}
