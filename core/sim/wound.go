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

// KillCredit returns who gets the kill of a living player however they die, and with which weapon, if the game has
// promised it to someone who is in the frame. Otherwise it returns zeros.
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

// creditKill gives a kill to whom the game has promised it. Unless their own weapon has just dealt it, its cause is the
// game, so that nothing treats them as being where the last shot came from.
func (w *World) creditKill(by *PendingDamage) {
	attacker, weapon := w.KillCredit(w.frame, w.frame.Player(by.Target))
	if attacker != 0 && (by.Actor != attacker || by.Weapon == 0) {
		*by = PendingDamage{Actor: attacker, Target: by.Target, Cause: ByGame, Weapon: weapon}
	}
}
