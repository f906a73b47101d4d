package session

import (
	"cmp"
	"errors"
	"slices"

	"github.com/salient-net/salient/core/netcode/names"
)

// checkName keeps a player with no ticket from passing for one who is signed in. One who returns had the name first.
func (s *Session) checkName(who arrival) error {
	if who.account != "" || who.formerName != "" {
		return nil
	}
	key := names.KeyOf(who.chosenName)
	if slices.ContainsFunc(s.clients, func(c *client) bool { return c.account != "" && c.nameKey.Alike(key) }) {
		return errors.New("a player who is signed in has that name, or one like it: choose another")
	}
	return nil
}

// assignName gives a newcomer a name that looks like no other in the match. formerName may be empty.
func (s *Session) assignName(c *client, formerName string) {
	taken := s.takenNames(c)
	if formerName != "" && slices.ContainsFunc(taken, names.KeyOf(formerName).Alike) {
		formerName = ""
	}
	c.name = names.Unique(cmp.Or(formerName, c.chosenName), taken)
	c.nameKey = names.KeyOf(c.name)
}

// takenNames has those of the bots, of all with a seat but one, and of those who lost their connection and may return.
// One who left on purpose holds no name, so a player who restarts their game does not find their own taken.
func (s *Session) takenNames(but *client) []names.Key {
	var taken []names.Key
	for _, c := range s.clients {
		if c.stage != greeting && c != but {
			taken = append(taken, c.nameKey)
		}
	}
	for _, c := range s.bySlot {
		if c != nil && c.bot != nil {
			taken = append(taken, c.nameKey)
		}
	}
	for _, a := range s.returns.absences {
		if a.dropped && s.tickAt <= a.until {
			taken = append(taken, a.nameKey)
		}
	}
	return taken
}
