package sim

import (
	"time"

	"github.com/salient-net/salient/core/geom"
)

// TickRate is how many ticks there are in a second.
const TickRate = 60

// TickSeconds is how long a tick takes.
const TickSeconds float32 = 1.0 / TickRate

// A Tick numbers a frame. It wraps, so compare ticks with Since, never with < or >.
type Tick uint32

// Since returns how many ticks t is after earlier; negative if it is before.
func (t Tick) Since(earlier Tick) int { return int(int32(t - earlier)) }

// Add returns the tick that is n later.
func (t Tick) Add(n int) Tick { return t + Tick(n) }

// Duration returns how long a number of ticks takes, to the nanosecond. A tick is not a whole
// number of them, so adding up single ticks would drift.
func Duration(ticks int64) time.Duration {
	return time.Duration(ticks/TickRate)*time.Second + time.Duration(ticks%TickRate)*time.Second/TickRate
}

// TicksIn returns the whole number of ticks that is nearest to a time, from 0 to 65,535, as for a cooldown.
func TicksIn(seconds float32) uint16 {
	return uint16(geom.Round(geom.Clamp(float32(seconds*TickRate), 0, 1<<16-1)))
}

// ticksIn returns the nearest whole number of ticks, and at least one.
func ticksIn(seconds float32) uint32 {
	return uint32(max(geom.Round(float32(seconds*TickRate)), 1))
}

// approachAtRate moves an integer one tick towards a goal, at a rate of at least one a tick that may be fractional. It
// alternates between the two nearest whole steps, like Bresenham's line algorithm, and so needs no stored remainder.
func approachAtRate(value, goal int32, perTick float32) int32 {
	if value == goal {
		return goal
	}
	ticksLeft := float32(geom.Round(float32(max(goal-value, value-goal)) / perTick))
	step := geom.Round(float32(ticksLeft*perTick)) - geom.Round(float32((ticksLeft-1)*perTick))
	return approach(value, goal, step)
}
