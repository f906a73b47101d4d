package client

import (
	"math"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// interpolate fills the view's Others and Entities from the snapshots, but for the entities that
// are there already.
func (s *Session) interpolate(now time.Duration) {
	v, pictures := &s.viewer, s.snapshots.Snapshots()
	at := v.advance(now, pictures)
	older := pictures[at]
	newer := pictures[min(at+1, len(pictures)-1)]
	whole, fraction := math.Modf(v.fraction)
	v.view.Tick = v.older.Add(int(whole))
	v.view.Fraction = float32(fraction)
	s.showThings(older.Entities, newer.Entities)

	show := func(e *snapshot.RemotePlayer) {
		if later := newer.Player(e.Slot()); e.Fresh && later != nil && later.Fresh {
			s.show(e.Slot(), &e.State, &later.State, pose{older.Tick, v.blend})
		} else {
			s.showSparse(e.Slot(), pictures, at)
		}
	}
	if only := v.focus.only; only == 0 {
		for i := range older.Players {
			if e := &older.Players[i]; v.focus.drawn || s.world.Hostile(v.view.Local.Team, e.State.Team) {
				show(e)
			}
		}
	} else if only.IsPlayer() {
		if e := older.Player(only.Slot()); e != nil {
			show(e)
		}
	}
}

func (s *Session) showThings(older, newer []snapshot.Entity) {
	view := &s.viewer.view
	predicted := view.Entities
	for i := range older {
		e := &older[i].State
		for len(newer) > 0 && newer[0].State.ID.Slot() < e.ID.Slot() {
			newer = newer[1:]
		}
		for len(predicted) > 0 && predicted[0].ID.Slot() < e.ID.Slot() {
			predicted = predicted[1:]
		}
		switch {
		case len(predicted) > 0 && predicted[0].ID == e.ID:
		case e.Kind == sim.Projectile && (e.Owner == s.predictor.id || e.Timer == 0 || s.config.Others == Predicted):
		case len(newer) > 0 && newer[0].State.ID == e.ID:
			view.Entities = append(view.Entities, s.viewer.blend.Posed(e, &newer[0].State))
		default:
			view.Entities = append(view.Entities, *e)
		}
	}
}

// maxViewLag is in ticks. The backlog after a stall misleads the clock for a while, and the server would not
// honour a shot at a much older view.
const maxViewLag = 15

// advance moves the drawn moment on, and returns the index of the older of the two pictures that
// give it. The moment never goes back, and stays from maxViewLag before the newest picture to sim.MaxExtrapolation past it.
func (v *viewer) advance(now time.Duration, pictures []*snapshot.Snapshot) (at int) {
	v.clock.steer(now, 0, jumpLater)
	v.advancedAt = now
	last := len(pictures) - 1
	moment := max(v.clock.ticksSince(v.older, now-InterpolationDelay), v.fraction)
	newest := pictures[last].Tick.Since(v.older)
	moment = min(max(moment, float64(newest-maxViewLag)), float64(newest+sim.MaxExtrapolation))
	for at+1 < last && float64(pictures[at+1].Tick.Since(v.older)) <= moment {
		at++
	}
	v.fraction = max(moment-float64(pictures[at].Tick.Since(v.older)), 0)
	v.older = pictures[at].Tick
	v.blend = sim.ViewTime{}
	if at < last {
		span := pictures[at+1].Tick.Since(v.older)
		v.blend = sim.ViewTime{Span: uint8(min(span, sim.MaxViewSpan)), Blend: uint16(sim.FullBlend * v.fraction / float64(span))}
	}
	return at
}

// A pose names the two snapshots that a player is drawn from, and their blend.
type pose struct {
	older sim.Tick
	blend sim.ViewTime
}

// showSparse draws a player that a snapshot left out, from the nearest ones that have it.
func (s *Session) showSparse(slot int, pictures []*snapshot.Snapshot, at int) {
	from := nearestFresh(slot, pictures, at, -1)
	to := nearestFresh(slot, pictures, at+1, +1)
	player := func(index int) *sim.Player { return &pictures[index].Player(slot).State }
	if from < 0 || s.roster.gone(sim.NewID(slot, player(from).Generation)) {
		return
	}
	since := func(index int) float64 {
		return float64(pictures[at].Tick.Since(pictures[index].Tick)) + s.viewer.fraction
	}
	if to < 0 {
		last := *player(from)
		// Velocity gives the better guess, but the server could not rebuild that for a shot.
		if !s.world.Hostile(s.viewer.view.Local.Team, last.Team) {
			last = coasted(&last, since(from))
		} else if earlier := nearestFresh(slot, pictures, from-1, -1); earlier >= 0 {
			from, to = earlier, from
		}
		if to < 0 {
			s.show(slot, &last, &last, pose{older: pictures[from].Tick})
			return
		}
	}
	span := pictures[to].Tick.Since(pictures[from].Tick)
	share := min(since(from), float64(span+sim.MaxExtrapolation)) / float64(span)
	s.show(slot, player(from), player(to), pose{pictures[from].Tick, sim.ViewTime{Span: uint8(span), Blend: uint16(sim.FullBlend * share)}})
}

// coasted guesses where a player is some ticks after the last news of them.
func coasted(p *sim.Player, ticks float64) sim.Player {
	guess := *p
	guess.Feet = p.Feet.AddScaled(p.Velocity, float32(min(ticks, sim.MaxExtrapolation))/sim.TickRate)
	return guess
}

// nearestFresh searches one way in time, for as long as the player stays relevant. It stops at a long gap, over
// which the slot may have changed hands. It returns the index of a picture, or -1.
func nearestFresh(slot int, pictures []*snapshot.Snapshot, at, step int) int {
	for first := at; at >= 0 && at < len(pictures); at += step {
		e := pictures[at].Player(slot)
		if e == nil || at != first && step*pictures[at].Tick.Since(pictures[at-step].Tick) > sim.MaxViewSpan {
			break
		}
		if e.Fresh {
			return at
		}
	}
	return -1
}

func (s *Session) show(slot int, from, to *sim.Player, drawn pose) {
	if from.Vehicle != to.Vehicle || from.Alive() && !to.Alive() { // getting in or out is a leap, and death may hide both
		drawn.blend.Blend = min(drawn.blend.Blend, sim.FullBlend)
	}
	blend := drawn.blend
	s.viewer.poses[slot] = drawn
	switch {
	case from.Generation == to.Generation && from.Life == to.Life:
	case blend.Blend >= sim.FullBlend:
		from = to
	default:
		to = from
	}
	t := min(blend.Share(), 1)
	other := otherOf(s.world, slot, from)
	other.Figure = blend.Between(from.Figure(), to.Figure())
	other.Velocity = from.Velocity.Lerp(to.Velocity, t)
	other.Pitch = from.Pitch.Lerp(to.Pitch, t)
	// Those who share a predicted vehicle would otherwise trail behind it.
	if view := &s.viewer.view; other.Vehicle != 0 {
		if ride := view.Entity(other.Vehicle); ride != nil && ride.Kind == sim.Vehicle && sim.Internal.IsPredicted(s.world, &view.Local, ride) {
			other.Feet = s.world.SeatOf(ride, other.Seat)
		}
	}
	s.viewer.view.Others = append(s.viewer.view.Others, other)
	s.showTracers(&other, from.Shots)
}
