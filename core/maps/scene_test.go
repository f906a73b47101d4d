package maps

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A scene is faces that run counter-clockwise seen from the open air.
type scene []level.Face

func quad(a, b, c, d geom.Vec3) scene {
	return scene{{Triangle: geom.Triangle{A: a, B: b, C: c}}, {Triangle: geom.Triangle{A: a, B: c, C: d}}}
}

func floor(half float32) scene {
	return quad(geom.V(half, 0, half), geom.V(half, 0, -half), geom.V(-half, 0, -half), geom.V(-half, 0, half))
}

func block(x0, y0, z0, x1, y1, z1 float32) (s scene) {
	p := func(i int) geom.Vec3 {
		return geom.V([2]float32{x0, x1}[i>>2], [2]float32{y0, y1}[i>>1&1], [2]float32{z0, z1}[i&1])
	}
	for _, f := range [][4]int{{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}} {
		s = append(s, quad(p(f[0]), p(f[1]), p(f[2]), p(f[3]))...)
	}
	return s
}

// walls are a metre thick, and stand outside a square.
func walls(half, height float32) scene {
	out := half + 1
	return slices.Concat(block(-out, 0, -out, out, height, -half), block(-out, 0, half, out, height, out),
		block(-out, 0, -half, -half, height, half), block(half, 0, -half, out, height, half))
}

// someCrates stand within 10 m of the origin.
func someCrates() scene {
	return slices.Concat(block(-9, 0, 8, -8, 1, 9), block(8, 0, 8, 9, 1, 9), block(8, 0, -9, 9, 1, -8))
}

func (s scene) flipped() scene {
	s = slices.Clone(s)
	for i := range s {
		s[i].B, s[i].C = s[i].C, s[i].B
	}
	return s
}

func (s scene) bake(t *testing.T) *level.Level {
	t.Helper()
	l, err := level.Bake(level.Source{Name: "scene", Faces: s})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func newWorld(t *testing.T, l *level.Level) *sim.World {
	t.Helper()
	w, err := game.NewWorld(l, rules.Default(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// checkSpawns checks the guarantees that every map makes about its spawn points, and returns each team's.
func checkSpawns(t *testing.T, l *level.Level, spawns []level.Spawn, least int) (teams [2][]level.Spawn) {
	t.Helper()
	w, body := newWorld(t, l), rules.Default().Body
	for i, s := range spawns {
		p := sim.Player{Feet: s.Feet}
		if l.Overlaps(w.Capsule(&p)) {
			t.Fatalf("spawn %v is inside something", s)
		}
		for range 20 {
			w.Move(&p, sim.Input{})
		}
		if !p.Grounded || p.Feet.Sub(s.Feet).Length() > 0.2 {
			t.Fatalf("spawn %v settles at %v, grounded %v", s, p.Feet, p.Grounded)
		}
		if eye := w.Eye(&sim.Player{Feet: s.Feet}); l.Blocked(eye, eye.AddScaled(geom.Direction(s.Yaw, 0), 2)) {
			t.Fatalf("spawn %v faces a wall", s)
		}
		for _, other := range spawns[:i] {
			if other.Feet.Sub(s.Feet).Length() < 2*body.RadiusM {
				t.Fatalf("spawns %v and %v overlap", s, other)
			}
		}
		teams[s.Team-1] = append(teams[s.Team-1], s)
	}
	if len(teams[0]) < least || len(teams[0]) != len(teams[1]) {
		t.Fatalf("the teams have %d and %d spawns, want the same and at least %d", len(teams[0]), len(teams[1]), least)
	}
	return teams
}
