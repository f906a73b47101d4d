package client

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// A player who is downed or bleeds dies long after the hit that their kill cam shows. So the past round each attacker's
// last hit is kept aside.

// maxWounds is how many attackers that is done for. A further one takes the place of the one who hit longest ago.
const maxWounds = 3

// A wound is an attacker's last hit on the local player.
type wound struct {
	attacker sim.ID
	tick     sim.Tick
	// isKept is set once past has the moments round the hit.
	isKept bool
	past   past
}

// wounds has the newest first.
type wounds [maxWounds]wound

// add takes a hit. The memory of the wound that it replaces is used again.
func (w *wounds) add(attacker sim.ID, tick sim.Tick) {
	at := slices.IndexFunc(w[:], func(other wound) bool { return other.attacker == attacker })
	if at < 0 {
		at = maxWounds - 1
	}
	memory := w[at].past
	copy(w[1:], w[:at])
	w[0] = wound{attacker: attacker, tick: tick, past: memory}
}

// keep copies the recent past for each wound that the player has outlived by afterDeathTicks. newest is its last
// snapshot.
func (w *wounds) keep(recent *past, newest *snapshot.Snapshot) {
	for i := range w {
		if one := &w[i]; one.attacker != 0 && !one.isKept && newest.Local.Alive() && newest.Tick.Since(one.tick) >= afterDeathTicks {
			one.past.copyFrom(recent)
			one.isKept = true
		}
	}
}

// pastOf returns the past that was kept for an attacker's hit in a tick, or nil.
func (w *wounds) pastOf(attacker sim.ID, tick sim.Tick) *past {
	for i := range w {
		if one := &w[i]; one.isKept && one.attacker == attacker && one.tick == tick {
			return &one.past
		}
	}
	return nil
}
