package client

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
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
	// Usable is the mover or the vehicle that the use key would work on, or zero. A vehicle that has
	// only just appeared may not be in Entities yet.
	Usable sim.ID
	// Others is in slot order.
	Others []Other
	// Entities has the fields that clients are told. Those that the local player touches or has
	// launched are predicted, like Local; the rest are as they were a moment ago, like Others.
	Entities []sim.Entity
}

// An Other is another player, as they were a moment ago.
type Other struct {
	ID   sim.ID
	Team sim.Team
	sim.Figure
	Velocity geom.Vec3
	Pitch    geom.Angle
	Weapon   *rules.Weapon
	// Vehicle is the one that they have a Seat in, or zero.
	Vehicle sim.ID
	Seat    uint8

	Alive, Grounded, Sprinting, Reloading, Aiming, Climbing bool
}

func otherOf(world *sim.World, slot int, p *sim.Player) Other {
	return Other{
		ID: sim.NewID(slot, p.Generation), Team: p.Team, Figure: p.Figure(), Velocity: p.Velocity, Pitch: p.Pitch,
		Weapon: world.Weapon(p), Vehicle: p.Vehicle, Seat: p.Seat,
		Alive: p.Alive(), Grounded: p.Grounded, Sprinting: p.Sprinting,
		Reloading: p.ReloadTicks > 0, Aiming: p.AimTicks > 0, Climbing: p.Ladder != 0,
	}
}

// Fill makes v show a whole frame as it is, to the player in a slot. That serves a bot that plays
// with no network.
func (v *View) Fill(world *sim.World, f *sim.Frame, slot int) {
	v.showLocal(world, f, f.Players[slot])
	v.Others, v.Entities = v.Others[:0], append(v.Entities[:0], f.Entities...)
	for i := range f.Players {
		if p := &f.Players[i]; i != slot && p.Present() {
			v.Others = append(v.Others, otherOf(world, i, p))
		}
	}
}

func (v *View) showLocal(world *sim.World, f *sim.Frame, local sim.Player) {
	v.Local, v.Eye, v.RespawnIn, v.Usable = local, world.Eye(&local), 0, 0
	if !local.Alive() {
		v.RespawnIn = sim.Duration(int64(world.RespawnTicks(&local)))
	} else if e := world.Usable(f, &local); e != nil && local.Vehicle == 0 {
		v.Usable = e.ID
	}
}

// Entity returns the one with an id, or nil.
func (v *View) Entity(id sim.ID) *sim.Entity {
	for i := range v.Entities {
		if v.Entities[i].ID == id {
			return &v.Entities[i]
		}
	}
	return nil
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
	previous, elapsed := p.history.At(newest.Tick-1), geom.Clamp(float32(p.clock.ticksSince(newest.Tick, now)), 0, 1)
	if previous == nil || p.player(previous).Life != local.Life {
		previous = newest
	}
	if from := p.player(previous).Feet; from != local.Feet {
		local.Feet = from.Lerp(local.Feet, elapsed)
	}
	if v.fade(now); v.offset != (geom.Vec3{}) {
		local.Feet = local.Feet.Add(v.offset)
	}
	v.view.showLocal(s.world, newest, local)
	s.showPredicted(previous, newest, elapsed)
	s.interpolate(now)
	return &v.view
}

// showPredicted starts the view's Entities with those that are drawn from the prediction. Of the
// vehicles that is only the one under the player: the others' drivers cannot be foreseen.
func (s *Session) showPredicted(previous, newest *sim.Frame, elapsed float32) {
	view := &s.viewer.view
	view.Entities = view.Entities[:0]
	for _, e := range newest.Entities {
		ridden := e.ID == view.Local.Vehicle || e.ID == view.Local.Carrier
		if e.Kind == sim.Vehicle && !ridden {
			continue
		}
		if from := previous.Entity(e.ID); from != nil {
			e.Position, e.Rotation = between(from, &e, elapsed)
		}
		if e.Owner == s.predictor.alias() {
			e.Owner = s.predictor.id
		}
		if e.Kind == sim.Vehicle {
			e.Position = e.Position.Add(s.viewer.offset)
		}
		view.Entities = append(view.Entities, e)
	}
}

func between(from, to *sim.Entity, t float32) (geom.Vec3, geom.Quat) {
	if from.Rotation == to.Rotation {
		return from.Position.Lerp(to.Position, t), to.Rotation
	}
	return from.Position.Lerp(to.Position, t), from.Rotation.Lerp(to.Rotation, t)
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
