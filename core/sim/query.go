package sim

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
)

// This file has what a hook can ask of the world round it. The queries of a player's hook are lag compensated: they
// meet players and entities where that player saw them, on the server and in the client's prediction alike.
// query_candidates.go finds those poses.

// The limits of a query. Larger values count as these.
const (
	MaxRayM         = 2000
	MaxSweepM       = 64
	MaxSweepRadiusM = 2
	MaxNearM        = 500

	// sweepPieceM is how far a shape is swept at a time, so that few triangles are gathered for it.
	sweepPieceM = 4
)

// A Mask says what a query meets. It never meets the hook's own player or entity, nor that player's vehicle.
type Mask uint8

// The parts of a mask.
const (
	// Terrain is the level's own triangles.
	Terrain Mask = 1 << iota
	// Solids are vehicles, doors, lifts, destructibles and the game's solid entities.
	Solids
	// NonSolids are the game's other entities.
	NonSolids
	// Enemies are the living players who are not Teammates. For an entity, its owner is among the Teammates.
	Enemies
	Teammates
	// Present turns lag compensation off. Use it for where to move or to build, and not for what to hit. A hook on
	// workers still meets other players as they were one tick ago.
	Present

	// Obstacles is what stops a player, and Targets what a weapon can hit.
	Obstacles = Terrain | Solids
	Targets   = Obstacles | NonSolids | Enemies
)

// A RayHit is where a ray or a sweep stopped.
type RayHit struct {
	// Target is the player or the entity that it met, or zero for the level.
	Target ID
	Zone   Zone
	// Surface is that of the level or the entity.
	Surface Surface
	// Point is the end of the ray, or the centre of the sphere or the feet of the capsule when it stopped.
	Point, Normal geom.Vec3
	DistanceM     float32
}

// A cast is a Raycast or a Sweep under way.
type cast struct {
	*Step
	from, direction geom.Vec3
	radiusM, rangeM float32
	mask            Mask
	hit             RayHit
	found           bool
	// obstacle is the entity with turrets that has stopped it after obstacleM, before any player was tried, or is zero.
	obstacle  Entity
	obstacleM float32
	// passesTurretsOf is a vehicle of which only the hull is met, or zero.
	passesTurretsOf ID
}

// Raycast returns the first thing of a mask along a direction, within a range.
func (s *Step) Raycast(from, direction geom.Vec3, rangeM float32, mask Mask) (RayHit, bool) {
	return s.cast(from, direction, min(rangeM, MaxRayM), 0, mask)
}

// Sweep is Raycast for a sphere, as for the swing of a blade.
func (s *Step) Sweep(from, direction geom.Vec3, rangeM, radiusM float32, mask Mask) (RayHit, bool) {
	if !(radiusM > 0) {
		return s.Raycast(from, direction, rangeM, mask)
	}
	return s.cast(from, direction, min(rangeM, MaxSweepM), min(radiusM, MaxSweepRadiusM), mask)
}

func (s *Step) cast(from, direction geom.Vec3, rangeM, radiusM float32, mask Mask) (RayHit, bool) {
	if !from.Within(maxPositionM) || !direction.Within(maxPositionM) || !(direction.Length() > 1e-6) || !(rangeM > 0) {
		return RayHit{}, false
	}
	c := cast{Step: s, from: from, direction: direction.Unit(), radiusM: radiusM, rangeM: rangeM, mask: mask, hit: RayHit{DistanceM: rangeM}}
	area := c.meetObstacles()
	s.eachPlayer(&area, mask, c.meetPlayer)
	if !c.found {
		return RayHit{}, false
	}
	c.hit.Point = from.AddScaled(c.direction, c.hit.DistanceM)
	if c.hit.Target == 0 && radiusM > 0 {
		c.hit.Surface = s.surfaceTouched(c.hit.Point, c.hit.Normal, radiusM)
	}
	return c.hit, true
}

// surfaceTouched returns the surface of the level where a sphere touches it, which a sweep does not report.
func (s *Step) surfaceTouched(center, normal geom.Vec3, radiusM float32) Surface {
	const slackM = 0.05
	if hit, ok := s.w.level.Raycast(center, normal.Neg(), radiusM+slackM); ok {
		return s.w.SurfaceOf(hit.Triangle)
	}
	return 0
}

