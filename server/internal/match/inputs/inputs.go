// Package inputs owns each player's input buffer. It checks the inputs that arrive, limits how far lag
// compensation may rewind for them, and gives the simulation exactly one for each player and tick. It sends nothing.
package inputs

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Counters are totals over all players.
type Counters struct {
	// Untimely counts the messages whose inputs were all too late, or too early to hold.
	Untimely uint64
	// Missing counts the ticks that a player went without an input.
	Missing uint64
	// Impossible counts the inputs that no real client sends, which are clamped.
	Impossible uint64
}

// Buffers holds the Buffer of every player, and the inputs of the current tick.
type Buffers struct {
	roster   *roster.Roster
	buffers  roster.PerClient[Buffer]
	seed     uint64
	controls controls
	current  []sim.Input
	counters Counters
}

// New returns the buffers of a roster's players.
func New(r *roster.Roster) *Buffers {
	return &Buffers{roster: r, buffers: roster.NewPerClient[Buffer](r), current: make([]sim.Input, len(r.Slots()))}
}

// Begin starts a match of a game. Each input's Seed is derived from seed.
func (all *Buffers) Begin(game *decl.Game, seed uint64) {
	all.seed = seed
	all.controls = controls{buttons: sim.Buttons(game.ButtonBits()), oneShot: sim.Buttons(game.OneShotBits()), axes: len(game.Axes)}
}

// Enter gives an empty buffer to a player who enters after the given tick.
func (all *Buffers) Enter(c *roster.Client, newest sim.Tick) {
	*all.Of(c) = Buffer{controls: all.controls, rewind: rewindLimit{ack: newest}}
}

// Of returns a player's buffer.
func (all *Buffers) Of(c *roster.Client) *Buffer { return all.buffers.Of(c) }

// Counters returns the totals so far.
func (all *Buffers) Counters() Counters { return all.counters }

// IsForEarlierMatch reports whether a message acks a snapshot from before the first frame of this match.
func IsForEarlierMatch(m *wire.Inputs, newest *sim.Frame) bool {
	return m.HasAck && int64(newest.Tick.Since(m.Ack)) > int64(newest.Age)
}

// An Arrival says when a message came.
type Arrival struct {
	// Newest is the last tick that has run, and SinceTick how long after that was due the message came.
	Newest    sim.Tick
	SinceTick time.Duration
	// RTT is the transport's own measure, which a client cannot raise by holding its acks back.
	RTT time.Duration
}

// Receive buffers a player's inputs for their ticks.
func (all *Buffers) Receive(c *roster.Client, m *wire.Inputs, arrival Arrival) {
	timely, impossible := all.Of(c).receive(m, arrival)
	if !timely {
		all.counters.Untimely++
	}
	all.counters.Impossible += uint64(impossible)
}

// Advance takes from each buffer the input of the tick after a frame, and makes it current.
func (all *Buffers) Advance(newest *sim.Frame) {
	tick := newest.Tick + 1
	for slot, c := range all.roster.Slots() {
		if c == nil {
			continue
		}
		in, missing := all.Of(c).take(tick, newest.Player(c.ID))
		if missing {
			all.counters.Missing++
		}
		in.Seed = sim.Seed(all.seed, c.ID, tick)
		all.current[slot] = in
	}
}

// Current returns the inputs of the tick that is being run, by slot.
func (all *Buffers) Current() []sim.Input { return all.current }

// Face replaces a player's current input with one that only looks in a direction. It is for a first spawn,
// before which the client has had nothing to aim.
func (all *Buffers) Face(c *roster.Client, yaw geom.Angle) {
	all.current[c.ID.Slot()] = sim.Input{Yaw: yaw}
}
