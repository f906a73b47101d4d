package sim

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/collide"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

const (
	// A vehicle moves at most maxSubstepM in one substep, which is too little to put its centre past a wall. That and
	// maxSubsteps give its greatest speed.
	maxSubstepM   = 0.15
	maxSubsteps   = 5
	maxVehicleMps = maxSubstepM * maxSubsteps * TickRate
	// maxSpin, in radians a second, keeps a corner from turning through a wall.
	maxSpin = 6
	// restingDepthM is the penetration that is left in a contact, so that it is found again on the next tick.
	restingDepthM = 0.003
	// blockedSpeedFactor is the fraction of its speed that a vehicle keeps after a rejected substep.
	blockedSpeedFactor = 0.5
	// hullFriction is the coefficient of friction of a hull that scrapes along something.
	hullFriction = 0.4
	// rollingResistance is the drag on a vehicle with no throttle, as a fraction of its brake force.
	rollingResistance = 0.12
	// minWheelNormalY is the least upward normal, in the vehicle's axes, that a wheel can roll on.
	minWheelNormalY = 0.4
	// halfSteerMps is the speed, in m/s, at which the steering lock has halved.
	halfSteerMps = 10
	// floodedDrag is the fraction of its speed that a vehicle under water loses in a tick. It halves in 0.4 s.
	floodedDrag = 0.03

	solverIterations = 6
	maxContacts      = 32
)

// A vehicleSolver is a sequential-impulse rigid-body solver for one vehicle at a time. The wheels are sprung rays, and
// the hull's contacts are constraints. It holds only scratch space.
type vehicleSolver struct {
	self        rigidBody
	constraints []constraint
	contacts    []solid.Contact
}

// A rigidBody is a vehicle as the solver sees it. With no entity it is the immovable world.
type rigidBody struct {
	*Entity
	kind *vehicleType
	pose geom.Pose
}

// spinFromImpulse returns the change of spin from an angular impulse.
func (r *rigidBody) spinFromImpulse(impulse geom.Vec3) geom.Vec3 {
	local, i := r.pose.Unturn(impulse), r.kind.inverseInertia
	return r.pose.Turn(geom.V(float32(local.X*i.X), float32(local.Y*i.Y), float32(local.Z*i.Z)))
}

// A jacobian is one body's side of a constraint.
type jacobian struct {
	*Entity
	// lever is the arm crossed with the constraint's direction. An impulse of 1 adds linear to the velocity, and
	// angular to the spin.
	lever, linear, angular geom.Vec3
}

func (r *rigidBody) jacobianAt(arm, direction geom.Vec3) jacobian {
	if r.Entity == nil {
		return jacobian{}
	}
	lever := arm.Cross(direction)
	return jacobian{r.Entity, lever, direction.Scale(1 / r.kind.MassKg), r.spinFromImpulse(lever)}
}

func (g *jacobian) speed(direction geom.Vec3) float32 {
	if g.Entity == nil {
		return 0
	}
	return g.Velocity.Dot(direction) + g.Spin.Dot(g.lever)
}

func (g *jacobian) apply(impulse float32) {
	if g.Entity != nil {
		g.Velocity = g.Velocity.AddScaled(g.linear, impulse)
		g.Spin = g.Spin.AddScaled(g.angular, impulse)
	}
}

// A constraint drives the speed of one point along one direction to a target, with a total impulse between low and
// high.
type constraint struct {
	self, other        jacobian
	direction          geom.Vec3
	mass, targetMps    float32
	low, high, impulse float32
	// normalOffset is 0, except for friction. There it is how many constraints earlier the contact is whose impulse
	// bounds it.
	normalOffset int
}

func (s *vehicleSolver) addConstraint(other *rigidBody, arm, direction geom.Vec3, goal, low, high float32, normalOffset int) *constraint {
	r := constraint{
		self: s.self.jacobianAt(arm, direction), other: other.jacobianAt(arm.Add(s.self.pose.Origin.Sub(other.pose.Origin)), direction),
		direction: direction, targetMps: goal, low: low, high: high, normalOffset: normalOffset,
	}
	r.mass = 1 / max(direction.Dot(r.self.linear.Add(r.other.linear))+r.self.lever.Dot(r.self.angular)+r.other.lever.Dot(r.other.angular), 1e-9)
	s.constraints = append(s.constraints, r)
	return &s.constraints[len(s.constraints)-1]
}

func (r *constraint) speed() float32 { return r.self.speed(r.direction) - r.other.speed(r.direction) }

