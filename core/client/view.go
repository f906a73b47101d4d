package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// InterpolationDelay is how far behind the newest snapshot others are drawn: two intervals, so
// that one lost snapshot leaves no gap.
const InterpolationDelay = 100 * time.Millisecond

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
	// Others is those that the player could see or hear, and Markers all teammates, in slot order.
	Others  []Other
	Markers []Marker
	// Others are shown as they are Fraction of a tick after Tick, by the server's count.
	Tick     sim.Tick
	Fraction float32
	// Entities has the fields that clients are told. Those that the local player touches or has
	// launched are predicted, like Local; the rest are shown like Others.
	Entities []sim.Entity
}

// An Other is another player: as they were a moment ago or, if Predicted, as they should be now.
type Other struct {
	ID   sim.ID
	Team sim.Team
	sim.Figure
	Velocity geom.Vec3
	Pitch    geom.Angle
	// BodyTurn is how far the Figure's Yaw is from where they aim. It is zero unless they lie near a wall.
	BodyTurn geom.Angle
	// WallDistanceM is how far ahead of their shoulders a wall is, up to MaxWallDistanceM. Whatever is drawn
	// further out would show on its other side. Only Session.View measures it.
	WallDistanceM float32
	Weapon        *rules.Weapon
	// Vehicle is the one that they have a Seat in, or zero.
	Vehicle sim.ID
	Seat    uint8

	Alive, Grounded, Sprinting, Reloading, Aiming, Climbing bool
}

func otherOf(world *sim.World, slot int, p *sim.Player) Other {
	return Other{
		ID: sim.NewID(slot, p.Generation), Team: p.Team, Figure: p.Figure(), Velocity: p.Velocity, Pitch: p.Pitch, BodyTurn: p.BodyTurn,
		WallDistanceM: MaxWallDistanceM,
		Weapon:        world.Weapon(p), Vehicle: p.Vehicle, Seat: p.Seat,
		Alive: p.Alive(), Grounded: p.Grounded, Sprinting: p.Sprinting,
		Reloading: p.ReloadTicks > 0, Aiming: p.AimTicks > 0, Climbing: p.Ladder != 0,
	}
}

// Fill makes v show a whole frame as it is, to the player in a slot. That serves a bot that plays
// with no network.
func (v *View) Fill(world *sim.World, f *sim.Frame, slot int) {
	v.showLocal(world, f, f.Players[slot])
	v.Others = v.Others[:0]
	v.Entities = append(v.Entities[:0], f.Entities...)
	for i := range f.Players {
		if p := &f.Players[i]; i != slot && p.Present() {
			v.Others = append(v.Others, otherOf(world, i, p))
		}
	}
}

