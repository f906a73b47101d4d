package sim

// Damage by a driverless vehicle is attributed to the Owner and Team that set it moving, until it comes to rest. So
// they get the kill for whoever it runs over, and the friendly fire rule applies.

// attributeIfEmpty attributes an empty, unowned vehicle to whoever has just set it moving.
func (e *Entity) attributeIfEmpty(actor ID, team Team) {
	if e.Seats == 0 && e.Team == NoTeam {
		e.Owner = actor
		e.Team = team
	}
}

// clearAttributionAtRest clears the Owner of a resting vehicle with no driver, and its Team too if it is empty.
func (e *Entity) clearAttributionAtRest() {
	const driverSeat = 1
	if !e.Resting || e.Seats&driverSeat != 0 {
		return
	}
	e.Owner = 0
	if e.Seats == 0 {
		e.Team = NoTeam
	}
}
