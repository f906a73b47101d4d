package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim/decl"
)

// Lag compensation tests each shot against the world as its shooter saw it. Every input carries a ViewTime, which
// names that moment. Every frame carries the recent poses of the players (lag_compensation_players.go) and of the
// vehicles and movers (lag_compensation_entities.go). Hitscan interpolates those poses at the view time, exactly as
// the client did to draw them. Nothing is moved back and restored.

// Limits of lag compensation, in ticks.
const (
	// MaxRewind covers a 250 ms round trip, 100 ms of interpolation, the input buffer and a few
	// lost snapshots. A longer window lets a slow client hit those who have long been in cover.
	MaxRewind = poseHistoryTicks - 1
	// MaxViewSpan is how far apart the two snapshots of a ViewTime may be. Interpolating over more would put a player
	// where they never were.
	MaxViewSpan = 15
	// MaxExtrapolation is how far a ViewTime may run past its newer snapshot. With more, a player who has stopped at a
	// wall would be drawn through it.
	MaxExtrapolation = 6

	poseHistoryTicks = 40
)

// FullBlend is the Blend of a ViewTime that shows exactly its newer snapshot.
const FullBlend = 256

// A ViewTime is the moment that a player had on screen: an interpolation between two snapshots. It names both, because
// a client that lost a snapshot drew poses that differ from the true ones, and the server must rebuild what it drew.
// The zero value is the present.
type ViewTime struct {
	// Age is how many ticks before the input the older snapshot is, and Span how many after that
	// the newer one is.
	Age, Span uint8
	// Known is how many ticks after the older snapshot the client's prediction started.
	Known uint8
	// Blend runs from 0 at the older snapshot to FullBlend at the newer. Beyond FullBlend it extrapolates.
	Blend uint16
	// ClaimedTarget is the slot, plus one, of the player whom the client saw its bullet hit, or zero. If the bullet
	// does hit them, no other player blocks it, as the client may not have been told of that player yet.
	ClaimedTarget uint16 `column:"Mark"`
}

// Clamped returns the nearest view time within the limits.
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

// SeenYawBits is the precision to which snapshots quantize other players' yaws.
const SeenYawBits = 9

// Between interpolates a player's figure between the view time's two snapshots. Clients draw with it and the server
// rewinds with it, so they agree to the bit.
func (s ViewTime) Between(older, newer Figure) Figure {
	blended := newer
	if s.Blend < FullBlend {
		blended = older
		blended.Yaw = older.Yaw.Lerp(newer.Yaw, s.Share())
		blended.Lean += int8((int32(newer.Lean) - int32(older.Lean)) * int32(s.Blend) / FullBlend)
	}
	blended.Enclosed = older.Enclosed || newer.Enclosed
	feet := older.Feet.Lerp(newer.Feet, s.Share())
	blended.Feet, blended.interpolationOffset = feet, feet.Sub(blended.Feet)
	return blended
}

// Posed interpolates an entity's pose, as Between does for a player.
func (s ViewTime) Posed(older, newer *Entity) Entity {
	e := *older
	e.Position = older.Position.Lerp(newer.Position, s.Share())
	if older.Rotation != newer.Rotation {
		e.Rotation = older.Rotation.Lerp(newer.Rotation, s.Share())
	}
	s.BlendTurrets(&e, older, newer)
	return e
}

// moverPredictionRangeM is how near to a mover's path, or to an entity that is predicted when near, a player must be
// for their client to draw it predicted.
const moverPredictionRangeM = 6

// isPredicted reports whether a player's client draws an entity predicted, and not interpolated in the past. It
// predicts what the player drives or stands on, the movers that they could walk into, and what the game says.
func (w *World) isPredicted(id ID, p *Player, e *Entity) bool {
	if k := &w.kinds[e.Kind]; !k.Engine && k.Prediction != decl.Unpredicted {
		near := k.Prediction == decl.WhenNear && e.Position.Sub(p.Feet).Within(moverPredictionRangeM+w.shapeOf(e).RadiusM())
		return near || k.Prediction == decl.ByOwner && e.Owner == id
	}
	if e.Kind != Mover {
		return e.ID == p.Carrier || e.ID == p.Vehicle && p.Seat == 0
	}
	m := &w.level.Fixtures().Movers[e.Fixture]
	path := geom.EmptyBox().With(m.Center).With(m.Center.Add(m.Travel))
	return path.Nearest(p.Feet).Sub(p.Feet).Within(moverPredictionRangeM + m.Half.Length() + m.Hinge.Length())
}

// ringIndex returns the index, in a pose history, of the sample from some ticks ago.
func (f *Frame) ringIndex(ticks uint8) uint32 {
	return (f.Age%poseHistoryTicks + poseHistoryTicks - uint32(ticks)) % poseHistoryTicks
}
