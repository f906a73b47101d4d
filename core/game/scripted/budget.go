package scripted

import "github.com/salient-net/salient/core/script"

// This file bounds what all the calls of a tick can cost. On the server the counts follow from the frame and the inputs
// alone, so they are the same with any number of workers, and a replay verifies.

const (
	// callSteps is what a call of a hook costs beside the script's own steps, and failureSteps what its failure adds.
	callSteps    = 25
	failureSteps = 2_000

	// mechanicSteps is what one mechanic may take in a tick, in its calls that are not on workers, and serialSteps what
	// all of them may.
	mechanicSteps = 1_000_000
	serialSteps   = 3_000_000

	// Calls on workers cannot share a count, so each player has one in their state: their load. Each call adds its steps,
	// and each tick takes playerSteps away. No call is made while the load is over maxLoad.
	playerSteps = 15_000
	maxLoad     = 100_000
	// A call of over heavySteps that fails, or that leaves the load over pauseLoad, pauses its mechanic for that
	// player, so that the others can go on. A mechanic that is paused is tried in one tick of retryTicks.
	heavySteps = 5_000
	pauseLoad  = 60_000
	retryTicks = 60

	// A client simulates many ticks at once, with scripts that it cannot trust, so it has tighter bounds, and the server
	// corrects what they change. In a tick, its calls on workers and its others may each take predictedSteps, and their
	// queries may each have predictedTests entities to test.
	predictedSteps = 150_000
	predictedTests = 30_000
)

// A budget is what a worker has spent in one run of a tick.
type budget struct {
	run       uint64
	mechanics [MaxMechanics]int64
	serial    int64
	// The two of a prediction are apart so that entities cannot use up what the player's own movement needs.
	predictedSerial, predictedOnWorkers predictionBudget
}

type predictionBudget struct{ steps, tests int64 }

func (w *worker) predicted() *predictionBudget {
	if w.step.OnWorkers() {
		return &w.budget.predictedOnWorkers
	}
	return &w.budget.predictedSerial
}

// call runs a function of a hook that is not on workers. If it fails or is left out, ok is false.
func (w *worker) call(m *mechanic, f *script.Function, words []uint32, args ...script.Value) (result script.Value, ok bool) {
	b := &w.budget
	if b.mechanics[m.index] > mechanicSteps || b.serial > serialSteps || b.predictedSerial.steps > predictedSteps {
		w.log.overBudget(w, m, f, leftOut)
		return result, false
	}
	result, steps, ok := w.run(m, f, words, args)
	b.mechanics[m.index] += steps
	b.serial += steps
	return result, ok
}

// callOnWorker runs a player's hooks at a point that is on workers, and then takes some steps off their load.
func (w *worker) callOnWorker(hooks []hook, allowedSteps int64) {
	words := w.player.Words[:]
	paused, load := &words[w.scripts.pausedWord], int64(words[w.scripts.loadWord])
	args := [...]script.Value{handle(w.own), delta}
	for _, h := range hooks {
		bit := uint32(1) << h.index
		if *paused&bit != 0 && (uint32(w.step.Tick())+uint32(w.own.Slot()))%retryTicks != 0 {
			continue
		}
		if load > maxLoad || w.budget.predictedOnWorkers.steps > predictedSteps {
			w.log.overBudget(w, h.mechanic, h.function, leftOut)
			continue
		}
		_, steps, ok := w.run(h.mechanic, h.function, words, args[:])
		load += steps
		*paused &^= bit
		if steps > heavySteps && (!ok || load > pauseLoad) {
			*paused |= bit
		}
		if ok && *paused&bit != 0 {
			w.log.overBudget(w, h.mechanic, h.function, wasPaused)
		}
	}
	words[w.scripts.loadWord] = uint32(max(load-allowedSteps, 0))
}

// The reports of a budget, each with the name of a function.
const (
	leftOut   = "calls of %s() were left out of a tick in which mechanics took too many steps; do less in each"
	wasPaused = "%s() was paused for a player, since their mechanics took over 15,000 steps a tick; do less in each"
)

// search returns the worker of a native that searches the world some number of times. What that costs depends on how
// many entities are in the way, which a client's prediction must bound.
func search(c *script.Call, times int64) *worker {
	w := workerOf(c)
	if !w.step.OnServer() {
		spent := w.predicted()
		spent.tests += times * int64(w.step.EntityCount())
		if spent.tests > predictedTests {
			c.Fail("a prediction cannot make so many queries among so many entities; make fewer, or only if on_server")
		}
	}
	return w
}
