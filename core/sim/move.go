package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/walk"
)

// Move is the movement system for one player and one tick, exactly as Advance runs it. Tools use
// it to learn where a player can go.
func (w *World) Move(p *Player, in Input) { w.move(&w.walkers[0], p, in) }

func (w *World) moveSlot(worker, slot int) {
	switch p := &w.frame.Players[slot]; {
	case p.Alive():
		w.move(&w.walkers[worker], p, w.input(slot))
	case p.Present() && !p.Grounded && p.Feet.Y >= w.killY(): // a body falls to the ground
		w.move(&w.walkers[worker], p, Input{Yaw: p.Yaw, Pitch: p.Pitch})
	}
	w.frame.leaveTrail(slot)
}

func (w *World) move(walker *walk.Walker, p *Player, in Input) {
	r := &w.rules.Movement
	p.Yaw, p.Pitch = in.Yaw, ClampPitch(in.Pitch)
	p.Sprinting = in.Buttons&(Sprint|Fire) == Sprint && in.Forward > 0
	speed := r.WalkSpeedMps
	if p.Sprinting {
		speed = r.SprintSpeedMps
	}
	wish := heading(in).Scale(speed)

	body := walk.Body{Feet: p.Feet, Velocity: p.Velocity, Grounded: p.Grounded}
	switch {
	case body.Grounded:
		body.Velocity = accelerate(body.Velocity, wish, r.GroundAccelerationMps2)
	case wish != geom.Vec3{}: // in the air, letting go keeps the momentum
		body.Velocity = accelerate(body.Velocity, wish, r.AirAccelerationMps2)
	}
	jump := in.Buttons&Jump != 0
	if jump && !p.JumpHeld && body.Grounded {
		body.Velocity.Y, body.Grounded, p.JumpHeld = r.JumpSpeedMps, false, true
	}
	// A press made just before landing still counts.
	p.JumpHeld = p.JumpHeld && jump
	if !body.Grounded {
		body.Velocity.Y = max(body.Velocity.Y-float32(r.GravityMps2*tickSeconds), -r.FallSpeedLimitMps)
	}

	walker.Move(w.level, w.shape, &body, tickSeconds)
	p.Feet, p.Velocity, p.Grounded = body.Feet, body.Velocity, body.Grounded
}

// heading returns where the move axes point in the world, at most one unit long.
func heading(in Input) geom.Vec3 {
	sin, cos := in.Yaw.SinCos()
	way := geom.V(cos, 0, -sin).Scale(float32(in.Right)).AddScaled(geom.V(-sin, 0, -cos), float32(in.Forward))
	return way.Scale(1 / max(way.Length(), MaxAxis))
}

// accelerate brings the level part of a velocity one tick nearer to wish.
func accelerate(velocity, wish geom.Vec3, rateMps2 float32) geom.Vec3 {
	change, most := wish.Sub(velocity.Flat()), float32(rateMps2*tickSeconds)
	if size := change.Length(); size > most {
		return velocity.AddScaled(change, most/size)
	}
	return wish.Raised(velocity.Y)
}
