package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// Internal gives Salient's own netcode and tools the parts of the simulation that games do not need. Its methods are
// not documented, and may change in any release.
var Internal internal

// internal only forwards, and the compiler inlines each call. Its methods cannot be in an internal package, which
// could reach the unexported names here only through function values, whose arguments escape to the heap.
type internal struct{}

// MarkPartial makes a frame a client's prediction, which holds only what is near its player and deals no damage.
func (internal) MarkPartial(f *Frame) { f.partial = true }

// SetPlayerIDs gives the ids of the Players of a prediction, of whom the first is the local one. Each keeps the
// server's id wherever it is in that list, so no id in an event, an entity or the game's state needs translating.
func (internal) SetPlayerIDs(f *Frame, ids []ID) { f.playerIDs = append(f.playerIDs[:0], ids...) }

// SetSceneSource tells a client's world where the lag compensated queries of the local player's hooks find others.
func (internal) SetSceneSource(w *World, source SceneSource) { w.sceneSource = source }

// UsedViewTime reports whether, in the last Advance, a hook of the player in a slot made a lag compensated query. The
// server then needs the whole ViewTime of that input.
func (internal) UsedViewTime(w *World, slot int) bool { return w.actions[slot].usedViewTime }

// CaptureStacks has a Fault take its Stack from a function such as debug.Stack.
func (internal) CaptureStacks(w *World, stack func() []byte) { w.captureStack = stack }

// JudgeDamage has Advance call judge for each damage that is about to be dealt, after the game's hooks, with the frame
// as it then is. The judge may change the Amount and nothing else, and must not panic. nil ends that.
func (internal) JudgeDamage(w *World, judge func(*Frame, *PendingDamage)) { w.judge = judge }

// Verdicts returns a Verdict for each damage that the judge changed in the last Advance. With these added to that
// tick's commands, Advance gives the same frame with no judge.
func (internal) Verdicts(w *World) []Command { return w.verdicts }

// Placed returns the id of what a Place command of the last Advance made, or zero if it made nothing. The tick's Place
// commands are numbered from 0.
func (internal) Placed(w *World, number int) ID { return w.placements[number].id }

// Walk returns where a player who walks straight on from a point ends after a distance. It reports false if they meet a
// dead end or a cliff first.
func (internal) Walk(w *World, f *Frame, from, heading geom.Vec3, distanceM float32) (end geom.Vec3, ok bool) {
	return w.walk(w.solidsAround(f, from, distanceM+w.rules.Stand.HeightM), from, heading, distanceM)
}

// ValidPlayer reports whether a player from an untrusted source, such as the network, is safe to advance and to draw.
func (internal) ValidPlayer(w *World, p *Player) bool { return w.validPlayer(p) }

// ValidEntity is ValidPlayer for an entity.
func (internal) ValidEntity(w *World, e *Entity) bool { return w.validEntity(e) }

// Extrapolate moves a projectile or a mover on by some ticks, exactly as Advance does until its Epoch changes.
func (internal) Extrapolate(w *World, e *Entity, ticks int) { w.extrapolate(e, ticks) }

// IsPredicted reports whether a player's client draws an entity predicted, and not interpolated.
func (internal) IsPredicted(w *World, id ID, p *Player, e *Entity) bool {
	return w.isPredicted(id, p, e)
}

// SeenFigure returns the figure of a living player of a frame as the pose history would have it.
func (internal) SeenFigure(w *World, f *Frame, p *Player) Figure {
	sample := w.poseSampleIn(f, p)
	return sample.figure()
}

// SeenEntity returns an entity with its pose as the pose history would have it.
func (internal) SeenEntity(w *World, e *Entity) Entity {
	if w.kinds[e.Kind].Interpolated() {
		return vehiclePoseOf(e).applyTo(*e)
	}
	return *e
}

// Obstructed reports whether a ray meets the level or a solid entity, as the last Advance left those. Calls may run in
// parallel.
func (internal) Obstructed(w *World, from, direction geom.Vec3, rangeM float32) bool {
	_, hit := w.space.Raycast(from, direction, rangeM, solid.None)
	return hit
}

// NewLife returns a player as a Spawn with a loadout would leave them, but not yet placed.
func (internal) NewLife(w *World, p *Player, loadout uint8) Player { return w.newLife(p, loadout) }

// OnSystem has Advance call done after each group of systems, so that the caller can time them.
func (internal) OnSystem(w *World, done func(system string)) { w.onSystem(done) }
