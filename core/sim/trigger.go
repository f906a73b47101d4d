package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// InTrigger reports whether a living player's capsule reaches into one of the map's triggers.
func (w *World) InTrigger(p *Player, trigger int) bool {
	return p.Alive() && w.scratch[0].probe.Overlaps(&w.triggers[trigger], w.Capsule(p))
}

// runTriggers reports who entered and left each trigger. It compares the two frames, and so keeps no state of its own.
func (w *World) runTriggers() {
	if w.frame.partial || len(w.triggers) == 0 {
		return
	}
	var nobody Player
	var path geom.Box
	s := &w.scratch[0]
	for slot := range w.frame.Players {
		before, after := &nobody, &w.frame.Players[slot]
		if slot < len(w.previous.Players) {
			before = &w.previous.Players[slot]
		}
		same := before.Generation == after.Generation
		if same && before.Feet == after.Feet && before.HeightCm == after.HeightCm && before.Alive() == after.Alive() {
			continue
		}
		s.found = s.found[:0]
		path.Min, path.Max = before.Feet.Min(after.Feet), before.Feet.Max(after.Feet)
		w.triggerReach.EachOverlapping(&path, func(trigger int) { s.found = append(s.found, int32(trigger)) })
		slices.Sort(s.found)
		for _, i := range s.found {
			was := w.InTrigger(before, int(i))
			is := w.InTrigger(after, int(i))
			if was && (!is || !same) {
				w.events = append(w.events, Event{Kind: TriggerLeft, Actor: NewID(slot, before.Generation), Trigger: uint16(i)})
			}
			if is && (!was || !same) {
				w.events = append(w.events, Event{Kind: TriggerEntered, Actor: w.frame.ID(slot), Trigger: uint16(i)})
			}
		}
	}
}
