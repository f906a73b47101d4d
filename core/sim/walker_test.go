package sim_test

import (
	"fmt"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var v = geom.V

// A point of a profile: z, then y. Walkers set out towards -Z.
type zy = [2]float32

// everywhere runs a test on a scene at the origin, turned, and at the far corner of a map.
func everywhere(t *testing.T, test func(t *testing.T, s *scene.Scene)) {
	t.Helper()
	for _, point := range []scene.Scene{
		{},
		{Origin: v(3.3, -7.1, 12.9), Yaw: geom.Degrees(33)},
		{Origin: v(1000, 120, -1000)},
		{Origin: v(-1013.7, 61.3, 1009.1), Yaw: geom.Degrees(-128)},
	} {
		t.Run(fmt.Sprint("at ", point.Origin), func(t *testing.T) { test(t, &point) })
	}
}

// A walker is one player in a scene. Every tick checks that they are not inside anything.
type walker struct {
	sim.Player
	t     *testing.T
	scene *scene.Scene
	world *sim.World
}

func newWorld(t testing.TB, l *level.Level, r rules.Rules, workers int) *sim.World {
	t.Helper()
	world, err := game.NewWorld(l, r, workers)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)
	return world
}

func newWalker(t *testing.T, s *scene.Scene, speed float32) *walker {
	t.Helper()
	r := rules.Default()
	r.Movement.WalkSpeedMps = speed
	return &walker{t: t, scene: s, world: newWorld(t, s.Bake(t), r, 1)}
}

// stand drops the walker onto the ground at a point of the scene.
func (w *walker) stand(feet geom.Vec3) *walker {
	w.t.Helper()
	w.Player = sim.Player{Feet: w.scene.World(feet.Raised(0.1)), Health: 1}
	for range 30 {
		w.world.Move(&w.Player, sim.Input{})
	}
	if !w.Grounded {
		w.t.Fatalf("found no ground at %v", feet)
	}
	return w
}

func (w *walker) at() geom.Vec3 { return w.scene.Local(w.Feet) }

// step runs one tick, and returns the motion in the scene's coordinates.
func (w *walker) step(in sim.Input) geom.Vec3 {
	w.t.Helper()
	before := w.at()
	in.Yaw += w.scene.Yaw
	w.world.Move(&w.Player, in)
	if !w.Feet.Within(1e5) || w.world.Level().Overlaps(w.world.Capsule(&w.Player)) {
		w.t.Fatalf("moved from %v to %v, which is inside the level", before, w.at())
	}
	return w.at().Sub(before)
}

func (w *walker) run(in sim.Input, ticks int) {
	w.t.Helper()
	for range ticks {
		w.step(in)
	}
}

func towards(degrees float32) sim.Input {
	return sim.Input{Forward: sim.MaxAxis, Yaw: geom.Degrees(degrees)}
}

func abs(x float32) float32 { return max(x, -x) }

func tan(degrees float32) float32 {
	sin, cos := geom.Degrees(degrees).SinCos()
	return sin / cos
}
