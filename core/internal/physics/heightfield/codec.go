package heightfield

import (
	"errors"
	"math"
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
)

// Packed heights are whole numbers of steps of HeightGrid, in package bitio's exponential Golomb codes:
//
//	shift    every height is a multiple of 2^shift steps, and is divided by that
//	runs     the numbers of samples that are ground and holes by turns, ground first, until all are counted
//	errors   for each sample, row by row, how far it is from its prediction, with a sign
//
// The first two have order 0, and the order of an error follows the size of those before it; see recentErrors. A sample
// is predicted as left + above − above left, where what is outside the grid is zero. A hole takes the value of the
// sample before it.
const (
	// HeightGrid is the spacing of stored heights. Within the largest level, a float32 holds each exactly.
	HeightGrid geom.Grid = 4096

	maxShift = 24
	maxSteps = 1 << maxShift
)

var errDamaged = errors.New("its heights are damaged")

// recentErrors is 16 times the moving average of the zigzag-encoded errors so far. It starts as zero.
type recentErrors uint64

func (r recentErrors) order() int { return min(max(bits.Len64(uint64(r)), 5)-5, maxShift) }

func (r recentErrors) after(e int32) recentErrors { return r - r/16 + recentErrors(bitio.Fold(e)) }

// Pack returns a grid's heights, which must be on HeightGrid, as bytes.
func Pack(heights []float32, columns int) []byte {
	var all int32
	for _, y := range heights {
		if !IsHole(y) {
			all |= int32(y * float32(HeightGrid))
		}
	}
	shift := min(bits.TrailingZeros32(uint32(all)), maxShift)
	var w bitio.Writer
	w.Uint(uint32(shift), 0)
	writeRuns(&w, heights)
	var recent recentErrors
	var value int32
	above := make([]int32, columns)
	for ; len(heights) > 0; heights = heights[columns:] {
		var left, aboveLeft int32
		for column, y := range heights[:columns] {
			if !IsHole(y) {
				value = int32(y*float32(HeightGrid)) >> shift
			}
			e := value - (left + above[column] - aboveLeft)
			w.Int(e, recent.order())
			recent = recent.after(e)
			left, aboveLeft = value, above[column]
			above[column] = value
		}
	}
	return w.Bytes()
}

func writeRuns(w *bitio.Writer, heights []float32) {
	start, holes := 0, false
	for i, y := range heights {
		if IsHole(y) != holes {
			w.Uint(uint32(i-start), 0)
			start, holes = i, !holes
		}
	}
	w.Uint(uint32(len(heights)-start), 0)
}

// Unpack undoes Pack. It trusts nothing. Each sample takes at least a bit, so memory stays in proportion to the bytes.
func Unpack(packed []byte, columns, rows int) ([]float32, error) {
	r := bitio.NewReader(packed)
	shift := r.Uint(0)
	if r.Left() < columns*rows || shift > maxShift {
		return nil, errDamaged
	}
	heights := make([]float32, columns*rows)
	if !readRuns(&r, heights) {
		return nil, errDamaged
	}
	var recent recentErrors
	above := make([]int32, columns)
	for row := heights; len(row) > 0; row = row[columns:] {
		var left, aboveLeft int32
		for column := range above {
			e := r.Int(recent.order())
			recent = recent.after(e)
			value := left + above[column] - aboveLeft + e
			if value < -maxSteps>>shift || value > maxSteps>>shift {
				return nil, errDamaged
			}
			if !IsHole(row[column]) {
				row[column] = HeightGrid.Value(value << shift)
			}
			left, aboveLeft = value, above[column]
			above[column] = value
		}
	}
	if r.Finish() != nil {
		return nil, errDamaged
	}
	return heights, nil
}

// readRuns marks the holes, and reports whether the runs are valid. Only the first may be empty.
func readRuns(r *bitio.Reader, heights []float32) bool {
	for run := 0; len(heights) > 0; run++ {
		length := r.Uint(0)
		if uint64(length) > uint64(len(heights)) || length == 0 && run > 0 {
			return false
		}
		if run%2 == 1 {
			for i := range length {
				heights[i] = float32(math.NaN())
			}
		}
		heights = heights[length:]
	}
	return true
}
