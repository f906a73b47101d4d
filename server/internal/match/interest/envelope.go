package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A client must be told of a player before that player comes into sight. So line of sight is tested between envelopes:
// everywhere that each of two players could be by the time that the snapshot is on screen. Only the level blocks a
// line, as doors open and vehicles drive off.
const (
	// baseReachM is the radius of a stationary player's envelope. More lets a wallhack see further round a corner, and
	// less makes players who start to run pop in.
	baseReachM = 1.5
	// usualLagTicks is the lag that baseReachM allows for. Any more lag adds the distance of a sprint for that long.
	usualLagTicks = 15
	// usualLeanM is the lean that baseReachM allows for in a player who is upright, as no one leans while they sprint.
	usualLeanM = 0.4
	// aheadTicks, plus the client's own lag, is how long someone is expected to keep their velocity.
	aheadTicks = 15
	// clearanceM keeps the points of an envelope on the near side of a wall.
	clearanceM = 0.2
	// envelopeTicks is how long an envelope is used before it is rebuilt.
	envelopeTicks = 6
)

const diagonal = 0.70710678

var compass = [...]geom.Vec3{
	{X: 1}, {X: diagonal, Z: diagonal}, {Z: 1}, {X: -diagonal, Z: diagonal},
	{X: -1}, {X: -diagonal, Z: -diagonal}, {Z: -1}, {X: diagonal, Z: -diagonal},
}

type envelope struct {
	// head is as high as the player's head could get, and ahead is where their velocity takes it. rim has how far the
	// head could go in each compass direction, and then head itself.
	head, ahead geom.Vec3
	rim         [len(compass) + 1]geom.Vec3
	key         envelopeKey
}

// An envelopeKey is all that an envelope is built from. While it stays the same, the envelope is kept.
type envelopeKey struct {
	feet, travel geom.Vec3
	// heightM is how far above the feet the player, or their vehicle, can be seen.
	reachM, heightM float32
}

// reachOf returns where a player is, and how far from there they could see or be seen by the time that a snapshot is on
// screen.
func (s *Scene) reachOf(slot int) envelopeKey {
	p, r := &s.frame.Players[slot], s.world.Rules()
	lag := s.players[slot].lagTicks
	c := envelopeKey{s.feet(slot), p.Velocity.Scale(float32(aheadTicks+lag) / sim.TickRate), baseReachM, r.Stand.HeightM}
	c.reachM += r.Movement.SprintSpeedMps * float32(max(lag-usualLagTicks, 0)) / sim.TickRate
	if p.Lean != 0 {
		c.reachM += r.Body.LeanM
	} else {
		c.reachM += max(r.Body.LeanM-usualLeanM, 0)
	}
	if vehicle := s.frame.Entity(p.Vehicle); vehicle != nil {
		radiusM, topM := s.extentOf(vehicle)
		c.reachM += radiusM
		c.heightM = max(c.heightM, vehicle.Position.Y+topM-c.feet.Y)
	}
	return c
}

// extentOf returns how far a vehicle reaches from its centre, and how high above it, with its turrets and their
// barrels.
func (s *Scene) extentOf(vehicle *sim.Entity) (radiusM, topM float32) {
	box := s.world.Bounds(vehicle)
	radiusM, topM = box.Max.Length(), box.Max.Y
	turrets := s.world.Rules().Vehicles[vehicle.Variant].Turrets
	for i := range turrets {
		turret := &turrets[i]
		for _, point := range turret.Hull {
			topM = max(topM, turret.Pivot.Y+point.Y)
		}
		for _, gun := range turret.Guns {
			radiusM = max(radiusM, turret.Pivot.Flat().Length()+gun.Muzzle.Length())
			topM = max(topM, turret.Pivot.Y+gun.Muzzle.Y)
		}
	}
	return radiusM, topM
}

func (s *Scene) buildEnvelope(slot int) {
	o := &s.envelopes[slot]
	r := s.world.Rules()
	c := s.reachOf(slot)
	if c == o.key {
		return
	}
	jump := r.Movement.JumpSpeedMps * r.Movement.JumpSpeedMps / 2 / r.Movement.GravityMps2
	o.key = c
	o.head = s.clipToLevel(c.feet.Raised(r.Prone.EyeHeightM), geom.V(0, 1, 0), c.heightM-r.Prone.EyeHeightM+geom.Clamp(c.travel.Y, 0, jump))
	for i, direction := range &compass {
		o.rim[i] = s.clipToLevel(o.head, direction, c.reachM+max(c.travel.Dot(direction), 0))
	}
	o.ahead = o.head
	o.rim[len(compass)] = o.head
	if !c.travel.Within(clearanceM) {
		c.travel.Y = max(c.travel.Y, -1)
		o.ahead = s.clipToLevel(o.head, c.travel.Unit(), c.travel.Length())
	}
}

// clipToLevel returns the point a distance along a ray, or just short of where the ray hits the level.
func (s *Scene) clipToLevel(from, direction geom.Vec3, distanceM float32) geom.Vec3 {
	return from.AddScaled(direction, max(s.world.Level().Reach(from, direction, distanceM+clearanceM)-clearanceM, 0))
}

// sides returns the rim points that lie furthest to the left and to the right of a horizontal direction.
func (o *envelope) sides(offset geom.Vec3) (left, right geom.Vec3) {
	// Each key is how far aside a point is, with its index in the low bits, so that no branch is needed.
	const indexBits = 4
	least, most := int64(len(compass)), int64(len(compass))
	x, z := 256*offset.X, 256*offset.Z
	for i := range compass {
		key := int64((o.rim[i].Z-o.head.Z)*x-(o.rim[i].X-o.head.X)*z)<<indexBits | int64(i)
		least += (key - least) & ((key - least) >> 63)
		most -= (most - key) & ((most - key) >> 63)
	}
	return o.rim[least&(1<<indexBits-1)], o.rim[most&(1<<indexBits-1)]
}

func (o *envelope) randomPoint(random *geom.Random, left, right geom.Vec3) geom.Vec3 {
	fraction := random.Between(-1, 1)
	if fraction < 0 {
		right = left
	}
	return o.head.Lerp(right, max(fraction, -fraction)).Raised(-random.Between(0, 0.7))
}