func (v *View) showLocal(world *sim.World, f *sim.Frame, local sim.Player) {
	v.Local = local
	v.Eye = world.Eye(&local)
	v.RespawnIn = 0
	v.Usable = 0
	if !local.Alive() {
		v.RespawnIn = sim.Duration(int64(world.RespawnTicks(&local)))
	} else if e := world.Usable(f, &local); e != nil {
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
	view  View
	focus focus
	// clock says when each tick's snapshot arrives, at the earliest.
	clock clock
	// The last view, at advancedAt, showed the moment fraction ticks after older, as a blend of older
	// and the next snapshot. With others predicted, the blend is of the last two ticks.
	advancedAt time.Duration
	older      sim.Tick
	fraction   float64
	blend      sim.ViewTime
	// poses is how each slot was last drawn, which differs from that for one whom a snapshot left out.
	poses [sim.MaxPlayers]pose
	// shots is each slot's count of rounds when it was last drawn.
	shots [sim.MaxPlayers]shotCount
	views uint64
	// marks grows to the highest slot that has had one.
	marks  []mark
	easing easing
	// walls is scratch space.
	walls []wall
}

func (v *viewer) start(now time.Duration, tick sim.Tick) {
	v.clock.start(now, tick, now)
	v.clock.observe(tick, now)
	v.older = tick
	v.advancedAt = now
}

// View returns what to draw, valid until the next call. It is empty until Playing, and stays as
// it was once Closed. Shots hit what the last View showed, so call it once for each rendered frame.
func (s *Session) View(now time.Duration) *View { return s.look(now, focus{drawn: true}) }

// Glance is a cheaper View, for a client that draws nothing. It has no Markers, gives no Shot
// events for others, and may leave out of Others those whom the player cannot hurt. Unless only is zero
// it may leave out everyone else too, and then no shot is seen to hit them: glance at all before firing.
func (s *Session) Glance(now time.Duration, only sim.ID) *View { return s.look(now, focus{only: only}) }

// A focus says how much of a view is wanted.
type focus struct {
	drawn bool
	only  sim.ID
}

func (s *Session) look(now time.Duration, wanted focus) *View {
	v, p := &s.viewer, &s.predictor
	if s.state != Playing {
		return &v.view
	}
	previous, newest, blend := p.moment(now)
	local := *p.player(newest)
	local.Feet = p.player(previous).Feet.Lerp(local.Feet, blend.Share())
	v.easing.fade(now)
	local.Feet = local.Feet.Add(v.easing.of(p.id))
	v.view.showLocal(s.world, newest, local)
	v.views++
	v.focus = wanted

	v.view.Others = v.view.Others[:0]
	v.view.Entities = v.view.Entities[:0]
	s.showPredicted(previous, newest, blend)
	if s.config.Others == Predicted {
		s.foresee(now, previous, newest, blend)
	} else {
		s.interpolate(now)
	}
	// Whichever way a vehicle is drawn, its seat is where the player is.
	if ride := v.view.Entity(local.Vehicle); ride != nil && !local.Driving() {
		v.view.Local.Feet = s.world.SeatOf(ride, local.Seat)
		v.view.Eye = s.world.Eye(&v.view.Local)
	}
	v.view.Markers = v.view.Markers[:0]
	if wanted.drawn {
		s.showMarkers(now)
		s.measureWalls()
	}
	return &v.view
}

// moment returns the two predicted frames that a time lies between, and their blend.
func (p *predictor) moment(now time.Duration) (previous, newest *sim.Frame, blend sim.ViewTime) {
	newest = p.history.Newest()
	previous = p.history.At(newest.Tick - 1)
	if previous == nil || newest.Tick == p.checked {
		previous = newest
	}
	return previous, newest, sim.ViewTime{Span: 1, Blend: uint16(geom.Clamp(p.clock.ticksSince(newest.Tick, now), 0, 1) * sim.FullBlend)}
}

// showPredicted starts the view's Entities with those that are drawn from the prediction.
func (s *Session) showPredicted(previous, newest *sim.Frame, blend sim.ViewTime) {
	view := &s.viewer.view
	for _, e := range newest.Entities {
		moves := e.Kind == sim.Vehicle || e.Kind == sim.Mover
		if moves && s.config.Others == Interpolated && !sim.Internal.IsPredicted(s.world, &view.Local, &e) {
			continue
		}
		if from := previous.Entity(e.ID); from != nil {
			posed := blend.Posed(from, &e)
			e.Position = posed.Position
			e.Rotation = posed.Rotation
		}
		if e.Kind == sim.Vehicle {
			e.Position = e.Position.Add(s.viewer.easing.of(e.ID))
		}
		e.Owner = s.predictor.realID(e.Owner)
		view.Entities = append(view.Entities, e)
	}
}

// staleView is how long a game may go without drawing before its inputs stop naming the last view.
const staleView = 150 * time.Millisecond

// sight names the last view, for the input of a tick.
func (s *Session) sight(now time.Duration, tick sim.Tick, firing bool) sim.ViewTime {
	v := &s.viewer
	if now-v.advancedAt > staleView {
		v.advance(now, s.snapshots.Snapshots())
	}
	switch sight := s.sightOf(tick, pose{v.older, v.blend}); {
	case firing:
		return sight
	case s.config.Others == Predicted:
		return sim.ViewTime{}
	default:
		return sim.ViewTime{Age: sight.Age}
	}
}

func (s *Session) sightOf(tick sim.Tick, drawn pose) sim.ViewTime {
	sight := drawn.blend
	if s.config.Others == Predicted { // the view lay between the two ticks before
		sight.Age = 2
	} else {
		sight.Age = uint8(min(max(tick.Since(drawn.older), 0), sim.MaxRewind))
		sight.Known = uint8(min(max(s.predictor.checked.Since(drawn.older), 0), sim.MaxViewSpan))
	}
	return sight.Clamped()
}
