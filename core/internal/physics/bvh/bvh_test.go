package bvh

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/heightfield"
)

func point(random *geom.Random, size float32) geom.Vec3 {
	return geom.V(random.Between(-size, size), random.Between(-size, size), random.Between(-size, size))
}

func build(t *testing.T, count int, corner func(triangle int) geom.Vec3, fields ...heightfield.Grid) *Tree {
	t.Helper()
	soup := Mesh{Fields: fields}
	indexOf := map[geom.Vec3]uint32{}
	vertex := func(triangle int) uint32 {
		v := corner(triangle)
		if _, known := indexOf[v]; !known {
			indexOf[v] = uint32(len(soup.Vertices))
			soup.Vertices = append(soup.Vertices, v)
		}
		return indexOf[v]
	}
	for i := range count {
		soup.Corners = append(soup.Corners, [3]uint32{vertex(i), vertex(i), vertex(i)})
	}
	shape, order, patches := Plan(soup)
	mesh := Mesh{Fields: fields, Patches: patches}
	for _, triangle := range order {
		mesh.Vertices = soup.Vertices
		mesh.Corners = append(mesh.Corners, soup.Corners[triangle])
	}
	tree, err := New(mesh, shape)
	if err != nil {
		t.Fatal(err)
	}
	kept := tree.Mesh()
	if !slices.Equal(tree.Shape(), shape) || len(kept.Vertices) != len(mesh.Vertices) || !slices.Equal(kept.Patches, patches) {
		t.Fatal("the shape or the vertices did not survive")
	}
	for i := range uint32(count) {
		if want := mesh.Triangle(i); tree.Triangle(i) != want || kept.Triangle(i) != want {
			t.Fatalf("triangle %d did not survive", i)
		}
	}
	return tree
}

// scatter returns a tree of small triangles. On a coarse grid many are degenerate or share vertices,
// and ties, shared planes and rays along box sides are common.
func scatter(t *testing.T, random *geom.Random, count int, grid geom.Grid, fields ...heightfield.Grid) *Tree {
	t.Helper()
	var center geom.Vec3
	calls := 0
	return build(t, count, func(int) geom.Vec3 {
		calls++
		if calls%12 == 1 {
			center = point(random, 15)
		}
		return grid.Snap(center.Add(point(random, 2)))
	}, fields...)
}

// roughFields returns up to three height fields with holes, of sizes that leave their last patches part empty. On a
// coarse grid they are square to the axes.
func roughFields(random *geom.Random, count int, grid geom.Grid) (fields []heightfield.Grid) {
	for _, size := range [][2]int{{18, 11}, {2, 14}, {9, 2}}[:count] {
		step := grid.Snap(geom.V(2, 0, random.Between(-0.4, 0.4))).Wide()
		f := heightfield.Grid{
			Columns: size[0], Rows: size[1], Corner: grid.Snap(point(random, 4)).Wide().Flat().Add(geom.Vec3d{X: -12, Z: -12}),
			ColumnStep: step, RowStep: geom.Vec3d{X: -step.Z, Z: step.X},
		}
		for i := range size[0] * size[1] {
			f.Heights = append(f.Heights, grid.Snap(point(random, 5)).Y)
			if random.Below(12) == 0 || i >= 144 && i%18 < 9 {
				f.Heights[i] = float32(math.NaN())
			}
		}
		fields = append(fields, f)
	}
	return fields
}

// eachQuery gives rays, and a box round the start of each, in trees of many sizes.
func eachQuery(t *testing.T, check func(tree *Tree, ray Ray, box geom.Box)) {
	t.Helper()
	for seed, count := range []int{1, 4, 9, 33, 500, 2000} {
		random := geom.Random(seed)
		for _, grid := range []geom.Grid{1, 1e4} {
			tree := scatter(t, &random, count, grid, roughFields(&random, seed%4, grid)...)
			for i := range 1500 {
				ray := Ray{Origin: grid.Snap(point(&random, 18)), Direction: grid.Snap(point(&random, 1.4)), Limit: 30}
				box := geom.EmptyBox().With(ray.Origin).With(ray.Origin.AddScaled(ray.Direction, 4))
				switch i % 16 {
				case 0:
					ray.Direction = ray.Direction.Neg() // this makes its zero components negative zeros
				case 1:
					ray.Limit = float32(math.Inf(1))
				case 2:
					ray.Origin = tree.Triangle(uint32(random.Below(count))).B
					ray.Limit = float32(math.Copysign(0, -1))
				case 3:
					ray.Direction.Y = 1e-42
				case 4:
					ray.Direction = ray.Direction.Scale(1e-11)
					ray.Limit = 3e12
				}
				if !ray.Direction.Within(1e-12) {
					check(tree, ray, box)
				}
			}
		}
	}
}

