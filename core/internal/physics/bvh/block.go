package bvh

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

// A block keeps eight boxes side by side, for the vector kernels: their least X, Y and Z, then their
// greatest.
type block [6][width]float32

// emptyBlock's boxes are inside out, and add nothing to a union.
var emptyBlock = func() (b block) {
	inf := float32(math.Inf(1))
	for lane := range uint(width) {
		b.set(lane, &geom.Box{Min: geom.V(inf, inf, inf), Max: geom.V(-inf, -inf, -inf)})
	}
	return b
}()

// appendEmpty appends room for a number of boxes.
func appendEmpty(blocks []block, boxes int) []block {
	for ; boxes > 0; boxes -= width {
		blocks = append(blocks, emptyBlock)
	}
	return blocks
}

func (b *block) set(lane uint, box *geom.Box) {
	b[0][lane] = box.Min.X
	b[1][lane] = box.Min.Y
	b[2][lane] = box.Min.Z
	b[3][lane] = box.Max.X
	b[4][lane] = box.Max.Y
	b[5][lane] = box.Max.Z
}

func (b *block) box(lane uint) geom.Box {
	return geom.Box{Min: geom.Vec3{X: b[0][lane], Y: b[1][lane], Z: b[2][lane]}, Max: geom.Vec3{X: b[3][lane], Y: b[4][lane], Z: b[5][lane]}}
}

func (b *block) grow(lane uint, box *geom.Box) {
	b[0][lane] = min(b[0][lane], box.Min.X)
	b[1][lane] = min(b[1][lane], box.Min.Y)
	b[2][lane] = min(b[2][lane], box.Min.Z)
	b[3][lane] = max(b[3][lane], box.Max.X)
	b[4][lane] = max(b[4][lane], box.Max.Y)
	b[5][lane] = max(b[5][lane], box.Max.Z)
}

func (b *block) overlapping(box *geom.Box) (lanes uint32) {
	for lane := range uint(width) {
		if box.Overlaps(b.box(lane)) {
			lanes |= 1 << lane
		}
	}
	return lanes
}
