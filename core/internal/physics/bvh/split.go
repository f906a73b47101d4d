package bvh

import (
	"math"

	"github.com/salient-net/salient/core/geom"
)

const (
	maxBins = 32
	// topWeight weighs the top of a box against its sides. In a shooter most rays are nearly horizontal.
	topWeight = 0.5
	// planGrid is the grid on which boxes are planned. Its step is the width that padding adds to a box.
	planGrid geom.Grid = 1 / (2 * padM)
)

// A gridBox is a box on planGrid. It uses integers, whose min and max need no branch.
type gridBox struct{ low, high [3]int32 }

var emptyGridBox = gridBox{[3]int32{math.MaxInt32, math.MaxInt32, math.MaxInt32}, [3]int32{math.MinInt32, math.MinInt32, math.MinInt32}}

func gridBoxOf(b geom.Box) (e gridBox) {
	for axis := range 3 {
		e.low[axis], e.high[axis] = planGrid.Index(b.Min.Axis(axis)), planGrid.Index(b.Max.Axis(axis))+1
	}
	return e
}

func (e *gridBox) add(o *gridBox) {
	e.low[0] = min(e.low[0], o.low[0])
	e.low[1] = min(e.low[1], o.low[1])
	e.low[2] = min(e.low[2], o.low[2])
	e.high[0] = max(e.high[0], o.high[0])
	e.high[1] = max(e.high[1], o.high[1])
	e.high[2] = max(e.high[2], o.high[2])
}

// center returns twice the box's centre along one axis.
func (e *gridBox) center(axis int) int32 { return e.low[axis] + e.high[axis] }

func (e *gridBox) addCenter(o *gridBox) {
	for axis := range 3 {
		e.low[axis], e.high[axis] = min(e.low[axis], o.center(axis)), max(e.high[axis], o.center(axis))
	}
}

// area is in proportion to the fraction of rays that meet the box.
func (e *gridBox) area() float32 {
	x := float32(e.high[0] - e.low[0])
	y := float32(e.high[1] - e.low[1])
	z := float32(e.high[2] - e.low[2])
	return float32(y*(x+z)) + float32(float32(x*z)*topWeight)
}

// An axisBins sorts centres into equal slices of one axis.
type axisBins struct {
	axis, count int
	low         int32
	scale       int64 // bins for each step, times 2³²
}

func (a axisBins) of(it *item) int { return int(int64(it.box.center(a.axis)-a.low) * a.scale >> 32) }

// partition reorders items so that their cheapest split lies at the returned index.
func partition(items []item, centers *gridBox) int {
	var best axisBins
	bestBin := 0
	bestCost := float32(0)
	bins := min(len(items), maxBins)
	for axis, low := range centers.low {
		a := axisBins{axis, bins, low, int64(bins) << 32 / int64(centers.high[axis]-low+1)}
		if bin, cost := cheapestSplit(items, a); bin > 0 && (bestBin == 0 || cost < bestCost) {
			best = a
			bestBin = bin
			bestCost = cost
		}
	}
	if bestBin == 0 {
		return len(items) / 2
	}
	middle := 0
	for i := range items {
		if best.of(&items[i]) < bestBin {
			items[i], items[middle] = items[middle], items[i]
			middle++
		}
	}
	return middle
}

// cheapestSplit returns the first bin of the upper side, or 0 if the items cannot be told apart.
func cheapestSplit(items []item, a axisBins) (bin int, cost float32) {
	var boxes [maxBins]gridBox
	var counts [maxBins]int
	total := 0
	for i := range a.count {
		boxes[i] = emptyGridBox
	}
	for i := range items {
		b := a.of(&items[i])
		boxes[b].add(&items[i].box)
		counts[b] += items[i].weight()
		total += items[i].weight()
	}
	box, n := emptyGridBox, 0
	// Counting whole leaves favours splits that leave them full.
	costUpTo := func(b int) float32 {
		box.add(&boxes[b])
		n += counts[b]
		return float32(box.area() * float32((n+width-1)/width))
	}
	var upper [maxBins]float32
	for i := a.count - 1; i > 0; i-- {
		upper[i] = costUpTo(i)
	}
	box, n = emptyGridBox, 0
	for i := 1; i < a.count; i++ {
		if c := costUpTo(i-1) + upper[i]; n > 0 && n < total && (bin == 0 || c < cost) {
			bin, cost = i, c
		}
	}
	return bin, cost
}