// stop ends the cast at a target, if that comes first. Ties go as for a bullet.
func (c *cast) stop(target ID, distanceM float32, normal geom.Vec3, zone Zone, surface Surface) {
	tie := distanceM == c.hit.DistanceM && (!c.found || c.hit.Target != 0 && cmp.Or(
		cmp.Compare(rank(target), rank(c.hit.Target)), cmp.Compare(target.Slot(), c.hit.Target.Slot())) < 0)
	if distanceM < c.hit.DistanceM || tie {
		c.hit = RayHit{Target: target, Zone: zone, Surface: surface, Normal: normal, DistanceM: distanceM}
		c.found = true
	}
}

// rank puts entities before players.
func rank(id ID) int {
	if id.IsPlayer() {
		return 1
	}
	return 0
}

// meetObstacles ends the cast in the level or in an entity, and returns the area that the level leaves of it.
func (c *cast) meetObstacles() queryArea {
	if c.mask&Terrain != 0 {
		c.meetLevel()
	}
	area := queryArea{ray: bvh.Segment{Origin: c.from, Direction: c.direction, Limit: c.hit.DistanceM}, isRay: c.radiusM == 0}
	area.box = geom.Box{Min: c.from, Max: c.from}.With(c.from.AddScaled(c.direction, c.hit.DistanceM)).Grown(c.radiusM)
	c.eachEntity(&area, c.mask, c.meetEntity)
	if c.hit.Target != c.obstacle.ID {
		c.obstacle.ID = 0
	}
	c.obstacleM = c.hit.DistanceM
	return area
}

func (c *cast) meetLevel() {
	if c.radiusM > 0 {
		c.sweep(0, 0, func(from, motion geom.Vec3) (solid.Hit, bool) {
			return c.scratch.probe.SweepSphere(c.w.levelSpace, from, motion, c.radiusM, solid.None)
		})
	} else if hit, ok := c.w.level.Raycast(c.from, c.direction, c.hit.DistanceM); ok {
		c.stop(0, hit.DistanceM, hit.Normal, Torso, c.w.SurfaceOf(hit.Triangle))
	}
}

func (c *cast) meetEntity(e *Entity) {
	body := c.w.shapeAt(e)
	if e.ID == c.passesTurretsOf {
		e = &Entity{ID: e.ID} // of no kind, so it has no turrets
	}
	if c.radiusM > 0 {
		c.sweep(e.ID, c.w.EntitySurface(e), func(from, motion geom.Vec3) (solid.Hit, bool) {
			return c.w.sweepParts(&c.scratch.probe, e, &body, from, motion, c.radiusM)
		})
	} else if distanceM, normal, hit := c.w.rayParts(e, &body, c.from, c.direction, c.hit.DistanceM); hit {
		c.stop(e.ID, distanceM, normal, Torso, c.w.EntitySurface(e))
	}
	if c.hit.Target == e.ID && c.w.turretReachM(e) > 0 {
		c.obstacle = *e
	}
}

// sweep moves the sphere a piece at a time, and stops at the target where touch first reports it.
func (c *cast) sweep(target ID, surface Surface, touch func(from, motion geom.Vec3) (solid.Hit, bool)) {
	for doneM := float32(0); doneM < c.hit.DistanceM; doneM += sweepPieceM {
		motion := c.direction.Scale(min(c.hit.DistanceM-doneM, sweepPieceM))
		if hit, ok := touch(c.from.AddScaled(c.direction, doneM), motion); ok {
			c.stop(target, doneM+hit.DistanceM, hit.Normal, Torso, surface)
			return
		}
	}
}

func (c *cast) meetPlayer(p DrawnPlayer) {
	var walls wallTest
	if !c.alone {
		walls = c.w.currentWalls
	}
	distanceM, zone, hit := c.w.sweepPlayer(walls, c.from, c.direction, c.radiusM, p.Figure)
	if !hit {
		return
	}
	if c.obstacle.ID != 0 && distanceM >= c.obstacleM {
		if !c.reachesIntoTurret(&p, distanceM) {
			return
		}
		if c.hit.Target == c.obstacle.ID {
			c.hit = RayHit{DistanceM: c.rangeM}
			c.found = false
		}
	}
	c.stop(p.ID, distanceM, c.direction.Neg(), zone, 0)
}

// Blocked reports whether the level or a solid is now between two points.
func (s *Step) Blocked(from, to geom.Vec3) bool {
	return !from.Within(maxPositionM) || !to.Within(maxPositionM) || s.space.Blocked(from, to, s.frame.indexOf(s.source))
}

