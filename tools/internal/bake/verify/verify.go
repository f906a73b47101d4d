// Package verify compares a baked level with Godot's own physics, ray by ray.
package verify

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
)

const (
	// ToleranceM is how far apart the two may be.
	ToleranceM = 0.01
	// MaxRays limits a comparison.
	MaxRays = 1_000_000

	// edgeM is the baker's welding grid. Godot rounds the corners of a mesh's collision to 0.1 mm.
	edgeM = 0.00025
	// Godot's ray test treats a triangle with an area under speckM2 as parallel to the ray.
	speckM2 = 5e-6

	maxListed = 20
	// A ray that is aimed at a triangle starts up to this far before it, and goes on as far past it.
	nearM = 5
)

// A Report classifies the rays. Each ray is in exactly one count.
type Report struct {
	Rays int `json:"rays"`
	// Behind hit the back of a triangle first. They started inside a solid or behind a one-sided face, which
	// stops rays in the map but not in Godot.
	Behind int `json:"behind"`
	// Missed hit nothing in either.
	Missed int `json:"missed"`
	// Agreed hit at distances within ToleranceM.
	Agreed int `json:"agreed"`
	// Grazed hit at so shallow an angle that the distances differ by more than ToleranceM, although the two
	// surfaces do not.
	Grazed int `json:"grazed"`
	// Slipped hit a triangle's edge or a tiny triangle in the map, but passed it in Godot, whose rays are not
	// watertight. Or they passed through a height map in Godot at a place where it stops a short ray.
	Slipped int `json:"slipped"`
	// Holes hit an HTerrain in Godot where it draws a hole. Its own collider has none, and the map has.
	Holes    int `json:"holes"`
	Differed int `json:"differed"`
	// ToleranceM is that of this level.
	ToleranceM float32 `json:"tolerance_m"`
	// WorstM is the largest difference among Agreed.
	WorstM float32 `json:"worst_m"`
	// Differences lists the first few rays that Differed counts.
	Differences []Difference `json:"differences"`
}

// A Difference is a ray, and how far it got in each. A miss is -1. Its points are in the level's own coordinates.
type Difference struct {
	From   [3]float64 `json:"from"`
	To     [3]float64 `json:"to"`
	MapM   float32    `json:"map_m"`
	GodotM float32    `json:"godot_m"`
	// At is the nearer of the two hits, and Node the path of what was hit there.
	At     [3]float64 `json:"at"`
	Node   string     `json:"node"`
	Advice string     `json:"advice"`
	// ray is its index, and triangle the one that it hit in the map.
	ray, triangle int
}

// Rays returns random test rays. Half are aimed at the level's triangles, to cover small details. The others join
// random points in and around it, to find geometry that the map lacks.
func Rays(l *level.Level, count int, seed uint64) []headless.Ray {
	random, around := geom.Random(seed), l.Bounds().Grown(nearM)
	rays := make([]headless.Ray, count)
	for i := range rays {
		if i%2 == 1 {
			rays[i] = headless.Ray{From: Within(around, &random), To: Within(around, &random)}
			continue
		}
		// A height field's millions of triangles would leave the mesh hardly any rays, so that gets at least half.
		among := l.TriangleCount()
		if i%4 == 0 && l.MeshTriangleCount() > 0 {
			among = l.MeshTriangleCount()
		}
		t := l.Triangle(random.Below(among))
		target := t.A.Lerp(t.B.Lerp(t.C, random.Float()), geom.Sqrt(random.Float()))
		away := t.Normal().Add(geom.Direction(random.Angle(), random.Angle()).Scale(0.9)).Unit()
		rays[i] = headless.Ray{From: target.AddScaled(away, random.Between(0.1, nearM)), To: target.AddScaled(away, -nearM)}
	}
	return rays
}

// Within returns a random point of a box.
func Within(box geom.Box, random *geom.Random) geom.Vec3 {
	return geom.V(random.Between(box.Min.X, box.Max.X), random.Between(box.Min.Y, box.Max.Y), random.Between(box.Min.Z, box.Max.Z))
}

// Compare casts rays at l. godotM has the distance that Godot found for each, or -1.
func Compare(l *level.Level, rays []headless.Ray, godotM []float32) Report {
	r := Report{Rays: len(rays), ToleranceM: ToleranceOf(l), Differences: []Difference{}}
	slackM := float32(edgeM)
	if r.ToleranceM > ToleranceM { // far from its origin, Godot's rounding moves edges and rays by much more
		slackM = r.ToleranceM / 2
	}
	for i, ray := range rays {
		direction := ray.To.Sub(ray.From).Unit()
		length := ray.To.Sub(ray.From).Length()
		hit, ok := l.Raycast(ray.From, direction, length)
		if !ok {
			hit.DistanceM = -1
		}
		theirs := godotM[i]
		gap := float32(math.Abs(float64(hit.DistanceM - theirs)))
		switch {
		case ok && theirs >= 0 && gap <= r.ToleranceM:
			r.Agreed++
			r.WorstM = max(r.WorstM, gap)
		case ok && (hit.DistanceM < slackM || l.Triangle(hit.Triangle).Normal().Dot(direction) > 0):
			r.Behind++
		case !ok && theirs < 0:
			r.Missed++
		case theirs >= 0 && (!ok || theirs < hit.DistanceM) && touches(l, ray.From.AddScaled(direction, theirs), r.ToleranceM),
			theirs >= 0 && ok && gap*-hit.Normal.Dot(direction) <= r.ToleranceM:
			r.Grazed++
		case ok && (theirs < 0 || theirs > hit.DistanceM) && atEdge(l.Triangle(hit.Triangle), ray.From.AddScaled(direction, hit.DistanceM), slackM):
			r.Slipped++
		default:
			r.Differed++
			if len(r.Differences) < maxListed {
				d := Difference{From: own(l, ray.From), To: own(l, ray.To), MapM: hit.DistanceM, GodotM: theirs, ray: i, triangle: hit.Triangle}
				d.At = own(l, ray.From.AddScaled(direction, hit.DistanceM))
				if d.isInGodotAlone() {
					d.At = own(l, ray.From.AddScaled(direction, theirs))
				}
				r.Differences = append(r.Differences, d)
			}
		}
	}
	return r
}

func atEdge(t geom.Triangle, p geom.Vec3, withinM float32) bool {
	from := func(a, b geom.Vec3) float32 { return b.Sub(a).Unit().Cross(p.Sub(a)).Length() }
	return min(from(t.A, t.B), from(t.B, t.C), from(t.C, t.A)) < withinM || areaM2(t) < speckM2
}

func areaM2(t geom.Triangle) float32 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Length() / 2 }

func touches(l *level.Level, p geom.Vec3, withinM float32) bool {
	return l.Overlaps(level.Capsule{Feet: p.Raised(-withinM), RadiusM: withinM, HeightM: 2 * withinM})
}

// own returns a point of the map in the level's own coordinates.
func own(l *level.Level, p geom.Vec3) [3]float64 {
	at := p.Wide().Add(l.Origin())
	return [3]float64{at.X, at.Y, at.Z}
}
