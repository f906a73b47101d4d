package client

import (
	"github.com/salient-net/salient/core/sim"
)

// FillShared is Fill for many players, who then take turns with ShowTo. Others has everyone, the local player too.
func (v *View) FillShared(world *sim.World, f *sim.Frame) {
	v.fillFrame(world, f, -1)
}

// ShowTo makes the player in a slot the local one of a view that FillShared has filled.
func (v *View) ShowTo(world *sim.World, f *sim.Frame, slot int) {
	v.setLocal(world, f, f.Players[slot])
	v.ID = f.ID(slot)
	v.Muzzle = world.Muzzle(&v.Local, f.Entity(v.Local.Vehicle))
}

// Other returns the one of Others with an id, or nil.
func (v *View) Other(id sim.ID) *Other {
	low, high := 0, len(v.Others)
	for low < high { // slices.BinarySearchFunc would copy each Other that it looks at
		if middle := (low + high) / 2; v.Others[middle].ID.Slot() < id.Slot() {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(v.Others) || v.Others[low].ID != id {
		return nil
	}
	return &v.Others[low]
}