func unpack(batches []Batch) (triangles []geom.Triangle) {
	for i := range batches {
		for lane := range width {
			if batches[i].Lanes>>lane&1 != 0 {
				triangles = append(triangles, batches[i].Triangle(lane))
			}
		}
	}
	return triangles
}

func TestQueriesEqualBruteForce(t *testing.T) {
	hits, hint := 0, uint32(0)
	eachQuery(t, func(tree *Tree, ray Ray, box geom.Box) {
		c := newCaster(&ray)
		project := func(v geom.Vec3) geom.Vec3 { return c.project(v.Axis(int(c.x)), v.Axis(int(c.y)), v.Axis(int(c.z))) }
		var indices []uint32
		for i := range uint32(tree.Triangles + tree.FieldTriangles) {
			tri := tree.Triangle(i)
			if int(i) >= tree.Triangles {
				f, column, row := tree.cellOf(i)
				if want, solid := f.Triangle(column, row, int(i-f.start.first)%2); !solid {
					continue
				} else if tri != want {
					t.Fatalf("triangle %d is %v, want %v", i, tri, want)
				}
			}
			if d := c.distance(project(tri.A), project(tri.B), project(tri.C)); d >= 0 && (d < c.Limit || d == c.Limit && i < c.Triangle) {
				c.Triangle = i
				c.Limit = d
			}
			if tri.Bounds().Overlaps(box) {
				indices = append(indices, i)
			}
		}
		got := ray
		hit := tree.Nearest(&got)
		if got.Triangle != c.Triangle || got.Limit != c.Limit {
			t.Fatalf("%+v: triangle %d at %v, want %d at %v", ray, got.Triangle, got.Limit, c.Triangle, c.Limit)
		}
		// Three hints are tried: the last ray's, which may be from another tree; this ray's own; and an arbitrary
		// number.
		for _, h := range []*uint32{&hint, &hint, new(uint32(hits) | uint32(hits%2)*uint32(cellsBit))} {
			if again := ray; tree.Any(&again, h) != hit {
				t.Fatalf("%+v: with the hint %d, Any is not %v", ray, *h, hit)
			}
		}
		found := tree.AppendOverlapping(nil, box)
		isTriangle := func(i uint32, tri geom.Triangle) bool { return tree.Triangle(i) == tri }
		if !slices.Equal(slices.Sorted(slices.Values(found)), indices) || !slices.EqualFunc(found, unpack(tree.AppendBatches(nil, box)), isTriangle) {
			t.Fatalf("%v overlaps %v, want %v", box, found, indices)
		}
		if hit {
			hits++
		}
	})
	if hits < 2000 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestKernelsEqualTheirPortableVersions(t *testing.T) {
	eachQuery(t, func(tree *Tree, ray Ray, box geom.Box) {
		for _, anyHit := range []bool{false, true} {
			// The last node of a tree with height fields is often a patch.
			last := slices.Max(tree.nodes[len(tree.nodes)-1].children[:])
			for _, start := range []ref{root, leafBit | ref(tree.leafOffsets[len(tree.leafOffsets)/2]), last} {
				got, want := ray, ray
				tree.cast(&got, start, anyHit)
				tree.castPortable(&want, start, anyHit, &Work{})
				if got != want || math.Float32bits(got.Limit) != math.Float32bits(want.Limit) {
					t.Fatalf("%+v gives %+v, and the portable version %+v", ray, got, want)
				}
			}
		}
		got := search{box: box, batch: &Batch{}}
		want := search{box: box, batch: &Batch{}}
		for more := true; more; {
			more = tree.advance(&got)
			if more != tree.advancePortable(&want, &Work{}) ||
				more && (got.leaf != want.leaf || got.depth != want.depth || got.lanes != want.lanes) {
				t.Fatalf("%v stops at %+v, and the portable version at %+v", box, got, want)
			}
		}
	})
}

func TestManyRaysGoAsFarAsEachAlone(t *testing.T) {
	var last *Tree
	var rays, want []Segment
	count := 1
	eachQuery(t, func(tree *Tree, ray Ray, _ geom.Box) {
		if tree != last {
			last = tree
			rays = rays[:0]
			want = want[:0]
		}
		rays = append(rays, Segment{Origin: ray.Origin, Direction: ray.Direction, Limit: ray.Limit})
		tree.castPortable(&ray, root, false, &Work{})
		want = append(want, Segment{Origin: ray.Origin, Direction: ray.Direction, Limit: ray.Limit})
		if len(rays) < count {
			return
		}
		tree.Shorten(rays)
		if !slices.Equal(rays, want) {
			t.Fatalf("got %v, want %v", rays, want)
		}
		rays = rays[:0]
		want = want[:0]
		count = count%150 + 1
	})
}

// A file may hold any shape. In this one every level leaves a leaf waiting on the stack.
func TestTheDeepestTreeFitsTheStack(t *testing.T) {
	for depth := range maxDepth {
		checkDepth(t, depth+1)
	}
}

func checkDepth(t *testing.T, depth int) {
	t.Helper()
	var mesh Mesh
	var shape Shape
	for i := range uint32(depth) {
		x := float32(i)
		mesh.Vertices = append(mesh.Vertices, geom.V(x, -1, -1), geom.V(x, 1, -1), geom.V(x, -1, 1))
		mesh.Corners = append(mesh.Corners, [3]uint32{3 * i, 3*i + 1, 3*i + 2})
		shape = append(shape, shapeInner, 1, 0, 0, 0, 0, 0, 0)
	}
	mesh.Corners = append(mesh.Corners, mesh.Corners[0])
	shape[len(shape)-width] = 1
	tree, err := New(mesh, shape)
	if err != nil {
		t.Fatal(err)
	}
	miss := Ray{Origin: geom.V(-1, 0.9, 0.9), Direction: geom.V(1, 0, 0), Limit: 100}
	hit := Ray{Origin: geom.V(-1, -0.5, -0.5), Direction: geom.V(1, 0, 0), Limit: 100}
	if found := tree.AppendOverlapping(nil, tree.Bounds); tree.Nearest(&miss) || !tree.Nearest(&hit) || hit.Triangle != 0 || len(found) != depth+1 {
		t.Errorf("got %+v, %+v and %v", miss, hit, found)
	}
	rays := slices.Repeat([]Segment{{Origin: miss.Origin, Direction: miss.Direction, Limit: 100}, {Origin: hit.Origin, Direction: hit.Direction, Limit: 100}}, 50)
	tree.Shorten(rays)
	if !slices.Equal(rays, slices.Repeat(rays[:2], 50)) || rays[0].Limit != 100 || rays[1].Limit != 1 {
		t.Errorf("at a depth of %d: %v", depth, rays)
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
		"the tree is deeper than 64 levels":                    slices.Repeat(node(shapeInner), 1000),
	} {
		if _, err := New(mesh, shape); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestABadListOfPatchesIsRefused(t *testing.T) {
	field := heightfield.Grid{Columns: 10, Rows: 2, ColumnStep: geom.Vec3d{X: 1}, RowStep: geom.Vec3d{Z: 1}, Heights: make([]float32, 20)}
	for want, c := range map[string]struct {
		children int
		patches  []uint32
	}{
		"the tree has more patches of height field than it lists":           {2, []uint32{0}},
		"the tree has fewer patches of height field than it lists":          {1, []uint32{0, 1}},
		"the tree lacks patch 0 of height field":                            {1, []uint32{1}},
		"the tree's patch 1 of height field does not exist, or comes twice": {2, []uint32{1, 1}},
		"the tree's patch 2 of height field does not exist, or comes twice": {2, []uint32{0, 2}},
	} {
		shape := append(slices.Repeat(Shape{shapePatch}, c.children), make(Shape, width-c.children)...)
		if _, err := New(Mesh{Fields: []heightfield.Grid{field}, Patches: c.patches}, shape); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
