package sim

// ShotByBruteForce is AppendShots for one bullet, but tries every solid and every player. It must
// follow an AppendShots in the same frame.
func (w *World) ShotByBruteForce(f *Frame, r Bullet) Event {
	w.frame = f
	b := new(bullet)
	w.penetrations = make([]penetration, 0, 1)
	w.aimBullet(b, f.Player(r.Shooter), &r)
	rangeM := w.level.Reach(b.from, b.direction, b.rangeM)
	b.distanceM = rangeM
	for i := range f.Entities {
		if f.Entities[i].Kind != Projectile {
			w.traceRewoundEntity(b, rangeM, i)
		}
	}
	if b.penetration != nil {
		w.penetrate(b)
	}
	for slot := range f.Players {
		w.traceRewoundPlayer(b, slot, &b.viewTime)
	}
	var shot Event
	b.describe(&shot)
	return shot
}

// Rounds returns the bullets that are in flight.
func (f *Frame) Rounds() []Round { return f.rounds }
