package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
)

// Move runs the movement system for one player and one tick, as Advance does, but collides only with the level. Tools
// use it to learn where a player can go.
func (w *World) Move(p *Player, in Input) { w.move(w.levelSpace, &w.scratch[0], p, in, geom.Vec3{}) }

func (w *World) runMovement(worker, slot int) {
	p := &w.frame.Players[slot]
	s := &w.scratch[worker]
	in := w.input(slot)
	switch {
	case p.Vehicle != 0:
		w.moveRider(p, in)
	case p.Alive():
		w.actions[slot].fallDamage = w.fallDamage(w.move(w.space, s, p, in, w.push(s, slot, &in)))
	case p.Present() && (!p.Grounded || p.Carrier != 0) && p.Feet.Y >= w.killY(): // a corpse falls to the ground
		w.move(w.space, s, p, Input{Yaw: p.Yaw, Pitch: p.Pitch, Buttons: Prone}, geom.Vec3{})
	}
	w.recordPlayerPose(slot)
	w.broadphase.proxies[slot].include(&w.frame.Players[slot])
}

// move returns how fast the player hit the ground, if they did.
func (w *World) move(space *solid.Space, s *scratch, p *Player, in Input, push geom.Vec3) (landingMps float32) {
	p.Yaw, p.Pitch = in.Yaw, ClampPitch(in.Pitch)
	p.Held &= in.Buttons
	w.holdLadder(space, &s.probe, p, in)
	w.changeStance(space, s, p, in.Buttons)
	p.Sprinting = in.Buttons&(Sprint|Fire|Aim) == Sprint && in.Forward > 0 && p.Stance == Standing && p.Ladder == 0

	body := walk.Body{Feet: p.Feet, Velocity: p.Velocity, Grounded: p.Grounded}
	if p.Ladder != 0 {
		w.climb(p, in, &body)
	} else {
		w.accelerateOnFoot(p, in, push, &body)
	}
	// A player's velocity is relative to the entity that they stand on, and absolute in the air. The carrier has
	// already moved its rider for this tick, so a player who leaves it inherits its velocity only after the move.
	inherited := w.carrierVelocity(space, p)
	airborne := !body.Grounded
	fall := -body.Velocity.Y - inherited.Y
	s.walker.Move(space, w.shape(p), &body, tickSeconds)

	p.Feet = body.Feet
	p.Velocity = body.Velocity
	p.Grounded = body.Grounded
	p.Carrier = 0
	w.fitLimbs(space, s, p)
	if !body.Grounded {
		p.Velocity = p.Velocity.Add(inherited)
		return 0
	}
	if body.Ground != solid.None {
		p.Carrier = w.frame.Entities[body.Ground].ID
	}
	if !airborne {
		return 0
	}
	ground := w.carrierVelocity(space, p)
	p.Velocity = p.Velocity.Add(inherited.Sub(ground).Flat())
	return fall + ground.Y
}

// accelerateOnFoot applies the move axes, jumping and gravity to the velocity of a player on foot.
func (w *World) accelerateOnFoot(p *Player, in Input, push geom.Vec3, body *walk.Body) {
	r := &w.rules.Movement
	speed := float32(r.WalkSpeedMps * w.stances[p.Stance].SpeedFactor)
	if p.Sprinting {
		speed = r.SprintSpeedMps
	} else if p.AimTicks > 0 {
		speed = float32(speed * w.Weapon(p).AimSpeedFactor)
	}
	switch wish := wishDirection(in).Scale(speed); {
	case body.Grounded:
		body.Velocity = accelerate(body.Velocity, wish.Add(push), r.GroundAccelerationMps2)
	case wish != geom.Vec3{}: // in the air, releasing the keys keeps the momentum
		body.Velocity = accelerate(body.Velocity, wish, r.AirAccelerationMps2)
	}
	// A press made just before landing still counts.
	if p.pressed(in, Jump) && body.Grounded && p.Stance == Standing {
		body.Velocity.Y = r.JumpSpeedMps
		body.Grounded = false
		p.Held |= Jump
	}
	if !body.Grounded {
		body.Velocity.Y = max(body.Velocity.Y-float32(r.GravityMps2*tickSeconds), -r.FallSpeedLimitMps)
	}
}

// wishDirection returns where the move axes point in the world, at most one unit long.
func wishDirection(in Input) geom.Vec3 {
	sin, cos := in.Yaw.SinCos()
	wish := geom.V(cos, 0, -sin).Scale(float32(in.Right)).AddScaled(geom.V(-sin, 0, -cos), float32(in.Forward))
	return wish.Scale(1 / max(wish.Length(), MaxAxis))
}

// accelerate brings the horizontal part of a velocity one tick nearer to wish.
func accelerate(velocity, wish geom.Vec3, rateMps2 float32) geom.Vec3 {
	change := wish.Sub(velocity.Flat())
	most := float32(rateMps2 * tickSeconds)
	if size := change.Length(); size > most {
		return velocity.AddScaled(change, most/size)
	}
	return wish.Raised(velocity.Y)
}

func (w *World) fallDamage(landingMps float32) int {
	r := &w.rules.Movement
	fraction := (landingMps - r.SafeFallMps) / (r.LethalFallMps - r.SafeFallMps)
	return int(geom.Round(float32(geom.Clamp(fraction, 0, 1) * float32(w.rules.Body.Health))))
}
