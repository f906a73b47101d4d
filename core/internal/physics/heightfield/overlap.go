package heightfield

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

// A window is a rectangle of cells, from the first to the last on each axis.
type window struct{ first, last [2]int }

// under returns the cells that a box may be over. The box must overlap the field's bounds.
func (f *field) under(box *geom.Box) (w window) {
	left, right := float64(max(box.Min.X, f.bounds.Min.X)), float64(min(box.Max.X, f.bounds.Max.X))
	near, far := float64(max(box.Min.Z, f.bounds.Min.Z)), float64(min(box.Max.Z, f.bounds.Max.Z))
	x, z := float64((left+right)*0.5)-f.Corner.X, float64((near+far)*0.5)-f.Corner.Z
	for axis, perM := range &f.cellsPerM {
		middle := f.onAxis(axis, x, z)
		size := math.Abs(float64(perM[0]*(right-left))) + math.Abs(float64(perM[1]*(far-near)))
		half := float64(size*0.5) + f.pad
		w.first[axis] = max(int(middle-half), 0)
		w.last[axis] = min(int(middle+half), f.cells[axis]-1)
	}
	return w
}

// halvesWithin returns a bit for each triangle of a cell that is no hole, and is neither above nor below a box.
func (f *field) halvesWithin(column, row int, box *geom.Box) (halves uint) {
	near := f.Heights[row*f.Columns+column:][:2]
	far := f.Heights[(row+1)*f.Columns+column:][:2]
	low, high := min(near[1], far[0]), max(near[1], far[0])
	if min(low, near[0]) <= box.Max.Y && max(high, near[0]) >= box.Min.Y {
		halves = 1
	}
	if min(low, far[1]) <= box.Max.Y && max(high, far[1]) >= box.Min.Y {
		halves |= 2
	}
	return halves
}

// AppendOverlapping appends, in rising order, the index of every triangle that reaches into a box, and of some that
// only come near it.
func (s *Set) AppendOverlapping(indices []uint32, box geom.Box) []uint32 {
	s.eachOverlapping(&box, func(f *field) {
		w := f.under(&box)
		for row := w.first[1]; row <= w.last[1]; row++ {
			for column := w.first[0]; column <= w.last[0]; column++ {
				within := f.halvesWithin(column, row, &box)
				for half := range 2 {
					if within>>half&1 != 0 {
						indices = append(indices, f.index(column, row, half))
					}
				}
			}
		}
	})
	return indices
}

// AppendBatches is AppendOverlapping for the triangles themselves.
func (s *Set) AppendBatches(batches []bvh.Batch, box *geom.Box) []bvh.Batch {
	s.eachOverlapping(box, func(f *field) { batches = f.appendBatches(batches, box) })
	return batches
}

func (f *field) appendBatches(batches []bvh.Batch, box *geom.Box) []bvh.Batch {
	var q quad
	var batch *bvh.Batch
	lane := uint(0)
	w := f.under(box)
	for row := w.first[1]; row <= w.last[1]; row++ {
		for column := w.first[0]; column <= w.last[0]; column++ {
			within := f.halvesWithin(column, row, box)
			if within == 0 {
				continue
			}
			// Each cell takes two lanes, of which it may use only one.
			if lane == 0 {
				batches = append(batches, bvh.Batch{})
				batch = &batches[len(batches)-1]
			}
			f.quad(&q, column, row)
			q.put(batch, lane)
			batch.Lanes |= uint32(within) << lane
			lane = (lane + 2) % bvh.BatchSize
		}
	}
	return batches
}

// put stores a quad's two triangles in an even lane and the next.
func (q *quad) put(b *bvh.Batch, lane uint) {
	lane &= bvh.BatchSize - 2
	for corner := range b.Corners {
		first, second := &q[halves[0][corner]%4], &q[halves[1][corner]%4]
		axes := &b.Corners[corner]
		axes[0][lane], axes[0][lane|1] = first.X, second.X
		axes[1][lane], axes[1][lane|1] = first.Y, second.Y
		axes[2][lane], axes[2][lane|1] = first.Z, second.Z
	}
}
