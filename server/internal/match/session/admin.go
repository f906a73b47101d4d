package session

import (
	"encoding/json"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// SetTeam moves a player to a team on the next tick, as a mode can. Balance then leaves them there.
func (s *Session) SetTeam(id sim.ID, team sim.Team) error {
	c := s.roster.Player(id)
	if c == nil {
		return ErrNoPlayer
	}
	return s.referee.SetTeam(c, team)
}

// Sectors returns those that the mode has published, in the order of the state's Holds.
func (s *Session) Sectors() (sectors []match.Sector) {
	if json.Unmarshal(s.messaging.Published(match.SectorsMessage), &sectors) != nil {
		return nil
	}
	return sectors
}
