package sim

// InTrigger reports whether a living player's capsule reaches into one of the map's triggers.
func (w *World) InTrigger(p *Player, trigger int) bool {
	t := &w.triggers[trigger]
	if !p.Alive() || !t.Bounds.Nearest(p.Feet).Sub(p.Feet).Within(w.rules.Stand.HeightM) {
		return false
	}
	return w.scratch[0].probe.Overlaps(t, w.Capsule(p))
}

// runTriggers compares the two frames, so no state can fall out of step with where players are.
func (w *World) runTriggers() {
	if w.frame.Partial {
		return
	}
	for slot := range w.frame.Players {
		before, after := &Player{}, &w.frame.Players[slot]
		if slot < len(w.previous.Players) {
			before = &w.previous.Players[slot]
		}
		same := before.Generation == after.Generation
		if same && before.Feet == after.Feet && before.HeightCm == after.HeightCm && before.Alive() == after.Alive() {
			continue
		}
		for i := range w.triggers {
			was, is := w.InTrigger(before, i), w.InTrigger(after, i)
			if was && (!is || !same) {
				w.events = append(w.events, Event{Kind: TriggerLeft, Actor: NewID(slot, before.Generation), Trigger: uint16(i)})
			}
			if is && (!was || !same) {
				w.events = append(w.events, Event{Kind: TriggerEntered, Actor: w.frame.ID(slot), Trigger: uint16(i)})
			}
		}
	}
}
