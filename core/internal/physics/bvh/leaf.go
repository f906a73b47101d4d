package bvh

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A leaf is up to eight triangles, one to a lane, and whatever follows them in Tree.leaves:
//
//	word 0     leafMark, and the index of the first triangle
//	words 1-3  for corners A, B and C: three bits for each lane, and a top byte
//	word 4     its seat
//	then       the X of each vertex, each Y and each Z
//
// The three bits pick from a window of eight vertices, so one permutation loads a corner of every
// triangle, and a vertex that several share is stored about once. A's window starts at the first
// vertex, and its top byte is the number of vertices times eight, plus the last lane in use. The top
// bytes of B and C are where their windows start. Spare lanes repeat the last triangle.
type leaf []uint32

const (
	parentWord  = 4
	headerWords = 5
	// leafMark tells a leaf's first word from all others: as a coordinate it would be infinite or NaN.
	leafMark = 0xff800000
)

func (t *Tree) leaf(r ref) leaf { return t.leaves[r&^leafBit:] }

func (l leaf) first() uint32    { return l[0] &^ leafMark }
func (l leaf) count() uint32    { return l[1]>>24%width + 1 }
func (l leaf) vertices() uint32 { return l[1] >> 27 }
func (l leaf) next() leaf       { return l[headerWords+3*l.vertices():] }

// slot returns which of the leaf's vertices is a corner of a triangle.
func (l leaf) slot(corner int, lane uint32) uint32 {
	row := l[1+corner]
	if corner == 0 {
		row &= 1<<24 - 1
	}
	return row>>24 + row>>(3*lane%32)%width
}

func (l leaf) vertex(slot uint32) geom.Vec3 {
	at, n := headerWords+slot, l.vertices()
	return geom.Vec3{X: math.Float32frombits(l[at]), Y: math.Float32frombits(l[at+n]), Z: math.Float32frombits(l[at+2*n])}
}

func (l leaf) triangle(lane uint32) geom.Triangle {
	return geom.Triangle{A: l.vertex(l.slot(0, lane)), B: l.vertex(l.slot(1, lane)), C: l.vertex(l.slot(2, lane))}
}

func bitsOf(v geom.Vec3) [3]uint32 {
	return [3]uint32{math.Float32bits(v.X), math.Float32bits(v.Y), math.Float32bits(v.Z)}
}

// addLeaf appends a leaf of the next few triangles, and returns its bounds.
func (t *Tree) addLeaf(at parentLink, vertices []geom.Vec3, triangles [][3]uint32) geom.Box {
	var buffer [3 * width]uint32
	var rows [3]uint32
	listed, last := buffer[:0], len(triangles)-1
	for corner := range rows {
		listed, rows[corner] = appendWindow(listed, triangles, corner)
	}
	rows[0] |= uint32(len(listed)*width+last) << 24

	if len(t.leafOffsets)*width <= t.Triangles+last {
		t.leafOffsets = append(t.leafOffsets, uint32(len(t.leaves)))
	}
	t.leaves = append(t.leaves, leafMark|uint32(t.Triangles), rows[0], rows[1], rows[2], uint32(at))
	t.Triangles += len(triangles)
	var coordinates [3][3 * width]uint32
	box := geom.EmptyBox()
	for i, vertex := range listed {
		bits := bitsOf(vertices[vertex])
		coordinates[0][i] = bits[0]
		coordinates[1][i] = bits[1]
		coordinates[2][i] = bits[2]
		box = box.With(vertices[vertex])
	}
	for axis := range coordinates {
		t.leaves = append(t.leaves, coordinates[axis][:len(listed)]...)
	}
	return box
}

// appendWindow lists vertices until the last eight include the given corner of every triangle, and returns that
// corner's header word. It adds at most eight, as none is listed twice.
func appendWindow(listed []uint32, triangles [][3]uint32, corner int) (_ []uint32, row uint32) {
	for {
		start, pick := max(len(listed)-width, 0), 0
		row = uint32(start) << 24
		for lane := range width {
			if lane < len(triangles) {
				from := max(len(listed)-width, 0)
				vertex := triangles[lane][corner]
				pick = slices.Index(listed[from:], vertex)
				if pick < 0 {
					pick, listed = len(listed)-from, append(listed, vertex)
				}
			}
			row |= uint32(pick) << (3 * lane)
		}
		if max(len(listed)-width, 0) == start { // else the window has moved on, and some picks are wrong
			return listed, row
		}
	}
}
