package bvh

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func point(random *geom.Random, size float32) geom.Vec3 {
	return geom.V(random.Between(-size, size), random.Between(-size, size), random.Between(-size, size))
}

func build(t *testing.T, count int, corner func(triangle int) geom.Vec3) *Tree {
	t.Helper()
	var mesh Mesh
	for i := range uint32(count) {
		mesh.Vertices = append(mesh.Vertices, corner(int(i)), corner(int(i)), corner(int(i)))
		mesh.Corners = append(mesh.Corners, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
	}
	shape, order := Plan(mesh)
	for i, triangle := range order {
		mesh.Corners[i] = [3]uint32{3 * triangle, 3*triangle + 1, 3*triangle + 2}
	}
	tree, err := New(mesh, shape)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(tree.Shape(), shape) {
		t.Fatal("the shape did not survive")
	}
	return tree
}

func TestQueriesEqualBruteForce(t *testing.T) {
	hits := 0
	for seed, count := range []int{1, 4, 5, 33, 500, 3000} {
		random := geom.Random(seed)
		// Whole coordinates make ties, shared planes and rays along box sides common.
		for _, grid := range []geom.Grid{1, 1e4} {
			var center geom.Vec3
			calls := 0
			tree := build(t, count, func(int) geom.Vec3 {
				if calls++; calls%3 == 1 {
					center = point(&random, 15)
				}
				return grid.Snap(center.Add(point(&random, 3)))
			})
			for range 1500 {
				origin, direction := grid.Snap(point(&random, 20)), grid.Snap(point(&random, 1.4))
				if direction == (geom.Vec3{}) {
					continue
				}
				ray, box := NewRay(origin, direction), geom.EmptyBox().With(origin).With(origin.AddScaled(direction, 4))
				want, nearest, overlapping := -1, float32(30), []uint32(nil)
				for i := range uint32(count) {
					tri := tree.Triangle(i)
					if d := ray.Distance(&tri.A, &tri.B, &tri.C); d >= 0 && (d < nearest || d == nearest && want < 0) {
						want, nearest = int(i), d
					}
					if tri.Bounds().Overlaps(box) {
						overlapping = append(overlapping, i)
					}
				}
				got, distance, hit := tree.Raycast(&ray, 30, false)
				_, _, blocked := tree.Raycast(&ray, 30, true)
				if hit != (want >= 0) || blocked != hit || hit && (int(got) != want || distance != nearest) {
					t.Fatalf("%v along %v: triangle %d at %v (%v), want %d at %v", origin, direction, got, distance, hit, want, nearest)
				}
				if got := tree.AppendOverlapping(nil, box); !slices.Equal(got, overlapping) {
					t.Fatalf("%v overlaps %v, want %v", box, got, overlapping)
				}
				if hit {
					hits++
				}
			}
		}
	}
	if hits < 2000 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestKernelsEqualTheirPortableTwins(t *testing.T) {
	random := geom.Random(1)
	tree := build(t, 300, func(int) geom.Vec3 { return point(&random, 10) })
	for range 20_000 {
		n := &tree.nodes[random.Below(len(tree.nodes))]
		ray := NewRay(point(&random, 12), geom.Grid(2).Snap(point(&random, 1)).Raised(0.1))
		box := geom.EmptyBox().With(point(&random, 12)).Grown(1)
		var got, want [width]float32
		if crossed(n, &ray, 9, &got) != crossedPortable(n, &ray, 9, &want) || got != want || overlapped(n, &box) != overlappedPortable(n, &box) {
			t.Fatalf("the kernels differ on %+v and %v", ray, box)
		}
	}
}

func TestMeshesThatDefeatTheHeuristicStillFitTheStack(t *testing.T) {
	random := geom.Random(1)
	for name, corner := range map[string]func(int) geom.Vec3{
		"all in one place": func(int) geom.Vec3 { return geom.V(1, 2, 3) },
		"nested":           func(i int) geom.Vec3 { return point(&random, 4000/float32(1+i*i)) },
	} {
		tree := build(t, 20_000, corner)
		if got := tree.AppendOverlapping(nil, geom.EmptyBox().With(geom.Vec3{}).Grown(1e30)); len(got) != 20_000 {
			t.Errorf("%s: an unbounded box overlaps %d triangles", name, len(got))
		}
	}
}

func TestABadShapeIsRefused(t *testing.T) {
	mesh := Mesh{Vertices: make([]geom.Vec3, 1), Corners: make([][3]uint32, 2)}
	node := func(kinds ...byte) Shape { return append(kinds, make(Shape, width-len(kinds))...) }
	for want, shape := range map[string]Shape{
		"the tree ends early":                                  node(shapeInner),
		"the tree has unused nodes":                            append(node(2), node()...),
		"the tree holds 1 of 2 triangles":                      node(1),
		"node 0 of the tree names triangles that do not exist": node(3),
		"the tree is deeper than 24 levels":                    slices.Repeat(node(shapeInner), 1000),
	} {
		if _, err := New(mesh, shape); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
