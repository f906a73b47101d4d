package sim

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
)

const (
	// ladderReachM is how far from touching a ladder a player can hold it.
	ladderReachM = 0.3
	// rungDepthM is how far the level's rungs may stand out from a ladder's plane without blocking the way to it.
	rungDepthM = 0.05
	// ladderLeanMps presses a rising climber towards the ladder, and so onto the floor at its top.
	ladderLeanMps = 1.5
	// ladderJumpMps is the speed of a jump off a ladder, both away from it and upwards.
	ladderJumpMps = 2.5
	// lookingDown is the pitch below which forward means down.
	lookingDown = -int32(geom.QuarterTurn / 2)
)

// onLadder returns where feet are relative to a ladder: how far out from it, and whether that is
// within its width and height.
func onLadder(l *level.Ladder, feet geom.Vec3) (facing geom.Vec3, outM float32, within bool) {
	facing, offset := geom.Direction(l.Yaw, 0), feet.Sub(l.Foot)
	side := math32.Abs(offset.Dot(geom.V(-facing.Z, 0, facing.X)))
	return facing, -offset.Dot(facing), side+side <= l.WidthM && offset.Y >= -ladderReachM && offset.Y < l.HeightM
}

// holdLadder takes hold of a ladder, or lets go of one.
func (w *World) holdLadder(space *solid.Space, probe *solid.Probe, p *Player, in Input) {
	ladders := w.level.Fixtures().Ladders
	reach := w.rules.Body.RadiusM + ladderReachM
	if p.Ladder != 0 {
		switch facing, out, within := onLadder(&ladders[p.Ladder-1], p.Feet); {
		case p.pressed(in, Jump):
			p.Ladder = 0
			p.Held |= Jump
			p.Velocity = facing.Scale(-ladderJumpMps).Raised(ladderJumpMps)
		case !within || out > reach || p.Grounded && climbRate(in) <= 0 && !w.onEdge(p, in, out):
			p.Ladder = 0
		}
		return
	}
	// Backing off a ledge takes hold of the ladder that leads to it.
	if in.Forward <= 0 && (in.Forward == 0 || p.Grounded) && in.Buttons&Use == 0 {
		return
	}
	for i := range ladders {
		l := &ladders[i]
		if !p.Feet.Sub(l.Foot).Flat().Within(l.WidthM + reach) {
			continue
		}
		facing, out, within := onLadder(l, p.Feet)
		wanted := in.Buttons&Use != 0 || facing.Dot(geom.Direction(in.Yaw, 0)) > 0.5
		leaping := p.Velocity.Y > 0 && p.Velocity.Dot(facing) < 0
		if within && out > rungDepthM && out <= reach && wanted && !leaping && !(p.Grounded && climbRate(in) <= 0) &&
			w.reachesLadder(space, probe, p, facing, out) {
			p.Ladder = uint16(i + 1)
			return
		}
	}
}

// reachesLadder reports whether nothing blocks the way from a player to a ladder outM away. It prevents climbing a
// fence by a ladder behind it.
func (w *World) reachesLadder(space *solid.Space, probe *solid.Probe, p *Player, facing geom.Vec3, outM float32) bool {
	hand := p.Feet.Raised(w.rules.Body.RadiusM)
	if space.Blocked(hand, hand.AddScaled(facing, outM-rungDepthM), solid.None) {
		return false
	}
	gapM := outM - w.rules.Body.RadiusM - rungDepthM
	if gapM <= 0 {
		return true
	}
	_, stopped := probe.Sweep(space, w.proneCapsule(w.raisedFeet(p, w.rules.Body.StepHeightM)), facing.Scale(gapM), solid.None)
	return !stopped
}

// onEdge reports whether a climber who wants to go down is still on the rim of the floor above.
func (w *World) onEdge(p *Player, in Input, outM float32) bool {
	l := &w.level.Fixtures().Ladders[p.Ladder-1]
	return climbRate(in) < 0 && outM < w.rules.Body.RadiusM+rungDepthM && p.Feet.Y-l.Foot.Y > l.HeightM-w.rules.Body.RadiusM-rungDepthM
}

// climbRate runs from -1, down, to 1.
func climbRate(in Input) float32 {
	rate := geom.Clamp(float32(in.Forward)/MaxAxis, -1, 1)
	if rate > 0 && in.Pitch.Signed() < lookingDown {
		return -rate
	}
	return rate
}

// climb sets the velocity of a player on a ladder.
func (w *World) climb(p *Player, in Input, body *walk.Body) {
	facing, out, _ := onLadder(&w.level.Fixtures().Ladders[p.Ladder-1], p.Feet)
	rate := climbRate(in)
	right := geom.V(-facing.Z, 0, facing.X)
	speed := w.rules.Movement.LadderSpeedMps
	sideways := wishDirection(Input{Yaw: in.Yaw, Right: in.Right}).Dot(right)
	body.Velocity = right.Scale(float32(sideways*speed) / 2).Raised(float32(rate * speed))
	body.Grounded = false
	if rate > 0 {
		body.Velocity = body.Velocity.AddScaled(facing, ladderLeanMps)
	} else if w.onEdge(p, in, out) {
		body.Velocity = body.Velocity.AddScaled(facing, -ladderLeanMps)
	}
}
