package sim

import "github.com/salient-net/salient/core/geom"

// Limits of lag compensation, in ticks.
const (
	// MaxRewind covers a 250 ms round trip, 100 ms of interpolation, the input buffer and a few
	// lost snapshots. A longer window lets a slow client hit those who have long been in cover.
	MaxRewind = trailTicks - 1
	// MaxSightSpan is how far apart the two snapshots of a Sight may be. Blending over more would
	// put a player where they never were.
	MaxSightSpan = 15

	trailTicks = 40
)

// A Sight names what a player saw of the others: a blend of two snapshots. A client that lost a
// snapshot drew a pose that differs from the true one, and this lets the server rebuild it.
// The zero value is the present.
type Sight struct {
	// Age is how many ticks before the input the older snapshot is, and Span how many after that
	// the newer one is.
	Age, Span uint8
	// Blend is the way from the older to the newer, in 256ths.
	Blend uint8
}

// Clamped returns the nearest sight within the limits.
func (s Sight) Clamped() Sight {
	s.Age = min(s.Age, MaxRewind)
	s.Span = min(s.Span, s.Age, MaxSightSpan)
	return s
}

// SeenYawBits is how exactly others see where a player faces.
const SeenYawBits = 11

// Between returns the figure that the sight shows, given those in its two snapshots. Clients draw
// with it and the server rewinds with it, so they agree to the bit.
func (s Sight) Between(older, newer Figure) Figure {
	t := float32(float32(s.Blend) / 256)
	return Figure{older.Feet.Lerp(newer.Feet, t), older.Yaw.Lerp(newer.Yaw, t), older.Stance}
}

// A trail is a ring of one player's recent figures, as snapshots show them, indexed by Frame.Age.
type trail [trailTicks]footprint

type footprint struct {
	feet geom.Vec3
	yaw  geom.Angle
	life uint8
	// stance is Player.Stance plus one while the player lives, else zero.
	stance Stance
}

func (m *footprint) figure() Figure { return Figure{m.feet, m.yaw, m.stance - 1} }

func (f *Frame) leaveTrail(slot int) {
	if slot >= len(f.trails) { // a client's prediction keeps none
		return
	}
	var mark footprint
	if p := &f.Players[slot]; p.Alive() {
		const step = 1 << (16 - SeenYawBits)
		mark = footprint{geom.Centimetres.Snap(p.Feet), (p.Yaw + step/2) / step * step, p.Life, p.Stance + 1}
	}
	f.trails[slot][f.Age%trailTicks] = mark
}

// seenAt returns how a clamped sight shows a player, unless that was in another life.
func (f *Frame) seenAt(slot int, s Sight) (_ Figure, there bool) {
	older := f.Age%trailTicks + trailTicks - uint32(s.Age)
	from, to := &f.trails[slot][older%trailTicks], &f.trails[slot][(older+uint32(s.Span))%trailTicks]
	if life := f.Players[slot].Life; from.stance == 0 || to.stance == 0 || from.life != life || to.life != life {
		return Figure{}, false
	}
	return s.Between(from.figure(), to.figure()), true
}
