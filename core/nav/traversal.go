package nav

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

const (
	// A link starts within linkStartM of its From, at under linkStartMps, and ends within linkEndM of its To.
	linkStartM, linkStartMps, linkEndM = 0.1, 0.7, 0.3
	// sameFloorM is the difference in height within which two places are on one floor.
	sameFloorM = 0.7
	// leastLeapMps is the slowest that a player leaves an edge.
	leastLeapMps = 1.5
	// leapTicks is the longest that a jump or a drop may take, and triggerTicks a flight from a jump pad.
	leapTicks, triggerTicks = 4 * sim.TickRate, 12 * sim.TickRate
)

// A traversal takes one player through one link. The baker proves each link with it, and a follower then does the same.
type traversal struct {
	link *Link
	// ticks counts those since it began, and stage how far it has come, in the terms of the link's kind.
	ticks, stage int
	use, jump    tapper
	// life and previous are the player's in the last tick.
	life     uint8
	previous geom.Vec3
}

// The results of a tick of a traversal.
type progress uint8

const (
	underWay progress = iota
	crossed
	failed
)

// startYaw returns where a player must face before they start on a link.
func (n *Navigator) startYaw(link *Link) geom.Angle {
	fixtures := n.mesh.level.Fixtures()
	switch link.Kind {
	case Ladder:
		return fixtures.Ladders[link.Fixture].Yaw
	case Trigger:
		return yawOf(fixtures.Triggers[link.Fixture].Center.Sub(link.From))
	default:
		return yawOf(link.To.Sub(link.From))
	}
}

// limitTicks returns how long a link may take before it has failed.
func (n *Navigator) limitTicks(link *Link) int {
	fixtures := n.mesh.level.Fixtures()
	seconds := link.To.Sub(link.From).Length() / n.graph.Profile.WalkMps
	switch link.Kind {
	case Drop, Jump:
		return leapTicks
	case Trigger:
		return triggerTicks
	case Ladder:
		seconds += fixtures.Ladders[link.Fixture].HeightM / n.world.Rules().Movement.LadderSpeedMps
	case Lift, Bridge:
		m := &fixtures.Movers[link.Fixture]
		seconds += float32(3 * (m.Seconds + m.PauseS))
	case Breakable:
	}
	return int(float32((seconds + seconds + 4) * sim.TickRate))
}

// steer returns what to do in this tick.
func (t *traversal) steer(n *Navigator, p *sim.Player) (Steering, progress) {
	link := t.link
	if isSupported(p) && flatDistance(p.Feet, link.To) < linkEndM && abs(p.Feet.Y-link.To.Y) < standingGapM && t.ticks > 0 {
		return Steering{}, crossed
	}
	if t.ticks > n.limitTicks(link) {
		return Steering{}, failed
	}
	s := Steering{Status: Moving, Yaw: n.startYaw(link), Exact: true}
	result := underWay
	switch link.Kind {
	case Drop, Jump:
		result = t.leap(n, p, &s)
	case Ladder:
		t.climb(n, p, &s)
	case Lift, Bridge:
		result = t.ride(n, p, &s)
	case Breakable:
		s.Wish = n.stopAt(p, link.To)
		if p.Feet.Y < min(link.From.Y, link.To.Y)-sameFloorM-sameFloorM {
			result = failed
		}
	case Trigger:
		result = t.enterTrigger(n, p, &s)
	}
	t.ticks++
	t.life, t.previous = p.Life, p.Feet
	return s, result
}

// flightSeconds returns how long a body that rises at a speed takes to come down to a height above it, or to its top.
func (n *Navigator) flightSeconds(riseMps, heightM float32) float32 {
	gravity := n.graph.Profile.GravityMps2
	return (riseMps + geom.Sqrt(max(float32(riseMps*riseMps)-float32((gravity+gravity)*heightM), 0))) / gravity
}

// leapSpeed returns the speed at which to leave the ground.
func (n *Navigator) leapSpeed(link *Link) float32 {
	var riseMps float32
	if link.Kind == Jump {
		riseMps = n.graph.Profile.JumpMps
	}
	seconds := max(n.flightSeconds(riseMps, link.To.Y-link.From.Y), sim.TickSeconds)
	return max((flatDistance(link.From, link.To)-link.runUpM)/seconds, leastLeapMps)
}

