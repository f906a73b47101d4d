package client

import (
	"time"

	"github.com/salient-net/salient/core/snapshot"
	"github.com/salient-net/salient/core/wire"
)

// Stats are a session's totals, and its latest round trip.
type Stats struct {
	RoundTrip time.Duration

	// PredictedTicks leaves out replays. ServerTicks is how far the server has moved since the
	// first snapshot.
	PredictedTicks, ServerTicks uint64
	// Corrections counts snapshots that contradicted the prediction, and
	// CorrectionsAtDeathOrSpawn those of them that told of a death or a spawn.
	Corrections, CorrectionsAtDeathOrSpawn uint64

	// Snapshots includes FullFrames.
	Snapshots, FullFrames uint64
	// Entities sums, over the snapshots, the other players and the entities known; MovingEntities
	// the players that had
	// moved, and MovingEntityBits what they cost.
	Entities, MovingEntities, MovingEntityBits uint64

	// Shots counts the local player's rounds, HitsSeen those that hit an enemy as drawn, and
	// HitsConfirmed those of them that the server agreed with.
	Shots, HitsSeen, HitsConfirmed uint64

	// Malformed counts messages that were dropped as unreadable or out of place.
	Malformed uint64
}

// Stats returns the totals so far.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.RoundTrip = s.pulse.smoothed
	return stats
}

func (s *Stats) countSnapshot(m *wire.Snapshot, p *snapshot.Picture) {
	s.Snapshots++
	if m.BaselineAge == 0 {
		s.FullFrames++
	}
	s.Entities += uint64(len(p.Others) + len(p.Things))
	s.MovingEntities += uint64(p.Moving)
	s.MovingEntityBits += uint64(p.MovingBits)
}
