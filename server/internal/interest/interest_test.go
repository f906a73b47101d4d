package interest

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

func TestTheGridEqualsBruteForce(t *testing.T) {
	random := geom.Random(1)
	frame := sim.Frame{Players: make([]sim.Player, sim.MaxPlayers)}
	var grid Grid
	var observer Observer
	var known []int
	kept := 0
	for range 500 {
		center := geom.V(random.Between(-4000, 4000), 0, random.Between(-4000, 4000))
		for slot := range frame.Players {
			offset := geom.V(random.Between(-300, 300), random.Between(-300, 300), random.Between(-300, 300))
			frame.Players[slot] = sim.Player{Team: sim.Team(random.Below(3)), Feet: center.Add(offset)}
		}
		var want, got []int
		for slot, p := range frame.Players {
			distance := p.Feet.Sub(frame.Players[7].Feet).Flat().Length()
			if slot != 7 && p.Present() && (distance <= RangeM || distance <= LeaveM && slices.Contains(known, slot)) {
				if want = append(want, slot); distance > RangeM {
					kept++
				}
			}
		}
		frame.Entities = frame.Entities[:0]
		for slot := sim.FirstEntitySlot; slot < sim.FirstEntitySlot+sim.EntitySlots; slot += 1 + random.Below(200) {
			offset := geom.V(random.Between(-300, 300), 0, random.Between(-300, 300))
			frame.Entities = append(frame.Entities, sim.Entity{ID: sim.NewID(slot, 1), Position: center.Add(offset)})
			if distance := center.Add(offset).Sub(frame.Players[7].Feet).Flat().Length(); distance <= RangeM || distance <= LeaveM && slices.Contains(known, slot) {
				want = append(want, slot)
			}
		}
		grid.Fill(&frame)
		var interest snapshot.Interest
		observer.Update(&interest, &grid, 7)
		for _, r := range interest.Players {
			got = append(got, r.Index)
		}
		for _, r := range interest.Entities {
			got = append(got, frame.Entities[r.Index].ID.Slot())
		}
		if known = want; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if kept < 100 {
		t.Errorf("only %d were kept past the range", kept)
	}
}
