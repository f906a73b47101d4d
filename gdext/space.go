package gdext

import (
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// fleshSurface is the surface of every player.
const fleshSurface = "flesh"

// toScene turns a position of the map into one of the level's scene. The two differ for a level that is far from the
// origin. Every position that goes to Godot passes through it, and every one that comes from Godot through toMap.
func toScene(f *link.Frame, position geom.Vec3) godot.Vector3 {
	return godot.Vector3(position.Add(f.Offset))
}

func toMap(f *link.Frame, position godot.Vector3) geom.Vec3 { return geom.Vec3(position).Sub(f.Offset) }

// castRay returns nothing, or the values of a NetHit.
func (c *salientLink) castRay(from, to godot.Vector3, mask drawn.Mask) godot.Array {
	hit, ok := drawn.Cast(c.frame, toMap(c.frame, from), toMap(c.frame, to), mask)
	if !ok {
		return nil
	}
	return hitValues(c.frame, hit)
}

// hitValues returns what NetHit._of takes.
func hitValues(f *link.Frame, hit drawn.Hit) godot.Array {
	surface := surfaceName(f, hit.Surface)
	if hit.Target != 0 && hit.Target.IsPlayer() {
		surface = fleshSurface
	}
	return godot.Array{toScene(f, hit.Point), godot.Vector3(hit.Normal), surface, hit.Target, hit.Zone}
}

func surfaceName(f *link.Frame, surface sim.Surface) string {
	if int(surface) >= len(f.Rules.Surfaces) {
		return ""
	}
	return f.Rules.Surfaces[surface].Name
}

func (c *salientLink) waterDepth(at godot.Vector3) float32 {
	if c.frame.World == nil {
		return 0
	}
	return c.frame.World.WaterDepthM(toMap(c.frame, at))
}

// waters returns the centre, the size, the yaw and the colour of each of the map's waters.
func (c *salientLink) waters() (waters godot.Array) {
	if c.frame.Level == nil {
		return nil
	}
	for _, water := range c.frame.Level.Fixtures().Waters {
		waters = append(waters, godot.Dictionary{
			"centre": toScene(c.frame, water.Center), "size": godot.Vector3(water.Half.Scale(2)), "yaw": water.Yaw.Radians(),
			"rgba": water.Color<<8 | 0xff,
		})
	}
	return waters
}

// libraryTriggers describes each of the map's triggers that is for one of the library's mechanics. Only a pickup has a
// kind, and that is -1 where the rules give it.
func (c *salientLink) libraryTriggers() (triggers godot.Array) {
	if c.frame.Level == nil {
		return nil
	}
	for _, trigger := range c.frame.Level.Fixtures().Triggers {
		mechanic := library.MechanicOf(&trigger)
		if mechanic == "" {
			continue
		}
		kind := -1.0
		if value, given := trigger.Value("kind"); given {
			kind = value.Number
		}
		triggers = append(triggers, godot.Dictionary{
			"mechanic": mechanic, "kind": kind,
			"centre": toScene(c.frame, trigger.Center), "size": godot.Vector3(trigger.Half.Scale(2)), "yaw": trigger.Yaw.Radians(),
		})
	}
	return triggers
}

func (c *salientLink) isInSmoke(from, to godot.Vector3) bool {
	f := c.frame
	return f.World != nil && f.World.InSmoke(f.Entities, toMap(f, from), toMap(f, to))
}

// clouds returns two vectors for each cloud of smoke: its centre, and its radius and density as X and Y.
func (c *salientLink) clouds() (values []godot.Vector3) {
	f := c.frame
	for i := range f.Entities {
		if cloud, ok := f.World.Cloud(&f.Entities[i]); ok {
			values = append(values, toScene(f, cloud.Center), godot.Vector3{X: cloud.RadiusM, Y: cloud.Density})
		}
	}
	return values
}

// entityCloud returns the radius and the density of an entity's smoke, or zeros.
func (c *salientLink) entityCloud(id sim.ID) godot.Vector2 {
	if e := c.frame.Entity(id); e != nil {
		if cloud, ok := c.frame.World.Cloud(e); ok {
			return godot.Vector2{X: cloud.RadiusM, Y: cloud.Density}
		}
	}
	return godot.Vector2{}
}
