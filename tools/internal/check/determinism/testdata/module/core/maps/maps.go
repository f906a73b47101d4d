package maps

import "os"

var Read = os.ReadFile

func Height(a, b, c float32) float32 {
	return a*b + c // want: fused
}
