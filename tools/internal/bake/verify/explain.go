package verify

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

// smallM2 is the area under which Jolt has been seen to let a ray through a triangle.
const smallM2 = 1e-4

// ToleranceOf returns how far apart the two may be on a level. It is ToleranceM, unless the level is so far from the origin
// that Godot's 32 bits are coarser than that.
func ToleranceOf(l *level.Level) float32 {
	const roundings = 4
	o := l.Origin()
	farthest := float32(max(math.Abs(o.X), math.Abs(o.Y), math.Abs(o.Z)))
	return max(ToleranceM, roundings*(math.Nextafter32(farthest, math.MaxFloat32)-farthest))
}

// InLevel returns rays of the map in the level's own coordinates, for Godot. It moves each in the map by the rounding that
// this brings, so that both cast the same ray.
func InLevel(l *level.Level, rays []headless.Ray) []headless.Ray {
	move := func(p *geom.Vec3) geom.Vec3 {
		own := p.Wide().Add(l.Origin()).Narrow()
		*p = own.Wide().Sub(l.Origin()).Narrow()
		return own
	}
	moved := make([]headless.Ray, len(rays))
	for i := range rays {
		moved[i] = headless.Ray{From: move(&rays[i].From), To: move(&rays[i].To)}
	}
	return moved
}

// CompareScene is Compare for the level that was baked from a scene. Each difference names its node, and says what to do.
func CompareScene(l *level.Level, scene *sceneimport.Scene, rays []headless.Ray, godot headless.Result) Report {
	var kept []headless.Ray
	var distancesM []float32
	var colliders []string
	for i, ray := range rays {
		hit := ray.From.AddScaled(ray.To.Sub(ray.From).Unit(), godot.DistancesM[i])
		if !scene.IsPaintedHole(godot.Colliders[i], hit) {
			kept = append(kept, ray)
			distancesM = append(distancesM, godot.DistancesM[i])
			colliders = append(colliders, godot.Colliders[i])
		}
	}
	r := Compare(l, kept, distancesM)
	r.Rays, r.Holes = len(rays), len(rays)-len(kept)
	for i := range r.Differences {
		d := &r.Differences[i]
		if d.isInGodotAlone() {
			d.Node = colliders[d.ray]
			d.Advice = "Godot has collision here, and the map has none. If a warning above names this node, follow it. If an addon or a " +
				"script makes the collision through PhysicsServer3D, hand it over with _get_salient_collision()."
			continue
		}
		d.Node = scene.PathOf(l, d.triangle)
		d.Advice = "The map is solid here, and Godot is not. If it should not be, add the node to the group salient_ignore. If it " +
			"should, the map is right: check the node's collision in Godot, above all for a scale that differs between its axes."
		if areaM2(l.Triangle(d.triangle)) < smallM2 {
			d.Advice = "Godot's ray went through a very small triangle, which the map keeps solid. Nothing needs doing, " +
				"but simpler collision for this node would end the difference."
		}
	}
	return r
}

// isInGodotAlone reports whether Godot's ray stopped first.
func (d *Difference) isInGodotAlone() bool { return d.GodotM >= 0 && (d.MapM < 0 || d.GodotM < d.MapM) }
