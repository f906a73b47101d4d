// Package drawn works out what effects need from the frames that are drawn: rays, players' poses, and their steps, jumps
// and landings. None of it is sent, so it serves a match and a replay alike. It knows nothing of Godot.
package drawn

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/link"
)

// A Mask says what stops a ray.
type Mask int

// The bits of a Mask.
const (
	Map Mask = 1 << iota
	Entities
	Players
	Water
)

// A Hit is where a ray ends.
type Hit struct {
	DistanceM     float32
	Point, Normal geom.Vec3
	// Target is a player or an entity, or zero. A player has a Zone, and all else a Surface.
	Target  sim.ID
	Zone    sim.Zone
	Surface sim.Surface
}

// Cast returns the first thing between two points. It passes through the local player and their vehicle.
func Cast(f *link.Frame, from, to geom.Vec3, mask Mask) (hit Hit, ok bool) {
	const maxRangeM = 1e5
	rangeM := to.Sub(from).Length()
	if f.World == nil || !(rangeM > 0) || !from.Within(maxRangeM) || !to.Within(1e18) {
		return Hit{}, false
	}
	direction := to.Sub(from).Scale(1 / rangeM)
	hit.DistanceM = min(rangeM, maxRangeM)
	if mask&Map != 0 {
		if h, found := f.Level.Raycast(from, direction, hit.DistanceM); found {
			hit, ok = Hit{DistanceM: h.DistanceM, Normal: h.Normal, Surface: f.World.SurfaceOf(h.Triangle)}, true
		}
	}
	if mask&Water != 0 {
		if distanceM, found := f.World.RayWater(from, direction, hit.DistanceM); found {
			hit, ok = Hit{DistanceM: distanceM, Normal: geom.V(0, 1, 0), Surface: f.World.WaterSurface()}, true
		}
	}
	if mask&Entities != 0 && hit.meetEntities(f, from, direction) {
		ok = true
	}
	if mask&Players != 0 && hit.meetPlayers(f, from, direction) {
		ok = true
	}
	hit.Point = from.AddScaled(direction, hit.DistanceM)
	return hit, ok
}

func (h *Hit) meetEntities(f *link.Frame, from, direction geom.Vec3) (nearer bool) {
	for i := range f.Entities {
		e := &f.Entities[i]
		if distanceM, found := f.World.RayEntity(from, direction, h.DistanceM, e); found && e.ID != f.Self.Vehicle {
			normal := EntityNormal(f.World, e, from.AddScaled(direction, distanceM), direction)
			*h, nearer = Hit{DistanceM: distanceM, Normal: normal, Target: e.ID, Surface: f.World.EntitySurface(e)}, true
		}
	}
	return nearer
}

func (h *Hit) meetPlayers(f *link.Frame, from, direction geom.Vec3) (nearer bool) {
	for i := range f.Others {
		o := &f.Others[i]
		if !o.Alive {
			continue
		}
		if distanceM, zone, found := f.World.RayPlayer(from, direction, o.Figure); found && distanceM < h.DistanceM {
			*h, nearer = Hit{DistanceM: distanceM, Normal: direction.Neg(), Target: o.ID, Zone: zone}, true
		}
	}
	return nearer
}

// EntityNormal returns the normal where a ray has met an entity, from three rays close beside it. At an edge it faces
// back along the ray.
func EntityNormal(world *sim.World, e *sim.Entity, point, direction geom.Vec3) geom.Vec3 {
	const apartM, backM = 0.02, 0.5
	yaw, _ := geom.Aim(direction)
	across := geom.Direction(yaw+geom.QuarterTurn, 0).Scale(apartM)
	var corners [3]geom.Vec3
	for i, offset := range [...]geom.Vec3{{}, across, direction.Cross(across)} {
		distanceM, found := world.RayEntity(point.Add(offset).AddScaled(direction, -backM), direction, 2*backM, e)
		if !found {
			return direction.Neg()
		}
		corners[i] = offset.AddScaled(direction, distanceM)
	}
	return corners[2].Sub(corners[0]).Cross(corners[1].Sub(corners[0])).Unit()
}

// Player returns a player who is drawn, or nil. In a kill cam, it returns the local player as they were.
func Player(f *link.Frame, id sim.ID) *client.Other {
	for i := range f.Others {
		if f.Others[i].ID == id {
			return &f.Others[i]
		}
	}
	if f.World != nil && id == f.ID {
		return &f.Self
	}
	return nil
}
