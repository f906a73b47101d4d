package sim

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
)

// This file calls a game's hooks: it makes the Step for each, and catches its panic.

// A Fault is a hook's panic, or its change to something that hooks may not change.
type Fault struct {
	Tick Tick
	// Point says which hook it was, and Source is the player or the entity that it ran for, or zero.
	Point  string
	Source ID
	Cause  any
	// Stack is set only in a world that captures them, as the server's does.
	Stack []byte
}

func (f *Fault) Error() string {
	return fmt.Sprintf("the game's hook at %s failed in tick %d: %v", f.Point, f.Tick, f.Cause)
}

// Fault returns the first failure of a hook in this world, or nil. Advance goes on after one, with a frame that is safe
// to use; but the game's state may be half changed, so the server ends the match.
func (w *World) Fault() *Fault { return w.fault.Load() }

func (s *Step) fail(cause any) {
	if s.w.fault.Load() != nil {
		return
	}
	fault := &Fault{Tick: s.frame.Tick, Point: s.point, Source: s.source, Cause: cause}
	if s.w.captureStack != nil {
		fault.Stack = s.w.captureStack()
	}
	s.w.fault.CompareAndSwap(nil, fault)
}

// finish ends a call of hooks. It must be deferred.
func (s *Step) finish() {
	if cause := recover(); cause != nil {
		s.fail(cause)
	}
	s.checkGuards()
}

// begin readies a Step for a hook that is for no player or entity.
func (s *Step) begin(w *World, worker int, point string, salt uint64) {
	*s = Step{w: w, scratch: &w.scratch[worker], worker: worker, frame: w.frame, space: w.space, point: point}
	s.Random = geom.Random(salt<<32 | uint64(w.frame.Tick))
}

// The salts keep the random numbers of the hooks that are at no Point apart from those of the others.
const (
	weaponSalt = Points + iota
	triggerSalt
	damageSalt
	woundSalt
)

// isObstacle reports whether a player is in a prediction only to be bumped into. The client has neither their input nor
// all of their state, so no hook runs for them.
func (w *World) isObstacle(slot int) bool {
	return w.frame.partial && slot > 0 && slot >= len(w.inputs)
}

// beginPlayer readies a worker's PlayerStep.
func (w *World) beginPlayer(worker, slot int, point string, salt uint64) *PlayerStep {
	p, a := &w.frame.Players[slot], &w.actions[slot]
	step := &w.scratch[worker].playerStep
	step.begin(w, worker, point, salt)
	step.bind(w.frame.ID(slot), p, &a.input)
	step.slot = slot
	step.Random = geom.Random((salt+1)<<32 | uint64(a.input.Seed))
	step.Jumped = a.jumped
	step.LandingMps = a.landingMps
	step.guardPlayer(slot)
	return step
}

func (p *PlayerStep) bind(id ID, player *Player, in *Input) {
	p.Player = player
	p.ID = id
	p.Input = *in
	p.Move = plainMovement
	p.Jumped = false
	p.LandingMps = 0
	p.Attacker = 0
	p.source = id
	p.actor = id
	p.team = player.Team
	p.origin = player.Feet
	p.viewer = player
	p.viewTime = in.ViewTime
}

func (p *PlayerStep) run(hooks []func(*PlayerStep)) {
	defer p.finish()
	for _, hook := range hooks {
		hook(p)
	}
}

// runOnWorker runs a player's hooks at BeforeMove or AfterMove, and returns how they want the player moved.
func (w *World) runOnWorker(worker, slot int, point Point) *Movement {
	hooks := w.game.Hooks.Player[point]
	if len(hooks) == 0 || w.isObstacle(slot) {
		return &plainMovement
	}
	a := &w.actions[slot]
	step := w.beginPlayer(worker, slot, pointNames[point], uint64(point))
	step.parallel = true
	step.run(hooks)
	// The broadphase was built for the input's view time, so that must stay.
	step.Input.ViewTime = a.input.ViewTime
	a.input = step.Input
	step.Move.clamp()
	return &step.Move
}

// runPlayerHooks runs a player's hooks at a point that is not on workers. Their effects stay queued.
func (w *World) runPlayerHooks(point Point, slot int, attacker ID, depth uint8) {
	if hooks := w.game.Hooks.Player[point]; len(hooks) > 0 && !w.isObstacle(slot) {
		step := w.beginPlayer(0, slot, pointNames[point], uint64(point))
		step.Attacker = attacker
		step.depth = depth
		step.run(hooks)
	}
}

