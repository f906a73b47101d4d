package interest

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Smoke hides a player only if it would hide every part of them, from everywhere that the observer could be, wherever
// either goes before the snapshot is on screen. Each end of a line can move within a sphere, so the test is whether the
// line is hidden by a cloud that is smaller by as much.

const (
	// smokeAheadTicks is how far ahead a cloud's thinning and rolling are allowed for. A client draws clouds predicted,
	// up to half a second ahead of the snapshot.
	smokeAheadTicks = 45
	// bodyM is how far beyond a player's reach their body may show, from the middle of a standing player.
	bodyM = 0.8
)

// usualClouds is how many clouds there is room for from the start, so that a steady tick does not allocate.
const usualClouds = 64

// A cloud is the part of a cloud that will stay opaque for smokeAheadTicks.
type cloud struct {
	slot    int
	center  geom.Vec3
	radiusM float32
	// depthM is how much of it hides what is behind. It is more than twice the radius once the cloud hides nothing.
	depthM float32
	// extentM is how far from center the cloud is drawn.
	extentM float32
}

// A sphere holds something that is to be seen, or an eye that sees.
type sphere struct {
	center  geom.Vec3
	radiusM float32
}

// A sweep is where a player is, and where their velocity takes them by the time that a snapshot is on screen.
type sweep struct {
	sphere
	travel geom.Vec3
	// whole holds the sphere all along its travel.
	whole sphere
}

func (s *Scene) addCloud(e *sim.Entity) {
	now, ok := s.world.Cloud(e)
	if !ok {
		return
	}
	older := *e
	older.Timer -= min(e.Timer, smokeAheadTicks)
	later, _ := s.world.Cloud(&older)
	s.clouds = append(s.clouds, cloud{
		slot: e.ID.Slot(), center: now.Center, extentM: later.RadiusM,
		radiusM: now.RadiusM - e.Velocity.Length()*smokeAheadTicks/sim.TickRate,
		depthM:  sim.SmokeDepthM / max(later.Density, 1e-3),
	})
}

// fillSweeps works out every player's sweep, if there is any smoke.
func (s *Scene) fillSweeps() {
	s.sweeps = grown(s.sweeps, len(s.frame.Players))
	if len(s.clouds) == 0 {
		return
	}
	middleM := s.world.Rules().Stand.HeightM / 2
	for slot := range s.frame.Players {
		if s.frame.Players[slot].Present() {
			reach := s.reachOf(slot)
			start := sphere{reach.feet.Raised(middleM), reach.reachM + bodyM}
			s.sweeps[slot] = sweep{start, reach.travel, sphere{start.center.AddScaled(reach.travel, 0.5), start.radiusM + reach.travel.Length()/2}}
		}
	}
}

// hides reports whether the cloud hides all of one sphere from all of another.
func (c *cloud) hides(from, to sphere) bool {
	line, offset := to.center.Sub(from.center), c.center.Sub(from.center)
	lengthM := line.Length()
	// The line is shortest when its ends move towards each other, and its part in the cloud shrinks with it.
	shortestM := lengthM - from.radiusM - to.radiusM
	if shortestM < c.depthM {
		return false
	}
	alongM := offset.Dot(line) / lengthM
	// The line can move by one radius at one end, by the other at the other, and in proportion between them.
	slackAt := func(atM float32) float32 {
		return from.radiusM + (to.radiusM-from.radiusM)*geom.Clamp(atM/lengthM, 0, 1)
	}
	radiusM := c.radiusM - max(slackAt(alongM-c.radiusM), slackAt(alongM+c.radiusM))
	aside := offset.AddScaled(line, -alongM/lengthM)
	squared := radiusM*radiusM - aside.Dot(aside)
	if radiusM <= 0 || squared <= 0 {
		return false
	}
	halfM := geom.Sqrt(squared)
	insideM := min(alongM+halfM, lengthM) - max(alongM-halfM, 0)
	return insideM*shortestM >= c.depthM*lengthM
}

// buries reports whether the cloud hides a sphere from every point outside the cloud.
func (c *cloud) buries(target sphere) bool {
	return target.center.Sub(c.center).Length()+target.radiusM+c.depthM <= c.radiusM
}

// hiddenBy reports whether a cloud hides one sphere from another. Without line_of_sight the camera may be anywhere, as
// over the player's head. So only what is deep in a cloud is hidden then, and not what is behind one.
func (s *Scene) hiddenBy(c *cloud, from, to sphere) bool {
	return (s.rules.LineOfSight || c.buries(to)) && c.hides(from, to)
}

// everyLine reports whether a test holds for the lines between the starts and the ends of two sweeps.
func everyLine(from, to *sweep, holds func(from, to sphere) bool) bool {
	fromEnd := sphere{from.center.Add(from.travel), from.radiusM}
	toEnd := sphere{to.center.Add(to.travel), to.radiusM}
	fromMoves, toMoves := fromEnd != from.sphere, toEnd != to.sphere
	return holds(from.sphere, to.sphere) && (!fromMoves || holds(fromEnd, to.sphere)) && (!toMoves || holds(from.sphere, toEnd)) &&
		(!fromMoves || !toMoves || holds(fromEnd, toEnd))
}

// smokeHides reports whether smoke hides all that is within a radius of a point from the player in a slot. Calls may
// run in parallel.
func (s *Scene) smokeHides(slot int, point geom.Vec3, radiusM float32) bool {
	if len(s.clouds) == 0 {
		return false
	}
	return everyLine(&s.sweeps[slot], &sweep{sphere: sphere{point, radiusM}}, func(from, to sphere) bool {
		for i := range s.clouds {
			if s.hiddenBy(&s.clouds[i], from, to) {
				return true
			}
		}
		return false
	})
}

// smokeBlocks reports whether a cloud hides one point from another now, with no margin.
func (s *Scene) smokeBlocks(from, to geom.Vec3) bool {
	for i := range s.clouds {
		if c, _ := s.world.Cloud(s.entity(s.clouds[i].slot)); c.Opacity(from, to) == 1 {
			return true
		}
	}
	return false
}
