// Package bvh is an eight-wide bounding volume hierarchy over an indexed triangle mesh. It owns
// the tree's layout and the ray test; it knows nothing of files, surfaces or capsules.
//
// No result depends on the shape of the tree: ties go to the lowest triangle index, and overlap
// queries list triangles in index order.
package bvh

import (
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/geom"
)

const (
	width = 8

	// maxDepth bounds the traversal stacks.
	maxDepth  = 24
	stackSize = (width-1)*maxDepth + 1

	// padM widens every box, so that rounding in a box test cannot hide a hit that the triangle
	// test would find. It exceeds the spacing of float32 at the edge of the largest level.
	padM = 1.0 / 512
)

// A Shape describes a tree without its boxes: one byte for each of a node's eight children,
// nodes in depth-first order. A byte from 1 to maxLeaf is a leaf that holds that many of the
// following triangles.
type Shape []byte

const (
	shapeEmpty = 0
	maxLeaf    = 8
	shapeInner = 255
)

// A Mesh is triangles that share vertices.
type Mesh struct {
	Vertices []geom.Vec3
	Corners  [][3]uint32
}

// Triangle returns the i-th triangle.
func (m *Mesh) Triangle(i uint32) geom.Triangle {
	c := &m.Corners[i]
	return geom.Triangle{A: m.Vertices[c[0]], B: m.Vertices[c[1]], C: m.Vertices[c[2]]}
}

// A ref is a node's index or, with leafBit, a run of triangles.
type ref uint32

const leafBit ref = 1 << 31

func leaf(first, count uint32) ref { return leafBit | ref(first<<3|(count-1)) }

func (r ref) triangles() (first, end uint32) {
	first = uint32(r&^leafBit) >> 3
	return first, first + uint32(r&7) + 1
}

// A node keeps its children's boxes side by side, for the vector kernels.
type node struct {
	sides    [6][width]float32 // least X, Y, Z, then greatest
	children [width]ref
}

func (n *node) set(i int, child ref, b geom.Box) {
	n.children[i] = child
	for axis := range 3 {
		n.sides[axis][i], n.sides[axis+3][i] = b.Min.Axis(axis), b.Max.Axis(axis)
	}
}

// A Tree answers queries on a mesh. It is read-only, so any number of goroutines may share it.
type Tree struct {
	Mesh
	Bounds geom.Box
	nodes  []node
}

// New fits boxes to a shape. Boxes are never stored, so a file cannot hold wrong ones. The
// mesh's corners must be valid indices; the shape is checked.
func New(mesh Mesh, shape Shape) (*Tree, error) {
	f := fitter{tree: &Tree{Mesh: mesh, nodes: make([]node, 0, len(shape)/width)}, shape: shape}
	bounds, err := f.fit(1)
	switch {
	case err != nil:
		return nil, err
	case len(f.shape) > 0:
		return nil, errors.New("the tree has unused nodes")
	case int(f.next) != len(mesh.Corners):
		return nil, fmt.Errorf("the tree holds %d of %d triangles", f.next, len(mesh.Corners))
	}
	f.tree.Bounds = bounds
	return f.tree, nil
}

type fitter struct {
	tree  *Tree
	shape Shape  // the nodes not yet read
	next  uint32 // the first triangle not yet in a leaf
}

func (f *fitter) fit(depth int) (geom.Box, error) {
	all := geom.EmptyBox()
	if depth > maxDepth {
		return all, fmt.Errorf("the tree is deeper than %d levels", maxDepth)
	}
	if len(f.shape) < width {
		return all, errors.New("the tree ends early")
	}
	kinds, index := f.shape[:width], len(f.tree.nodes)
	f.shape = f.shape[width:]
	f.tree.nodes = append(f.tree.nodes, node{})
	for i, kind := range kinds {
		box, child := geom.EmptyBox(), ref(len(f.tree.nodes))
		switch {
		case kind == shapeEmpty:
			child = 0
		case kind == shapeInner:
			var err error
			if box, err = f.fit(depth + 1); err != nil {
				return all, err
			}
		case kind > maxLeaf || int(f.next)+int(kind) > len(f.tree.Corners):
			return all, fmt.Errorf("node %d of the tree names triangles that do not exist", index)
		default:
			child = leaf(f.next, uint32(kind))
			for range kind {
				box = box.Union(f.tree.Triangle(f.next).Bounds())
				f.next++
			}
		}
		f.tree.nodes[index].set(i, child, box.Grown(padM))
		all = all.Union(box)
	}
	return all, nil
}

// Shape returns what New needs to make this tree again.
func (t *Tree) Shape() Shape {
	shape := make(Shape, 0, len(t.nodes)*width)
	for i := range t.nodes {
		for _, child := range t.nodes[i].children {
			switch first, end := child.triangles(); {
			case child&leafBit != 0:
				shape = append(shape, byte(end-first))
			case child == 0: // the root is no one's child
				shape = append(shape, shapeEmpty)
			default:
				shape = append(shape, shapeInner)
			}
		}
	}
	return shape
}
