package sim

import "example.com/game/core/geom"

func Bare(a, b, c float32) float32 {
	return a*b + c // want: fused
}

func AcrossStatements(a, b, c float32) float32 {
	product := a * b
	return product + c // want: fused
}

func AcrossPackages(a, b, c float32) float32 {
	return geom.Product(a, b) + c // want: fused
}

func Negated(a, b, c float32) float32 {
	return a*b - c // want: fused
}

func Instances(a, b, c float32) (float32, float32) {
	return geom.Generic(a, b, c), geom.RoundedGeneric(a, b, c)
}

func Rounded(a, b, c float32) float32 { return float32(a*b) + c }

func Integers(a, b, c int) int { return a*b + c }
