package sim

// A vehicle that no one drives is still the Owner's and the Team's who set it moving, until it rests.
// So what it runs over is their doing, and the rule of friendly fire holds for it.

// attributeIfEmpty gives an empty vehicle that is no one's to whoever has just set it moving.
func (e *Entity) attributeIfEmpty(actor ID, team Team) {
	if e.Seats == 0 && e.Team == NoTeam {
		e.Owner = actor
		e.Team = team
	}
}

// clearAttributionAtRest takes a resting vehicle from its last driver, and from their team if no one is aboard.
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
