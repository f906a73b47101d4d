package sim

func OnlyOnARM64(a, b, c float32) float32 {
	return a*b + c // want: fused
}