func (s *vehicleSolver) solve() {
	for range solverIterations {
		for i := range s.constraints {
			r := &s.constraints[i]
			if r.normalOffset > 0 {
				r.high = float32(hullFriction * s.constraints[i-r.normalOffset].impulse)
				r.low = -r.high
			}
			total := geom.Clamp(r.impulse+float32((r.targetMps-r.speed())*r.mass), r.low, r.high)
			r.self.apply(total - r.impulse)
			r.other.apply(r.impulse - total)
			r.impulse = total
		}
	}
	s.constraints = s.constraints[:0]
}

// advance moves a vehicle for one tick, and returns the speed of its hardest collision.
func (s *vehicleSolver) advance(w *World, index int) (impactMps float32) {
	e := &w.frame.Entities[index]
	s.self = rigidBody{e, &w.vehicles[e.Variant], e.Pose()}
	s.applyWheelForces(w, index)
	e.Velocity, e.Spin = clampLength(e.Velocity, maxVehicleMps), clampLength(e.Spin, maxSpin)
	steps := min(1+geom.Round(float32(e.Velocity.Length()*TickSeconds)/maxSubstepM-0.5), maxSubsteps)
	for range max(steps, 1) {
		seconds := TickSeconds / float32(max(steps, 1))
		from, rotation := e.Pose(), e.Rotation
		e.Position, e.Rotation = e.Position.AddScaled(e.Velocity, seconds), e.Rotation.Spun(e.Spin, seconds)
		s.self.pose = e.Pose()
		impactMps = max(impactMps, s.collide(w, index))
		if !s.finishSubstep(w, index, &from) {
			e.Position = from.Origin
			e.Rotation = rotation
			e.Velocity = e.Velocity.Scale(blockedSpeedFactor)
			e.Spin = e.Spin.Scale(blockedSpeedFactor)
		}
		e.Velocity, e.Spin = clampLength(e.Velocity, maxVehicleMps), clampLength(e.Spin, maxSpin)
	}
	return impactMps
}

func clampLength(v geom.Vec3, most float32) geom.Vec3 {
	if length := v.Length(); length > most {
		return v.Scale(most / length)
	}
	return v
}

// applyWheelForces applies gravity, the suspension, the tyres' grip, the engine and the brakes. Water over the
// vehicle's centre stops the engine, and drags.
func (s *vehicleSolver) applyWheelForces(w *World, index int) {
	e := s.self.Entity
	v := s.self.kind
	pose := &s.self.pose
	flooded := w.WaterDepthM(e.Position) > 0
	if flooded {
		e.Velocity = e.Velocity.Scale(1 - floodedDrag)
		e.Spin = e.Spin.Scale(1 - floodedDrag)
	}
	velocity := e.Velocity
	spin := e.Spin
	ahead := pose.Z.Neg()
	speed := velocity.Dot(ahead)
	goal, force := s.driveTarget(speed, flooded)
	turn := s.trackTurn(flooded)
	lock := float32(v.SteerDeg*float32(e.Steer)/MaxAxis) / (1 + math32.Abs(speed)/halfSteerMps)
	sin, cos := geom.Degrees(lock).SinCos()

	e.Velocity.Y -= float32(w.rules.Movement.GravityMps2 * TickSeconds)
	var world rigidBody
	for _, mount := range v.Wheels {
		ground, ok := w.space.Raycast(pose.World(mount), pose.Y.Neg(), v.SuspensionM, index)
		if !ok || ground.Normal.Dot(pose.Y) < minWheelNormalY {
			continue
		}
		arm := pose.Turn(mount.Raised(-ground.DistanceM))
		rising := velocity.Add(spin.Cross(arm)).Dot(ground.Normal)
		load := float32(max(float32(v.spring*(v.SuspensionM-ground.DistanceM))-float32(v.damper*rising), 0) * TickSeconds)
		spring := s.self.jacobianAt(arm, ground.Normal)
		spring.apply(load)

		forward := ahead
		if mount.Z < 0 && !v.Tracked {
			forward = ahead.Scale(cos).AddScaled(pose.X, sin)
		}
		side := forward.Cross(ground.Normal).Unit()
		traction := float32(v.Grip * load)
		drive := min(float32(force*TickSeconds)/float32(len(v.Wheels)), traction)
		// The tyres act at half the real lever arm, so that a hard turn makes the vehicle slide and not roll over.
		arm = pose.Turn(mount.Raised(float32(-ground.DistanceM / 2)))
		rolling := ground.Normal.Cross(side)
		skid := turn.Cross(arm) // tracks slide as much as the turn needs
		s.addConstraint(&world, arm, side, skid.Dot(side), -traction, traction, 0)
		s.addConstraint(&world, arm, rolling, goal+skid.Dot(rolling), -drive, drive, 0)
	}
	s.solve()
}

