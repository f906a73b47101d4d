package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// inputRing is the size of the input ring buffer. It covers every predicted frame, and divides the range of Tick,
	// so indices survive a wrap.
	inputRing = 128
	// maxRepeats is the most earlier inputs that a packet repeats, unless the two packets before it had more. Any input
	// margin beyond that covers late ticks, not packet loss.
	maxRepeats = 3
)

// An inputHistory keeps the local player's recent inputs, for rollbacks and for sending until they are acknowledged.
type inputHistory struct {
	ring [inputRing]inputRecord
	// acked is the newest tick whose input the server has.
	acked sim.Tick
	// repeats is how many ticks after its first sending an input could still reach the server in time.
	repeats int
	// unsent counts the newest inputs, which no packet has had yet.
	unsent  int
	message wire.Inputs
}

// An inputRecord is one tick's input, and the hits that predicting the tick led to. Neither changes afterwards.
type inputRecord struct {
	tick   sim.Tick
	input  sim.Input
	claims hitClaims
	// timed is set if the input was the newest in a packet, which was sent at sentAt. The server reports arrival times
	// only for such inputs.
	timed  bool
	sentAt time.Duration
}

// withClaim returns the input as the server gets it.
func (r *inputRecord) withClaim() sim.Input {
	in := r.input
	in.ViewTime.ClaimedTarget = r.claims.target
	in.Claims = r.claims.others
	return in
}

func (h *inputHistory) start(first sim.Tick) {
	h.acked = first
	h.repeats = maxRepeats
	h.unsent = 0
}

func (h *inputHistory) add(tick sim.Tick, in sim.Input, claims hitClaims) {
	h.ring[tick%inputRing] = inputRecord{tick: tick, input: in, claims: claims}
}

// at returns the input of a predicted tick as the server will run it.
func (h *inputHistory) at(tick sim.Tick) sim.Input { return h.ring[tick%inputRing].withClaim() }

// find returns nil for a tick that is too old, or was skipped.
func (h *inputHistory) find(tick sim.Tick) *inputRecord {
	if r := &h.ring[tick%inputRing]; r.tick == tick {
		return r
	}
	return nil
}

func (h *inputHistory) acknowledge(newest sim.Tick) { h.acked = newest }

// receiveArrival takes the server's report of how early an input came, and returns when that input was sent.
func (h *inputHistory) receiveArrival(arrival wire.Arrival, batchTicks int) (sentAt time.Duration, ok bool) {
	r := h.find(arrival.Tick)
	if !arrival.Valid || r == nil || !r.timed {
		return 0, false
	}
	// The report is of the latest of some packets, so most have a little more time.
	earlyTicks := int((arrival.Early + sim.Duration(1)/2) / sim.Duration(1))
	h.repeats = min(max(earlyTicks, 1), max(maxRepeats, 2*batchTicks))
	return r.sentAt, true
}

// packet returns the message to send now, valid until the next call. It has the unsent inputs, which end at newest, and
// repeats those before them that the server has not acknowledged and could still use.
func (h *inputHistory) packet(now time.Duration, newest sim.Tick) *wire.Inputs {
	count := min(newest.Since(h.acked), h.unsent+h.repeats, wire.MaxInputs)
	h.unsent = 0
	h.message = wire.Inputs{Tick: newest, Inputs: h.message.Inputs[:0]}
	for back := max(count, 1) - 1; back >= 0; back-- {
		if r := h.find(newest.Add(-back)); r != nil && (!r.input.Guessed || back == 0) {
			h.message.Inputs = append(h.message.Inputs, r.withClaim())
		} else {
			h.message.Inputs = h.message.Inputs[:0] // ticks were skipped or guessed, and a packet has no gaps
		}
	}
	r := h.find(newest)
	r.timed = true
	r.sentAt = now
	return &h.message
}
