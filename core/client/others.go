package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// A Mode is a way to show the other players. docs/concepts/prediction-and-rollback.md compares the two.
type Mode uint8

// The modes.
const (
	// Interpolated draws them from snapshots, InterpolationDelay behind.
	Interpolated Mode = iota
	// Predicted draws them in the present, by running the inputs that the server relays.
	Predicted
)

func (m Mode) check() error {
	if m > Predicted {
		return fmt.Errorf("%d is no way to show other players: use Interpolated or Predicted", m)
	}
	return nil
}

// Others returns how the other players are shown.
func (s *Session) Others() Mode { return s.config.Others }

// SetOthers changes how the other players are shown, at any time.
func (s *Session) SetOthers(mode Mode) error {
	if err := mode.check(); err != nil || mode == s.config.Others {
		return err
	}
	s.config.Others = mode
	if s.state == Playing {
		s.reconcile(s.viewer.advancedAt, s.snapshots.Snapshot(s.predictor.confirmed))
	}
	return nil
}

// An extra is another player in the predicted frames, where the first has slot 1.
type extra struct {
	id sim.ID
	// heard is the last news of them, which has what is not predicted.
	heard sim.Player
	// guess stands in until an input has been relayed.
	guess sim.Input
}

func (s *Session) castOthers(f *sim.Frame, from *snapshot.Snapshot) {
	p, pictures := &s.predictor, s.snapshots.Snapshots()
	for i := range from.Players {
		slot := from.Players[i].Slot()
		heard := &from.Players[i].State
		tick := from.Tick
		if !from.Players[i].Fresh {
			at := nearestFresh(slot, pictures, len(pictures)-1, -1)
			if at < 0 || s.roster.gone(sim.NewID(slot, pictures[at].Player(slot).State.Generation)) {
				continue
			}
			heard = &pictures[at].Player(slot).State
			tick = pictures[at].Tick
		}
		player := coasted(heard, float64(from.Tick.Since(tick)))
		if last := p.relayed[slot].at(from.Tick, from.Tick); last != nil {
			player.Held = last.Input.Buttons
		}
		f.Players = append(f.Players, player)
		p.cast = append(p.cast, extra{sim.NewID(slot, heard.Generation), *heard, s.guessInput(from, heard)})
	}
}

// guessInput returns the input that would keep a player doing what a snapshot shows.
func (s *Session) guessInput(from *snapshot.Snapshot, p *sim.Player) sim.Input {
	in, r := sim.Idle(p), s.world.Rules()
	if p.Vehicle != 0 {
		if ride := from.Entity(p.Vehicle); ride != nil {
			in.Forward = ride.Throttle
			in.Right = ride.Steer
		}
		return in
	}
	speed := r.Movement.WalkSpeedMps
	switch {
	case p.Sprinting:
		in.Buttons = sim.Sprint
		speed = r.Movement.SprintSpeedMps
	case p.Stance == sim.Crouching:
		in.Buttons = sim.Crouch
		speed *= r.Crouch.SpeedFactor
	case p.Stance == sim.Lying:
		in.Buttons = sim.Prone
		speed *= r.Prone.SpeedFactor
	}
	in.Forward = axis(p.Velocity.Dot(geom.Direction(p.Yaw, 0)) / speed)
	in.Right = axis(p.Velocity.Dot(geom.Direction(p.Yaw-geom.QuarterTurn, 0)) / speed)
	return in
}

// aliasOf returns a player's id in the predicted frames, or zero.
func (p *predictor) aliasOf(id sim.ID) sim.ID {
	if id == p.id {
		return p.alias()
	}
	if index := p.indexOf(id.Slot()); index > 0 {
		return sim.NewID(index, id.Generation())
	}
	return 0
}

// indexOf returns where the other player in a slot is in the predicted frames, or zero.
func (p *predictor) indexOf(slot int) int {
	for i := range p.cast {
		if p.cast[i].id.Slot() == slot {
			return i + 1
		}
	}
	return 0
}

// realID undoes aliasOf.
func (p *predictor) realID(alias sim.ID) sim.ID {
	switch index := alias.Slot(); {
	case alias == p.alias():
		return p.id
	case index >= 1 && index <= len(p.cast):
		return p.cast[index-1].id
	}
	return 0
}

// foresee fills the view's Others from the prediction, and adds the entities that are not in it.
func (s *Session) foresee(now time.Duration, previous, newest *sim.Frame, blend sim.ViewTime) {
	v, p := &s.viewer, &s.predictor
	v.advance(now, s.snapshots.Snapshots()) // keeps the other mode ready
	if latest := s.snapshots.Snapshot(p.checked); latest != nil {
		s.showThings(latest.Entities, nil)
	}
	v.blend = blend
	v.view.Tick = previous.Tick
	v.view.Fraction = blend.Share()
	for i := range p.cast {
		e := &p.cast[i]
		from := &previous.Players[i+1]
		to := &newest.Players[i+1]
		other := otherOf(s.world, e.id.Slot(), to)
		other.Figure, other.Pitch = blend.Between(from.Figure(), to.Figure()), from.Pitch.Lerp(to.Pitch, min(blend.Share(), 1))
		other.Feet = other.Feet.Add(v.easing.of(e.id))
		other.Reloading = e.heard.ReloadTicks > 0
		v.view.Others = append(v.view.Others, other)
		s.showTracers(&other, e.heard.Shots)
	}
}
