package interest

import "github.com/salient-net/salient/core/netcode/snapshot"

// A scan is where the players of a file, or the entities of a shelf, are to an observer. Its words have a bit for each who is within
// one of the field's limits.
type scan struct {
	distancesM, weights                  [fileSlots]float32
	inView, scoped, ranged, kept         uint64
	footsteps, noise, allRound, touching uint64
}

func (c *scan) takePortable(f *field, feet *places) {
	*c = scan{}
	for i := range fileSlots {
		way := feet.at(i).Sub(f.eye)
		distance, along := way.Length(), way.Dot(f.facing)
		c.distancesM[i], c.weights[i] = distance, snapshot.Weight(distance)
		c.inView |= bit(along >= f.viewCos*distance, i)
		c.scoped |= bit(distance <= f.scopeRangeM && along >= f.scopeCos*distance, i)
		c.ranged |= bit(distance <= f.rangeM, i)
		c.kept |= bit(distance <= f.keptM, i)
		c.footsteps |= bit(distance <= f.footstepsM, i)
		c.noise |= bit(distance <= f.noiseM, i)
		c.allRound |= bit(distance <= f.allRoundM, i)
		c.touching |= bit(distance <= touchM, i)
	}
}
