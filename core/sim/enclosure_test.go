package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
)

func TestOneCanWalkAwayFromBesideASealedRoomAndNotFromInsideIt(t *testing.T) {
	for seed := range uint64(40) {
		random := geom.Random(seed)
		room := newSealedRoom(&random)
		g := newMatch(t, &room.Scene, rules.Default(), 1)
		outside, _ := room.spotOutside(5, 6)
		if g.world.CanWalkAway(g.Newest(), room.spotInside(), 20) || !g.world.CanWalkAway(g.Newest(), outside, 20) {
			t.Errorf("seed %d: %v", seed, room.sides)
		}
	}
}
