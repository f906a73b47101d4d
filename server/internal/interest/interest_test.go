package interest

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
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
		grid.Fill(&frame)
		for _, r := range observer.AppendRelevant(nil, &grid, 7) {
			got = append(got, r.Slot)
		}
		if known = want; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if kept < 100 {
		t.Errorf("only %d were kept past the range", kept)
	}
}
