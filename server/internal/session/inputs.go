package session

import (
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/wire"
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
	// stanceButtons outlast a link that is down, so that no one stands up out of cover.
	stanceButtons = sim.Crouch | sim.Prone
)

// An inputBuffer holds one client's inputs until their ticks. Each tick takes exactly one, so
// sending more or sooner gains a client nothing.
type inputBuffer struct {
	slots [inputWindow]struct {
		input sim.Input
		full  bool
	}
	// held is how many ticks ahead the newest input is.
	held     int
	tightest wire.Arrival

	last    sim.Input
	started bool
	missed  int
}

func (s *Session) receiveInputs(at time.Duration, c *client, m *wire.Inputs) bool {
	if c.stage != playing {
		return false
	}
	if m.HasAck {
		c.snapshots.Ack(m.Ack)
	}
	b, current := &c.inputs, s.history.Newest().Tick
	ahead := m.Tick.Since(current)
	if early := s.tickAt + sim.Duration(int64(ahead)) - at; !b.tightest.Valid || early < b.tightest.Early {
		b.tightest = wire.Arrival{Valid: true, Tick: m.Tick, Early: early}
	}
	if ahead < 1 || ahead > inputWindow {
		s.counters.UntimelyInputs++
		return true
	}
	b.held = max(b.held, ahead)
	for back := range min(len(m.Inputs), ahead) {
		// The first copy stands, so a client cannot revise an input.
		if slot := &b.slots[m.Tick.Add(-back)%inputWindow]; !slot.full {
			slot.input, slot.full = m.Inputs[len(m.Inputs)-1-back], true
		}
	}
	return true
}

func (s *Session) gatherInputs() {
	frame := s.history.Newest()
	tick := frame.Tick + 1
	for slot, c := range s.bySlot {
		if c == nil {
			continue
		}
		in, missing := c.inputs.take(tick, frame.Player(c.id))
		if missing {
			s.counters.MissingInputs++
		}
		in.Seed = sim.Seed(s.config.Seed, c.id, tick)
		s.inputs[slot] = in
	}
}

// take returns the input for a tick, and whether one was expected and had to be guessed. The
// player is nil on the tick that they join.
func (b *inputBuffer) take(tick sim.Tick, p *sim.Player) (in sim.Input, missing bool) {
	b.held = max(b.held-1, 0)
	switch slot := &b.slots[tick%inputWindow]; {
	case slot.full:
		b.last, b.started, b.missed, slot.full = slot.input, true, 0, false
		return b.last, false
	case !b.started:
		if p != nil {
			in = sim.Idle(p)
		}
		return in, false
	}
	if p != nil {
		b.last.Buttons &^= oneShotButtons &^ p.Held
	}
	if b.missed++; b.missed > repeatTicks {
		b.last = sim.Input{Buttons: b.last.Buttons & stanceButtons, Yaw: b.last.Yaw, Pitch: b.last.Pitch, Slot: b.last.Slot}
	}
	return b.last, true
}
