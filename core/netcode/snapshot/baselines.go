package snapshot

import (
	"math"
	"slices"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Baselines holds the recent frames, quantized once for all clients, for deltas to be made against. The zero value
// is ready.
type Baselines struct {
	frame *sim.Frame
	// past is a ring buffer. It is longer than MaxAge, and a power of two so that it stays in order when added
	// wraps.
	past [64]tickStates
	// added counts the frames so far.
	added uint64

	// unchangedFor is indexed by player slot.
	unchangedFor []unchangedTicks
	// seated is scratch space for a player in a vehicle.
	seated sim.Player

	// summaries and quantized are indexed by slot, less sim.FirstEntitySlot.
	summaries []entitySummary
	quantized []quantizedEntity
	// last is the entities of the previous frame.
	last []sim.Entity
	// recentlyChanged has every entity that changed in the last MaxAge ticks, and may have older ones.
	recentlyChanged EntitySet
}

// unchangedTicks counts for how long a player's quantized state has stayed the same: all of it, and its rare
// columns alone. Both counts stop at MaxAge.
type unchangedTicks struct{ ticks, rareTicks uint8 }

// tickStates is the baselines of one tick. Vehicles are the only entities that need one. The others are sent
// whole, or as the few columns that have ever changed.
type tickStates struct {
	players  []state
	vehicles []vehicleState
}

type vehicleState struct {
	slot  int
	state state
}

// An entitySummary is what the encoder needs to decide whether to send an entity. It is kept apart from the
// quantized state so that deciding touches little memory.
type entitySummary struct {
	// changedAt is the tick of the last change that a client could not extrapolate.
	spawnedAt, changedAt sim.Tick
	position             geom.Vec3
	kind                 sim.EntityKind
	occupied             bool
}

type quantizedEntity struct {
	state state
	// dirtyMask has a bit for each column of a static entity that has changed since it spawned.
	dirtyMask uint32
}

// isExtrapolated reports whether clients move such entities by themselves between updates.
func isExtrapolated(kind sim.EntityKind) bool { return kind == sim.Projectile || kind == sim.Mover }

// isStatic reports whether such entities stay where they are.
func isStatic(kind sim.EntityKind) bool { return kind == sim.Buildable || kind == sim.Destructible }

// Add takes the newest frame, from which snapshots are then made. Every frame must be added, in order, and must
// not change until the next is.
func (b *Baselines) Add(frame *sim.Frame) {
	b.frame = frame
	b.added++
	b.addPlayers(b.ago(0), b.ago(1))
	b.addEntities(b.ago(0))
}

func (b *Baselines) ago(age int) *tickStates {
	return &b.past[(b.added-uint64(age))%uint64(len(b.past))]
}

func (b *Baselines) addPlayers(now, before *tickStates) {
	count := len(b.frame.Players)
	now.players = slices.Grow(now.players[:0], count)[:count]
	b.unchangedFor = grown(b.unchangedFor, count)
	for slot := range now.players {
		p := &b.frame.Players[slot]
		if p.Vehicle != 0 { // the client derives these two from the vehicle
			b.seated = *p
			p = &b.seated
			b.seated.Feet = geom.Vec3{}
			b.seated.Velocity = geom.Vec3{}
		}
		is := &now.players[slot]
		rare := playerCodec.rare
		was := b.unchangedFor[slot]
		playerCodec.quantize(is, p)
		b.unchangedFor[slot] = unchangedTicks{}
		if slot < len(before.players) && slices.Equal(is[:rare], before.players[slot][:rare]) {
			b.unchangedFor[slot].rareTicks = min(was.rareTicks+1, MaxAge)
			if *is == before.players[slot] {
				b.unchangedFor[slot].ticks = min(was.ticks+1, MaxAge)
			}
		}
	}
}

// grown pads a slice with zeros to at least a length.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(length-len(s), 0))...) }

func (b *Baselines) summary(slot int) *entitySummary { return &b.summaries[slot-sim.FirstEntitySlot] }

type entityWords [unsafe.Sizeof(entity) / 4]uint32

// replicatedMasks has, for each kind, a mask of the bits of a sim.Entity that are replicated.
var replicatedMasks = func() (masks [sim.Mover + 1]entityWords) {
	for kind := range masks {
		for _, c := range entityCodecs[kind].columns {
			c.set(unsafe.Pointer(&masks[kind]), math.MaxUint32)
		}
		(*sim.Entity)(unsafe.Pointer(&masks[kind])).Epoch = math.MaxUint8
	}
	return masks
}()

// looksDifferent reports whether two states of one entity differ in a replicated field.
func looksDifferent(a, b *sim.Entity) bool {
	var differences uint32
	for i, mask := range &replicatedMasks[a.Kind] {
		differences |= mask & ((*entityWords)(unsafe.Pointer(a))[i] ^ (*entityWords)(unsafe.Pointer(b))[i])
	}
	return differences != 0
}

func (b *Baselines) addEntities(now *tickStates) {
	before := b.last
	now.vehicles = now.vehicles[:0]
	for i := range b.frame.Entities {
		e := &b.frame.Entities[i]
		for len(before) > 0 && before[0].ID.Slot() < e.ID.Slot() {
			before = before[1:]
		}
		switch {
		case len(before) == 0 || before[0].ID != e.ID:
			b.addSpawned(e)
		case looksDifferent(e, &before[0]):
			b.addChanged(e, before[0].Epoch)
		}
		if slot := e.ID.Slot(); e.Kind == sim.Vehicle {
			now.vehicles = append(now.vehicles, vehicleState{slot, b.quantized[slot-sim.FirstEntitySlot].state})
		}
	}
	b.last = append(b.last[:0], b.frame.Entities...)
	if b.added%16 == 0 {
		b.pruneRecentlyChanged()
	}
}

func (b *Baselines) addSpawned(e *sim.Entity) {
	at := e.ID.Slot() - sim.FirstEntitySlot
	b.summaries = grown(b.summaries, at+1)
	b.quantized = grown(b.quantized, at+1)
	b.summaries[at] = entitySummary{b.frame.Tick, b.frame.Tick, e.Position, e.Kind, e.Seats != 0}
	b.quantized[at] = quantizedEntity{}
	entityCodecs[e.Kind].quantize(&b.quantized[at].state, e)
	b.recentlyChanged.Add(e.ID.Slot())
}

func (b *Baselines) addChanged(e *sim.Entity, lastEpoch uint8) {
	summary := b.summary(e.ID.Slot())
	quantized := &b.quantized[e.ID.Slot()-sim.FirstEntitySlot]
	was := quantized.state
	entityCodecs[e.Kind].quantize(&quantized.state, e)
	summary.position = e.Position
	summary.occupied = e.Seats != 0
	if lastEpoch == e.Epoch && (isExtrapolated(e.Kind) || was == quantized.state) {
		return
	}
	summary.changedAt = b.frame.Tick
	b.recentlyChanged.Add(e.ID.Slot())
	if isStatic(e.Kind) {
		for column := range was {
			if was[column] != quantized.state[column] {
				quantized.dirtyMask |= 1 << column
			}
		}
	}
}

func (b *Baselines) pruneRecentlyChanged() {
	for word := range b.recentlyChanged.used.all() {
		for rest := b.recentlyChanged.words[word]; rest != 0; rest &= rest - 1 {
			if slot := slotAt(word, rest); b.frame.Tick.Since(b.summary(slot).changedAt) > MaxAge {
				b.recentlyChanged.Remove(slot)
			}
		}
	}
}
