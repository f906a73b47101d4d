package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// An action is what a player did in the parallel systems, kept for the serial ones to resolve.
type action struct {
	// input is the player's, as the game's hooks have left it.
	input      Input
	jumped     bool
	landingMps float32
	fallDamage int
	// weapon is the one that the player fired, or nil.
	weapon *weapon
	// displaced says that a hook has moved the player, and usedViewTime that one has made a lag compensated query.
	displaced, usedViewTime bool
	// shot has the muzzle and the direction. Its Kind is Shot for a gun and for a melee weapon.
	shot Event
	// random comes from the input's seed, and gives the shot's spread and then its recoil.
	random geom.Random
}

// Advance sets next to the frame that follows current, which must be another. Inputs are indexed
// by slot; a player without one is idle. The events are valid until the next call.
//
// Systems run one after another. Within a parallel system each player or entity writes only to
// itself, and whatever touches two is resolved afterwards, in slot order.
func (w *World) Advance(next, current *Frame, inputs []Input, commands []Command) []Event {
	next.CopyFrom(current)
	next.Tick++
	next.Age++
	w.frame = next
	w.previous = current
	w.inputs = inputs
	w.events = w.events[:0]
	w.damageQueue = w.damageQueue[:0]
	w.damageDealt = 0
	w.verdicts = w.verdicts[:0]
	w.lastPlaced = -1
	w.effectCount = 0
	w.seeds = 0
	w.runs++
	w.forgetBullets()
	w.applyCommands(commands)
	w.gatherEntities()
	slots := len(next.Players)
	w.actions = slices.Grow(w.actions[:0], slots)[:slots]
	clear(w.actions)
	for slot := range w.actions {
		w.readInput(&w.actions[slot].input, slot)
	}

	w.runUseKey()
	w.buildBroadphase(1, maxRewoundAge(inputs))
	w.fitNonSolids()
	w.applyEffects()
	w.runMatchHooks(BeforeMove)
	w.systemDone("commands")
	w.runDeclaredEntities()
	w.runMovers()
	w.runVehicles()
	w.recordEntityPoses()
	w.widenRewoundBounds()
	w.fitNonSolids()
	w.systemDone("solids")
	w.pool.Expect(true)
	w.pool.Each(slots, moveGrain, w.moveJob)
	w.refitBroadphase()
	w.applyWorkerEffects()
	w.runTurrets()
	w.systemDone("movement")
	w.pool.Each(len(w.projectileIndices), projectileGrain, w.projectileJob)
	w.runRewoundProjectiles()
	w.systemDone("projectiles")
	if len(w.game.Hooks.Player[AfterMove]) > 0 {
		w.pool.Each(slots, moveGrain, w.afterMoveJob)
		w.applyWorkerEffects()
	}
	w.pool.Each(slots, weaponGrain, w.weaponJob)
	w.queueBullets()
	w.traceBullets()
	w.pool.Expect(false)
	w.resolveActions()
	w.runAfterWeapons()
	w.systemDone("weapons")
	w.runTriggerContacts()
	w.runTimers()
	w.runBreath()
	w.resolveDamage()
	w.runTriggers()
	w.finishTick()
	w.flushSpawns()
	w.amendPlayerPoses()
	w.systemDone("damage")
	next.spawnCountHistory[next.ringIndex(0)] = next.spawnCount

	w.frame = nil
	w.previous = nil
	w.inputs = nil
	return w.events
}

// readInput sets in to a player's input as it was given, before any hook changed it.
func (w *World) readInput(in *Input, slot int) {
	if slot < len(w.inputs) {
		*in = w.inputs[slot]
		in.Buttons &= w.buttons
	} else {
		*in = Idle(&w.frame.Players[slot])
	}
}

// gatherEntities puts the frame's solid entities into the collision space, and lists the entities of each kind.
func (w *World) gatherEntities() {
	w.space.Clear()
	w.moverIndices = w.moverIndices[:0]
	w.vehicleIndices = w.vehicleIndices[:0]
	w.armedIndices = w.armedIndices[:0]
	w.projectileIndices = w.projectileIndices[:0]
	w.declaredIndices = w.declaredIndices[:0]
	w.nonSolidIndices = w.nonSolidIndices[:0]
	w.interpolatedIndices = w.interpolatedIndices[:0]
	for i := range w.frame.Entities {
		e := &w.frame.Entities[i]
		switch e.Kind {
		case Projectile:
			w.projectileIndices = append(w.projectileIndices, i)
		case Mover:
			w.moverIndices = append(w.moverIndices, i)
		case Vehicle:
			w.vehicleIndices = append(w.vehicleIndices, i)
			if len(w.vehicles[e.Variant].turrets) > 0 {
				w.armedIndices = append(w.armedIndices, i)
			}
			w.interpolatedIndices = append(w.interpolatedIndices, i)
		case Destructible:
		default:
			k := &w.kinds[e.Kind]
			if k.inert && k.Solid { // there may be thousands of these
				w.space.Add(k.hulls[e.Variant], e.Position, e.Rotation)
				continue
			}
			if !k.inert {
				w.declaredIndices = append(w.declaredIndices, i)
			}
			if !k.Solid {
				w.nonSolidIndices = append(w.nonSolidIndices, i)
			}
			if k.Interpolated() {
				w.interpolatedIndices = append(w.interpolatedIndices, i)
			}
		}
		if hull := w.hullOf(e); hull != nil {
			w.space.Add(hull, e.Position, e.Rotation)
		} else {
			w.space.AddGap()
		}
	}
	w.space.Fit()
	w.directHits = slices.Grow(w.directHits[:0], len(w.frame.Entities))[:len(w.frame.Entities)]
}
