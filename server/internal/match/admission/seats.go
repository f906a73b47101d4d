package admission

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/schema"
)

// SetSlots changes how many may play, which must not be more than the roster has slots, and the Settings. No one loses
// their seat. No one loses their place in the queue either, unless its length becomes zero.
func (ac *Controller) SetSlots(maxPlayers int, settings Settings) {
	ac.roster.SetCapacity(maxPlayers)
	ac.config.Settings = settings
}

// OpenSlots returns how many slots are not reserved.
func (ac *Controller) OpenSlots() int { return ac.roster.Capacity() - ac.config.Settings.ReservedSlots }

// holdsSeats reports whether the seat of a player who lost their connection is kept for them. It is if others would
// take it at once from the queue, or if it would become a reserved one.
func (ac *Controller) holdsSeats() bool { return ac.config.Settings != Settings{} }

// takenSeats counts the seats that are in use or held.
func (ac *Controller) takenSeats(now time.Duration) int {
	taken := ac.roster.Seated()
	if !ac.holdsSeats() {
		return taken
	}
	for i := range ac.identities.absences {
		if a := &ac.identities.absences[i]; a.dropped && now <= a.until {
			taken++
		}
	}
	return taken
}

// hasOwnSeat reports whether an applicant takes back a seat that is theirs, and so needs no free one.
func (ac *Controller) hasOwnSeat(who *Applicant) bool {
	return who.previous != nil || who.dropped && ac.holdsSeats() && ac.roster.Seated() < len(ac.roster.Slots())
}

// hasFreeSeat reports whether there is a seat for a newcomer. Only a VIP may take one of the last ReservedSlots.
func (ac *Controller) hasFreeSeat(now time.Duration, vip bool) bool {
	free := ac.roster.Capacity() - ac.takenSeats(now)
	if !vip {
		free -= ac.config.Settings.ReservedSlots
	}
	return free > 0
}

func (ac *Controller) isVIP(who *Applicant) bool {
	return ac.config.Reserved != nil && ac.config.Reserved(who.identity.LastingID)
}

// full is the refusal for a newcomer who can neither play nor wait.
func (ac *Controller) full() refusal {
	detail := fmt.Sprintf("server full: all %d slots are taken", ac.roster.Capacity())
	if ac.config.Settings.ReservedSlots > 0 {
		detail += " or reserved"
	}
	if ac.config.Settings.QueueLength > 0 {
		detail += ", and the queue is full too"
	}
	return refusal{reason: schema.ReasonServerFull, detail: detail}
}
