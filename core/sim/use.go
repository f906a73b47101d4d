package sim

// runUseKey runs the use key, changes of seat and the drivers' controls. It goes in slot order, so if two players board
// on the same tick, the first gets the first free seat and the second the next.
func (w *World) runUseKey() {
	f := w.frame
	for slot := range f.Players {
		p, in := &f.Players[slot], w.actions[slot].input
		if !p.Alive() {
			continue
		}
		if p.pressed(in, Use) {
			p.Held |= Use
			w.use(slot)
		}
		if p.Vehicle != 0 && !w.rules.Match.LockSeats && p.pressed(in, SwitchSeat) {
			p.Held |= SwitchSeat
			w.switchSeat(slot)
		}
		if v := f.Entity(p.Vehicle); v != nil && v.Kind == Vehicle && p.Seat == 0 {
			w.drive(v, in)
		}
	}
}

func (w *World) use(slot int) {
	p := &w.frame.Players[slot]
	if p.Vehicle != 0 {
		w.exitVehicle(p)
		return
	}
	switch found := w.findUsable(w.frame, w.space, p); {
	case found.entity == nil:
	case found.entity.Kind == Mover:
		found.entity.switchMover(!found.entity.Open, w.frame.ID(slot))
	default:
		w.takeSeat(slot, found.entity, found.seat)
	}
}
