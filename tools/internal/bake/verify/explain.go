package verify

import (
	"math"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/sceneimport"
)

// smallM2 is the area under which Jolt has been seen to let a ray through a triangle.
const smallM2 = 1e-4

// ToleranceOf returns how far apart the two may be on a level. It is ToleranceM, unless the level is so far from the
// origin that Godot's 32 bits are coarser than that.
func ToleranceOf(l *level.Level) float32 {
	const roundings = 4
	o := l.Origin()
	farthest := float32(max(math.Abs(o.X), math.Abs(o.Y), math.Abs(o.Z)))
	return max(ToleranceM, roundings*(math.Nextafter32(farthest, math.MaxFloat32)-farthest))
}

// A Trial is the rays of one comparison of a scene.
type Trial struct {
	level *level.Level
	// rays are in the map, and ForGodot has the same in the level's own coordinates. Then come the second opinions.
	rays     []headless.Ray
	ForGodot []headless.Ray
	// Godot Physics lets some long rays through a height map. So where a ray hits a height field in the map, a short
	// one gives a second opinion. This has the index of that, or zero.
	secondOpinions []int
}

// NewTrial chooses the rays.
func NewTrial(l *level.Level, count int, seed uint64) *Trial {
	t := &Trial{level: l, secondOpinions: make([]int, count)}
	for _, ray := range Rays(l, count, seed) {
		t.add(ray)
	}
	for i, ray := range t.rays[:count] {
		direction := ray.To.Sub(ray.From).Unit()
		if hit, ok := l.Raycast(ray.From, direction, ray.To.Sub(ray.From).Length()); ok && hit.Triangle >= l.MeshTriangleCount() {
			at, away := ray.From.AddScaled(direction, hit.DistanceM), hit.Normal.Scale(4*ToleranceOf(l))
			t.secondOpinions[i] = len(t.rays)
			t.add(headless.Ray{From: at.Add(away), To: at.Sub(away)})
		}
	}
	return t
}

// add rounds a ray as the level's own coordinates do, so that the map and Godot cast the same one.
func (t *Trial) add(ray headless.Ray) {
	origin := t.level.Origin()
	own := headless.Ray{From: ray.From.Wide().Add(origin).Narrow(), To: ray.To.Wide().Add(origin).Narrow()}
	t.ForGodot = append(t.ForGodot, own)
	t.rays = append(t.rays, headless.Ray{From: own.From.Wide().Sub(origin).Narrow(), To: own.To.Wide().Sub(origin).Narrow()})
}

// Compare takes what Godot found for ForGodot, in the scene that the level was baked from. Each difference names its
// node, and says what to do.
func (t *Trial) Compare(scene *sceneimport.Scene, godot headless.Result) Report {
	l := t.level
	one := func(i int) Report { return Compare(l, t.rays[i:i+1], godot.DistancesM[i:]) }
	var kept []headless.Ray
	var distancesM []float32
	var colliders []string
	var holes, slipped int
	for i, second := range t.secondOpinions {
		ray, alone := t.rays[i], one(i)
		switch {
		case scene.IsPaintedHole(godot.Colliders[i], ray.From.AddScaled(ray.To.Sub(ray.From).Unit(), godot.DistancesM[i])):
			holes++
		case alone.Differed > 0 && !alone.Differences[0].isInGodotAlone() && second > 0 && one(second).Agreed > 0:
			slipped++
		default:
			kept = append(kept, ray)
			distancesM = append(distancesM, godot.DistancesM[i])
			colliders = append(colliders, godot.Colliders[i])
		}
	}
	r := Compare(l, kept, distancesM)
	r.Rays, r.Holes = len(t.secondOpinions), holes
	r.Slipped += slipped
	for i := range r.Differences {
		d := &r.Differences[i]
		if d.isInGodotAlone() {
			d.Node = colliders[d.ray]
			d.Advice = "Godot has collision here, and the map has none. If a warning above names this node, follow it. If an addon or a " +
				"script makes the collision through PhysicsServer3D, hand it over with _get_salient_collision(). " +
				"A world boundary ends 256 m past the rest of the level, which needs no change."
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
