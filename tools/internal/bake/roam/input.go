package roam

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A randomInput holds a random input for a while, and then picks another. It ignores walls, since pushing into
// them is the point.
type randomInput struct {
	input     sim.Input
	ticksLeft int
	// turn is added to the yaw on each tick.
	turn geom.Angle
	// jumpOdds is one in how many ticks has a jump, or 0 for none.
	jumpOdds int
}

func pick[T any](random *geom.Random, choices ...T) T { return choices[random.Below(len(choices))] }

func (w *randomInput) next(random *geom.Random) sim.Input {
	if w.ticksLeft == 0 {
		axis := func() int8 { return int8(random.Below(2*sim.MaxAxis+1) - sim.MaxAxis) }
		*w = randomInput{
			input: sim.Input{
				Yaw:     random.Angle(),
				Forward: pick(random, sim.MaxAxis, sim.MaxAxis, sim.MaxAxis, sim.MaxAxis, axis(), 0),
				Right:   pick(random, 0, 0, axis()),
				Buttons: pick(random, 0, 0, 0, sim.Sprint, sim.Sprint, sim.Sprint, sim.Crouch, sim.Prone),
			},
			ticksLeft: 1 + random.Below(3*sim.TickRate),
			turn:      pick(random, 0, geom.Degrees(random.Between(-3, 3))),
			jumpOdds:  pick(random, 0, 0, 40, 3),
		}
	}
	w.ticksLeft--
	w.input.Yaw += w.turn
	in := w.input
	if w.jumpOdds > 0 && random.Below(w.jumpOdds) == 0 {
		in.Buttons |= sim.Jump
	}
	return in
}
