package nav

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// ArrivalM is how near to its goal a follower on foot stops.
	ArrivalM = 0.3
	// A goal that moves by under goalSlackM, and goalSlackShare of its distance, keeps its route.
	goalSlackM, goalSlackShare = 0.5, 0.15
	// replanTicks is the least time between two plans, and retryTicks that between two tries for a goal with no route.
	replanTicks, retryTicks = 15, 3 * sim.TickRate
	// queueTicks is by how much one follower may have waited less than another, and still search first.
	queueTicks = 30
	// retryNodes of a search that fails put off the next try by a tick.
	retryNodes = 50
	// vehicleReplanTicks is replanTicks for a vehicle, which often strays, and whose searches cost more.
	vehicleReplanTicks = sim.TickRate
	// abandonedTicks is how long a search stays lent to a follower that does not steer.
	abandonedTicks = 2
	// routeNodes is what the work on one waypoint takes from the budget.
	routeNodes = 10
)

// A Follower takes one player to a goal. It plans within its navigator's budget, and plans again when the player is
// pushed off the route or the route is blocked. The zero value is ready, and has no goal.
type Follower struct {
	// Agent is what routes are planned for.
	Agent Agent

	goal    geom.Vec3
	hasGoal bool
	// The route is for these, and for the navigator's entities after some changes.
	navigator    *Navigator
	plannedGoal  geom.Vec3
	plannedAgent Agent
	changes      int

	// The player is on the way from route[next-1] to route[next]. arrives says that it ends at the goal.
	route   []Waypoint
	next    int
	arrives bool
	// wantsPlan asks for a new route, which is not begun before planAt. search is the one that is running.
	wantsPlan bool
	planAt    int
	search    *search
	// waited is for how many ticks there has been no search to spare.
	waited int

	traversal traversal
	setbacks  setbacks
	// life and previous are the player's in the last tick.
	life     uint8
	previous geom.Vec3
	walkState
}

// SetGoal sends the follower to the nearest place to a point. It may be called in every tick.
func (f *Follower) SetGoal(goal geom.Vec3) {
	f.goal = goal
	f.hasGoal = goal.Within(math.MaxInt16)
}

// Stop takes away the goal. A player who is on a link goes on to its end, so keep steering until the status is Idle.
func (f *Follower) Stop() { f.hasGoal = false }

// Route returns the waypoints that are still ahead. They are valid until the next Steer.
func (f *Follower) Route() []Waypoint { return f.route[min(f.next, len(f.route)):] }

// IsOnLink reports whether the player has begun a jump, a climb or a ride, which they must not break off.
func (f *Follower) IsOnLink() bool { return f.traversal.link != nil }

// Steer returns what a living player should do in this tick. Call it once after each of the navigator's Updates.
func (f *Follower) Steer(n *Navigator, p *sim.Player) Steering {
	const teleportM = 4
	isElsewhere := p.Life != f.life || !p.Feet.Sub(f.previous).Within(teleportM)
	f.life, f.previous = p.Life, p.Feet
	if n != f.navigator || f.Agent != f.plannedAgent || isElsewhere && (f.traversal.link == nil || f.traversal.link.Kind != Trigger) {
		f.reset(n)
	}
	if f.traversal.link != nil {
		if s, isBusy := f.traverse(n, p); isBusy {
			return s
		}
	}
	if !f.hasGoal {
		f.dropRoute()
		return Steering{Yaw: p.Yaw}
	}
	slackM := goalSlackM + float32(goalSlackShare*f.goal.Sub(p.Feet).Length())
	hasGoalMoved := f.goal.Sub(f.plannedGoal).Length() > slackM
	f.wantsPlan = f.wantsPlan || len(f.route) == 0 && f.search == nil || hasGoalMoved
	f.plan(n, p)
	if len(f.route) == 0 && f.search == nil && isSupported(p) && n.tick < f.planAt {
		return Steering{Status: NoRoute, Yaw: p.Yaw} // there is no mesh anywhere near
	}
	if len(f.route) == 0 {
		return f.leaveLadder(n, p, Steering{Status: Planning, Yaw: p.Yaw})
	}
	s := f.walk(n, p)
	// Arrived and NoRoute are about the goal that the route was planned for.
	if s.Status != Moving && (f.search != nil || f.goal.Sub(f.plannedGoal).Length() > slackM) {
		s.Status = Planning
	}
	return s
}

func (f *Follower) reset(n *Navigator) {
	f.dropRoute()
	*f = Follower{
		Agent: f.Agent, goal: f.goal, hasGoal: f.hasGoal, navigator: n, plannedAgent: f.Agent, route: f.route, life: f.life, previous: f.previous,
	}
}

// dropRoute stops the player until there is a new route.
func (f *Follower) dropRoute() {
	f.route = f.route[:0]
	f.next = 0
	f.planAt = 0
	f.releaseSearch()
}

func (f *Follower) releaseSearch() {
	if f.search != nil && f.search.owner == f {
		f.search.owner = nil
	}
	f.search = nil
}

// traverse steers through the link that the player is on. It reports false once that has ended.
func (f *Follower) traverse(n *Navigator, p *sim.Player) (_ Steering, isBusy bool) {
	s, result := f.traversal.steer(n, p)
	switch result {
	case underWay:
		return s, true
	case crossed:
		f.passWaypoint(n)
	case failed:
		f.setbacks.addLink(f.traversal.link)
		f.dropRoute()
	}
	f.traversal.link = nil
	return s, false
}

// plan begins or continues a search, as far as the budget goes.
func (f *Follower) plan(n *Navigator, p *sim.Player) {
	if f.search != nil && (f.search.owner != f || f.search.resets != n.resets) {
		f.releaseSearch()
		f.wantsPlan = true
	}
	if f.search == nil && f.wantsPlan && n.tick >= f.planAt && (isSupported(p) || p.Vehicle != 0) {
		f.waited++
		if n.nodesLeft > 0 && f.waited+queueTicks > n.longestWait {
			f.beginSearch(n, p)
		}
		n.nextWait = max(n.nextWait, f.waited)
	}
	if f.search == nil {
		return
	}
	// No one takes the whole budget, so a long search does not hold up short ones.
	f.search.ownerTick = n.tick
	used, ended := n.advance(f.search, min(n.nodesLeft, n.NodesPerTick/2+1))
	n.nodesLeft -= used
	if !ended {
		return
	}
	f.route = n.appendRoute(f.route[:0], f.search)
	f.arrives = f.search.found
	f.retryAt = n.tick + retryTicks + len(f.search.nodes)/retryNodes
	f.releaseSearch()
	n.nodesLeft -= routeNodes * len(f.route)
	f.planAt = n.tick + replanTicks
	if f.Agent.isVehicle() {
		f.planAt = n.tick + vehicleReplanTicks
	}
	f.startRoute(n, p)
}

func (f *Follower) beginSearch(n *Navigator, p *sim.Player) {
	for i := range n.searches {
		s := &n.searches[i]
		if s.owner != nil && n.tick-s.ownerTick <= abandonedTicks {
			continue
		}
		f.wantsPlan = false
		f.waited = 0
		f.plannedGoal = f.goal
		f.changes = n.changes
		start, ok := n.locate(p.Feet, snapM)
		if !ok {
			f.dropRoute()
			f.planAt = n.tick + sim.TickRate
			return
		}
		n.beginTowards(s, start, f.goal, f.Agent)
		s.owner = f
		s.setbacks = &f.setbacks
		f.search = s
		return
	}
}
