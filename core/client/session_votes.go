package client

import "github.com/salient-net/salient/core/match"

// Votes returns the running votes that concern the player, oldest first. Each change and each end also comes as a
// GameMessage. The caller must not change the result.
func (s *Session) Votes() []match.Vote { return s.matchState.votes }

// SendMotion calls a vote, casts a ballot, forgives a team kill or reports a player, within the limits of Send. If the
// server refuses, a match.RefusedMessage says why.
func (s *Session) SendMotion(motion match.Motion) error {
	return s.Send(match.MotionMessage, motion.JSON())
}
