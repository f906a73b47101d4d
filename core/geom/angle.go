package geom

import "math"

// An Angle counts 65,536ths of a turn, so it wraps by itself and crosses the wire exactly.
//
// As a yaw, 0 looks along -Z and the angle grows to the left. As a pitch, it is read as signed
// and grows upward.
type Angle uint16

// Parts of a turn.
const (
	QuarterTurn Angle = 1 << 14
	HalfTurn    Angle = 1 << 15
)

const radiansPerUnit = 2 * math.Pi / (1 << 16)

// Radians returns the nearest Angle, and 0 for NaN and values too large to hold one.
func Radians(r float64) Angle {
	units := math.Floor(float64(r/radiansPerUnit) + 0.5)
	if !(math.Abs(units) < 1<<52) {
		return 0
	}
	return Angle(int64(units))
}

// Degrees returns the nearest Angle.
func Degrees(d float32) Angle { return Radians(float64(float64(d) * (math.Pi / 180))) }

// Signed returns a in [-32768, 32767].
func (a Angle) Signed() int32 { return int32(int16(a)) }

// Radians returns a in [-π, π).
func (a Angle) Radians() float64 { return float64(float64(a.Signed()) * radiansPerUnit) }

// Lerp turns from a (t = 0) to b (t = 1) the short way round.
func (a Angle) Lerp(b Angle, t float32) Angle {
	return a + Angle(Round(float32(float32((b-a).Signed())*t)))
}

// SinCos returns the sine and cosine of a, exact at the quarter turns.
func (a Angle) SinCos() (sin, cos float32) {
	quadrant := (a + QuarterTurn/2) / QuarterTurn
	x := (a - quadrant*QuarterTurn).Radians()
	xx := float64(x * x)
	// Taylor series: within ±π/4 the first omitted terms are below float32's precision.
	s := float32(x * (1 + float64(xx*(-1.0/6+float64(xx*(1.0/120+float64(xx*(-1.0/5040+float64(xx*(1.0/362880))))))))))
	c := float32(1 + float64(xx*(-0.5+float64(xx*(1.0/24+float64(xx*(-1.0/720+float64(xx*(1.0/40320)))))))))
	switch int(quadrant) {
	case 0:
		return s, c
	case 1:
		return c, -s
	case 2:
		return -s, -c
	}
	return -c, s
}

// Atan2 returns the angle whose sine and cosine are in the ratio y to x, and 0 for the origin.
func Atan2(y, x float32) Angle {
	ay, ax := math.Abs(float64(y)), math.Abs(float64(x))
	var a Angle
	switch {
	case ay > ax:
		a = QuarterTurn - atan(ax/ay)
	case ax > 0:
		a = atan(ay / ax)
	}
	if x < 0 {
		a = HalfTurn - a
	}
	if y < 0 {
		a = -a
	}
	return a
}

// atan takes a ratio in [0, 1].
func atan(ratio float64) Angle {
	// Halving the angle brings it under π/8, where five terms are good to a tenth of a unit.
	x := ratio / (1 + math.Sqrt(1+float64(ratio*ratio)))
	xx := float64(x * x)
	return Radians(float64(x * (2 + float64(xx*(-2.0/3+float64(xx*(2.0/5+float64(xx*(-2.0/7+float64(xx*(2.0/9)))))))))))
}

// Direction returns the unit vector that a yaw and a pitch look along.
func Direction(yaw, pitch Angle) Vec3 {
	sinYaw, cosYaw := yaw.SinCos()
	sinPitch, cosPitch := pitch.SinCos()
	return V(-float32(sinYaw*cosPitch), sinPitch, -float32(cosYaw*cosPitch))
}

// Aim returns the yaw and pitch that look along v.
func Aim(v Vec3) (yaw, pitch Angle) { return Atan2(-v.X, -v.Z), Atan2(v.Y, v.Flat().Length()) }
