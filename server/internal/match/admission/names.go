package admission

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// NameBot gives one of the server's own bots a name that looks like no other in the match.
func (ac *Controller) NameBot(c *roster.Client) { ac.identities.assignName(ac.tickAt, c, "") }

// checkName stops a player with no ticket from impersonating one who is signed in. A returning player is exempt, as
// they had the name first.
func (ids *identities) checkName(who *Applicant) refusal {
	if who.Account() != "" || who.formerName != "" {
		return refusal{}
	}
	key := names.KeyOf(who.identity.ChosenName)
	if slices.ContainsFunc(ids.roster.Connected(), func(c *roster.Client) bool { return c.Account != "" && c.NameKey.Alike(key) }) {
		return refusal{reason: schema.ReasonBadName, detail: "a player who is signed in has that name, or one like it: choose another"}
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

// takenNames returns the names of all seated clients, of the bots, and of players who lost their connection and may
// return. A player who left on purpose keeps no name, so it is free when they restart their game.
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
