package sim

import "github.com/salient-net/salient/core/geom"

// Limits of lag compensation, in ticks.
const (
	// MaxRewind covers a 250 ms round trip, 100 ms of interpolation, the input buffer and a few
	// lost snapshots. A longer window lets a slow client hit those who have long been in cover.
	MaxRewind = poseHistoryTicks - 1
	// MaxViewSpan is how far apart the snapshots of a Sight may be. Blending over more would
	// put a player where they never were.
	MaxViewSpan = 15
	// MaxExtrapolation is how far a Sight may run past its newer snapshot. With more, a player who
	// has stopped at a wall would be drawn through it.
	MaxExtrapolation = 6

	poseHistoryTicks = 40
)

// FullBlend is the Blend of a sight that shows its newer snapshot.
const FullBlend = 256

// A ViewTime names what a player saw of everything else: a blend of two snapshots. A client that lost
// a snapshot drew a pose that differs from the true one, and this lets the server rebuild it.
// The zero value is the present.
type ViewTime struct {
	// Age is how many ticks before the input the older snapshot is, and Span how many after that
	// the newer one is.
	Age, Span uint8
	// Known is how many ticks after the older snapshot the one is that the client predicted from.
	Known uint8
	// Blend is the way from the older to the newer. Beyond FullBlend it extrapolates.
	Blend uint16
	// ClaimedTarget is one more than the slot of the player whom the round was seen to hit, or zero. If it does,
	// no other player stops it: the client may not have been told of them yet.
	ClaimedTarget uint16 `column:"Mark"`
}

// Clamped returns the nearest sight within the limits.
func (s ViewTime) Clamped() ViewTime {
	s.clamp()
	return s
}

func (s *ViewTime) clamp() {
	s.Age = min(s.Age, MaxRewind)
	s.Span = min(s.Span, s.Age, MaxViewSpan)
	s.Known = min(s.Known, s.Age, MaxViewSpan)
	if s.Span == 0 {
		s.Blend = 0
	} else if s.Blend > FullBlend {
		s.Blend = min(s.Blend, FullBlend*uint16(min(s.Span+MaxExtrapolation, s.Age))/uint16(s.Span))
	}
}

func (s *ViewTime) extrapolates() bool { return s.Blend > FullBlend }

// Share is Blend as a fraction.
func (s ViewTime) Share() float32 { return float32(float32(s.Blend) / FullBlend) }

// SeenYawBits is how exactly others see where a player faces.
const SeenYawBits = 9

// Between returns the figure that the sight shows, given those in its two snapshots. Clients draw
// with it and the server rewinds with it, so they agree to the bit.
func (s ViewTime) Between(older, newer Figure) Figure {
	blended := newer
	if s.Blend < FullBlend {
		blended = older
		blended.Yaw = older.Yaw.Lerp(newer.Yaw, s.Share())
	}
	feet := older.Feet.Lerp(newer.Feet, s.Share())
	blended.Feet, blended.interpolationOffset = feet, feet.Sub(blended.Feet)
	return blended
}

// Posed is Between for an entity.
func (s ViewTime) Posed(older, newer *Entity) Entity {
	e := *older
	e.Position = older.Position.Lerp(newer.Position, s.Share())
	if older.Rotation != newer.Rotation {
		e.Rotation = older.Rotation.Lerp(newer.Rotation, s.Share())
	}
	return e
}

// moverPredictionRangeM is how near a mover's path a player must be to see it ahead of the server.
const moverPredictionRangeM = 6

// isPredicted reports whether a player sees a solid as predicted, and not a moment in the past: what
// they drive or stand on, and the movers that they could walk into.
func (w *World) isPredicted(p *Player, e *Entity) bool {
	if e.Kind != Mover {
		return e.ID == p.Carrier || e.ID == p.Vehicle && p.Seat == 0
	}
	m := &w.level.Fixtures().Movers[e.Fixture]
	path := geom.EmptyBox().With(m.Center).With(m.Center.Add(m.Travel))
	return path.Nearest(p.Feet).Sub(p.Feet).Within(moverPredictionRangeM + m.Half.Length() + m.Hinge.Length())
}

// ringIndex returns where a moment some ticks ago is in a ring that is indexed by Age.
func (f *Frame) ringIndex(ticks uint8) uint32 {
	return (f.Age%poseHistoryTicks + poseHistoryTicks - uint32(ticks)) % poseHistoryTicks
}
