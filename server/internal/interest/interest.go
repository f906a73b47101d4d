// Package interest decides which entities each client may know of. It knows frames, and nothing
// of connections or encoding.
package interest

import (
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
)

const (
	cellM = 32
	// RangeM is the level distance within which an entity becomes relevant.
	RangeM = 250
	// LeaveM is where it stops being so. The difference keeps one at the edge from flickering.
	LeaveM = 266
	// nearM is where an entity gains priority half as fast as one at arm's length.
	nearM = 30
)

// A Grid sorts one frame's players and entities into square cells. It stores only the occupied
// ones, so its size does not depend on the map's. The zero value is ready.
type Grid struct {
	frame *sim.Frame
	// keys are sorted, which makes any run of cells along X one run here. Each ends in an item: a
	// player's slot, or firstEntity plus an entity's index.
	keys []uint64
}

const firstEntity = sim.FirstEntitySlot

func cell(coordinate float32) uint64 {
	return uint64(geom.Clamp(coordinate/cellM+1<<15, 0, 1<<16-1))
}

func key(row, column uint64, item int) uint64 { return row<<32 | column<<16 | uint64(item) }

// Fill replaces the grid's contents with a frame's.
func (g *Grid) Fill(f *sim.Frame) {
	g.frame, g.keys = f, g.keys[:0]
	for slot := range f.Players {
		if p := &f.Players[slot]; p.Present() {
			g.keys = append(g.keys, key(cell(p.Feet.Z), cell(p.Feet.X), slot))
		}
	}
	for i := range f.Entities {
		g.keys = append(g.keys, key(cell(f.Entities[i].Position.Z), cell(f.Entities[i].Position.X), firstEntity+i))
	}
	slices.Sort(g.keys)
}

// locate returns an item's slot, and its level distance from a point.
func (g *Grid) locate(item int, from geom.Vec3) (slot int, distanceM float32) {
	if item < firstEntity {
		return item, g.frame.Players[item].Feet.Sub(from).Flat().Length()
	}
	e := &g.frame.Entities[item-firstEntity]
	return e.ID.Slot(), e.Position.Sub(from).Flat().Length()
}

// A set has a bit for each slot, or for each item.
type set [(firstEntity + sim.EntitySlots) / 64]uint64

func (s *set) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s *set) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

// An Observer remembers what was relevant to one client. The zero value is ready.
type Observer struct{ slots set }

// Update sets interest to what the player in a slot may know of.
func (o *Observer) Update(interest *snapshot.Interest, g *Grid, own int) {
	var slots, items set
	at := g.frame.Players[own].Feet
	for row := cell(at.Z - LeaveM); row <= cell(at.Z+LeaveM); row++ {
		first, _ := slices.BinarySearch(g.keys, key(row, cell(at.X-LeaveM), 0))
		end := key(row, cell(at.X+LeaveM)+1, 0)
		for i := first; i < len(g.keys) && g.keys[i] < end; i++ {
			item := int(uint16(g.keys[i]))
			if slot, distance := g.locate(item, at); slot != own && (distance <= RangeM || distance <= LeaveM && o.slots.has(slot)) {
				slots.add(slot)
				items.add(item)
			}
		}
	}
	o.slots, interest.Players, interest.Entities = slots, interest.Players[:0], interest.Entities[:0]
	for i, word := range items {
		for ; word != 0; word &= word - 1 {
			item := 64*i + bits.TrailingZeros64(word)
			_, distance := g.locate(item, at)
			if weight := nearM / (nearM + distance); item < firstEntity {
				interest.Players = append(interest.Players, snapshot.Relevant{Index: item, Weight: weight})
			} else {
				interest.Entities = append(interest.Entities, snapshot.Relevant{Index: item - firstEntity, Weight: weight})
			}
		}
	}
}