func validCapsule(c *level.Capsule) bool {
	const maxHeightM = 8
	return c.Feet.Within(maxPositionM) && c.RadiusM > 0 && c.RadiusM <= MaxSweepRadiusM && c.HeightM >= 0 && c.HeightM <= maxHeightM
}

// Fits reports whether a capsule is now clear of the level and of every solid.
func (s *Step) Fits(c level.Capsule) bool {
	return validCapsule(&c) && s.scratch.probe.Fits(s.space, c)
}

// SweepCapsule returns where a capsule that makes a motion first touches the level or a solid, as those are now.
func (s *Step) SweepCapsule(c level.Capsule, motion geom.Vec3) (RayHit, bool) {
	if !validCapsule(&c) || !motion.Within(maxPositionM) {
		return RayHit{}, false
	}
	motion = clampLength(motion, MaxSweepM)
	start, pieces := c.Feet, 1+int(motion.Length()/sweepPieceM)
	piece := motion.Scale(1 / float32(pieces))
	for i := range pieces {
		c.Feet = start.AddScaled(piece, float32(i))
		hit, ok := s.scratch.probe.Sweep(s.space, c, piece, solid.None)
		if !ok {
			continue
		}
		result := RayHit{Normal: hit.Normal, DistanceM: float32(piece.Length()*float32(i)) + hit.DistanceM}
		result.Point = start.AddScaled(motion.Unit(), result.DistanceM)
		if hit.Owner != solid.None {
			result.Target = s.frame.Entities[hit.Owner].ID
			result.Surface = s.w.EntitySurface(&s.frame.Entities[hit.Owner])
			return result, true
		}
		endM := c.RadiusM
		if hit.Normal.Y < 0 {
			endM = c.HeightM - c.RadiusM
		}
		result.Surface = s.surfaceTouched(result.Point.Raised(endM), hit.Normal, c.RadiusM)
		return result, true
	}
	return RayHit{}, false
}

// A Neighbour is a player or an entity that Near found.
type Neighbour struct {
	ID   ID
	Team Team
	// Kind is zero for a player.
	Kind EntityKind
	// Position is a player's feet or an entity's centre. Middle is the centre of either.
	Position, Middle geom.Vec3
	// Yaw and Stance are set for a player.
	Yaw    geom.Angle
	Stance Stance
	// DistanceM is to the nearest point of a player's capsule or an entity's box.
	DistanceM float32
}

// Near returns the players and entities of a mask that reach into a sphere, nearest first, whether or not a wall is in
// between. It leaves out those in enclosed seats. The list is valid until the next call.
func (s *Step) Near(center geom.Vec3, radiusM float32, mask Mask) []Neighbour {
	found := s.scratch.neighbours[:0]
	if !center.Within(maxPositionM) || !(radiusM >= 0) {
		return found
	}
	radiusM = min(radiusM, MaxNearM)
	bodyM := s.w.rules.Body.RadiusM
	area := queryArea{box: geom.Box{Min: center, Max: center}.Grown(radiusM + bodyM)}
	s.eachEntity(&area, mask, func(e *Entity) {
		body := s.w.shapeAt(e)
		if distanceM := body.Nearest(center).Sub(center).Length(); distanceM <= radiusM {
			found = append(found, Neighbour{ID: e.ID, Team: e.Team, Kind: e.Kind, Position: e.Position, Middle: e.Position, DistanceM: distanceM})
		}
	})
	s.eachPlayer(&area, mask, func(p DrawnPlayer) {
		if p.Figure.Enclosed {
			return
		}
		feet, heightM := p.Figure.Feet, s.w.stances[p.Figure.Stance].HeightM
		axis := feet.Raised(geom.Clamp(center.Y-feet.Y, bodyM, heightM-bodyM))
		if distanceM := max(axis.Sub(center).Length()-bodyM, 0); distanceM <= radiusM {
			found = append(found, Neighbour{p.ID, p.Team, 0, feet, feet.Raised(float32(heightM / 2)), p.Figure.Yaw, p.Figure.Stance, distanceM})
		}
	})
	slices.SortFunc(found, func(a, b Neighbour) int {
		return cmp.Or(cmp.Compare(a.DistanceM, b.DistanceM), cmp.Compare(a.ID.Slot(), b.ID.Slot()))
	})
	s.scratch.neighbours = found
	return found
}
