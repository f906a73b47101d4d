package roam

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// stayTicks is how long a walker stays before it is dropped elsewhere, so that pits and sealed
	// rooms do not gather them all.
	stayTicks = 30 * sim.TickRate
	// dropTries finds room even where only one point in a thousand has any.
	dropTries = 20_000
	// trialTries is how many tries a place that is too tight uses up, as finding that out is slow.
	trialTries = 500
	// fallenM is how far under the level a walker has fallen off it.
	fallenM = 5
)

type walker struct {
	number int
	world  *sim.World
	move   moveFunc
	ground *ground
	chance geom.Random

	player sim.Player
	whim   whim
	tick   int

	report   Report
	homeless bool
}

func (w *walker) roam(ticks int) {
	for w.tick < ticks && w.drop() {
		w.stay(min(w.tick+stayTicks, ticks))
	}
}

// drop passes over places that are too tight to move in, such as the hollow of a pillar: no one
// has walked into them.
func (w *walker) drop() bool {
	for tries := 0; tries < dropTries; tries++ {
		feet, fits := w.ground.pick(&w.chance)
		if !fits {
			continue
		}
		w.player = (sim.Player{Feet: feet, Health: 1})
		if w.canGo(roomM) {
			w.report.Drops++
			return true
		}
		tries += trialTries
	}
	w.homeless = true
	return false
}

// stay walks until a tick, or until something ends the walk.
func (w *walker) stay(until int) {
	watch := newWatch(&w.player)
	for w.tick < until {
		before := w.player
		w.move(w.world, &w.player, w.whim.next(&w.chance))
		w.tick++
		if fault := w.checkStep(&before); fault != "" {
			w.record(fault, before.Feet)
			return
		}
		w.report.DistanceM += float64(w.player.Feet.Sub(before.Feet).Flat().Length())
		if w.player.Feet.Y < w.world.Level().Bounds().Min.Y-fallenM {
			w.report.Falls++
			return
		}
		if watch.suspects(&w.player) || w.tick == until {
			if fault := w.checkFreedom(); fault != "" {
				w.record(fault, w.player.Feet)
				return
			}
		}
	}
}

func (w *walker) checkStep(before *sim.Player) Fault {
	const finite = 1e30
	l, p := w.world.Level(), &w.player
	if !p.Feet.Within(finite) || !p.Velocity.Within(finite) {
		return NotANumber
	}
	from, to := w.world.Capsule(before), w.world.Capsule(p)
	middleM := min(from.HeightM, to.HeightM) / 2
	switch {
	case l.Overlaps(to):
		return Inside
	case l.Blocked(from.Feet.Raised(middleM), to.Feet.Raised(middleM)):
		return Crossed
	}
	return ""
}

func (w *walker) record(fault Fault, feet geom.Vec3) {
	w.report.Faults++
	w.report.list(Place{Fault: fault, Feet: [3]float32{feet.X, feet.Y, feet.Z}, Count: 1, Walker: w.number, Tick: w.tick})
}
