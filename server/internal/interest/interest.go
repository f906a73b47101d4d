// Package interest decides which entities each client may know of. It knows frames, and nothing
// of connections or encoding.
package interest

import (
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

// A Grid sorts one frame's players into square cells. It stores only the occupied ones, so its
// size does not depend on the map's. The zero value is ready.
type Grid struct {
	frame *sim.Frame
	// keys are sorted, which makes any run of cells along X one run here.
	keys []uint64
}

func cell(coordinate float32) uint64 {
	return uint64(geom.Clamp(coordinate/cellM+1<<15, 0, 1<<16-1))
}

func key(row, column uint64, slot int) uint64 { return row<<32 | column<<16 | uint64(slot) }

// Fill replaces the grid's contents with a frame's players.
func (g *Grid) Fill(f *sim.Frame) {
	g.frame, g.keys = f, g.keys[:0]
	for slot := range f.Players {
		if p := &f.Players[slot]; p.Present() {
			g.keys = append(g.keys, key(cell(p.Feet.Z), cell(p.Feet.X), slot))
		}
	}
	slices.Sort(g.keys)
}

// An Observer remembers what was relevant to one client. The zero value is ready.
type Observer struct {
	// weights is by slot, and zero for what is not relevant.
	weights [sim.MaxPlayers]float32
}

// AppendRelevant appends, in slot order, what the player in a slot may know of.
func (o *Observer) AppendRelevant(relevant []snapshot.Relevant, g *Grid, own int) []snapshot.Relevant {
	before := o.weights
	clear(o.weights[:])
	at := g.frame.Players[own].Feet
	for row := cell(at.Z - LeaveM); row <= cell(at.Z+LeaveM); row++ {
		first, _ := slices.BinarySearch(g.keys, key(row, cell(at.X-LeaveM), 0))
		end := key(row, cell(at.X+LeaveM), sim.MaxPlayers)
		for i := first; i < len(g.keys) && g.keys[i] < end; i++ {
			slot := int(uint16(g.keys[i]))
			distance := g.frame.Players[slot].Feet.Sub(at).Flat().Length()
			if slot != own && (distance <= RangeM || distance <= LeaveM && before[slot] > 0) {
				o.weights[slot] = nearM / (nearM + distance)
			}
		}
	}
	for slot, weight := range o.weights {
		if weight > 0 {
			relevant = append(relevant, snapshot.Relevant{Slot: slot, Weight: weight})
		}
	}
	return relevant
}
