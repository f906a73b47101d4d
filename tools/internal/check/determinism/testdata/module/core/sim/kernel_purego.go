//go:build purego

package sim

func OnlyInPureGo(a, b, c float32) float32 {
	return a*b + c // want: fused
}
