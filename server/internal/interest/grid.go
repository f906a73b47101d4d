package interest

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const cellM = 32

// A grid sorts one frame's entities into square cells. It stores only the occupied ones, so its
// size does not depend on the map's. Its keys are sorted, which makes any run of cells along X one
// run of keys. Each ends in an entity's index.
type grid struct{ keys []uint64 }

func cell(coordinate float32) uint64 {
	return uint64(geom.Clamp(coordinate/cellM+1<<15, 0, 1<<16-2))
}

func key(row, column uint64, index int) uint64 { return row<<32 | column<<16 | uint64(index) }

func (g *grid) fill(f *sim.Frame) {
	g.keys = g.keys[:0]
	for i := range f.Entities {
		g.keys = append(g.keys, key(cell(f.Entities[i].Position.Z), cell(f.Entities[i].Position.X), i))
	}
	slices.Sort(g.keys)
}

// around returns the indices of the entities in the cells that a square touches.
func (g *grid) around(at geom.Vec3, radiusM float32) (indices set) {
	for row := cell(at.Z - radiusM); row <= cell(at.Z+radiusM); row++ {
		first, _ := slices.BinarySearch(g.keys, key(row, cell(at.X-radiusM), 0))
		end := key(row, cell(at.X+radiusM)+1, 0)
		for i := first; i < len(g.keys) && g.keys[i] < end; i++ {
			indices.add(int(uint16(g.keys[i])))
		}
	}
	return indices
}

// A set has a bit for each entity's slot, or for each index.
type set [(sim.FirstEntitySlot + sim.EntitySlots) / 64]uint64

func (s *set) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s *set) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }
