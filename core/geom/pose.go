package geom

// A Quat is a rotation quaternion. Any non-zero length works, so a quantized one need not be normalized.
type Quat struct{ X, Y, Z, W float32 }

// AxisAngle returns the right-handed rotation about a unit axis.
func AxisAngle(axis Vec3, a Angle) Quat {
	sin, cos := Angle(a.Signed() / 2).SinCos()
	v := axis.Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// YawQuat returns the rotation that turns -Z to a yaw.
func YawQuat(yaw Angle) Quat { return AxisAngle(V(0, 1, 0), yaw) }

func (q Quat) vector() Vec3 { return V(q.X, q.Y, q.Z) }

// Dot returns the dot product. q.Dot(q) is the squared length.
func (q Quat) Dot(r Quat) float32 { return q.vector().Dot(r.vector()) + float32(q.W*r.W) }

// Mul returns the rotation r, then q.
func (q Quat) Mul(r Quat) Quat {
	v := q.vector().Cross(r.vector()).AddScaled(r.vector(), q.W).AddScaled(q.vector(), r.W)
	return Quat{v.X, v.Y, v.Z, float32(q.W*r.W) - q.vector().Dot(r.vector())}
}

// mix returns q*a + r*b at unit length, or no rotation if that has no length.
func (q Quat) mix(a float32, r Quat, b float32) Quat {
	v := q.vector().Scale(a).AddScaled(r.vector(), b)
	w := float32(q.W*a) + float32(r.W*b)
	length := Sqrt(v.Dot(v) + float32(w*w))
	if length == 0 {
		return Quat{W: 1}
	}
	return Quat{v.X / length, v.Y / length, v.Z / length, w / length}
}

// Lerp turns from q (t = 0) to r (t = 1) the short way round, at a nearly even rate.
func (q Quat) Lerp(r Quat, t float32) Quat {
	if q.Dot(r) < 0 {
		return q.mix(1-t, r, -t)
	}
	return q.mix(1-t, r, t)
}

// Spun returns q after turning for a short time at an angular velocity, in radians a second.
func (q Quat) Spun(spin Vec3, seconds float32) Quat {
	return q.mix(1, Quat{spin.X, spin.Y, spin.Z, 0}.Mul(q), float32(seconds*0.5))
}

// A Pose is a position and three unit axes.
type Pose struct{ Origin, X, Y, Z Vec3 }

// NewPose returns the pose of a rotation at a position.
func NewPose(origin Vec3, q Quat) Pose {
	scale := 2 / max(q.Dot(q), 1e-12)
	axis := func(a Vec3) Vec3 {
		turn := q.vector().Cross(a).Scale(scale)
		return a.AddScaled(turn, q.W).Add(q.vector().Cross(turn))
	}
	return Pose{origin, axis(V(1, 0, 0)), axis(V(0, 1, 0)), axis(V(0, 0, 1))}
}

// Turn rotates a direction from the pose's local space to world space.
func (p *Pose) Turn(local Vec3) Vec3 {
	return p.X.Scale(local.X).AddScaled(p.Y, local.Y).AddScaled(p.Z, local.Z)
}

// Unturn undoes Turn.
func (p *Pose) Unturn(world Vec3) Vec3 { return V(world.Dot(p.X), world.Dot(p.Y), world.Dot(p.Z)) }

// World transforms a point from the pose's local space to world space.
func (p *Pose) World(local Vec3) Vec3 { return p.Origin.Add(p.Turn(local)) }

// Local undoes World.
func (p *Pose) Local(world Vec3) Vec3 { return p.Unturn(world.Sub(p.Origin)) }
