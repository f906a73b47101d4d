package level_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A client plays on whatever map a server sends. The fuzzer's files get the right checksum.
func FuzzWhateverLoadsCanBePlayedOn(f *testing.F) {
	small := contested()
	small.Faces = slices.Delete(small.Faces, 2, 128)
	small.Faces[0].Triangle = geom.Triangle{A: v(-9, 0, -9), B: v(0, 0, 9), C: v(9, 0, -9)}
	for _, source := range []level.Source{{Faces: sample().Faces[:1]}, small, contested(), landscaped(), {HeightFields: landscaped().HeightFields, Surfaces: small.Surfaces}} {
		l, err := level.Bake(source)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(l.Encode())
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if len(file) < 4 {
			return
		}
		l, err := level.Decode(resealed(file))
		if err != nil {
			return
		}
		saved := l.Encode()
		if again, err := level.Decode(saved); err != nil || !bytes.Equal(again.Encode(), saved) {
			t.Fatalf("it does not survive being saved: %v", err)
		}
		points := pointsOf(l)
		query(t, l, points)
		play(t, l, points)
	})
}

// pointsOf returns a point at the first of each kind of thing in a level.
func pointsOf(l *level.Level) []geom.Vec3 {
	f := l.Fixtures()
	points := []geom.Vec3{l.Triangle(0).Bounds().Center(), l.Triangle(l.TriangleCount() - 1).A}
	points = appendFirst(points, l.Spawns(), func(s level.Spawn) geom.Vec3 { return s.Feet })
	points = appendFirst(points, f.Ladders, func(l level.Ladder) geom.Vec3 { return l.Foot.AddScaled(geom.Direction(l.Yaw, 0), -0.4) })
	points = appendFirst(points, f.Triggers, func(t level.Trigger) geom.Vec3 { return t.Center })
	points = appendFirst(points, f.Movers, func(m level.Mover) geom.Vec3 { return m.Center.Raised(m.Half.Y) })
	points = appendFirst(points, f.Destructibles, func(d level.Destructible) geom.Vec3 { return d.Center })
	return appendFirst(points, f.Vehicles, func(v level.VehicleSpawn) geom.Vec3 { return v.Ground.Add(geom.V(1.5, 0, 0)) })
}

func appendFirst[T any](points []geom.Vec3, of []T, box func(T) geom.Vec3) []geom.Vec3 {
	if len(of) == 0 {
		return points
	}
	return append(points, box(of[0]))
}

func query(t *testing.T, l *level.Level, points []geom.Vec3) {
	solid := l.MeshTriangleCount()
	for _, f := range l.HeightFields() {
		for i := range 2 * (f.Columns - 1) * (f.Rows - 1) {
			if _, ok := f.Triangle(i/2%(f.Columns-1), i/2/(f.Columns-1), i%2); ok {
				solid++
			}
		}
	}
	if all := l.AppendTriangles(nil, l.Bounds()); len(all) != solid {
		t.Fatalf("the bounds hold %d of %d triangles", len(all), solid)
	}
	random, hint := geom.Random(1), uint32(0)
	for _, at := range points {
		const rangeM = 20
		direction := geom.Direction(random.Angle(), geom.Degrees(random.Between(-90, 0)))
		check := func(hit level.Hit, ok bool) {
			if !ok {
				return
			}
			l.Surface(hit.Triangle)
			if !(hit.DistanceM >= 0 && hit.DistanceM <= rangeM && math.Abs(float64(hit.Normal.Length())-1) < 0.01) {
				t.Fatalf("from %v along %v: %+v", at, direction, hit)
			}
		}
		eye := at.Raised(1)
		body := level.Capsule{Feet: at.Raised(0.1), RadiusM: 0.35, HeightM: 1.8}
		check(l.Raycast(eye, direction, rangeM))
		check(l.Sweep(body, direction, rangeM))
		l.Overlaps(body)
		l.BlockedBy(eye, eye.AddScaled(direction, rangeM), &hint)
		rays := []bvh.Segment{{Origin: eye, Direction: direction, Limit: rangeM}}
		bvh.Of(l).Shorten(rays)
		if rays[0].Limit != l.Reach(eye, direction, rangeM) {
			t.Fatalf("from %v along %v, Shorten and Reach differ", eye, direction)
		}
	}
}

// play has someone run, shoot and use things at each point, with a grenade at their feet.
func play(t *testing.T, l *level.Level, points []geom.Vec3) {
	w, err := game.NewWorld(l, rules.Default(), 1)
	if err != nil { // the rules lack a vehicle that the map names
		return
	}
	defer w.Close()
	now, next := w.NewFrame(0), w.NewFrame(0)
	var commands []sim.Command
	for slot, at := range points {
		id := sim.NewID(slot, 1)
		commands = append(commands, sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA + sim.Team(slot%2)},
			sim.Command{Kind: sim.Spawn, Player: id, Feet: at}, sim.Command{Kind: sim.Place, What: sim.Projectile, Feet: at, Velocity: v(3, -9, 1)})
	}
	for _, e := range now.Entities {
		commands = append(commands, sim.Command{Kind: sim.Switch, Entity: e.ID, Open: true})
	}
	random := geom.Random(1)
	inputs := make([]sim.Input, len(points))
	for tick := range 12 {
		for i := range inputs {
			inputs[i] = sim.Input{Buttons: sim.Buttons(random.Below(sim.AllButtons)), Forward: sim.MaxAxis, Yaw: random.Angle()}
		}
		w.Advance(next, now, inputs, commands)
		now, next = next, now
		commands = nil
		for i := range now.Players {
			if !sim.Internal.ValidPlayer(w, &now.Players[i]) {
				t.Fatalf("after tick %d: %+v", tick, now.Players[i])
			}
		}
		for i := range now.Entities {
			if !sim.Internal.ValidEntity(w, &now.Entities[i]) {
				t.Fatalf("after tick %d: %+v", tick, now.Entities[i])
			}
		}
	}
}
