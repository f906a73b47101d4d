package client

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// InterpolationDelay is how far behind the newest snapshot others are drawn: two intervals,
	// so that one lost snapshot leaves no gap.
	InterpolationDelay = 100 * time.Millisecond

	// easeHalfLife is how fast a correction fades from the view.
	easeHalfLife = 40 * time.Millisecond
	// easeLimitM is the largest correction to ease; a camera that glides further passes through walls.
	easeLimitM = 2
	// easedM is where an ease ends, so that the view comes to rest on the exact position.
	easedM = 1e-4
)

// A View is what to draw for one rendered frame.
type View struct {
	// Local is the predicted player. Feet lies between the last two ticks, and eases over corrections.
	Local sim.Player
	// Eye is where the camera belongs.
	Eye geom.Vec3
	// RespawnIn is how long a dead local player still waits.
	RespawnIn time.Duration
	// Others is in slot order.
	Others []Other
}

// An Other is another player, as they were a moment ago.
type Other struct {
	ID             sim.ID
	Team           sim.Team
	Feet, Velocity geom.Vec3
	Yaw, Pitch     geom.Angle

	Alive, Grounded, Sprinting, Reloading bool
}

// A viewer keeps what passes from one View to the next.
type viewer struct {
	view View
	// clock says when each tick's snapshot arrives, at the earliest.
	clock clock
	// The last view showed the moment fraction ticks after older, as a blend of older and the
	// snapshot span ticks after it.
	older    sim.Tick
	fraction float64
	blend    sim.Sight
	// shots is each slot's count of rounds when it was last drawn.
	shots [sim.MaxPlayers]shotCount
	views uint64

	offset   geom.Vec3
	offsetAt time.Duration
}

func (v *viewer) start(now time.Duration, tick sim.Tick) {
	v.clock.start(now, tick, now)
	v.clock.observe(tick, now)
	v.older = tick
}

// View returns what to draw, valid until the next call. It is empty until Playing, and stays as
// it was once Closed. Shots hit what the last View showed, so call it once for each rendered frame.
func (s *Session) View(now time.Duration) *View {
	v, p := &s.viewer, &s.predictor
	if s.state != Playing {
		return &v.view
	}
	newest := p.history.Newest()
	local := *p.player(newest)
	if previous := p.history.At(newest.Tick - 1); previous != nil && p.player(previous).Life == local.Life {
		elapsed := geom.Clamp(float32(p.clock.ticksSince(newest.Tick, now)), 0, 1)
		if from := p.player(previous).Feet; from != local.Feet {
			local.Feet = from.Lerp(local.Feet, elapsed)
		}
	}
	if v.fade(now); v.offset != (geom.Vec3{}) {
		local.Feet = local.Feet.Add(v.offset)
	}
	v.view.Local, v.view.Eye, v.view.RespawnIn = local, s.world.Eye(local.Feet), 0
	if !local.Alive() {
		v.view.RespawnIn = sim.Duration(int64(s.world.RespawnTicks(&local)))
	}
	s.interpolate(now)
	return &v.view
}

// ease hides a change in the prediction behind an offset that fades. A teleport snaps.
func (v *viewer) ease(now time.Duration, before, after *sim.Player) {
	v.fade(now)
	if v.offset = v.offset.Add(before.Feet.Sub(after.Feet)); before.Life != after.Life || v.offset.Length() > easeLimitM {
		v.offset = geom.Vec3{}
	}
}

func (v *viewer) fade(now time.Duration) {
	if v.offset != (geom.Vec3{}) {
		v.offset = v.offset.Scale(float32(math.Exp2(-float64(now-v.offsetAt) / float64(easeHalfLife))))
	}
	if v.offsetAt = now; v.offset.Within(easedM) {
		v.offset = geom.Vec3{}
	}
}

// sight names the last view, for the input of a tick.
func (v *viewer) sight(tick sim.Tick) sim.Sight {
	sight := v.blend
	sight.Age = uint8(min(max(tick.Since(v.older), 0), sim.MaxRewind))
	return sight.Clamped()
}
