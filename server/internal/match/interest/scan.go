package interest

import "github.com/salient-net/salient/core/netcode/snapshot"

// A rangeScan is where the players or entities of one block are, relative to an observer. Each bit set has those within
// one limit of the viewVolume.
type rangeScan struct {
	distancesM, weights                   [blockSlots]float32
	inView, inScope, inRange, inKeepRange uint64
	footsteps, noise, allRound, touching  uint64
	// withinStep is for each of rateLimitsM.
	withinStep [len(rateLimitsM)]uint64
}

func (c *rangeScan) measurePortable(f *viewVolume, feet *positionBlock) {
	*c = rangeScan{}
	for i := range blockSlots {
		offset := feet.at(i).Sub(f.eye)
		distance, along := offset.Length(), offset.Dot(f.facing)
		c.distancesM[i], c.weights[i] = distance, snapshot.Weight(distance)
		c.inView |= bit(along >= f.viewCos*distance, i)
		c.inScope |= bit(distance <= f.scopeRangeM && along >= f.scopeCos*distance, i)
		c.inRange |= bit(distance <= f.rangeM, i)
		c.inKeepRange |= bit(distance <= f.keepRangeM, i)
		c.footsteps |= bit(distance <= f.footstepsM, i)
		c.noise |= bit(distance <= f.noiseM, i)
		c.allRound |= bit(distance <= f.allRoundM, i)
		c.touching |= bit(distance <= touchM, i)
		for step, limitM := range rateLimitsM {
			c.withinStep[step] |= bit(distance <= limitM, i)
		}
	}
}
