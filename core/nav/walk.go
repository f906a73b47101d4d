package nav

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

const (
	// cornerM is how near to a waypoint a player on foot must come, and pursuitM how far ahead on the route they head.
	cornerM, pursuitM = 0.15, 0.7
	// overshootM is how far a player may swing out at a corner.
	overshootM = 0.15
	// strayM is how far from the route a player may be before it is checked.
	strayM = 0.75
	// lookTicks is the time between two looks at the ground ahead, and lookM how far those go.
	lookTicks, lookM = 6, 1.6
	// A player who gains under stuckM in stuckTicks is stuck.
	stuckM, stuckTicks = 0.15, 40
)

// walkState is a follower's state between waypoints.
type walkState struct {
	// The next look is at lookAt. ahead has the areas that the last one saw, and door the mover that was in the way.
	lookAt  int
	ahead   graph.Area
	door    uint16
	hasDoor bool
	// bestM is the least distance to the next waypoint so far, which was at gainedAt.
	bestM    float32
	gainedAt int
	escape   escape
	// The player looks away from a ladder, to shunYaw, until shunUntil.
	shunYaw   geom.Angle
	shunUntil int
	// retryAt is when a route that ended short of the goal is planned again.
	retryAt int
	use     tapper
}

// startRoute begins a new route. The player has moved on while it was planned, or may be off the mesh.
func (f *Follower) startRoute(n *Navigator, p *sim.Player) {
	f.next = 0
	f.lookAt = 0
	f.noteGain(n, 1<<20)
	here, ok := n.locate(p.Feet, graph.CellM)
	if ok && f.route[0].Link == nil && n.reaches(here, f.route[1].Feet, 0) {
		f.route[0].Feet = here.at
		f.next = 1
	}
}

func (f *Follower) noteGain(n *Navigator, distanceM float32) {
	f.bestM = distanceM
	f.gainedAt = n.tick
}

func (f *Follower) passWaypoint(n *Navigator) {
	f.next++
	f.lookAt = 0
	f.noteGain(n, 1<<20)
	if len(n.obstacles) > 0 {
		f.changes = -1 // only the next few waypoints were checked against them
	}
}

// reachM is how near to a waypoint the agent must come.
func (f *Follower) reachM() float32 { return cornerM + float32(1.5*f.Agent.VehicleRadiusM) }

// walk steers along the route.
func (f *Follower) walk(n *Navigator, p *sim.Player) Steering {
	for f.next < len(f.route)-1 && f.route[f.next].Link == nil && f.hasPassed(p) {
		f.passWaypoint(n)
	}
	to := f.route[f.next]
	distanceM := flatDistance(p.Feet, to.Feet)
	isLevel := abs(p.Feet.Y-to.Feet.Y) < sameFloorM+f.reachM() || p.Vehicle != 0
	if f.next == len(f.route)-1 && distanceM < ArrivalM-cornerM+f.reachM() && isLevel {
		return f.stand(n, p)
	}
	if n.tick >= f.lookAt {
		f.lookAhead(n, p)
	}
	if len(f.route) == 0 {
		return Steering{Status: Planning, Yaw: p.Yaw}
	}

	direction := flatDirection(p.Feet, f.pursued(p))
	s := Steering{Status: Moving, Yaw: yawOf(direction), Exact: f.ahead&(graph.Tight|graph.Low) != 0 && p.Vehicle == 0}
	s.Wish = n.wishFor(p, direction, n.stoppingSpeed(p, distanceM, f.cornerSpeed(n, direction)))
	if f.ahead&graph.Low != 0 {
		s.Buttons = sim.Crouch
	}
	if to.Link != nil && distanceM < lookM && isLevel {
		f.approachLink(n, p, &s)
	}
	if distanceM < f.bestM-stuckM {
		f.noteGain(n, distanceM)
	}
	if p.Vehicle != 0 {
		return s
	}
	if f.hasDoor {
		f.openDoor(n, p, &s)
	}
	return f.leaveLadder(n, p, f.unstick(n, p, s))
}

// stand is for the end of the route.
func (f *Follower) stand(n *Navigator, p *sim.Player) Steering {
	f.noteGain(n, 1<<20)
	s := Steering{Status: Arrived, Yaw: p.Yaw}
	if !f.arrives {
		s.Status = NoRoute
		// A search that gave up may get further from here.
		hasMoved := flatDistance(f.route[0].Feet, p.Feet) > snapM
		f.wantsPlan = f.wantsPlan || hasMoved || n.tick >= f.retryAt
	}
	return s
}

