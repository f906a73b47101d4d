package roam

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A whim is what a walker does for a while. It pays no heed to walls: pushing into them is the point.
type whim struct {
	input     sim.Input
	ticksLeft int
	// turn is added to the yaw on each tick.
	turn geom.Angle
	// jumpOdds is one in how many ticks has a jump, or 0 for none.
	jumpOdds int
}

func pick[T any](chance *geom.Random, choices ...T) T { return choices[chance.Below(len(choices))] }

func (w *whim) next(chance *geom.Random) sim.Input {
	if w.ticksLeft == 0 {
		axis := func() int8 { return int8(chance.Below(2*sim.MaxAxis+1) - sim.MaxAxis) }
		*w = whim{
			input: sim.Input{
				Yaw:     chance.Angle(),
				Forward: pick(chance, sim.MaxAxis, sim.MaxAxis, sim.MaxAxis, sim.MaxAxis, axis(), 0),
				Right:   pick(chance, 0, 0, axis()),
				Buttons: pick(chance, 0, 0, 0, sim.Sprint, sim.Sprint, sim.Sprint, sim.Crouch, sim.Prone),
			},
			ticksLeft: 1 + chance.Below(3*sim.TickRate),
			turn:      pick(chance, 0, geom.Degrees(chance.Between(-3, 3))),
			jumpOdds:  pick(chance, 0, 0, 40, 3),
		}
	}
	w.ticksLeft--
	w.input.Yaw += w.turn
	in := w.input
	if w.jumpOdds > 0 && chance.Below(w.jumpOdds) == 0 {
		in.Buttons |= sim.Jump
	}
	return in
}
