// Package geom holds the arithmetic that determinism rests on: vectors, angles, quantization and
// random numbers that give the same bits on every platform.
//
// Go may fuse a product into a following sum, and does so on some targets only. An explicit
// conversion forbids it, so every product here is written T(a*b). Simulation code must do the
// same, or use these functions.
//
// Units are metres and seconds. Y is up and the axes are right-handed, as in Godot.
package geom

import "math"

// Float is either width of floating-point number.
type Float interface{ float32 | float64 }

// A Vector is a point or a direction.
type Vector[T Float] struct{ X, Y, Z T }

// Vec3 is the vector of stored state.
type Vec3 = Vector[float32]

// Vec3d is the vector of intermediate results that need more precision.
type Vec3d = Vector[float64]

// V returns a Vec3.
func V(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Add returns a + b.
func (a Vector[T]) Add(b Vector[T]) Vector[T] { return Vector[T]{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vector[T]) Sub(b Vector[T]) Vector[T] { return Vector[T]{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a Vector[T]) Neg() Vector[T] { return Vector[T]{-a.X, -a.Y, -a.Z} }

// Scale returns a * s.
func (a Vector[T]) Scale(s T) Vector[T] { return Vector[T]{T(a.X * s), T(a.Y * s), T(a.Z * s)} }

// AddScaled returns a + b*s.
func (a Vector[T]) AddScaled(b Vector[T], s T) Vector[T] {
	return Vector[T]{a.X + T(b.X*s), a.Y + T(b.Y*s), a.Z + T(b.Z*s)}
}

// Lerp returns a at t = 0 and b at t = 1.
func (a Vector[T]) Lerp(b Vector[T], t T) Vector[T] {
	return Vector[T]{a.X + T((b.X-a.X)*t), a.Y + T((b.Y-a.Y)*t), a.Z + T((b.Z-a.Z)*t)}
}

// Dot returns the dot product.
func (a Vector[T]) Dot(b Vector[T]) T { return T(a.X*b.X) + T(a.Y*b.Y) + T(a.Z*b.Z) }

// Cross returns the cross product.
func (a Vector[T]) Cross(b Vector[T]) Vector[T] {
	return Vector[T]{T(a.Y*b.Z) - T(a.Z*b.Y), T(a.Z*b.X) - T(a.X*b.Z), T(a.X*b.Y) - T(a.Y*b.X)}
}

// Length returns the Euclidean length.
func (a Vector[T]) Length() T {
	return T(math.Sqrt(float64(T(a.X*a.X) + T(a.Y*a.Y) + T(a.Z*a.Z))))
}

// Unit returns a scaled to length 1, or the zero vector if a has no length.
func (a Vector[T]) Unit() Vector[T] {
	length := a.Length()
	if length == 0 {
		return Vector[T]{}
	}
	return a.Scale(1 / length)
}

// Flat returns a without its vertical part.
func (a Vector[T]) Flat() Vector[T] { return Vector[T]{a.X, 0, a.Z} }

// Raised returns a moved up by dy.
func (a Vector[T]) Raised(dy T) Vector[T] { return Vector[T]{a.X, a.Y + dy, a.Z} }

// Min returns the least of each component.
func (a Vector[T]) Min(b Vector[T]) Vector[T] {
	if b.X < a.X {
		a.X = b.X
	}
	if b.Y < a.Y {
		a.Y = b.Y
	}
	if b.Z < a.Z {
		a.Z = b.Z
	}
	return a
}

// Max returns the greatest of each component.
func (a Vector[T]) Max(b Vector[T]) Vector[T] {
	if b.X > a.X {
		a.X = b.X
	}
	if b.Y > a.Y {
		a.Y = b.Y
	}
	if b.Z > a.Z {
		a.Z = b.Z
	}
	return a
}

// Axis returns X, Y or Z for 0, 1 or 2.
func (a Vector[T]) Axis(i int) T {
	switch i {
	case 0:
		return a.X
	case 1:
		return a.Y
	}
	return a.Z
}

// Within reports whether every component lies in [-limit, limit]. NaN does not.
func (a Vector[T]) Within(limit T) bool {
	return a.X >= -limit && a.X <= limit && a.Y >= -limit && a.Y <= limit && a.Z >= -limit && a.Z <= limit
}

// Wide returns a in 64 bits.
func (a Vector[T]) Wide() Vec3d { return Vec3d{float64(a.X), float64(a.Y), float64(a.Z)} }

// Narrow returns a rounded to 32 bits.
func (a Vector[T]) Narrow() Vec3 { return Vec3{float32(a.X), float32(a.Y), float32(a.Z)} }

// Sqrt is correctly rounded, and so the same everywhere.
func Sqrt[T Float](x T) T { return T(math.Sqrt(float64(x))) }

// Clamp returns the value in [low, high] nearest to x, and low for NaN.
func Clamp[T Float](x, low, high T) T {
	if x > high {
		return high
	}
	if x >= low {
		return x
	}
	return low
}
