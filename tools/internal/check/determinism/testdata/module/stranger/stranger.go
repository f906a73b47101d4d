// Package stranger is of a module that has not been vetted, so the lint reads it.
package stranger

import "math"

func Ease(x float64) float64 {
	return math.Exp(x) // want: math.Exp
}
