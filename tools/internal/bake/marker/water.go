package marker

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	// An object that is thinner than sheetM is only the surface of its water.
	sheetM = 0.1
	// The bed is looked for at bedProbes by bedProbes points. With no bed at all, water is bottomlessM deep.
	bedProbes, bottomlessM = 64, 10
)

// water makes a body of water of a block. A sheet reaches down to the deepest ground under it.
func (builder *fixtureBuilder) water(m *fixtureMarker, b level.Block) (level.Block, error) {
	depthM := m.valueOr(travelUp, 2*b.Half.Y)
	topY := b.Center.Y + b.Half.Y
	if !m.has(travelUp) && depthM < sheetM {
		scenery, err := builder.bakedScenery()
		if err != nil {
			return b, err
		}
		depthM = bottomlessM
		if bedM, found := deepestBed(scenery, b, topY); found {
			depthM = bedM + sheetM
		}
	}
	b.Half.Y = depthM / 2
	b.Center.Y = topY - b.Half.Y
	return b, nil
}

func deepestBed(scenery *level.Level, b level.Block, topY float32) (depthM float32, found bool) {
	right := geom.Direction(b.Yaw-geom.QuarterTurn, 0).Scale(b.Half.X)
	ahead := geom.Direction(b.Yaw, 0).Scale(b.Half.Z)
	across := func(n int) float32 { return float32(2*n+1-bedProbes) / bedProbes }
	for i := range bedProbes * bedProbes {
		from := b.Center.AddScaled(right, across(i%bedProbes)).AddScaled(ahead, across(i/bedProbes)).Flat().Raised(topY)
		if hit, ok := scenery.Raycast(from, geom.V(0, -1, 0), level.MaxCoordinateM); ok {
			depthM, found = max(depthM, hit.DistanceM), true
		}
	}
	return depthM, found
}
