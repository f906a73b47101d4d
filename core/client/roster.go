package client

import "github.com/salient-net/salient/core/sim"

// A Member is someone in the match, whether or not they are near.
type Member struct {
	ID   sim.ID
	Team sim.Team
	// Name is another user's text: show it as plain text.
	Name string
}

// Member returns who has an id, or had it last.
func (s *Session) Member(id sim.ID) (Member, bool) {
	if slot := id.Slot(); id != 0 && slot < len(s.roster) && s.roster[slot].ID == id {
		return s.roster[slot], true
	}
	return Member{}, false
}
