package aimreview

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// The side to which a shot strays comes from that tick's seed, and nothing on an honest player's screen shows it in
// advance. So the angle between it and anything that they did is uniformly random, however well they play. A cheat
// aims the other way. Two things are compared with it: the jerk of the view in that tick, and where the aim lies from
// the enemy, which also catches a cheat that eases into place.

const (
	// A shot adds the logarithm of how much likelier its angle is for a cheat than for a uniformly random one. The
	// cheat is modelled as a von Mises distribution of concentration 2, and logI0 is the logarithm of its normalizer.
	concentration = 2
	logI0         = 0.824
	// With such scores, an honest player's mean run to a false flag is at least e to this power, in shots: 480 million
	// for each of the two tests.
	spreadFlagFrom = 20
)

// checkSpread takes a shot, and the enemy who was nearest to its aim before its spread.
func (r *Reviewer) checkSpread(c *roster.Client, s *subject, in *sim.Input, target sighting) {
	stray, age := strayOf(in.Seed), r.config.History.Newest().Age
	if s.turns.count >= 2 {
		s.turnSpread.add(cancelling(s.turns.ago(0).minus(s.turns.ago(1)), stray), age)
	}
	if target.id != 0 {
		s.aimSpread.add(cancelling(target.aim, stray), age)
	}
	for _, test := range [...]*suspicion{&s.turnSpread, &s.aimSpread} {
		if test.score >= spreadFlagFrom {
			r.flag(c, Spread, test, target.id, "the aim keeps moving against the spread of the shot that is about to leave")
		}
	}
}

// strayOf returns the side to which the shot of a seed strays, as an offset of length 1. It draws as the simulation's
// weapons do: how far, and then which way.
func strayOf(seed uint32) offset {
	random := geom.Random(seed)
	random.Float()
	sin, cos := random.Angle().SinCos()
	return offset{cos, sin}
}

// cancelling returns the score of a movement of the aim, which is highest if it is opposite to the stray.
func cancelling(movement, stray offset) float32 {
	length := movement.length()
	if length == 0 {
		return 0
	}
	return -concentration*movement.dot(stray)/length - logI0
}