// hasPassed reports whether a player has reached the next waypoint, or gone just past it.
func (f *Follower) hasPassed(p *sim.Player) bool {
	to := f.route[f.next].Feet
	distanceM := flatDistance(p.Feet, to)
	if abs(p.Feet.Y-to.Y) > float32(p.Velocity.Length()/8)+sameFloorM+f.reachM() && p.Vehicle == 0 {
		return false
	}
	if distanceM < f.reachM() {
		return true
	}
	// A body cannot always touch a waypoint that is against a wall.
	if f.next == 0 {
		return distanceM < graph.CellM
	}
	isBeyond := p.Feet.Sub(to).Dot(flatDirection(f.route[f.next-1].Feet, to)) >= 0
	return isBeyond && distanceM < float32(3*f.reachM()) || distanceM < graph.CellM+cornerM && f.navigator.tick-f.gainedAt > lookTicks
}

// pursued returns the point to head for: a little ahead on the line to the next waypoint.
func (f *Follower) pursued(p *sim.Player) geom.Vec3 {
	to := f.route[f.next].Feet
	if f.next == 0 {
		return to
	}
	direction := flatDirection(f.route[f.next-1].Feet, to)
	aheadM := pursuitM + float32(3*f.Agent.VehicleRadiusM)
	return to.AddScaled(direction, -max(to.Sub(p.Feet).Dot(direction)-aheadM, 0))
}

// cornerSpeed returns how fast a player who comes from a direction may pass the next waypoint.
func (f *Follower) cornerSpeed(n *Navigator, direction geom.Vec3) float32 {
	if f.next == len(f.route)-1 || f.route[f.next].Link != nil {
		return 0
	}
	change := flatDirection(f.route[f.next].Feet, f.route[f.next+1].Feet).Sub(direction).Length()
	return geom.Sqrt(float32(2*overshootM*n.graph.Profile.GroundMps2)) / max(change, 0.01)
}

// approachLink stops the player at the start of a link, and begins it.
func (f *Follower) approachLink(n *Navigator, p *sim.Player, s *Steering) {
	link := f.route[f.next].Link
	distanceM := flatDistance(p.Feet, link.From)
	s.Exact = true
	if distanceM > pursuitM {
		return
	}
	s.Wish = n.stopAt(p, link.From)
	s.Yaw = n.startYaw(link)
	if distanceM < linkEndM {
		s.Buttons = 0
	}
	// Others may be standing on the very spot.
	isThere := distanceM < linkStartM || distanceM < linkEndM && n.tick-f.gainedAt > stuckTicks/2
	isUpright := p.HeightCm == uint16(geom.Centimetres.Index(n.graph.Profile.StandM)) || link.Kind != Jump
	if isThere && isUpright && p.Velocity.Flat().Length() < linkStartMps && isSupported(p) && isFacing(p, s.Yaw) {
		f.traversal = traversal{link: link}
		f.releaseSearch()
	} else if distanceM < linkEndM && !isFacing(p, s.Yaw) {
		f.gainedAt = max(f.gainedAt, n.tick-stuckTicks/2)
	}
}

// lookAhead checks that the player is on the route and that it is still open, and notes what is just ahead.
func (f *Follower) lookAhead(n *Navigator, p *sim.Player) {
	f.lookAt = n.tick + lookTicks
	to, toward := f.route[f.next].Feet, f.pursued(p)
	here, ok := n.locate(p.Feet, strayM+f.Agent.VehicleRadiusM)
	f.ahead = graph.Tight
	if ok {
		f.ahead = n.areasAlong(here, p.Feet.Add(limited(to.Sub(p.Feet).Flat(), lookM)))
	}
	f.findDoor(n, p, flatDirection(p.Feet, toward))
	if f.next == 0 || !isSupported(p) && p.Vehicle == 0 {
		return
	}
	from := f.route[f.next-1].Feet
	direction := flatDirection(from, to)
	offset := p.Feet.Sub(from)
	isAside := abs(offset.Dot(leftOf(direction))) > strayM+f.Agent.VehicleRadiusM || offset.Dot(direction) < -strayM-f.Agent.VehicleRadiusM
	isOffFloor := flatDistance(p.Feet, to)+sameFloorM < float32(abs(p.Feet.Y-to.Y)/3)
	switch {
	case isAside && ok && !f.Agent.isVehicle() && n.reaches(here, to, graph.Avoid|graph.Deep):
		f.route[f.next-1].Feet = here.at
		f.noteGain(n, flatDistance(p.Feet, to))
	case isAside && f.Agent.isVehicle():
		f.wantsPlan = true
	case isAside || isOffFloor || f.changes != n.changes && f.isBlocked(n):
		f.dropRoute()
	}
	f.changes = n.changes
}

