package admission

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/names"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// NameBot gives one of the server's own bots a name that looks like no other in the match.
func (ac *Controller) NameBot(c *roster.Client) { ac.identities.assignName(ac.tickAt, c, "") }

// checkName keeps a player with no ticket from passing for one who is signed in. One who returns had the name first.
func (ids *identities) checkName(who *Applicant) refusal {
	if who.Account() != "" || who.formerName != "" {
		return refusal{}
	}
	key := names.KeyOf(who.identity.ChosenName)
	if slices.ContainsFunc(ids.roster.Connected(), func(c *roster.Client) bool { return c.Account != "" && c.NameKey.Alike(key) }) {
		return refusal{schema.ReasonBadName, "a player who is signed in has that name, or one like it: choose another"}
	}
	return refusal{}
}

// assignName gives a newcomer a name that looks like no other in the match. formerName may be empty.
func (ids *identities) assignName(now time.Duration, c *roster.Client, formerName string) {
	taken := ids.takenNames(now)
	if formerName != "" && slices.ContainsFunc(taken, names.KeyOf(formerName).Alike) {
		formerName = ""
	}
	c.Name = names.Unique(cmp.Or(formerName, c.ChosenName), taken)
	c.NameKey = names.KeyOf(c.Name)
}

// takenNames has those of all with a seat, of the bots, and of those who lost their connection and may return.
// One who left on purpose holds no name, so a player who restarts their game does not find their own taken.
func (ids *identities) takenNames(now time.Duration) []names.Key {
	var taken []names.Key
	for _, c := range ids.roster.Connected() {
		if c.HasSeat() {
			taken = append(taken, c.NameKey)
		}
	}
	for _, c := range ids.roster.Slots() {
		if c != nil && c.Bot {
			taken = append(taken, c.NameKey)
		}
	}
	for _, a := range ids.absences {
		if a.dropped && now <= a.until {
			taken = append(taken, a.NameKey)
		}
	}
	return taken
}
