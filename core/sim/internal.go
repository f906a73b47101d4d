package sim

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

// IsWall reports whether an entity is a wall: no hit counts on a part of a player that pokes through one.
func (internal) IsWall(e *Entity) bool { return e.isWall() }
