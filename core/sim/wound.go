package sim

// This file has a game's last word on a damage to a player, and on who gets the kill.

// runWoundHooks shows the game a damage that a player is about to take, after every other say over it. The hooks may
// only lower its Amount, and what they do is credited to that player.
func (w *World) runWoundHooks(d *PendingDamage, p *Player) {
	if len(w.game.Hooks.Wound) == 0 || d.Amount <= 0 {
		return
	}
	w.judged = *d
	w.runDamageHooks(w.game.Hooks.Wound, woundSalt, &w.judged, p.Team, p.Feet)
	d.Amount = min(max(w.judged.Amount, 0), d.Amount)
}

// KillCredit returns to whom in the frame the game has promised the kill of a living player, and with which weapon, or
// zeros. They get it however that player dies, except in a vehicle that another player destroys.
func (w *World) KillCredit(f *Frame, p *Player) (attacker ID, weapon uint8) {
	if w.game.Hooks.KillCredit == nil {
		return 0, 0
	}
	attacker, weapon = w.game.Hooks.KillCredit(p)
	if f.Player(attacker) == nil {
		return 0, 0
	}
	if int(weapon) > len(w.weapons) {
		weapon = 0
	}
	return attacker, weapon
}

// credited returns a lethal damage as that of whom the game has promised the kill. Unless their own weapon, vehicle
// or blast has just dealt it, its cause is the game, so that nothing treats them as being where the last shot came
// from.
func (w *World) credited(by PendingDamage) PendingDamage {
	attacker, weapon := w.KillCredit(w.frame, w.frame.Player(by.Target))
	if attacker == 0 || by.Actor == attacker && (by.Weapon != 0 || by.Cause == ByVehicle || by.Cause == ByBlast) {
		return by
	}
	return PendingDamage{Actor: attacker, Target: by.Target, Cause: ByGame, Weapon: weapon}
}
