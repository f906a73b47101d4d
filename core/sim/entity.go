package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim/decl"
)

// Entities that are not players take their slots from a range of their own.
const (
	FirstEntitySlot = 1024
	EntitySlots     = 8192
	// MaxEntities is how many can live at once. With that many, nothing more is thrown or built.
	MaxEntities = 6144

	// provisionalGeneration is the generation of the entities that a client's prediction spawns.
	provisionalGeneration = 1<<16 - 1
)

// IsPlayer reports whether an id is a player's, or zero.
func (id ID) IsPlayer() bool { return id.Slot() < FirstEntitySlot }

// namesPlayerSlot reports whether an id is zero, or has a slot that a player can have. Clients refuse an event that
// credits any other.
func (id ID) namesPlayerSlot() bool { return id.Slot() < MaxPlayers }

// Provisional reports whether a prediction made the id. The server's own will differ.
func (id ID) Provisional() bool { return !id.IsPlayer() && id.Generation() == provisionalGeneration }

// An EntityKind says what an entity is, and so which of its fields count. World.Kind has its traits. An entity of one of
// a game's own kinds has a Variant, and its Timer is what is left of its lifetime.
type EntityKind uint8

// The kinds. Variant is an index into the rules' list of that kind, and Fixture one into the map's.
const (
	// Projectile has a Variant. Timer is what is left of its fuse. One that is Open has become a Cloud, and Timer is
	// then what is left of that.
	Projectile EntityKind = iota + 1
	// Vehicle has a Variant. Fixture is the index of the map's vehicle spawn plus one, or zero. Timer is how long it
	// has stood still, or been a wreck. A wreck has no Health.
	Vehicle
	// Buildable is the first kind that a game declares, which game.New gives to the rules' buildables.
	Buildable
	// Destructible has a Fixture.
	Destructible
	// Mover has a Fixture. Progress is how many ticks it is from closed, Open which way it is going,
	// and Timer how long it has waited at an end.
	Mover
)

// An Entity is anything in a frame that is not a player. Like Player it has no padding, and a row
// for each field in the table of core/netcode/snapshot.
type Entity struct {
	// Position is the centre.
	Position, Velocity geom.Vec3
	// Spin is in radians a second, about the world's axes.
	Spin     geom.Vec3
	Rotation geom.Quat
	// Owner is the player who threw it, built it, last switched or blocked it, drives it or set it moving.
	ID, Owner ID
	Timer     uint32

	Health, Fixture, Progress uint16

	Kind    EntityKind
	Variant uint8
	Team    Team
	// Epoch changes when a projectile or a mover does something that clients cannot extrapolate, such as bouncing off
	// an entity.
	Epoch uint8
	// Seats has a bit set for each occupied seat.
	Seats           uint8
	Throttle, Steer int8
	Braking         bool
	Open            bool
	// Resting entities are not simulated until something wakes them.
	Resting bool

	// Words holds the game's own state. A Vehicle has none, and keeps the aims of its turrets and the state of its guns
	// here.
	Words [decl.EntityWords]uint32
}

// Pose returns the entity's position and axes.
func (e *Entity) Pose() geom.Pose { return geom.NewPose(e.Position, e.Rotation) }

// RotationGrid is the precision to which snapshots quantize each component of a rotation.
const RotationGrid geom.Grid = 1024

// putToRest stops an entity and quantizes its pose as snapshots do, so that clients predict collisions with it exactly.
func (e *Entity) putToRest() {
	q, g := e.Rotation, RotationGrid
	e.Rotation = geom.Quat{X: g.Value(g.Index(q.X)), Y: g.Value(g.Index(q.Y)), Z: g.Value(g.Index(q.Z)), W: g.Value(g.Index(q.W))}
	e.Position = geom.Centimetres.Snap(e.Position)
	e.Velocity = geom.Vec3{}
	e.Spin = geom.Vec3{}
	e.Resting = true
}

func (f *Frame) searchEntity(slot int) (index int, found bool) {
	low, high := 0, len(f.Entities)
	for low < high {
		if middle := (low + high) / 2; f.Entities[middle].ID.Slot() < slot {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(f.Entities) && f.Entities[low].ID.Slot() == slot
}

// indexOf returns an entity's index in Entities, or -1.
func (f *Frame) indexOf(id ID) int {
	if id == 0 {
		return -1
	}
	if index, found := f.searchEntity(id.Slot()); found && f.Entities[index].ID == id {
		return index
	}
	return -1
}

// Entity returns the entity with an id, or nil if it is not in this frame.
func (f *Frame) Entity(id ID) *Entity {
	if index := f.indexOf(id); index >= 0 {
		return &f.Entities[index]
	}
	return nil
}

// insert gives an entity the next free slot. Slots are assigned round-robin, so one is reused only after thousands of
// others, and then with the next generation.
func (f *Frame) insert(e Entity) ID {
	for len(f.Entities) < MaxEntities {
		slot := FirstEntitySlot + int(f.spawnCount%EntitySlots)
		generation := uint16(f.spawnCount/EntitySlots%(provisionalGeneration-1) + 1)
		f.spawnCount++
		if f.partial {
			generation = provisionalGeneration
		}
		if index, taken := f.searchEntity(slot); !taken {
			e.ID = NewID(slot, generation)
			f.Entities = slices.Insert(f.Entities, index, e)
			return e.ID
		}
	}
	return 0
}

// flushSpawns deletes the entities that are marked by a Kind of zero, and inserts the pending spawns. Indices are
// stable between two calls, so the collision space and the systems refer to entities by index.
func (w *World) flushSpawns() {
	f := w.frame
	if w.anyRemoved {
		w.anyRemoved = false
		f.deleteRemoved()
	}
	w.insertedIDs = w.insertedIDs[:0]
	for i := range w.pendingSpawns {
		w.insertedIDs = append(w.insertedIDs, f.insert(w.pendingSpawns[i]))
	}
	w.pendingSpawns = w.pendingSpawns[:0]
	w.lastPlaced = -1
}

func (f *Frame) deleteRemoved() {
	// Moving whole runs is several times faster than slices.DeleteFunc, which copies each entity to look at it.
	kept, from := 0, 0
	for i := 0; i <= len(f.Entities); i++ {
		if i < len(f.Entities) && f.Entities[i].Kind != 0 {
			continue
		}
		if kept != from {
			copy(f.Entities[kept:], f.Entities[from:i])
		}
		kept, from = kept+i-from, i+1
	}
	f.Entities = f.Entities[:kept]
}

// markRemoved leaves an entity for the next flushSpawns to delete.
func (w *World) markRemoved(e *Entity) {
	e.Kind = 0
	w.anyRemoved = true
}

func (w *World) hasEntityCapacity() bool {
	return len(w.frame.Entities)+len(w.pendingSpawns) < MaxEntities
}
