package server

import (
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Candidate is someone who asks to play: their Addr, the Name that they chose, and their identity, LastingID.
type Candidate = roster.Candidate

// Admission has the settings of the table [admission]: ReservedSlots and QueueLength.
type Admission = admission.Settings

// admitCandidate asks the game's own hooks.
func (s *setup) admitCandidate(who Candidate) error {
	if s.admit != nil {
		if err := s.admit(who.Addr, who.Name); err != nil {
			return err
		}
	}
	if admit := s.source.config.AdmitPlayer; admit != nil {
		return admit(who)
	}
	return nil
}
