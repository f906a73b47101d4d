package scripted

import (
	"fmt"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// A runtime is what one world has of its own, to run mechanics with.
type runtime struct {
	instances []*script.Instance
	workers   []*worker
	// triggers has the mechanics of each of the map's triggers.
	triggers [][]*mechanic
	// tuned has, for a trigger's mechanic, the instance of each trigger that has values of its own, or nil.
	tuned  [MaxMechanics][]*script.Instance
	output Output
}

// A worker runs the hooks of one of the world's workers. It is the Host of their natives.
type worker struct {
	scripts *Game
	runtime *runtime
	machine *script.Machine
	log     workerLog

	step *sim.Step
	// input is set in a hook that has a player's input.
	input *sim.PlayerStep
	// player and entity are the one that the hook may change, which has the id own.
	own    sim.ID
	player *sim.Player
	entity *sim.Entity

	// wound is set in a hook for a damage that is final.
	wound *sim.PendingDamage

	mechanic *mechanic
	// spawned are the entities that the call has spawned, and near what it last found near it.
	spawned []*sim.Entity
	near    []sim.Neighbour

	// trigger is the index of the one that a trigger's hook is for.
	trigger int
	budget  budget
	// entityOf has a guess at the entity of each mechanic and trigger, which is checked before it is used.
	entityOf [MaxMechanics][]sim.ID
	// candidate is here so that asking whether it has room allocates nothing.
	candidate sim.Entity
}

func (g *Game) newRuntime(setup *game.Setup) (*runtime, error) {
	r := &runtime{}
	r.output.runtime = r
	triggers := setup.Level.Fixtures().Triggers
	for range max(setup.Workers, 1) {
		w := &worker{scripts: g, runtime: r, machine: script.NewMachine(script.MechanicLimits)}
		w.machine.Context, w.machine.Emit = w, w.emit
		w.log.print = w.print
		for _, m := range g.mechanics {
			w.entityOf[m.index] = make([]sim.ID, len(triggers))
		}
		r.workers = append(r.workers, w)
	}
	r.triggers = make([][]*mechanic, len(triggers))
	for _, m := range g.mechanics {
		instance, err := r.newInstance(m, setup)
		if err == nil && m.Base() == triggerMechanic {
			err = r.bindTriggers(m, setup)
		}
		if err != nil {
			return nil, err
		}
		r.instances = append(r.instances, instance)
		for _, weapon := range m.weapons {
			if weaponIndex(setup.Rules, weapon) < 0 {
				return nil, m.Errorf("WEAPONS", "the rules have no weapon %q; add it to them, or take it out of WEAPONS", weapon)
			}
		}
	}
	return r, nil
}

// newInstance returns one whose exports are as the rules say.
func (r *runtime) newInstance(m *mechanic, setup *game.Setup) (*script.Instance, error) {
	instance, err := m.NewInstance(r.workers[0].machine)
	if err == nil && m.tuning != nil {
		err = m.tuning.Apply(r.workers[0].machine, instance, setup.Value(m.rules))
	}
	if err != nil {
		return nil, fmt.Errorf("rules: [game.%s]: %w", m.Name, err)
	}
	return instance, nil
}

// begin readies the worker of a hook. The hook ends with worker.end.
func (g *Game) begin(step *sim.Step) *worker {
	w := g.runtime.Of(step).workers[step.Worker()]
	w.step, w.input = step, nil
	w.own, w.player = 0, nil
	w.entity, w.wound = nil, nil
	if run := step.Run(); run != w.budget.run {
		w.budget = budget{run: run}
	}
	w.log.begin(w)
	return w
}

func (g *Game) beginPlayer(p *sim.PlayerStep) *worker {
	w := g.begin(&p.Step)
	w.input = p
	w.own, w.player = p.ID, p.Player
	if p.ID == 0 {
		w.own = sim.NewID(0, 1) // World.Move has a player with no id, which a script would take for null
	}
	return w
}

func (w *worker) end() { w.log.end(w) }

// run calls a function of a mechanic on the words of its holder, whatever the budget, and returns the steps that it
// took.
func (w *worker) run(m *mechanic, f *script.Function, words []uint32, args []script.Value) (result script.Value, steps int64, ok bool) {
	w.mechanic, w.spawned = m, w.spawned[:0]
	w.near = nil
	// Each function has random numbers of its own, so those that one draws on the server alone do not shift another's.
	const spread = 0xd1342543de82ef95
	w.machine.Random = w.step.Random ^ geom.Random(1+m.index+f.Slot*MaxMechanics)*spread
	instance := w.runtime.instances[m.index]
	if tuned := w.runtime.tuned[m.index]; tuned != nil && tuned[w.trigger] != nil {
		instance = tuned[w.trigger]
	}
	result, err := w.machine.Call(instance, f, words[m.word:][:m.words], args...)
	steps = callSteps + w.machine.Steps()
	if err != nil {
		steps += failureSteps
		w.log.fail(w, err)
	}
	w.log.steps += steps
	if !w.step.OnServer() {
		w.predicted().steps += steps
	}
	return result, steps, err == nil
}

func (w *worker) emit(index int, args []script.Value) {
	w.machine.Spend(effectSteps)
	s, name := &w.mechanic.signals[index], w.mechanic.Signals()[index].Name
	if w.step.EffectsLeft() == 0 {
		w.log.fail(w, w.mechanic.Errorf(name, "%s was dropped, since the hooks have had %d effects at once", name, sim.MaxEffects))
		return
	}
	event := w.step.Emit(s.kind)
	for i, arg := range args {
		if !w.mechanic.Encode(arg, event.Words[s.words[i]:]) {
			w.log.fail(w, w.mechanic.Errorf(name, "%s cannot carry &%.64q; only names that are written in its script can", name, arg.Text()))
		}
	}
}
