package sim

import "github.com/salient-net/salient/core/geom"

// Internal gives Salient's own netcode and tools the parts of the simulation that games do not need. Its methods are
// not documented, and may change in any release.
var Internal internal

// internal only forwards, and the compiler inlines each call. Its methods cannot be in an internal package, which
// could reach the unexported names here only through function values, whose arguments escape to the heap.
type internal struct{}

// MarkPartial makes a frame a client's prediction, which holds only what is near its player and deals no damage.
func (internal) MarkPartial(f *Frame) { f.partial = true }

// ValidPlayer reports whether a player from an untrusted source, such as the network, is safe to advance and to draw.
func (internal) ValidPlayer(w *World, p *Player) bool { return w.validPlayer(p) }

// ValidEntity is ValidPlayer for an entity.
func (internal) ValidEntity(w *World, e *Entity) bool { return w.validEntity(e) }

// Extrapolate moves a projectile or a mover on by some ticks, exactly as Advance does until its Epoch changes.
func (internal) Extrapolate(w *World, e *Entity, ticks int) { w.extrapolate(e, ticks) }

// IsPredicted reports whether a player's client draws an entity predicted, and not interpolated.
func (internal) IsPredicted(w *World, p *Player, e *Entity) bool { return w.isPredicted(p, e) }

// NewLife returns a player as a Spawn with a loadout would leave them, but not yet placed.
func (internal) NewLife(w *World, p *Player, loadout uint8) Player { return w.newLife(p, loadout) }

// OnSystem has Advance call done after each group of systems, so that the caller can time them.
func (internal) OnSystem(w *World, done func(system string)) { w.onSystem(done) }

// AppendShots appends the Shot that each bullet would give in a frame, with lag compensation. It changes nothing.
func (internal) AppendShots(w *World, shots []Event, f *Frame, bullets []Bullet) []Event {
	return w.appendShots(shots, f, bullets)
}

// IsWall reports whether an entity counts as a wall for RiderMuzzle and RayPlayerBehind.
func (internal) IsWall(e *Entity) bool { return e.isWall() }

// RiderMuzzle returns where a rider shoots from, given the pose at which they see their vehicle.
func (internal) RiderMuzzle(w *World, p *Player, seen *Entity, walls wallTest) geom.Vec3 {
	return w.riderMuzzle(p, seen, walls)
}

// RayPlayerBehind is World.RayPlayer with the walls among the entities as well as those of the level.
func (internal) RayPlayerBehind(w *World, walls wallTest, from, direction geom.Vec3, figure Figure) (distanceM float32, zone Zone, hit bool) {
	return w.rayPlayerBehind(walls, from, direction, figure)
}
