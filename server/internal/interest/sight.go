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
	// A hidden pair is tried again after hiddenTicks, and as much again for each hiddenStepM between
	// them. One in sight is believed for visibleTicks.
	hiddenTicks  = 5
	hiddenStepM  = 60
	visibleTicks = 20
)

const diagonal = 0.70710678

var compass = [...]geom.Vec3{
	{X: 1}, {X: diagonal, Z: diagonal}, {Z: 1}, {X: -diagonal, Z: diagonal},
	{X: -1}, {X: -diagonal, Z: -diagonal}, {Z: -1}, {X: diagonal, Z: -diagonal},
}

type outline struct {
	madeAt int64
	// head is as high as the player could stand, and rim how far it could go each way.
	head, ahead geom.Vec3
	rim         [len(compass)]geom.Vec3
}

func (s *Scene) outline(slot int) *outline {
	p := &s.subjects[slot]
	o := &p.outline
	if s.now-o.madeAt < outlineTicks && o.madeAt >= p.appearedAt {
		return o
	}
	r, reach := s.world.Rules(), float32(startM)
	reach += r.Movement.SprintSpeedMps * float32(max(p.lagTicks-usualLagTicks, 0)) / sim.TickRate
	if ride := s.frame.Entity(p.body.Vehicle); ride != nil {
		reach += s.world.Bounds(ride).Max.Length()
	}
	way := p.body.Velocity.Scale(float32(aheadTicks+p.lagTicks) / sim.TickRate)
	jump := r.Movement.JumpSpeedMps * r.Movement.JumpSpeedMps / 2 / r.Movement.GravityMps2
	o.madeAt = s.now
	o.head = s.reach(p.body.Feet.Raised(r.Prone.EyeHeightM), geom.V(0, 1, 0), r.Stand.HeightM-r.Prone.EyeHeightM+geom.Clamp(way.Y, 0, jump))
	for i, direction := range compass {
		o.rim[i] = s.reach(o.head, direction, reach+max(way.Dot(direction), 0))
	}
	if o.ahead = o.head; !way.Within(clearanceM) {
		way.Y = max(way.Y, -1)
		o.ahead = s.reach(o.head, way.Unit(), way.Length())
	}
	return o
}

// reach goes as far as the level allows.
func (s *Scene) reach(from, direction geom.Vec3, distanceM float32) geom.Vec3 {
	if hit, ok := s.world.Level().Raycast(from, direction, distanceM+clearanceM); ok {
		distanceM = max(hit.DistanceM-clearanceM, 0)
	}
	return from.AddScaled(direction, distanceM)
}

// sides returns the points that lie furthest along an axis, each way.
func (o *outline) sides(axis geom.Vec3) (low, high geom.Vec3) {
	low, high = o.head, o.head
	var least, most float32
	for _, point := range &o.rim {
		switch along := point.Sub(o.head).Dot(axis); {
		case along < least:
			low, least = point, along
		case along > most:
			high, most = point, along
		}
	}
	return low, high
}

func across(from, to geom.Vec3) geom.Vec3 { return geom.V(from.Z-to.Z, 0, to.X-from.X) }

// A pair is what was last found out about two players, which serves both.
type pair struct {
	triedAt int64
	// blockers are the triangles that stopped each line, and most likely still do.
	blockers [6]uint32
	visible  bool
}

// inSight reports whether two players could see each other soon.
func (s *Scene) inSight(a, b int, distanceM float32) bool {
	if !s.rules.LineOfSight {
		return true
	}
	a, b = min(a, b), max(a, b)
	p, lasts := &s.pairs[b*(b-1)/2+a], int64(visibleTicks)
	if !p.visible {
		lasts = hiddenTicks * int64(1+min(distanceM/hiddenStepM, 3))
	}
	if s.now-p.triedAt >= lasts || p.triedAt < max(s.subjects[a].appearedAt, s.subjects[b].appearedAt) {
		p.triedAt, p.visible = s.now, s.anyLine(a, b, p)
	}
	return p.visible
}

func (s *Scene) anyLine(a, b int, p *pair) bool {
	from, to, l := s.outline(a), s.outline(b), s.world.Level()
	if !l.BlockedBy(from.head, to.head, &p.blockers[0]) {
		return true
	}
	axis := across(from.head, to.head)
	fromLeft, fromRight := from.sides(axis)
	toLeft, toRight := to.sides(axis)
	// The sides look round any one corner. A window or a doorway may lie anywhere between them, so
	// the last line is another each time.
	lines := [...][2]geom.Vec3{
		{fromLeft, toLeft}, {fromRight, toRight}, {from.ahead, to.ahead},
		{s.world.Eye(&s.subjects[a].body), s.world.Eye(&s.subjects[b].body)},
		{s.somewhere(from, fromLeft, fromRight), s.somewhere(to, toLeft, toRight)},
	}
	for i, line := range &lines {
		if !l.BlockedBy(line[0], line[1], &p.blockers[i+1]) {
			return true
		}
	}
	return false
}

func (s *Scene) somewhere(o *outline, left, right geom.Vec3) geom.Vec3 {
	share := s.random.Between(-1, 1)
	if share < 0 {
		right = left
	}
	return o.head.Lerp(right, max(share, -share)).Raised(-s.random.Between(0, 0.7))
}

// sees reports whether a player could see a point soon.
func (s *Scene) sees(slot int, point geom.Vec3) bool {
	if !s.rules.LineOfSight {
		return true
	}
	o, l := s.outline(slot), s.world.Level()
	left, right := o.sides(across(o.head, point))
	var blocker uint32
	return !l.BlockedBy(o.head, point, &blocker) || !l.BlockedBy(left, point, &blocker) || !l.BlockedBy(right, point, &blocker)
}

// Notices reports whether a player could hear or see an explosion.
func (s *Scene) Notices(slot int, place geom.Vec3, radiusM float32) bool {
	distance := s.subjects[slot].body.Feet.Sub(place).Length()
	const plumeM = 2
	return distance <= max(s.rules.NoiseM, radiusM) || distance <= s.rules.RangeM && s.sees(slot, s.reach(place, geom.V(0, 1, 0), plumeM))
}
