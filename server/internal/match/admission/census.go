package admission

import (
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Census counts the occupied seats at one instant, so that the lobby can tell how many are free.
type Census struct {
	// Teams counts those who are connected, and those who lost their connection and may still return.
	// It has one count for each team of the match, so none in a free-for-all. Joining counts those who are in none of
	// them. The server's own bots are in neither.
	Teams   []int
	Joining int
	// Capacity is how many may play, less the reserved slots that are free, and at least 1. Queued counts those who wait.
	Capacity, Queued int
	// Redeemed has the ids of the tickets redeemed since the last census, as far as they are remembered.
	Redeemed []string
	// Cutoff is a promise that no ticket which expires up to then will be taken, unless the lobby's clock
	// goes back. It is zero before Trust.
	Cutoff time.Time
}

// Seats returns the number of occupied seats, as a Census counts them.
func (ac *Controller) Seats(now time.Duration) (byTeam roster.TeamSizes) {
	for _, c := range ac.roster.Connected() {
		if c.HasSeat() {
			byTeam[c.Team]++
		}
	}
	ac.identities.forgetLapsed(now)
	for _, a := range ac.identities.absences {
		if a.dropped {
			byTeam[a.team]++
		}
	}
	return byTeam
}

// TakeCensus returns the current Census. Each redeemed ticket appears in only one.
func (ac *Controller) TakeCensus(now time.Duration) Census {
	t, seats := &ac.identities.tickets, ac.Seats(now)
	end := 1 + ac.roster.Teams().Count()
	census := Census{Teams: seats[sim.TeamA:end], Joining: seats[sim.NoTeam], Redeemed: t.takeUnreported(), Cutoff: t.cutoff(now)}
	for _, count := range seats[end:] {
		census.Joining += count
	}
	free := max(ac.roster.Capacity()-ac.takenSeats(now), 0)
	census.Capacity = max(ac.roster.Capacity()-min(free, ac.config.Settings.ReservedSlots), 1)
	census.Queued = ac.Queued()
	return census
}
