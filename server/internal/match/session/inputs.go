package session

import (
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// inputWindow is how many ticks ahead an input may be. It divides the range of a tick.
	inputWindow = 64
	// repeatTicks is how long a missing input is guessed to be the last one. After that the
	// player stands still, rather than run on while their link is down.
	repeatTicks = 12
	// Guessing these would act for the player, so they stay down only where they have had their
	// effect and wait for a new press.
	oneShotButtons = sim.Fire | sim.Reload | sim.Jump | sim.Use
)

// An inputBuffer holds one client's inputs until their ticks. Each tick takes exactly one, so
// sending more or sooner gains a client nothing.
type inputBuffer struct {
	// held is how many ticks ahead the newest input is.
	held     int
	aim      sim.Input
	tightest wire.Arrival
	rewind   rewindLimit

	last    sim.Input
	started bool
	missed  int

	slots [inputWindow]struct {
		input sim.Input
		full  bool
	}
}

func (s *Session) receiveInputs(at time.Duration, c *client, m *wire.Inputs, roundTrip time.Duration) bool {
	if c.stage != playing {
		return c.id != 0 // it has not heard yet that the match is over
	}
	b, current := &c.inputs, s.history.Newest().Tick
	if m.HasAck && int64(current.Since(m.Ack)) > int64(s.history.Newest().Age) {
		return true // it was made for the match before, and has been overtaken
	}
	c.relay.wanted = m.Relay
	if m.HasAck && current.Since(m.Ack) >= 0 {
		b.rewind.observeAck(m.Ack)
	}
	if m.HasAck && c.snapshots.Ack(m.Ack) {
		c.allowance.hear(m.Ack, at-s.tickAt+sim.Duration(int64(current.Since(m.Ack))))
	}
	ahead := m.Tick.Since(current)
	if early := s.tickAt + sim.Duration(int64(ahead)) - at; !b.tightest.Valid || early < b.tightest.Early {
		b.tightest = wire.Arrival{Valid: true, Tick: m.Tick, Early: early}
	}
	if ahead < 1 || ahead > inputWindow {
		s.counters.UntimelyInputs++
		return true
	}
	b.rewind.observeTrip(roundTrip, ahead)
	for back := range min(len(m.Inputs), ahead) {
		tick := m.Tick.Add(-back)
		slot := &b.slots[tick%inputWindow]
		if slot.full { // the first copy stands, so a client cannot revise an input
			continue
		}
		in, possible := b.clamp(m.Inputs[len(m.Inputs)-1-back], tick)
		slot.input = in
		slot.full = true
		if !possible {
			s.counters.ImpossibleInputs++
		}
	}
	if ahead > b.held { // interest follows only an aim that will be run
		b.held = ahead
		b.aim = b.slots[m.Tick%inputWindow].input
	}
	return true
}

// clamp returns the nearest input that is allowed for a tick, and whether a real client could have sent this one.
// Rates of fire and of movement need no check, as the simulation takes one input a tick; nor do seeds, which are not sent.
func (b *inputBuffer) clamp(claimed sim.Input, tick sim.Tick) (in sim.Input, possible bool) {
	in = claimed
	in.Right = max(in.Right, -sim.MaxAxis)
	in.Forward = max(in.Forward, -sim.MaxAxis)
	in.Pitch = sim.ClampPitch(in.Pitch)
	inRange := in == claimed
	in.ViewTime, possible = b.rewind.clamp(claimed.ViewTime, tick)
	return in, inRange && possible
}

// peek returns the input that waits for a tick, if it has come.
func (b *inputBuffer) peek(tick sim.Tick) (_ sim.Input, held bool) {
	slot := &b.slots[tick%inputWindow]
	return slot.input, slot.full
}

// newest returns the latest input that waits, or else the one in use.
func (b *inputBuffer) newest(current sim.Input) sim.Input {
	if b.held > 0 {
		return b.aim
	}
	return current
}

func (s *Session) gatherInputs() {
	frame := s.history.Newest()
	tick := frame.Tick + 1
	for slot, c := range s.bySlot {
		if c == nil {
			continue
		}
		in, missing := c.inputs.take(tick, frame.Player(c.id))
		if c.bot != nil {
			in = s.think(c, frame)
		} else if missing {
			s.counters.MissingInputs++
		}
		in.Seed = sim.Seed(s.seeds.inputs, c.id, tick)
		s.inputs[slot] = in
	}
}

// take returns the input for a tick, and whether one was expected and had to be guessed. The
// player is nil on the tick that they join.
func (b *inputBuffer) take(tick sim.Tick, p *sim.Player) (in sim.Input, missing bool) {
	b.held = max(b.held-1, 0)
	switch slot := &b.slots[tick%inputWindow]; {
	case slot.full:
		b.last = slot.input
		b.started = true
		b.missed = 0
		slot.full = false
		return b.last, false
	case !b.started:
		if p != nil {
			in = sim.Idle(p)
		}
		return in, false
	}
	if b.last.ViewTime.Age > 0 { // it names the same snapshot as before
		b.last.ViewTime.Age = min(b.last.ViewTime.Age+1, sim.MaxRewind)
	}
	if p != nil {
		b.last.Buttons &^= oneShotButtons &^ p.Held
	}
	b.missed++
	if b.missed > repeatTicks {
		b.last = sim.Input{Buttons: b.last.Buttons & sim.StanceButtons, Yaw: b.last.Yaw, Pitch: b.last.Pitch, Slot: b.last.Slot}
	}
	return b.last, true
}
