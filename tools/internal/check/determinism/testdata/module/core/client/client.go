// Package client is not part of the simulation, and may do as it likes.
package client

import "math"

func Ease(a, b, c float64) float64 { return a*b + math.Exp(c) }
