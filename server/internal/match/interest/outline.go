package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A client must hear of a player before it can see them. So lines of sight are drawn between
// outlines: everywhere that each of two players could be by the time that the news is on screen.
// Only the level blocks them, as doors open and vehicles drive off.
const (
	// startM is how far someone who stands still could get. More lets a wallhack see further round
	// a corner; less makes those who start to run pop in.
	startM = 1.5
	// usualLagTicks is the lag that startM allows for. With more, a sprint for the rest is added.
	usualLagTicks = 15
	// aheadTicks, plus the client's own lag, is how long someone is expected to keep their velocity.
	aheadTicks = 15
	// clearanceM keeps the points of an outline on the near side of a wall.
	clearanceM = 0.2
	// outlineTicks is how long an outline is used.
	outlineTicks = 6
)

const diagonal = 0.70710678

var compass = [...]geom.Vec3{
	{X: 1}, {X: diagonal, Z: diagonal}, {Z: 1}, {X: -diagonal, Z: diagonal},
	{X: -1}, {X: -diagonal, Z: -diagonal}, {Z: -1}, {X: diagonal, Z: -diagonal},
}

type outline struct {
	// head is as high as the player could stand, and rim how far it could go each way, and then head again.
	head, ahead geom.Vec3
	rim         [len(compass) + 1]geom.Vec3
	of          course
}

// A course is all that an outline is made from.
type course struct {
	feet, way geom.Vec3
	reachM    float32
}

func (s *Scene) draw(slot int) {
	p := &s.frame.Players[slot]
	o := &s.outlines[slot]
	r := s.world.Rules()
	lag := s.subjects[slot].lagTicks
	c := course{s.feet(slot), p.Velocity.Scale(float32(aheadTicks+lag) / sim.TickRate), startM}
	c.reachM += r.Movement.SprintSpeedMps * float32(max(lag-usualLagTicks, 0)) / sim.TickRate
	if ride := s.frame.Entity(p.Vehicle); ride != nil {
		c.reachM += s.world.Bounds(ride).Max.Length()
	}
	if c == o.of {
		return
	}
	jump := r.Movement.JumpSpeedMps * r.Movement.JumpSpeedMps / 2 / r.Movement.GravityMps2
	o.of = c
	o.head = s.reach(c.feet.Raised(r.Prone.EyeHeightM), geom.V(0, 1, 0), r.Stand.HeightM-r.Prone.EyeHeightM+geom.Clamp(c.way.Y, 0, jump))
	for i, direction := range &compass {
		o.rim[i] = s.reach(o.head, direction, c.reachM+max(c.way.Dot(direction), 0))
	}
	o.ahead = o.head
	o.rim[len(compass)] = o.head
	if !c.way.Within(clearanceM) {
		c.way.Y = max(c.way.Y, -1)
		o.ahead = s.reach(o.head, c.way.Unit(), c.way.Length())
	}
}

// reach goes as far as the level allows.
func (s *Scene) reach(from, direction geom.Vec3, distanceM float32) geom.Vec3 {
	return from.AddScaled(direction, max(s.world.Level().Reach(from, direction, distanceM+clearanceM)-clearanceM, 0))
}

// sides returns the points that lie furthest to each side of a level way.
func (o *outline) sides(way geom.Vec3) (left, right geom.Vec3) {
	// Each key is how far aside a point is, with its index in the low bits, so there is no branch to guess.
	const indexBits = 4
	least, most := int64(len(compass)), int64(len(compass))
	x, z := 256*way.X, 256*way.Z
	for i := range compass {
		key := int64((o.rim[i].Z-o.head.Z)*x-(o.rim[i].X-o.head.X)*z)<<indexBits | int64(i)
		least += (key - least) & ((key - least) >> 63)
		most -= (most - key) & ((most - key) >> 63)
	}
	return o.rim[least&(1<<indexBits-1)], o.rim[most&(1<<indexBits-1)]
}

func (o *outline) somewhere(random *geom.Random, left, right geom.Vec3) geom.Vec3 {
	share := random.Between(-1, 1)
	if share < 0 {
		right = left
	}
	return o.head.Lerp(right, max(share, -share)).Raised(-random.Between(0, 0.7))
}
