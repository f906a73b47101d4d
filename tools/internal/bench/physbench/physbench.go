// Package physbench times rays and moves on a workload that other physics engines run too, by the
// same method as theirs and on one thread. It prints nothing.
//
// A workload is a folder of little-endian float32 files: triangles.f32 (9 for each triangle),
// rays.f32 (origin and unit direction), spawns.f32 (feet), headings.f32 (x and z, for each player
// for each second) and, optionally, hits.f32 (Embree's distance for each ray, -1 for a miss).
package physbench

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

const (
	rayRangeM = 250
	// rayPasses are run, and the fastest counts. Moves are run once, and all of them count.
	rayPasses  = 5
	toleranceM = 0.01
	miss       = -1
)

// A Result holds the figures of one run. Times are for one ray or one move.
type Result struct {
	Engine string `json:"engine"`
	RayNs  int64  `json:"ray_ns"`
	Rays   int    `json:"rays"`
	Hits   int    `json:"hits"`
	// RayMismatches is nil when the workload has no distances to compare with.
	RayMismatches *int  `json:"ray_mismatches,omitempty"`
	MoveNs        int64 `json:"move_ns"`
	Moves         int   `json:"moves"`
	// Grounded is the share of moves that ended on the ground.
	Grounded  float64 `json:"grounded"`
	Triangles int     `json:"triangles"`
	BakeMs    float64 `json:"bake_ms"`
	LoadMs    float64 `json:"load_ms"`
	// LevelBytes is the heap that the loaded level holds.
	LevelBytes int64 `json:"level_bytes"`
}

// Run measures the workload in a folder.
func Run(folder string) (Result, error) {
	r := Result{Engine: "salient"}
	w, err := load(folder)
	if err != nil {
		return r, err
	}
	l, err := r.bakeAndLoad(w.faces)
	if err != nil {
		return r, fmt.Errorf("%s: %w", folder, err)
	}
	r.castRays(l, &w)
	err = r.walk(l, &w)
	return r, err
}

// bakeAndLoad goes through the file format, so that the level is as a server would hold it.
func (r *Result) bakeAndLoad(faces []level.Face) (*level.Level, error) {
	start := time.Now()
	baked, err := level.Bake(level.Source{Name: "workload", Faces: faces})
	if err != nil {
		return nil, err
	}
	r.BakeMs = milliseconds(time.Since(start))
	file := baked.Encode()

	before := heapBytes()
	start = time.Now()
	l, err := level.Decode(file)
	if err != nil {
		return nil, err
	}
	r.LoadMs = milliseconds(time.Since(start))
	r.LevelBytes, r.Triangles = heapBytes()-before, l.TriangleCount()
	runtime.KeepAlive(file) // otherwise freeing the file would be subtracted from the level's measured size
	return l, nil
}

func milliseconds(d time.Duration) float64 { return math.Round(d.Seconds()*1e4) / 10 }

func heapBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func (r *Result) castRays(l *level.Level, w *workload) {
	distancesM := make([]float32, len(w.rays))
	best := time.Duration(math.MaxInt64)
	for range rayPasses {
		start := time.Now()
		r.Hits = 0
		for i, ray := range w.rays {
			distancesM[i] = miss
			if hit, ok := l.Raycast(ray.origin, ray.direction, rayRangeM); ok {
				distancesM[i] = hit.DistanceM
				r.Hits++
			}
		}
		best = min(best, time.Since(start))
	}
	r.Rays, r.RayNs = len(w.rays), best.Nanoseconds()/int64(len(w.rays))
	if w.distancesM == nil {
		return
	}
	r.RayMismatches = new(int)
	for i, theirs := range w.distancesM {
		if ours := distancesM[i]; (ours < 0) != (theirs < 0) || ours >= 0 && math.Abs(float64(ours-theirs)) > toleranceM {
			*r.RayMismatches++
		}
	}
}

// peerRules returns rules with the capsule, speed and gravity that the other engines use. They set the velocity
// directly, so the accelerations here are high enough to reverse a walk in one tick.
func peerRules() rules.Rules {
	r := rules.Default()
	r.Body.RadiusM = 0.35
	r.Stand.HeightM = 1.8
	r.Movement.WalkSpeedMps = 5
	r.Movement.GravityMps2 = 9.81
	r.Movement.GroundAccelerationMps2 = 2000
	r.Movement.AirAccelerationMps2 = 2000
	return r
}

func (r *Result) walk(l *level.Level, w *workload) error {
	world, err := game.NewWorld(l, peerRules(), 1)
	if err != nil {
		return err
	}
	defer world.Close()
	players := make([]sim.Player, len(w.spawns))
	for i, feet := range w.spawns {
		players[i].Feet = feet
	}
	r.Moves = len(w.yaws) * sim.TickRate
	grounded, start := 0, time.Now()
	for tick := range r.Moves / len(players) {
		yaws := w.yaws[tick/sim.TickRate*len(players):]
		for i := range players {
			world.Move(&players[i], sim.Input{Forward: sim.MaxAxis, Yaw: yaws[i]})
			if players[i].Grounded {
				grounded++
			}
		}
	}
	r.MoveNs = time.Since(start).Nanoseconds() / int64(r.Moves)
	r.Grounded = math.Round(float64(grounded)/float64(r.Moves)*1000) / 1000
	return nil
}