// isBlocked reports whether an obstacle now stands on the next few legs of the route.
func (f *Follower) isBlocked(n *Navigator) bool {
	const legs = 3
	for i := f.next; i < min(f.next+legs, len(f.route)); i++ {
		from := f.route[i-1]
		if from.Link != nil {
			if !n.isPassable(from.Link) {
				return true
			}
			continue
		}
		start, ok := n.locate(from.Feet, graph.CellM)
		if !ok {
			return true
		}
		if t := n.cast(start, f.route[i].Feet, 0); t.blocked && n.isNearObstacle(t.end.at) {
			return true
		}
	}
	return false
}

func (n *Navigator) isNearObstacle(at geom.Vec3) bool {
	if len(n.listed) == 0 {
		return false
	}
	tile, _ := n.graph.Cover(geom.Box{Min: at, Max: at}, graph.TileCells)
	for entry := n.firstIn[tile[1]*n.graph.Tiles[0]+tile[0]]; entry != 0; entry = n.listed[entry-1].next {
		if o := &n.obstacles[n.listed[entry-1].obstacle]; !o.isHazard && o.distanceM(at) < n.marginM(o)+graph.CellM {
			return true
		}
	}
	return false
}

// areasAlong returns which of Tight and Low a straight walk from a place meets.
func (n *Navigator) areasAlong(from place, to geom.Vec3) graph.Area {
	areas := n.polygon(from.id).Area
	end := n.cast(from, to, 0).end.at
	for _, area := range [...]graph.Area{graph.Tight, graph.Low} {
		if n.cast(from, to, area).end.at != end {
			areas |= area
		}
	}
	return areas
}

// findDoor notes a door that is just ahead, and not fully open.
func (f *Follower) findDoor(n *Navigator, p *sim.Player, direction geom.Vec3) {
	f.hasDoor = false
	profile := &n.graph.Profile
	reachM := min(lookM, flatDistance(p.Feet, f.route[f.next].Feet)+profile.RadiusM)
	for _, index := range n.doors {
		e := &n.frame.Entities[index]
		m := &n.mesh.level.Fixtures().Movers[e.Fixture]
		if restsAt(e, m, true) || !m.Center.Sub(p.Feet).Within(m.Half.Length()+lookM+profile.StandM) {
			continue
		}
		closed := blockObstacle(m.Block)
		for aheadM := float32(graph.CellM); aheadM <= reachM && closed.spans(p.Feet.Y+profile.StepM, p.Feet.Y+profile.StandM); aheadM += graph.CellM {
			if closed.distanceM(p.Feet.AddScaled(direction, aheadM)) < float32(profile.RadiusM*0.8) {
				f.door, f.hasDoor = e.Fixture, true
				return
			}
		}
	}
}

// openDoor presses the use key at a closed door, and waits while one opens.
func (f *Follower) openDoor(n *Navigator, p *sim.Player, s *Steering) {
	e, m := n.mover(f.door), &n.mesh.level.Fixtures().Movers[f.door]
	if e == nil || restsAt(e, m, true) {
		return
	}
	if !e.Open && m.PauseS == 0 {
		if !n.canUse(p, e) {
			return
		}
		s.Buttons |= f.use.tap(n.tick, sim.Use)
	}
	s.Wish = geom.Vec3{}
	s.Exact = true
	f.gainedAt = n.tick
}

// leaveLadder gets a player off a ladder that is not on their route, and has them look away from it for a while.
func (f *Follower) leaveLadder(n *Navigator, p *sim.Player, s Steering) Steering {
	if held := game.Ladder.Of(p).Held(n.mesh.level); held != nil && f.traversal.link == nil {
		f.shunYaw = held.Yaw + 2*geom.QuarterTurn
		f.shunUntil = n.tick + sim.TickRate
		s.Wish = geom.Direction(p.Yaw, 0).Neg() // backwards is down
	}
	if n.tick < f.shunUntil && f.traversal.link == nil {
		s.Yaw = f.shunYaw
		s.Exact = true
	}
	return s
}
