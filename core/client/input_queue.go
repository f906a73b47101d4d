package client

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// An inputQueue is one remote player's relayed inputs, in the order of their ticks. The server relays an input only
// when it changes, so each holds until the next.
type inputQueue []wire.Relayed

// at returns the input that holds at a tick, or nil if there is none from tick oldest on.
func (q inputQueue) at(tick, oldest sim.Tick) *wire.Relayed {
	for i := len(q) - 1; i >= 0 && q[i].Tick.Since(oldest) >= 0; i-- {
		if q[i].Tick.Since(tick) <= 0 {
			return &q[i]
		}
	}
	return nil
}

// add inserts an input, and drops those before tick oldest. A second copy replaces the first only if it has the aim.
func (q *inputQueue) add(input wire.Relayed, oldest sim.Tick) {
	*q = slices.DeleteFunc(*q, func(r wire.Relayed) bool { return r.Tick.Since(oldest) < 0 })
	at, repeated := slices.BinarySearchFunc(*q, input.Tick, func(r wire.Relayed, t sim.Tick) int { return r.Tick.Since(t) })
	if !repeated {
		*q = slices.Insert(*q, at, input)
	} else if input.Aimed {
		(*q)[at] = input
	}
}