// leap runs up, jumps if the link does, and steers through the air. Stage 1 has left the ground.
func (t *traversal) leap(n *Navigator, p *sim.Player, s *Steering) progress {
	link, speedMps := t.link, n.leapSpeed(t.link)
	if speedMps > n.graph.Profile.WalkMps {
		s.Buttons = sim.Sprint
	}
	isBelow := p.Feet.Y < link.To.Y-sameFloorM
	switch {
	case !isSupported(p):
		t.stage = 1
		s.Wish = n.fly(p, link.To)
	case t.stage == 1 && isBelow && (p.Grounded || p.Velocity.Y > 0 && link.Kind == Drop):
		return failed
	case t.stage == 1 || link.Kind == Drop && p.Feet.Y < link.To.Y+standingGapM:
		s.Buttons = 0
		s.Wish = n.stopAt(p, link.To)
	default:
		s.Wish = n.wishFor(p, flatDirection(p.Feet, link.To), speedMps)
		hasRunUp := p.Feet.Sub(link.From).Dot(flatDirection(link.From, link.To)) >= link.runUpM
		if link.Kind == Jump && (hasRunUp || p.Grounded && n.isAtBrink(p)) {
			s.Buttons |= t.jump.tap(t.ticks, sim.Jump)
		}
	}
	if p.Feet.Y < min(link.From.Y, link.To.Y)-n.graph.Profile.StandM-sameFloorM && !p.Swimming {
		return failed
	}
	return underWay
}

// isAtBrink reports whether a running player is about to lose the ground.
func (n *Navigator) isAtBrink(p *sim.Player) bool {
	const aheadSeconds, sinkM = 1.5 * sim.TickSeconds, 0.2
	ahead := p.Feet.AddScaled(p.Velocity.Flat(), aheadSeconds)
	return !n.mesh.level.Blocked(ahead.Raised(sameFloorM), ahead.Raised(-sinkM-n.graph.Profile.RadiusM))
}

// fly returns the wish that brings a player in the air down on a point.
func (n *Navigator) fly(p *sim.Player, to geom.Vec3) geom.Vec3 {
	// leastWish is enough to count as a key that is held. With none, a player keeps their momentum.
	const leastSeconds, leastWish = 0.1, 0.02
	seconds := max(n.flightSeconds(p.Velocity.Y, to.Y-p.Feet.Y), leastSeconds)
	direction := flatDirection(p.Feet, to)
	speedMps := flatDistance(p.Feet, to) / seconds
	// A key would slow a player who is thrown faster than they can run.
	if aheadMps := p.Velocity.Dot(direction); aheadMps > n.graph.Profile.SprintMps+0.1 && aheadMps < speedMps+0.5 {
		return geom.Vec3{}
	}
	// Under a ledge, the wall holds a player back until they have risen past it.
	if p.Feet.Y < to.Y && p.Velocity.Y > 0 {
		speedMps = max(speedMps, leastLeapMps)
	}
	return n.wishFor(p, direction, max(speedMps, float32(leastWish*n.graph.Profile.SprintMps)))
}

// climb faces a ladder throughout. Stage 0 lines up with it, stage 1 is on it, and stage 2 has stepped off.
func (t *traversal) climb(n *Navigator, p *sim.Player, s *Steering) {
	link, l := t.link, &n.mesh.level.Fixtures().Ladders[t.link.Fixture]
	facing := geom.Direction(l.Yaw, 0)
	way := facing
	if link.To.Y < link.From.Y {
		way = facing.Neg()
	}
	asideM := l.Foot.Sub(p.Feet).Dot(leftOf(facing))
	isClimbing := game.Ladder.Of(p).Climbing()
	if t.stage == 0 && abs(asideM) < linkStartM {
		t.stage = 1
	}
	if t.stage == 1 && isSupported(p) && abs(p.Feet.Y-link.To.Y) < min(sameFloorM, abs(p.Feet.Y-link.From.Y)) && !isClimbing {
		t.stage = 2
	}
	switch t.stage {
	case 0:
		s.Wish = n.stopAt(p, p.Feet.AddScaled(leftOf(facing), asideM))
	case 1:
		s.Wish = limited(way.AddScaled(leftOf(facing), asideM+asideM), 1)
		if way != facing && p.Grounded && !isClimbing {
			s.Wish = n.wishFor(p, s.Wish, leastLeapMps) // any faster, and the ladder is out of reach by the time of the fall
		}
		isUnderIt := p.Feet.Y < l.Foot.Y-standingGapM && flatDistance(p.Feet, l.Foot) < float32(2*n.graph.Profile.RadiusM)
		if way == facing && isUnderIt {
			s.Buttons = t.jump.tap(t.ticks, sim.Jump)
		}
	default:
		s.Wish = n.stopAt(p, link.To)
	}
}

