package nav

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A Status says how a follower is getting on.
type Status uint8

// The statuses.
const (
	// Idle has no goal.
	Idle Status = iota
	// Planning waits for its first route to this goal.
	Planning
	Moving
	Arrived
	// NoRoute has gone as near to its goal as it can. It tries again from time to time.
	NoRoute
)

func (s Status) String() string {
	return [...]string{"idle", "planning", "moving", "arrived", "no route"}[s]
}

// Steering is what a player should do for one tick, to follow a route.
type Steering struct {
	Status Status
	// Wish is the level direction in which to move. Its length is the share of full speed, up to 1.
	Wish geom.Vec3
	// Buttons has those that the way needs.
	Buttons sim.Buttons
	// Yaw is where to look, with nothing else to look at.
	Yaw geom.Angle
	// Exact says that the way is a link, or is tight. The player must then face Yaw with a level gaze, and add no move,
	// jump, stance, sprint, aim or shot of their own.
	Exact bool
}

// Axes returns Wish as move axes, from -1 to 1, for a player who faces a yaw.
func (s *Steering) Axes(yaw geom.Angle) (right, forward float32) {
	ahead := geom.Direction(yaw, 0)
	return -s.Wish.Dot(leftOf(ahead)), s.Wish.Dot(ahead)
}

// Input returns the input of a player who does nothing else.
func (s *Steering) Input() sim.Input {
	axis := func(x float32) int8 { return int8(geom.Round(float32(geom.Clamp(x, -1, 1) * sim.MaxAxis))) }
	right, forward := s.Axes(s.Yaw)
	return sim.Input{Buttons: s.Buttons, Right: axis(right), Forward: axis(forward), Yaw: s.Yaw}
}

// isFacing reports whether a player has turned to within about ten degrees of a yaw.
func isFacing(p *sim.Player, yaw geom.Angle) bool {
	const tolerance = int32(geom.QuarterTurn / 9)
	turn := (p.Yaw - yaw).Signed()
	return max(turn, -turn) <= tolerance
}

// isSupported reports whether a player stands or swims.
func isSupported(p *sim.Player) bool { return p.Grounded || p.Swimming }

// stoppingSpeed returns the speed from which a player can slow to another within a distance, with some to spare.
func (n *Navigator) stoppingSpeed(p *sim.Player, distanceM, finalMps float32) float32 {
	const swimmerMps2 = 10
	rate := n.graph.Profile.GroundMps2
	if p.Swimming {
		rate = swimmerMps2
	}
	return geom.Sqrt(float32(finalMps*finalMps) + float32(rate*distanceM))
}

// wishFor returns the wish that gives a player a speed in a direction, or as near to it as they can go.
func (n *Navigator) wishFor(p *sim.Player, direction geom.Vec3, speedMps float32) geom.Vec3 {
	fullMps := n.graph.Profile.WalkMps
	if p.Sprinting {
		fullMps = n.graph.Profile.SprintMps
	}
	return direction.Scale(min(speedMps/fullMps, 1))
}

// stopAt returns the wish that takes a player straight to a point, and stops there.
func (n *Navigator) stopAt(p *sim.Player, to geom.Vec3) geom.Vec3 {
	// closingRate is the share of the last few centimetres that is covered in a second.
	const closingRate = 12
	distanceM := flatDistance(p.Feet, to)
	speedMps := min(n.stoppingSpeed(p, distanceM, 0), float32(distanceM*closingRate))
	return n.wishFor(p, flatDirection(p.Feet, to), speedMps)
}

// A tapper presses a button for one tick, and then waits for the server's answer.
type tapper struct{ nextAt int }

func (t *tapper) tap(tick int, button sim.Buttons) sim.Buttons {
	const waitTicks = 40
	if tick < t.nextAt {
		return 0
	}
	t.nextAt = tick + waitTicks
	return button
}
