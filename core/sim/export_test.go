package sim

// ShotByBruteForce is AppendShots for one bullet, but tries every solid and every player. It must
// follow an AppendShots in the same frame.
func (w *World) ShotByBruteForce(f *Frame, r Bullet) Event {
	w.frame = f
	p, viewTime := f.Player(r.Shooter), r.ViewTime.Clamped()
	shot := Event{Actor: r.Shooter, From: w.Eye(p), Direction: r.Direction}
	b := &bullet{p, &shot, viewTime}
	w.rewindMuzzle(b)
	rangeM := w.level.Reach(shot.From, shot.Direction, w.heldWeapon(p).RangeM)
	shot.Kind = Shot
	shot.DistanceM = rangeM
	for i := range f.Entities {
		if f.Entities[i].Kind != Projectile {
			w.traceRewoundEntity(b, rangeM, i)
		}
	}
	for slot := range f.Players {
		w.traceRewoundPlayer(b, slot)
	}
	return shot
}
