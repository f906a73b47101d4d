package interest

import "github.com/salient-net/salient/core/snapshot"

// A scan is where the players of a file are to an observer. Its words have a bit for each who is within
// one of the field's limits.
type scan struct {
	distancesM, weights                  [fileSlots]float32
	inView, scoped, ranged, kept         uint64
	footsteps, noise, allRound, touching uint64
}

func (c *scan) takePortable(f *field, feet *places) {
	*c = scan{}
	for i := range fileSlots {
		distance, along := f.locate(feet.at(i))
		c.distancesM[i], c.weights[i] = distance, snapshot.Weight(distance)
		c.inView |= bit(along >= f.viewCos*distance, i)
		c.scoped |= bit(f.scopes(distance, along), i)
		c.ranged |= bit(distance <= f.rangeM, i)
		c.kept |= bit(distance <= f.keptM, i)
		c.footsteps |= bit(distance <= f.footstepsM, i)
		c.noise |= bit(distance <= f.noiseM, i)
		c.allRound |= bit(distance <= f.allRoundM, i)
		c.touching |= bit(distance <= touchM, i)
	}
}
