// Package unitcheck looks for signs that a level was exported in the wrong unit, or with the wrong axis up. The
// file does not say, so these are warnings and never errors.
package unitcheck

import (
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// tallWallM is the limit on the upper quartile of the heights of vertical triangles. In three real levels
	// that is from 1.2 to 3.6 m, so a level in centimetres has over 100.
	tallWallM = 50
	// fewWalls is the number of vertical triangles below which there are too few to judge by, as they may be only a
	// fence round a field.
	fewWalls = 16
	// lowerShare is the most that a level's height is expected to be, as a share of its width and of its length.
	lowerShare = 2.0 / 3
	// aligned is the cosine of the angle within which a face looks along an axis.
	aligned = 0.95
)

// Warnings returns a sentence for each sign, with its remedy.
func Warnings(faces []level.Face) (warnings []string) {
	bounds := geom.EmptyBox()
	var facing [3]float64 // the area that looks along each axis
	for _, face := range faces {
		bounds = bounds.Union(face.Bounds())
		normal := face.Normal()
		for axis := range facing {
			if math.Abs(float64(normal.Axis(axis))) > aligned {
				facing[axis] += face.B.Sub(face.A).Wide().Cross(face.C.Sub(face.A).Wide()).Length()
			}
		}
	}
	size, up := bounds.Max.Sub(bounds.Min), 1
	if size.Z < lowerShare*min(size.X, size.Y) && facing[2] > max(facing[0], facing[1]) {
		up = 2
		warnings = append(warnings, fmt.Sprintf("it looks to have Z up, as it is %.4g m along Y and only %.4g m along Z; export it with Y up", size.Y, size.Z))
	}
	if heights := wallHeights(faces, up); len(heights) > fewWalls {
		slices.Sort(heights)
		if tall := heights[3*len(heights)/4]; tall > tallWallM {
			warnings = append(warnings, fmt.Sprintf(
				"it looks too large, as it is %.0f m across and a quarter of its walls are over %.0f m tall; give --scale 0.01 if it is in centimetres, or 0.001 for millimetres",
				max(size.X, size.Y, size.Z), tall))
		}
	}
	return warnings
}

func wallHeights(faces []level.Face, up int) (heights []float32) {
	for _, face := range faces {
		if normal := face.Normal(); normal != (geom.Vec3{}) && math.Abs(float64(normal.Axis(up))) < 1-aligned {
			bounds := face.Bounds()
			heights = append(heights, bounds.Max.Axis(up)-bounds.Min.Axis(up))
		}
	}
	return heights
}
