package inputs

import (
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// windowTicks is how far ahead an input may be. It divides the range of a tick, so the ring survives the wrap.
	windowTicks = 64
	// repeatTicks is for how long a missing input is guessed to be the last one. After that the
	// player stands still, rather than run on while their link is down.
	repeatTicks = 12
)

// controls is what the game of a match declares of its inputs.
type controls struct {
	// buttons has all that exist, and oneShot those of the game's that a guessed input never presses.
	buttons, oneShot sim.Buttons
	axes             int
}

// A Buffer holds one client's inputs until their ticks. Each tick takes exactly one, so
// sending more or sooner gains a client nothing.
type Buffer struct {
	controls controls
	// newest is the buffered input for the latest tick, which is aheadTicks ahead.
	aheadTicks int
	newest     sim.Input
	// tightest is the message that came with the least time to spare, since TakeTightest.
	tightest wire.Arrival
	rewind   rewindLimit

	// last is the input that the last tick took, once started is set. missed counts the guesses since a real one.
	last    sim.Input
	started bool
	missed  int

	ring [windowTicks]struct {
		input sim.Input
		full  bool
	}
}

// AheadTicks returns how many ticks ahead the newest input is.
func (b *Buffer) AheadTicks() int { return b.aheadTicks }

// Newest returns the buffered input for the latest tick, if there is one.
func (b *Buffer) Newest() (_ sim.Input, ok bool) { return b.newest, b.aheadTicks > 0 }

// Peek returns the buffered input for a tick, if it has arrived.
func (b *Buffer) Peek(tick sim.Tick) (_ sim.Input, ok bool) {
	entry := &b.ring[tick%windowTicks]
	return entry.input, entry.full
}

// TakeTightest returns the message that came with the least time to spare since the last call. The client
// sets its clock by it.
func (b *Buffer) TakeTightest() wire.Arrival {
	tightest := b.tightest
	b.tightest = wire.Arrival{}
	return tightest
}

// receive reports whether the message was within the window, and how many of its inputs no real client could have sent.
func (b *Buffer) receive(m *wire.Inputs, arrival Arrival) (timely bool, impossible int) {
	if m.HasAck && arrival.Newest.Since(m.Ack) >= 0 {
		b.rewind.observeAck(m.Ack)
	}
	ahead := m.Tick.Since(arrival.Newest)
	if early := sim.Duration(int64(ahead)) - arrival.SinceTick; !b.tightest.Valid || early < b.tightest.Early {
		b.tightest = wire.Arrival{Valid: true, Tick: m.Tick, Early: early}
	}
	if ahead < 1 || ahead > windowTicks {
		return false, 0
	}
	b.rewind.observeRTT(arrival.RTT, ahead)
	for back := range min(len(m.Inputs), ahead) {
		tick := m.Tick.Add(-back)
		entry := &b.ring[tick%windowTicks]
		if entry.full { // keep the first copy, so that a client cannot revise an input
			continue
		}
		in, possible := b.clamp(m.Inputs[len(m.Inputs)-1-back], tick)
		entry.input = in
		entry.full = true
		if !possible {
			impossible++
		}
	}
	if ahead > b.aheadTicks { // read from the ring, so that interest management uses only an aim that will be simulated
		b.aheadTicks = ahead
		b.newest = b.ring[m.Tick%windowTicks].input
	}
	return true, impossible
}

// clamp returns the nearest input that is allowed for a tick, and whether a real client could have sent this one.
// Rates of fire and of movement need no check, as the simulation takes one input a tick; nor do seeds, which are not
// sent.
func (b *Buffer) clamp(claimed sim.Input, tick sim.Tick) (in sim.Input, possible bool) {
	in = claimed
	in.Right = max(in.Right, -sim.MaxAxis)
	in.Forward = max(in.Forward, -sim.MaxAxis)
	in.Pitch = sim.ClampPitch(in.Pitch)
	in.Buttons &= b.controls.buttons
	for i := range b.controls.axes {
		in.Axes[i] = max(in.Axes[i], -sim.MaxAxis)
	}
	clear(in.Axes[b.controls.axes:])
	inRange := in == claimed
	in.ViewTime, possible = b.rewind.clamp(claimed.ViewTime, tick)
	for i, claim := range claimed.Claims {
		if claim.ClaimedTarget == 0 {
			clear(in.Claims[i:])
			break
		}
		var plausible bool
		in.Claims[i], plausible = b.rewind.clamp(claim, tick)
		possible = possible && plausible
	}
	return in, inRange && possible
}

// take returns the input for a tick, and whether one was expected and had to be guessed. The
// player is nil on the tick that they join.
func (b *Buffer) take(tick sim.Tick, p *sim.Player) (in sim.Input, missing bool) {
	b.aheadTicks = max(b.aheadTicks-1, 0)
	switch entry := &b.ring[tick%windowTicks]; {
	case entry.full:
		b.last = entry.input
		b.started = true
		b.missed = 0
		entry.full = false
		return b.last, false
	case !b.started:
		if p != nil {
			in = sim.Idle(p)
		}
		return in, false
	}
	if b.last.ViewTime.Age > 0 { // one tick older, so that it names the same snapshot as before
		b.last.ViewTime.Age = min(b.last.ViewTime.Age+1, sim.MaxRewind)
	}
	// The simulation takes no press or release from a guess, so the buttons stay down without firing, jumping or using.
	b.last.Guessed = true
	clear(b.last.Claims[:])
	oneShot := b.controls.oneShot
	if p != nil && p.Alive() { // a new life starts with no button down
		oneShot &^= p.Down
	}
	b.last.Buttons &^= oneShot
	b.missed++
	if b.missed > repeatTicks {
		kept := b.last.Buttons & (sim.StanceButtons | b.controls.oneShot)
		b.last = sim.Input{Guessed: true, Buttons: kept, Yaw: b.last.Yaw, Pitch: b.last.Pitch, Slot: b.last.Slot}
	}
	return b.last, true
}
