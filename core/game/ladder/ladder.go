// Package ladder is the mechanic of climbing the map's ladders. It uses only what any game's hooks can, and package game
// declares it on every game.
package ladder

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

const (
	// reachM is how far from touching a ladder a player can hold it.
	reachM = 0.3
	// rungDepthM is how far the level's rungs may stand out from a ladder's plane without blocking the way to it.
	rungDepthM = 0.05
	// leanMps presses a rising climber towards the ladder, and so onto the floor at its top.
	leanMps = 1.5
	// jumpMps is the speed of a jump off a ladder, both away from it and upwards.
	jumpMps = 2.5
	// lookingDown is the pitch below which forward means down.
	lookingDown = -int32(geom.QuarterTurn / 2)
)

// A Ladder is one player's state.
type Ladder struct {
	// Number is one more than the index, in the map, of the ladder being climbed, or zero.
	Number uint16 `net:"shown"`
}

// Climbing reports whether the player holds a ladder.
func (s *Ladder) Climbing() bool { return s.Number != 0 }

// Held returns the ladder being climbed, or nil.
func (s *Ladder) Held(l *level.Level) *level.Ladder {
	if ladders := l.Fixtures().Ladders; s.Number != 0 && int(s.Number) <= len(ladders) {
		return &ladders[s.Number-1]
	}
	return nil
}

// LetGo drops the player off the ladder.
func (s *Ladder) LetGo() { s.Number = 0 }

// Climb is the hook at BeforeMove. It takes hold of a ladder, moves along it, or lets go.
func (s *Ladder) Climb(p *sim.PlayerStep) {
	switch held := s.Held(p.Level()); {
	case p.Vehicle != 0 || held != nil && !keepsHold(p, held):
		s.LetGo()
	case held == nil:
		s.Number = takeHold(p)
	}
	if held := s.Held(p.Level()); held != nil {
		move(p, held)
	}
}

// locate returns where feet are relative to a ladder: how far out from it, and whether that is within its width and
// height.
func locate(l *level.Ladder, feet geom.Vec3) (facing geom.Vec3, outM float32, within bool) {
	facing, offset := geom.Direction(l.Yaw, 0), feet.Sub(l.Foot)
	side := math32.Abs(offset.Dot(geom.V(-facing.Z, 0, facing.X)))
	return facing, -offset.Dot(facing), side+side <= l.WidthM && offset.Y >= -reachM && offset.Y < l.HeightM
}

// keepsHold reports whether a climber stays on, and throws one who jumps off away from the ladder.
func keepsHold(p *sim.PlayerStep, l *level.Ladder) bool {
	facing, outM, within := locate(l, p.Feet)
	if p.TakePress(sim.Jump) {
		p.Velocity = facing.Scale(-jumpMps).Raised(jumpMps)
		return false
	}
	stepsOff := p.Grounded && climbRate(&p.Input) <= 0 && !onEdge(p, l, outM)
	return within && outM <= p.Rules().Body.RadiusM+reachM && !stepsOff
}

// takeHold returns the Number of the ladder that a player takes hold of, or zero.
func takeHold(p *sim.PlayerStep) uint16 {
	in, ladders := &p.Input, p.Level().Fixtures().Ladders
	// Backing off a ledge takes hold of the ladder that leads to it.
	if in.Forward <= 0 && (in.Forward == 0 || p.Grounded) && !p.Pressed(sim.Use) {
		return 0
	}
	reach := p.Rules().Body.RadiusM + reachM
	x, z := p.Feet.X, p.Feet.Z
	for i := range ladders {
		l := &ladders[i]
		if limitM := l.WidthM + reach; math32.Abs(x-l.Foot.X) > limitM || math32.Abs(z-l.Foot.Z) > limitM {
			continue
		}
		facing, outM, within := locate(l, p.Feet)
		wanted := p.Pressed(sim.Use) || facing.Dot(geom.Direction(in.Yaw, 0)) > 0.5
		leaping := p.Velocity.Y > 0 && p.Velocity.Dot(facing) < 0
		if within && outM > rungDepthM && outM <= reach && wanted && !leaping && !(p.Grounded && climbRate(in) <= 0) &&
			reaches(p, facing, outM) {
			return uint16(i + 1)
		}
	}
	return 0
}

// reaches reports whether nothing blocks the way from a player to a ladder outM away. It prevents climbing a fence by a
// ladder behind it.
func reaches(p *sim.PlayerStep, facing geom.Vec3, outM float32) bool {
	r := p.Rules()
	hand := p.Feet.Raised(r.Body.RadiusM)
	if p.Blocked(hand, hand.AddScaled(facing, outM-rungDepthM)) {
		return false
	}
	gapM := outM - r.Body.RadiusM - rungDepthM
	if gapM <= 0 {
		return true
	}
	// The smallest capsule that a player can have, clear of a step but within their own.
	body := p.Capsule()
	body.Feet.Y += min(r.Body.StepHeightM, body.HeightM-r.Prone.HeightM)
	body.HeightM = r.Prone.HeightM
	_, stopped := p.SweepCapsule(body, facing.Scale(gapM))
	return !stopped
}

// onEdge reports whether a climber who wants to go down is still on the rim of the floor above.
func onEdge(p *sim.PlayerStep, l *level.Ladder, outM float32) bool {
	radiusM := p.Rules().Body.RadiusM
	return climbRate(&p.Input) < 0 && outM < radiusM+rungDepthM && p.Feet.Y-l.Foot.Y > l.HeightM-radiusM-rungDepthM
}

// climbRate runs from -1, down, to 1.
func climbRate(in *sim.Input) float32 {
	rate := geom.Clamp(float32(in.Forward)/sim.MaxAxis, -1, 1)
	if rate > 0 && in.Pitch.Signed() < lookingDown {
		return -rate
	}
	return rate
}

// move sets the velocity of a climber, who stands upright and has no hand free.
func move(p *sim.PlayerStep, l *level.Ladder) {
	facing, outM, _ := locate(l, p.Feet)
	rate := climbRate(&p.Input)
	right := geom.V(-facing.Z, 0, facing.X)
	speed := p.Rules().Movement.LadderSpeedMps
	strafe := sim.Input{Yaw: p.Input.Yaw, Right: p.Input.Right}
	p.Velocity = right.Scale(float32(strafe.WishDirection().Dot(right)*speed) / 2).Raised(float32(rate * speed))
	if rate > 0 {
		p.Velocity = p.Velocity.AddScaled(facing, leanMps)
	} else if onEdge(p, l, outM) {
		p.Velocity = p.Velocity.AddScaled(facing, -leanMps)
	}
	p.Grounded = false
	p.Move.Manual = true
	p.WeaponBlocked = true
	p.Input.Buttons &^= sim.Sprint
	p.SetStance(sim.Standing)
}
