//go:build !purego

package sim

func kernel()

func OnlyOnAMD64(a, b, c float32) float32 {
	return a*b + c // want: fused
}
