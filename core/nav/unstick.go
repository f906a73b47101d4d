package nav

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

const (
	// escapeTicks is how long one try to get unstuck lasts.
	escapeTicks = 24
	// stuckAgainM is how near to where they were last stuck a player counts as stuck at the same place.
	stuckAgainM = 1.5
	// setbackCostM makes a link or a place a last resort, and setbackM is the size of such a place.
	setbackCostM, setbackM = 100, 0.75
)

// setbacks are the last few links that a follower has failed to take, and places that it has failed to pass.
type setbacks struct {
	links      [4]*Link
	places     [4]geom.Vec3
	placeCount int
}

func (s *setbacks) addLink(link *Link) {
	copy(s.links[1:], s.links[:])
	s.links[0] = link
}

func (s *setbacks) addPlace(at geom.Vec3) {
	s.places[s.placeCount%len(s.places)] = at
	s.placeCount++
}

// linkCostM returns what a link costs for having failed. There may be no setbacks.
func (s *setbacks) linkCostM(link *Link) (costM float32) {
	for i := 0; s != nil && i < len(s.links); i++ {
		if s.links[i] == link {
			costM += setbackCostM
		}
	}
	return costM
}

// placeCostM is linkCostM for a point on the way.
func (s *setbacks) placeCostM(at geom.Vec3) (costM float32) {
	for i := 0; s != nil && i < min(s.placeCount, len(s.places)); i++ {
		if at.Sub(s.places[i]).Within(setbackM) {
			costM += setbackCostM
		}
	}
	return costM
}

// An escape is a try to get unstuck.
type escape struct {
	// count is how many there have been at this place. The latest lasts until a tick.
	count, until int
	at           geom.Vec3
	// It hops onto target, or else walks in a direction.
	hops              bool
	target, direction geom.Vec3
	jump              tapper
}

// unstick takes over from a player who gains nothing. By turns they hop onward, and step aside to plan a way round.
func (f *Follower) unstick(n *Navigator, p *sim.Player, s Steering) Steering {
	e := &f.escape
	if n.tick-f.gainedAt > stuckTicks {
		f.beginEscape(n, p, s.Yaw)
	}
	if n.tick == e.until && !e.hops {
		f.wantsPlan = true
	}
	if e.hops && n.tick == e.until && !isSupported(p) {
		e.until++
	}
	if n.tick >= e.until {
		return s
	}
	s.Exact = true
	_, isOnMesh := n.locate(p.Feet, graph.CellM)
	switch {
	case e.hops && isSupported(p):
		s.Buttons = e.jump.tap(n.tick, sim.Jump)
		s.Wish = limited(n.stopAt(p, e.target), 0.5)
	case e.hops:
		s.Buttons = 0
		s.Wish = n.fly(p, e.target)
	case isOnMesh:
		s.Buttons = sim.Crouch
		s.Wish = n.Confine(p, e.direction)
	default:
		s.Buttons = e.jump.tap(n.tick, sim.Jump)
		s.Wish = e.direction
	}
	return s
}

func (f *Follower) beginEscape(n *Navigator, p *sim.Player, ahead geom.Angle) {
	const hopM = 1.2
	e := &f.escape
	if !p.Feet.Sub(e.at).Within(stuckAgainM) {
		*e = escape{at: p.Feet}
	}
	e.count++
	e.until = n.tick + escapeTicks*(1+e.count/8%3)
	f.gainedAt = e.until
	to := f.route[f.next].Feet
	landing, hasLanding := n.locate(p.Feet.Add(limited(to.Sub(p.Feet), hopM)), 2*graph.CellM)
	e.hops = e.count%2 == 1 && hasLanding
	e.target = landing.at
	if e.hops {
		return
	}
	f.setbacks.addPlace(p.Feet.AddScaled(flatDirection(p.Feet, to), graph.CellM))
	// The steps aside go round the compass, by three eighths at a time.
	e.direction = geom.Direction(ahead+geom.Angle(3*(e.count/2))*(geom.QuarterTurn/2), 0)
}