// runAfterWeapons runs the hooks of that point.
func (w *World) runAfterWeapons() {
	if len(w.game.Hooks.Player[AfterWeapons]) > 0 {
		for slot := range w.frame.Players {
			if w.frame.Players[slot].Alive() {
				w.runPlayerHooks(AfterWeapons, slot, 0, 0)
				w.applyEffects()
			}
		}
	}
	w.runMatchHooks(AfterWeapons)
}

// A lifeChange is a spawn, a teleport or a death whose hooks have yet to run. They wait because a command comes before
// the tick can answer queries, and because one hook must not run inside another.
type lifeChange struct {
	point            Point
	player, attacker ID
}

func (w *World) noteLifeChange(point Point, player, attacker ID) {
	if len(w.game.Hooks.Player[point]) > 0 {
		w.lifeChanges = append(w.lifeChanges, lifeChange{point, player, attacker})
	}
}

// runLifeChanges runs the hooks of the life changes so far. Their effects stay queued.
func (w *World) runLifeChanges() {
	for _, change := range w.lifeChanges {
		if slot := w.frame.slotOf(change.player); slot >= 0 {
			w.runPlayerHooks(change.point, slot, change.attacker, w.effectDepth)
		}
	}
	w.lifeChanges = w.lifeChanges[:0]
}

func (w *World) runEntityHooks(point Point, e *Entity, attacker ID) {
	hooks := w.game.Hooks.Entity[e.Kind][point]
	if len(hooks) == 0 {
		return
	}
	step := &w.scratch[0].entityStep
	step.begin(w, 0, pointNames[point], uint64(point)<<24^uint64(e.ID))
	if w.kinds[e.Kind].Prediction == 0 {
		step.Random ^= w.inputSeeds()
	}
	step.Entity = e
	step.Attacker = attacker
	step.source = e.ID
	step.actor = e.Owner
	step.team = e.Team
	step.origin = e.Position
	step.depth = w.effectDepth
	step.guardEntity(w.frame.indexOf(e.ID))
	step.run(hooks)
	w.applyEffects()
}

func (e *EntityStep) run(hooks []func(*EntityStep)) {
	defer e.finish()
	for _, hook := range hooks {
		hook(e)
	}
}

// inputSeeds is chance for what only the server runs. It differs from match to match, as the inputs' seeds do.
func (w *World) inputSeeds() geom.Random {
	if w.seeds == 0 {
		for i := range w.inputs {
			w.seeds = w.seeds*31 + geom.Random(w.inputs[i].Seed)
		}
	}
	return w.seeds
}

// runMatchHooks runs on the server alone, as a prediction has too little of the match.
func (w *World) runMatchHooks(point Point) {
	hooks := w.game.Hooks.Match[point]
	if len(hooks) == 0 || w.frame.partial {
		return
	}
	step := &w.scratch[0].step
	step.begin(w, 0, pointNames[point], uint64(point))
	step.Random ^= w.inputSeeds()
	step.run(hooks)
	w.applyEffects()
}

func (s *Step) run(hooks []func(*Step)) {
	defer s.finish()
	for _, hook := range hooks {
		hook(s)
	}
}

// runDamageHooks lets the game change a damage. What the hooks do is credited to the target, or to its owner.
func (w *World) runDamageHooks(hooks []func(*Step, *PendingDamage), salt uint64, d *PendingDamage, team Team, origin geom.Vec3) {
	step := &w.scratch[0].step
	step.begin(w, 0, "Damage", salt+uint64(w.damageDealt)<<8)
	step.Random ^= w.inputSeeds()
	step.source = d.Target
	step.team = team
	step.origin = origin
	step.depth = w.effectDepth
	step.actor = d.Target
	if e := w.frame.Entity(d.Target); e != nil {
		step.actor = e.Owner
	}
	defer step.finish()
	for _, hook := range hooks {
		hook(step, d)
	}
}

func (w *World) runTriggerHooks(slot int, contact TriggerContact) {
	step := w.beginPlayer(0, slot, "Trigger", triggerSalt+uint64(contact.Index)<<8)
	defer step.finish()
	for _, hook := range w.game.Hooks.Trigger {
		hook(step, contact)
	}
}

func (w *World) runWeaponHook(slot int, fired *weapon, muzzle Muzzle) (spent bool) {
	step := w.beginPlayer(0, slot, "Weapon", weaponSalt)
	step.weapon = uint8(fired.index + 1)
	defer step.finish()
	return w.hookOf(fired)(step, muzzle)
}
