package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
)

// Move runs the movement system for one player and one tick, as Advance does, with the game's hooks at BeforeMove. But
// it collides only with the level, and the hooks have no effect on anything else. Tools use it to learn where a player
// can go. A hook must not call it.
func (w *World) Move(p *Player, in Input) {
	s, down := &w.scratch[0], in.Buttons
	queued := len(s.effects) // a judge of damage may call this while effects wait
	p.face(&in)
	step := &s.playerStep
	step.Step = Step{w: w, scratch: s, frame: &w.noFrame, space: w.levelSpace, parallel: true, alone: true, point: pointNames[BeforeMove]}
	step.Random = geom.Random(in.Seed)
	step.bind(0, p, &in)
	step.guard(p, 0)
	step.run(w.game.Hooks.Player[BeforeMove])
	s.effects = s.effects[:queued]
	step.Move.clamp()
	w.move(w.levelSpace, s, p, &step.Input, &step.Move, geom.Vec3{})
	p.keepWithinLimits()
	p.Down = down
}

func (w *World) runMovement(worker, slot int) {
	p, a := &w.frame.Players[slot], &w.actions[slot]
	s := &w.scratch[worker]
	if slot >= len(w.inputs) { // an idle player may have been turned or unseated since the tick began
		a.input = Idle(p)
	}
	switch {
	case p.Vehicle != 0:
		p.face(&a.input)
		w.runOnWorker(worker, slot, BeforeMove)
		w.moveRider(p, a.input)
	case p.Alive():
		p.face(&a.input)
		movement := w.runOnWorker(worker, slot, BeforeMove)
		couldJump := p.Grounded && p.Held&Jump == 0
		a.landingMps = w.move(w.space, s, p, &a.input, movement, w.push(s, slot, &a.input))
		a.jumped = couldJump && p.Held&Jump != 0 // a jump uses up the press
		a.fallDamage = scaleDamage(w.fallDamage(a.landingMps), movement.FallDamageFactor)
	case p.Present() && (!p.Grounded || p.Carrier != 0) && p.Feet.Y >= w.killY(): // a corpse falls to the ground
		w.move(w.space, s, p, &Input{Buttons: Prone}, &plainMovement, geom.Vec3{})
	}
	p.keepWithinLimits()
	w.recordPlayerPose(slot)
	w.broadphase.proxies[slot].include(p)
}

// keepWithinLimits keeps a player valid whom a game has sped up, or has let fly away.
func (p *Player) keepWithinLimits() {
	if !p.Feet.Within(2 * worldM) {
		p.Feet = geom.Box{}.Grown(2 * worldM).Nearest(p.Feet)
	}
	if !p.Velocity.Within(maxSpeedMps) {
		p.Velocity = clampLength(p.Velocity, maxPushedMps)
	}
}

func (w *World) runAfterMove(worker, slot int) {
	if w.frame.Players[slot].Alive() {
		w.runOnWorker(worker, slot, AfterMove)
	}
}

// face starts a living player's tick: it takes their aim, and forgets what lasted only for the previous tick.
func (p *Player) face(in *Input) {
	p.Yaw = in.Yaw
	p.Pitch = ClampPitch(in.Pitch)
	if !in.Guessed {
		p.Held &= in.Buttons
	}
	p.WeaponBlocked = false
}

// move returns how fast the player hit the ground, if they did.
func (w *World) move(space *solid.Space, s *scratch, p *Player, in *Input, movement *Movement, push geom.Vec3) (landingMps float32) {
	buttons, depthM := in.Buttons, w.ImmersionM(p)
	p.Swimming = false
	if depthM > 0 {
		buttons = w.enterWater(p, buttons, depthM)
	}
	w.changeStance(space, s, p, buttons)
	p.Sprinting = buttons&(Sprint|Fire|Aim) == Sprint && in.Forward > 0 && p.Stance == Standing

	body := walk.Body{Feet: p.Feet, Velocity: p.Velocity, Grounded: p.Grounded}
	switch {
	case movement.Manual:
	case p.Swimming:
		w.swim(space, s, p, in, movement, push, depthM, &body)
	case depthM > 0 && !p.Alive():
		w.accelerateOnFoot(p, in, movement, push, &body)
		body.Velocity = body.Velocity.Scale(waterDrag)
	case depthM > 0:
		wading := *movement
		wading.SpeedFactor = float32(wading.SpeedFactor * w.wadeFactor(depthM))
		w.accelerateOnFoot(p, in, &wading, push, &body)
	default:
		w.accelerateOnFoot(p, in, movement, push, &body)
	}
	// A player's velocity is relative to the entity that they stand on, and absolute in the air. The carrier has
	// already moved its rider for this tick, so a player who leaves it inherits its velocity only after the move.
	inherited := w.carrierVelocity(space, p)
	airborne := !body.Grounded
	fall := -body.Velocity.Y - inherited.Y
	s.walker.Move(space, w.shape(p), &body, TickSeconds)

	p.Feet = body.Feet
	p.Velocity = body.Velocity
	p.Grounded = body.Grounded
	p.Carrier = 0
	w.fitLimbs(space, s, p)
	w.lean(space, s, p, in.Buttons)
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
	if depthM := w.ImmersionM(p); depthM > 0 { // water breaks a fall
		return float32((fall + ground.Y) * max(1-depthM/w.SwimDepthM(), 0))
	}
	return fall + ground.Y
}

// accelerateOnFoot applies the move axes, jumping and gravity to the velocity of a player on foot.
func (w *World) accelerateOnFoot(p *Player, in *Input, m *Movement, push geom.Vec3, body *walk.Body) {
	r := &w.rules.Movement
	speed := float32(r.WalkSpeedMps * w.stances[p.Stance].SpeedFactor)
	if p.Sprinting {
		speed = r.SprintSpeedMps
	} else if p.AimTicks > 0 {
		speed = float32(speed * w.Weapon(p).AimSpeedFactor)
	}
	switch wish := in.WishDirection().Scale(float32(speed * m.SpeedFactor)); {
	case body.Grounded:
		body.Velocity = accelerate(body.Velocity, wish.Add(push), float32(r.GroundAccelerationMps2*m.AccelerationFactor))
	case wish != geom.Vec3{}: // in the air, releasing the keys keeps the momentum
		body.Velocity = accelerate(body.Velocity, wish, float32(r.AirAccelerationMps2*m.AccelerationFactor))
	}
	// A press made just before landing still counts.
	if p.pressed(*in, Jump) && body.Grounded && p.Stance == Standing && m.JumpFactor > 0 {
		body.Velocity.Y = float32(r.JumpSpeedMps * m.JumpFactor)
		body.Grounded = false
		p.Held |= Jump
	}
	if !body.Grounded {
		body.Velocity.Y = max(body.Velocity.Y-float32(float32(r.GravityMps2*m.GravityFactor)*TickSeconds), -r.FallSpeedLimitMps)
	}
}

// accelerate brings the horizontal part of a velocity one tick nearer to wish.
func accelerate(velocity, wish geom.Vec3, rateMps2 float32) geom.Vec3 {
	change := wish.Sub(velocity.Flat())
	most := float32(rateMps2 * TickSeconds)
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
