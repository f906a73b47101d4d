// Package bvh is an eight-wide bounding volume hierarchy over a triangle mesh and height fields. It owns the tree's
// layout and the ray test; it knows nothing of files or capsules.
//
// Ties go to the lowest triangle index, and overlap queries list triangles in the tree's order. Each query
// has an AVX2 kernel, and a portable version that takes the same steps and gives the same bits.
package bvh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/heightfield"
)

const (
	width = 8

	// maxDepth bounds the kernels' stacks, which have one entry for each level.
	maxDepth = 64

	// padM widens every box, so that rounding in a box test cannot hide a hit that the triangle
	// test would find. It exceeds the spacing of float32 at the edge of the largest level.
	padM = 1.0 / 512
)

// A Shape describes a tree without its boxes: one byte for each of a node's eight children,
// nodes in depth-first order. A byte from 1 to 8 is a leaf that holds that many of the
// following triangles, and 254 is the next patch of a height field.
type Shape []byte

const (
	shapeEmpty = 0
	shapePatch = 254
	shapeInner = 255
)

var errTooDeep = fmt.Errorf("the tree is deeper than %d levels", maxDepth)

// A Mesh is triangles that share vertices, and height fields.
type Mesh struct {
	Vertices []geom.Vec3
	Corners  [][3]uint32
	// Fields must not be mirrored. Patches has the numbers of their patches, in the order of a Shape.
	Fields  []heightfield.Grid
	Patches []uint32
}

// Triangle returns the i-th triangle.
func (m *Mesh) Triangle(i uint32) geom.Triangle {
	c := &m.Corners[i]
	return geom.Triangle{A: m.Vertices[c[0]], B: m.Vertices[c[1]], C: m.Vertices[c[2]]}
}

// A ref is a node's index or, with leafBit, the offset of a leaf in Tree.leaves. With cellsBit too, it is the
// parentLink of a patch's leaf.
type ref uint32

const (
	root     ref = 0
	leafBit  ref = 1 << 31
	cellsBit ref = 1 << 30
)

// A parentLink says where a leaf or a node is in its parent: the parent's index times eight, plus a lane.
type parentLink uint32

func (t *Tree) parentOf(r ref) parentLink {
	switch {
	case r&cellsBit != 0:
		return parentLink(r &^ (leafBit | cellsBit))
	case r&leafBit != 0:
		return parentLink(t.leaf(r)[parentWord])
	}
	return t.nodes[r].parent
}

// A node fills four cache lines.
type node struct {
	boxes    block
	children [width]ref
	parent   parentLink
	patch    patch
}

func (n *node) isPatch() bool { return n.patch.columns != 0 }

// A Tree answers queries on a mesh. It is read-only, so any number of goroutines may share it.
type Tree struct {
	nodes []node
	// leaves holds every leaf, one after another. They have the only copy of the triangles.
	leaves []uint32
	// leafOffsets has, for every eighth triangle, the offset of its leaf.
	leafOffsets []uint32
	depth       int
	ground

	Bounds geom.Box
	// Triangles counts those of the mesh.
	Triangles int
}

// Of returns the tree of a *level.Level. Package level sets it, and so keeps the tree out of its API.
var Of func(level any) *Tree

// New fits boxes to a shape. Boxes are never stored, so a file cannot hold wrong ones. The mesh must
// have at most 2²³ triangles, finite vertices and valid corners, and at most 2²² patches. The
// shape and the patches' order are checked.
func New(mesh Mesh, shape Shape) (*Tree, error) {
	count := len(mesh.Corners)
	t := &Tree{
		nodes:  make([]node, 0, len(shape)/width+len(mesh.Patches)),
		leaves: make([]uint32, 0, 7*count), leafOffsets: make([]uint32, 0, count/width+1), ground: newGround(&mesh),
	}
	f := fitter{t, mesh, shape, make([]bool, t.patches)}
	bounds, err := f.fit(1, 0)
	switch {
	case err != nil:
		return nil, err
	case len(f.shape) > 0:
		return nil, errors.New("the tree has unused nodes")
	case t.Triangles != count:
		return nil, fmt.Errorf("the tree holds %d of %d triangles", t.Triangles, count)
	}
	if err := f.checkPatches(); err != nil {
		return nil, err
	}
	// The kernels read a whole window, however few vertices the last leaf has.
	t.leaves = slices.Concat(t.leaves, make([]uint32, width))
	t.Bounds = bounds
	return t, nil
}

