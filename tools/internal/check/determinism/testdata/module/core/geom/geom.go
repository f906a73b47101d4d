package geom

func Product(a, b float32) float32 { return a * b }

func Generic[T float32 | float64](a, b, c T) T {
	return a*b + c // want: fused
}

func RoundedGeneric[T float32 | float64](a, b, c T) T { return T(a*b) + c }

func NeverCalled(a, b, c float64) float64 {
	return c - a*b // want: fused
}