// trackTurn returns the spin that a vehicle's tracks try to give it, which is zero for one on wheels.
func (s *vehicleSolver) trackTurn(flooded bool) geom.Vec3 {
	e, v := s.self.Entity, s.self.kind
	if !v.Tracked || e.Braking || flooded {
		return geom.Vec3{}
	}
	const radiansPerDegree = math32.Pi / 180
	return s.self.pose.Y.Scale(float32(float32(v.TurnDps*float32(e.Steer)) * (-radiansPerDegree / MaxAxis)))
}

// driveTarget returns the speed that the wheels try to reach, and with how much force. Throttle against the direction
// of travel brakes first, and then reverses.
func (s *vehicleSolver) driveTarget(speedMps float32, flooded bool) (goalMps, forceN float32) {
	e, v := s.self.Entity, s.self.kind
	throttle := float32(e.Throttle) / MaxAxis
	if flooded {
		throttle = 0
	}
	switch {
	case e.Braking || float32(throttle*speedMps) < -0.5 || throttle == 0 && math32.Abs(speedMps) < 1:
		return 0, v.BrakeForceN
	case throttle == 0:
		return 0, float32(v.BrakeForceN * rollingResistance)
	case throttle < 0:
		return float32(float32(throttle*v.TopSpeedMps) / 2), v.EngineForceN
	}
	return float32(throttle * v.TopSpeedMps), v.EngineForceN
}

// collide stops the hull and the riders where they touch, and shares the impulse with other vehicles.
func (s *vehicleSolver) collide(w *World, index int) (impactMps float32) {
	s.findContacts(w, index, &s.self.pose)
	contactStep := len(s.contacts)/maxContacts + 1
	for i := 0; i < len(s.contacts); i += contactStep {
		contact := &s.contacts[i]
		var other rigidBody
		if w.isMobile(contact.Owner) {
			e := &w.frame.Entities[contact.Owner]
			other = rigidBody{e, &w.vehicles[e.Variant], e.Pose()}
		}
		closing := -s.addConstraint(&other, contact.Point, contact.Normal, 0, 0, 1e12, 0).speed()
		impactMps = max(impactMps, closing)
		if other.Entity != nil && (closing > stillMps || !other.Resting) {
			other.Resting = false
			other.attributeIfEmpty(s.self.Owner, s.self.Team)
		} else if other.Entity != nil { // the hit is too gentle to wake the other vehicle, so that must not gain any speed
			s.constraints = s.constraints[:len(s.constraints)-1]
			other = rigidBody{}
			s.addConstraint(&other, contact.Point, contact.Normal, 0, 0, 1e12, 0)
		}
		tangent := contact.Normal.Cross(geom.V(0.6, 0, 0.8))
		if tangent.Dot(tangent) < 0.25 {
			tangent = contact.Normal.Cross(geom.V(0, 1, 0))
		}
		tangent = tangent.Unit()
		s.addConstraint(&other, contact.Point, tangent, 0, 0, 0, 1)
		s.addConstraint(&other, contact.Point, tangent.Cross(contact.Normal), 0, 0, 0, 2)
	}
	s.solve()
	return impactMps
}

// depenetration returns the shortest move that resolves the contacts, or as many of the deepest as it can.
func (s *vehicleSolver) depenetration() (out geom.Vec3) {
	var planes collide.Planes
	for {
		var deepest *solid.Contact
		most := float32(restingDepthM + 1e-4)
		for i := range s.contacts {
			if left := s.contacts[i].DepthM - s.contacts[i].Normal.Dot(out); left > most {
				deepest, most = &s.contacts[i], left
			}
		}
		if deepest == nil || !planes.Add(deepest.Normal.Wide(), float64(deepest.DepthM-restingDepthM)) {
			return out
		}
		free, ok := planes.Nearest(collide.Vec{})
		if !ok || free.Length() > 2*maxSubstepM {
			if out == (geom.Vec3{}) {
				return deepest.Normal.Scale(maxSubstepM)
			}
			return out
		}
		out = free.Narrow()
	}
}
