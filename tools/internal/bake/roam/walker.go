package roam

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// stayTicks is how long a walker walks before it is dropped elsewhere, so that walkers do not all end up in
	// pits and sealed rooms.
	stayTicks = 30 * sim.TickRate
	// dropTries is how many random spots a drop tries. It finds room even where only one in a thousand has any.
	dropTries = 20_000
	// trialTries is how many tries a spot that is too tight counts for, as testing one is slow.
	trialTries = 500
	// fallenM is how far under the level a walker has fallen off it.
	fallenM = 5
)

type walker struct {
	number int
	world  *sim.World
	move   moveFunc
	ground *ground
	random geom.Random

	player sim.Player
	input  randomInput
	tick   int

	report   Report
	noGround bool
}

func (w *walker) roam(ticks int) {
	for w.tick < ticks && w.drop() {
		w.walk(min(w.tick+stayTicks, ticks))
	}
}

// drop puts the walker at a random spot. It skips spots too tight to move in, such as the inside of a pillar,
// since no player could walk there.
func (w *walker) drop() bool {
	for tries := 0; tries < dropTries; tries++ {
		feet, fits := w.ground.pick(&w.random)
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
	w.noGround = true
	return false
}

// walk moves the walker until a given tick, a fault or a fall.
func (w *walker) walk(until int) {
	detector := newStuckDetector(&w.player)
	for w.tick < until {
		before := w.player
		w.move(w.world, &w.player, w.input.next(&w.random))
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
		if detector.mayBeStuck(&w.player) || w.tick == until {
			if fault := w.checkStuck(); fault != "" {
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
	at := feet.Wide().Add(w.world.Level().Origin())
	w.report.list(Location{Fault: fault, Feet: [3]float64{at.X, at.Y, at.Z}, Count: 1, Walker: w.number, Tick: w.tick})
}