// isWorthBoarding reports whether a mover rests at an end, and will for long enough to walk a distance.
func (n *Navigator) isWorthBoarding(e *sim.Entity, m *level.Mover, open bool, distanceM float32) bool {
	restedS := float32(float32(e.Timer) * sim.TickSeconds)
	return restsAt(e, m, open) && (m.PauseS == 0 || restedS < 0.2 || m.PauseS-restedS > distanceM/n.graph.Profile.WalkMps+0.3)
}

// ride takes a lift or a bridge. Stage 0 waits for it, stage 1 boards it, stage 2 rides it, and stage 3 walks off.
func (t *traversal) ride(n *Navigator, p *sim.Player, s *Steering) progress {
	link, m := t.link, &n.mesh.level.Fixtures().Movers[t.link.Fixture]
	e := n.mover(link.Fixture)
	if e == nil {
		return failed
	}
	deck := e.Position
	if link.Kind == Bridge {
		deck = link.To
	}
	switch {
	case t.stage == 0 && n.isWorthBoarding(e, m, link.open, flatDistance(p.Feet, deck)):
		t.stage = 1
		if link.Kind == Bridge {
			t.stage = 3
		}
	case t.stage == 1 && p.Carrier == e.ID && (flatDistance(p.Feet, deck) < linkEndM || e.Open != link.open):
		t.stage = 2
	case t.stage == 1 && e.Open != link.open && p.Grounded:
		t.stage = 0
	case t.stage == 2 && restsAt(e, m, !link.open):
		t.stage = 3
	}
	// A mover is called from its other end, and sent from this one.
	if (t.stage == 0 && restsAt(e, m, !link.open) || t.stage == 2 && restsAt(e, m, link.open)) && m.PauseS == 0 && n.canUse(p, e) {
		s.Buttons = t.use.tap(t.ticks, sim.Use)
	}
	s.Wish = n.stopAt(p, [...]geom.Vec3{link.From, deck, deck, link.To}[t.stage])
	if p.Grounded && p.Carrier == 0 && min(abs(p.Feet.Y-link.From.Y), abs(p.Feet.Y-link.To.Y)) > sameFloorM {
		return failed
	}
	return underWay
}

// wasMoved reports whether a trigger has just thrown or teleported a player.
func (t *traversal) wasMoved(n *Navigator, p *sim.Player) bool {
	isThrown := !p.Grounded && (p.Velocity.Y > 1 || p.Velocity.Flat().Length() > n.graph.Profile.SprintMps+1)
	return t.ticks > 0 && (isThrown || p.Life != t.life || !p.Feet.Sub(t.previous).Within(2))
}

// enterTrigger walks into a trigger. Stage 1 has been moved by it.
func (t *traversal) enterTrigger(n *Navigator, p *sim.Player, s *Steering) progress {
	const walkInTicks, strayM = 3 * sim.TickRate, 3
	if t.wasMoved(n, p) {
		t.stage = 1
	}
	switch {
	case t.stage == 0 && t.ticks > walkInTicks:
		return failed
	case t.stage == 0:
		s.Wish = n.stopAt(p, n.mesh.level.Fixtures().Triggers[t.link.Fixture].Center)
	case !isSupported(p):
		s.Wish = n.fly(p, t.link.To)
	case !p.Feet.Sub(t.link.To).Within(strayM):
		return failed
	default:
		s.Wish = n.stopAt(p, t.link.To)
	}
	return underWay
}
