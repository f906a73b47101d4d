package interest

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Smoke hides a player only if it would hide every part of them, from everywhere that the observer could be, wherever
// either goes before the snapshot is on screen. Each end of a line can move within a sphere, so the test is whether the
// line is hidden by a cloud that is smaller by as much.
//
// Unlike a wall, a cloud changes, and a test against one is cheap. So these results are neither cached nor shared.

const (
	// smokeAheadTicks is how far ahead a cloud's thinning and rolling are allowed for. A client draws clouds predicted,
	// up to half a second ahead of the snapshot.
	smokeAheadTicks = 45
	// bodyM is how far beyond a player's reach their body may show, from the middle of a standing player.
	bodyM = 0.8
	// bearings is into how many sectors the directions round an observer are divided.
	bearings = 64
)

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
	if len(s.clouds) == 0 {
		return
	}
	s.sweeps = grown(s.sweeps, len(s.frame.Players))
	middleM := s.world.Rules().Stand.HeightM / 2
	for slot := range s.frame.Players {
		if s.frame.Players[slot].Present() {
			reach := s.reachOf(slot)
			s.sweeps[slot] = sweep{sphere{reach.feet.Raised(middleM), reach.reachM + bodyM}, reach.travel}
		}
	}
}

// hides reports whether the cloud hides all of one sphere from all of another.
func (c *cloud) hides(from, to sphere) bool {
	line, offset := to.center.Sub(from.center), c.center.Sub(from.center)
	lengthM := line.Length()
	if lengthM < c.depthM {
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
	// The line is shortest when its ends move towards each other, and its part in the cloud shrinks with it.
	return insideM*(lengthM-from.radiusM-to.radiusM) >= c.depthM*lengthM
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
func everyLine(from, to sweep, holds func(from, to sphere) bool) bool {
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
	return everyLine(s.sweeps[slot], sweep{sphere: sphere{point, radiusM}}, func(from, to sphere) bool {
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

// A smokeView is the clouds round one observer.
type smokeView struct {
	// near has the indices of the clouds within range, which the client is sent.
	near []int32
	// covered has a bit for each of the bearings in which a cloud could hide something, and coveredBy has those bits
	// for each of near.
	covered   uint64
	coveredBy []uint64
}

// bearingOf returns a horizontal direction as a number from 0 up to bearings. It rises with the angle, though not
// evenly, which spares an arc tangent.
func bearingOf(x, z float32) int {
	share := x / max(max(x, -x)+max(z, -z), 1e-6)
	if z < 0 {
		return int((3+share)*bearings/4) % bearings
	}
	return int((1-share)*bearings/4) % bearings
}

// findClouds lists the clouds that reach into the observer's range, and the bearings that each covers.
func (o *Observer) findClouds(s *Scene, f *viewVolume) {
	v := &o.smoke
	v.near = slices.Grow(v.near[:0], len(s.clouds))
	v.coveredBy = slices.Grow(v.coveredBy[:0], len(s.clouds))
	v.covered = 0
	for i := range s.clouds {
		c := &s.clouds[i]
		offset := c.center.Sub(s.sweeps[o.slot].center).Flat()
		distanceM := offset.Length()
		if distanceM-c.extentM > max(f.keepRangeM, f.scopeRangeM) {
			continue
		}
		covers := ^uint64(0)
		if distanceM > c.extentM*1.05 {
			side := geom.V(-offset.Z, 0, offset.X).Scale(c.extentM / geom.Sqrt(distanceM*distanceM-c.extentM*c.extentM))
			first, last := bearingOf(offset.X-side.X, offset.Z-side.Z), bearingOf(offset.X+side.X, offset.Z+side.Z)
			covers = bits.RotateLeft64(2<<((last-first+bearings)%bearings)-1, first)
		}
		v.near = append(v.near, int32(i))
		v.coveredBy = append(v.coveredBy, covers)
		v.covered |= covers
	}
}

// inSmoke returns those of some players, in the block that starts at a slot, whom smoke hides from the observer.
func (o *Observer) inSmoke(s *Scene, firstSlot int, players uint64) (hidden uint64) {
	v := &o.smoke
	if v.covered == 0 {
		return 0
	}
	own := s.sweeps[o.slot]
	for ; players != 0; players &= players - 1 {
		i := bits.TrailingZeros64(players)
		other := &s.sweeps[firstSlot+i]
		bearing := uint64(1) << bearingOf(other.center.X-own.center.X, other.center.Z-own.center.Z)
		if v.covered&bearing == 0 {
			continue
		}
		hidden |= bit(everyLine(own, *other, func(from, to sphere) bool {
			for at, covers := range v.coveredBy {
				if covers&bearing != 0 && s.hiddenBy(&s.clouds[v.near[at]], from, to) {
					return true
				}
			}
			return false
		}), i)
	}
	return hidden
}

// listClouds makes every cloud relevant that may have hidden someone, even if its centre is out of range.
func (o *Observer) listClouds(s *Scene) {
	for _, index := range o.smoke.near {
		o.listed.Add(s.clouds[index].slot)
	}
}
