// Package math32 has the names that the lint judges, so that its test needs no download.
package math32

import "math"

func Sin(x float32) float32  { return float32(math.Sin(float64(x))) }
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
