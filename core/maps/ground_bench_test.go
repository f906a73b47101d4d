package maps

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
	scenes "github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
)

// BenchmarkGround times each kind of query on a height field, and on the same ground as triangles. The grounds are
// valley, with all that stands on it, and a square kilometre of rough hills with a sample every metre.
func BenchmarkGround(b *testing.B) {
	var hills scenes.Scene
	hills.HeightField(512, 1, scenes.Hills)
	for _, field := range []*level.Level{open(b, "valley"), hills.Bake(b)} {
		mesh, err := scenes.AsTriangles(field)
		if err != nil {
			b.Fatal(err)
		}
		name := map[string]string{"valley": "valley", "scene": "hills"}[field.Name()]
		for _, query := range groundQueries {
			b.Run(name+"/"+query.name+"/field", func(b *testing.B) { query.run(b, newWorkload(field)) })
			b.Run(name+"/"+query.name+"/triangles", func(b *testing.B) { query.run(b, newWorkload(mesh)) })
		}
	}
}

const (
	workloadPlaces = 1 << 14
	eyeM           = 1.6
	tickS          = 1.0 / 60
)

// A workload is places on the ground, each with a heading and with another place up to 250 m away.
type workload struct {
	level                  *level.Level
	space                  *solid.Space
	feet, headings, others []geom.Vec3
}

func newWorkload(l *level.Level) *workload {
	w := &workload{level: l, space: solid.NewSpace(l)}
	random := geom.Random(1)
	onGround := func(p geom.Vec3) geom.Vec3 { return p.Raised(500 - l.Reach(p.Raised(500), down, 999)) }
	for range workloadPlaces {
		at := geom.V(random.Between(-250, 250), 0, random.Between(-250, 250))
		heading := geom.Direction(random.Angle(), geom.Degrees(random.Between(-6, 6)))
		w.feet = append(w.feet, onGround(at))
		w.headings = append(w.headings, heading)
		w.others = append(w.others, onGround(at.AddScaled(heading.Flat(), random.Between(10, 250))))
	}
	return w
}

var groundQueries = []struct {
	name string
	run  func(b *testing.B, w *workload)
}{
	{"ray", func(b *testing.B, w *workload) {
		for n := 0; b.Loop(); n = (n + 1) % workloadPlaces {
			w.level.Raycast(w.feet[n].Raised(eyeM), w.headings[n], 400)
		}
	}},
	{"64 rays", func(b *testing.B, w *workload) {
		rays := make([]bvh.Segment, 64)
		for n := 0; b.Loop(); n = (n + len(rays)) % workloadPlaces {
			for i := range rays {
				rays[i] = bvh.Segment{Origin: w.feet[n+i].Raised(eyeM), Direction: w.headings[n+i], Limit: 400}
			}
			w.space.Shorten(rays)
		}
	}},
	{"sight", func(b *testing.B, w *workload) {
		// Both ends move at 4 m/s between one test of a line and the next, and turn back after a second.
		hints := make([]uint32, workloadPlaces)
		for i := 0; b.Loop(); i++ {
			n, tick := i%workloadPlaces, i/workloadPlaces%120
			moved := w.headings[(n+1)%workloadPlaces].Flat().Scale(4 * tickS * float32(min(tick, 120-tick))).Raised(eyeM)
			w.level.BlockedBy(w.feet[n].Add(moved), w.others[n].Add(moved), &hints[n])
		}
	}},
	{"move", func(b *testing.B, w *workload) {
		shape := walk.Shape{RadiusM: 0.35, HeightM: 1.8, StepM: 0.4, SlopeLimit: geom.Degrees(46)}
		var walker walk.Walker
		var bodies [128]walk.Body
		for i := 0; b.Loop(); i++ {
			body, n := &bodies[i%len(bodies)], (i%len(bodies)+i/(240*len(bodies))*len(bodies))%workloadPlaces
			if i/len(bodies)%240 == 0 {
				*body = walk.Body{Feet: w.feet[n].Raised(0.2)}
			}
			body.Velocity = w.headings[n].Flat().Scale(5).Raised(body.Velocity.Y - 20*tickS)
			walker.Move(w.space, shape, body, tickS)
		}
	}},
	{"projectile", func(b *testing.B, w *workload) {
		var probe solid.Probe
		for n := 0; b.Loop(); n = (n + 1) % workloadPlaces {
			probe.SweepSphere(w.space, w.feet[n].Raised(0.1+float32(n%4)), w.headings[n].Raised(-0.5).Scale(20*tickS), 0.06, solid.None)
		}
	}},
	{"vehicle", func(b *testing.B, w *workload) {
		// A jeep's step: a ray for each wheel, and the triangles near its hull.
		var probe solid.Probe
		for n := 0; b.Loop(); n = (n + 1) % workloadPlaces {
			middle := w.feet[n].Raised(1)
			for _, wheel := range [4]geom.Vec3{{X: 0.8, Z: 1.3}, {X: -0.8, Z: 1.3}, {X: 0.8, Z: -1.3}, {X: -0.8, Z: -1.3}} {
				w.level.Raycast(middle.Add(wheel), down, 1.5)
			}
			probe.Faces(w.space, geom.Box{Min: middle.Sub(geom.V(2, 0.8, 2)), Max: middle.Add(geom.V(2, 1, 2))}, solid.None)
		}
	}},
}