type fitter struct {
	*Tree
	mesh     Mesh
	shape    Shape // the nodes not yet read
	hasPatch []bool
}

func (f *fitter) fit(depth int, at parentLink) (geom.Box, error) {
	all := geom.EmptyBox()
	if depth > maxDepth {
		return all, errTooDeep
	}
	if len(f.shape) < width {
		return all, errors.New("the tree ends early")
	}
	f.depth = max(f.depth, depth)
	kinds, index := f.shape[:width], len(f.nodes)
	f.shape = f.shape[width:]
	f.nodes = append(f.nodes, node{parent: at})
	for i, kind := range kinds {
		box, child := geom.EmptyBox(), ref(len(f.nodes))
		switch {
		case kind == shapeEmpty:
			child = root // the root is never a child, so this means none
		case kind == shapeInner:
			var err error
			if box, err = f.fit(depth+1, parentLink(index*width+i)); err != nil {
				return all, err
			}
		case kind == shapePatch:
			var err error
			if box, err = f.fitPatch(depth+1, parentLink(index*width+i)); err != nil {
				return all, err
			}
		case kind > width || f.Triangles+int(kind) > len(f.mesh.Corners):
			return all, fmt.Errorf("node %d of the tree names triangles that do not exist", index)
		default:
			child = leafBit | ref(len(f.leaves))
			box = f.addLeaf(parentLink(index*width+i), f.mesh.Vertices, f.mesh.Corners[f.Triangles:][:kind])
		}
		padded, n := box.Grown(padM), &f.nodes[index]
		n.boxes.set(uint(i), &padded)
		n.children[i] = child
		all = all.Union(box)
	}
	return all, nil
}

// Shape returns what New needs, with Mesh, to make this tree again.
func (t *Tree) Shape() Shape {
	shape := make(Shape, 0, len(t.nodes)*width)
	for i := range t.nodes {
		if t.nodes[i].isPatch() {
			continue
		}
		for _, child := range t.nodes[i].children {
			switch {
			case child&leafBit != 0:
				shape = append(shape, byte(t.leaf(child).count()))
			case child == root:
				shape = append(shape, shapeEmpty)
			case t.nodes[child].isPatch():
				shape = append(shape, shapePatch)
			default:
				shape = append(shape, shapeInner)
			}
		}
	}
	return shape
}

// Mesh returns the triangles, with each distinct vertex once, in order of first use, and the height fields.
func (t *Tree) Mesh() Mesh {
	mesh := Mesh{Corners: make([][3]uint32, 0, t.Triangles), Fields: t.Fields()}
	for i := range t.nodes {
		if n := &t.nodes[i]; n.isPatch() {
			mesh.Patches = append(mesh.Patches, t.numberOf(&n.patch))
		}
	}
	indexOf := make(map[[3]uint32]uint32, t.Triangles/2)
	for l := leaf(t.leaves); len(mesh.Corners) < t.Triangles; l = l.next() {
		var known [3 * width]uint32 // the index plus one of each of the leaf's vertices
		for lane := range l.count() {
			var corners [3]uint32
			for corner := range corners {
				slot := l.slot(corner, lane)
				if known[slot] == 0 {
					v := l.vertex(slot)
					key := bitsOf(v)
					known[slot] = indexOf[key]
					if known[slot] == 0 {
						mesh.Vertices = append(mesh.Vertices, v)
						known[slot] = uint32(len(mesh.Vertices))
						indexOf[key] = uint32(len(mesh.Vertices))
					}
				}
				corners[corner] = known[slot] - 1
			}
			mesh.Corners = append(mesh.Corners, corners)
		}
	}
	return mesh
}

// Triangle returns the i-th triangle.
func (t *Tree) Triangle(i uint32) geom.Triangle {
	switch {
	case int(i) >= t.Triangles+t.FieldTriangles:
		panic("bvh: no such triangle")
	case int(i) >= t.Triangles:
		return t.fieldTriangle(i)
	}
	l := leaf(t.leaves[t.leafOffsets[i/width]:])
	for i >= l.first()+l.count() {
		l = l.next()
	}
	return l.triangle(i - l.first())
}

// Work counts the nodes and leaves that queries visit. Unlike a time, it is the same on every machine.
type Work struct{ Nodes, Leaves int }
