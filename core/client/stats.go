package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// Stats are a session's totals, and its latest timing.
type Stats struct {
	RoundTrip time.Duration
	// InputsEarly is how long before their tick the latest inputs reached the server.
	InputsEarly time.Duration

	// PredictedTicks leaves out those that a rollback runs again. ServerTicks is how far the server has moved
	// since the first snapshot.
	PredictedTicks, ServerTicks uint64
	// Corrections counts snapshots that contradicted the prediction. CorrectionsAtDeathOrSpawn is those
	// of them that told of a death or a spawn. CorrectionsAsPassenger is those of the rest that only moved
	// a passenger, who is drawn with the vehicle from snapshots and so never sees them.
	Corrections, CorrectionsAtDeathOrSpawn, CorrectionsAsPassenger uint64

	// Snapshots includes FullFrames.
	Snapshots, FullFrames uint64
	// Entities sums, over the snapshots, the other players and the entities known; MovingEntities
	// the players and vehicles that had moved, and MovingEntityBits what they cost.
	Entities, MovingEntities, MovingEntityBits uint64

	// Rollbacks counts the times that ticks were run again, and RelayedInputs those of other players
	// that came in time to be used.
	Rollbacks, RelayedInputs uint64

	// Shots counts the local player's bullets. Those that hit an enemy as drawn are counted once the
	// server has answered: in HitsOnTheDead if either player had died or been downed there by then, and
	// else in HitsSeen. HitsConfirmed is those of HitsSeen that the server agreed with.
	Shots, HitsSeen, HitsConfirmed, HitsOnTheDead uint64

	// ScriptTime is how long the server's scripts have run in the prediction, rollbacks included. It needs
	// Config.Clock.
	ScriptTime time.Duration

	// Malformed counts messages that were dropped as unreadable or unexpected.
	Malformed uint64
}

func (s *Stats) countCorrection(guess, truth *sim.Player) {
	s.Corrections++
	switch {
	case guess.Life != truth.Life || guess.Alive() != truth.Alive():
		s.CorrectionsAtDeathOrSpawn++
	case truth.Vehicle != 0 && truth.Seat != 0 && isOnlyMisplaced(*guess, truth):
		s.CorrectionsAsPassenger++
	}
}

// isOnlyMisplaced reports whether all but a player's position and velocity was predicted right.
func isOnlyMisplaced(guess sim.Player, truth *sim.Player) bool {
	guess.Feet = truth.Feet
	guess.Velocity = truth.Velocity
	_, mispredicted := snapshot.Compare(&guess, truth)
	return !mispredicted
}

func (s *Stats) countSnapshot(m *wire.Snapshot, p *snapshot.Snapshot) {
	s.Snapshots++
	if m.Tightest.Valid {
		s.InputsEarly = m.Tightest.Early
	}
	if m.BaselineAge == 0 {
		s.FullFrames++
	}
	s.Entities += uint64(len(p.Players) + len(p.Entities))
	s.MovingEntities += uint64(p.Moving)
	s.MovingEntityBits += uint64(p.MovingBits)
}
