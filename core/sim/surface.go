package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Surface is what something is made of, as an index into the rules' surfaces.
type Surface uint8

// surfaceTable has the surface of everything that has a name. Its lists are indexed like those that they come from.
type surfaceTable struct {
	materials, vehicles, movers, destructibles []Surface
	// variants is indexed by EntityKind, and then by variant.
	variants [][]Surface
	water    Surface
}

func newSurfaceTable(r *rules.Rules, l *level.Level, g *decl.Game) surfaceTable {
	named := func(name string) Surface { return Surface(r.SurfaceNamed(name)) }
	t := surfaceTable{water: named("water"), variants: make([][]Surface, len(g.Kinds))}
	for _, material := range l.Surfaces() {
		t.materials = append(t.materials, named(material.Name))
	}
	for i := range r.Vehicles {
		t.vehicles = append(t.vehicles, named(r.Vehicles[i].Name+" steel"))
	}
	for _, mover := range l.Fixtures().Movers {
		t.movers = append(t.movers, named(mover.Name))
	}
	for _, wall := range l.Fixtures().Destructibles {
		t.destructibles = append(t.destructibles, named(wall.Name))
	}
	for i, kind := range g.Kinds {
		for _, variant := range kind.Variants {
			t.variants[i] = append(t.variants[i], named(variant.Name+" "+kind.Name))
		}
	}
	return t
}

// SurfaceOf returns the surface of one of the level's triangles.
func (w *World) SurfaceOf(triangle int) Surface {
	return w.surfaces.materials[w.level.SurfaceIndex(triangle)]
}

// WaterSurface returns the surface that the map's water has.
func (w *World) WaterSurface() Surface { return w.surfaces.water }

// EntitySurface returns an entity's surface, which follows from the name of its fixture or of its variant. A vehicle is
// of metal unless its name says otherwise.
func (w *World) EntitySurface(e *Entity) Surface {
	switch variants := w.surfaces.variants[e.Kind]; {
	case e.Kind == Vehicle:
		return w.surfaces.vehicles[e.Variant]
	case e.Kind == Mover:
		return w.surfaces.movers[e.Fixture]
	case e.Kind == Destructible:
		return w.surfaces.destructibles[e.Fixture]
	case int(e.Variant) < len(variants):
		return variants[e.Variant]
	}
	return 0
}

// SurfaceUnder returns the surface under some feet, of the level or of one of some entities. It is that of water for
// feet in water, and the first surface for feet in the air.
func (w *World) SurfaceUnder(feet geom.Vec3, entities []Entity) Surface {
	if w.immersionM(feet, w.rules.Prone.HeightM) > 0 {
		return w.surfaces.water
	}
	// On stairs and at edges, the ground may be a step below the middle of the feet.
	stepM := w.rules.Body.StepHeightM
	from, down := feet.Raised(stepM), geom.V(0, -1, 0)
	rangeM := stepM + stepM + w.rules.Body.RadiusM
	var surface Surface
	if hit, ok := w.level.Raycast(from, down, rangeM); ok {
		rangeM = hit.DistanceM
		surface = w.SurfaceOf(hit.Triangle)
	}
	for i := range entities {
		if distanceM, hit := w.RayEntity(from, down, rangeM, &entities[i]); hit && w.hullOf(&entities[i]) != nil {
			rangeM = distanceM
			surface = w.EntitySurface(&entities[i])
		}
	}
	return surface
}
