package geom

// Random is a stream of pseudo-random numbers (SplitMix64) whose whole state is its value: any
// number seeds it, and a copy repeats it. It is not for secrets.
type Random uint64

// Uint64 returns the next 64 bits.
func (r *Random) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns an integer in [0, n), for n from 1 to 2³¹.
func (r *Random) Below(n int) int { return int((r.Uint64() >> 32) * uint64(n) >> 32) }

// Float returns a number in [0, 1).
func (r *Random) Float() float32 { return float32(float32(r.Uint64()>>40) / (1 << 24)) }

// Between returns a number from low to high.
func (r *Random) Between(low, high float32) float32 { return low + float32((high-low)*r.Float()) }

// Angle returns any angle.
func (r *Random) Angle() Angle { return Angle(r.Uint64() >> 48) }
