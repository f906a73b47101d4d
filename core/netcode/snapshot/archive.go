package snapshot

import (
	"math"
	"slices"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// An Baselines is recent frames, quantized once for all clients. The zero value is ready.
type Baselines struct {
	frame *sim.Frame
	// past holds more than MaxAge, and its length divides the range of added.
	past [64]moment
	// added counts the frames.
	added uint64

	calms  []calm
	seated sim.Player

	// headlines and details are by slot, from the first of an entity, and last has the entities of the frame before.
	headlines []headline
	details   []detail
	last      []sim.Entity
	// busy has at least those that have changed within MaxAge.
	busy EntitySet
}

// A calm is for how long a player has looked the same, and their rare columns have, up to MaxAge.
type calm struct{ ticks, rareTicks uint8 }

// A moment is the baselines of one tick. Of the entities only vehicles need any: the rest are
// sent whole, or as the few columns that have ever changed.
type moment struct {
	players  []state
	vehicles []vehicleState
}

type vehicleState struct {
	slot  int
	state state
}

// A headline is what it takes to decide whether to send an entity.
type headline struct {
	// changedAt is the last tick of which a client cannot know without being told.
	bornAt, changedAt sim.Tick
	position          geom.Vec3
	kind              sim.EntityKind
	crewed            bool
}

type detail struct {
	state state
	// worn has a bit for each column of a structure that has changed since it was first seen.
	worn uint32
}

func coasts(kind sim.EntityKind) bool { return kind == sim.Projectile || kind == sim.Mover }

func stands(kind sim.EntityKind) bool { return kind == sim.Buildable || kind == sim.Destructible }

// Add takes the frame that snapshots are now made of. Every frame must be added, in order, and
// stay unchanged until the next.
func (a *Baselines) Add(frame *sim.Frame) {
	a.frame = frame
	a.added++
	a.addPlayers(a.ago(0), a.ago(1))
	a.addEntities(a.ago(0))
}

func (a *Baselines) ago(age int) *moment { return &a.past[(a.added-uint64(age))%uint64(len(a.past))] }

func (a *Baselines) addPlayers(now, before *moment) {
	count := len(a.frame.Players)
	now.players, a.calms = slices.Grow(now.players[:0], count)[:count], grown(a.calms, count)
	for slot := range now.players {
		p := &a.frame.Players[slot]
		if p.Vehicle != 0 { // the client finds them in their seat
			a.seated = *p
			p = &a.seated
			a.seated.Feet = geom.Vec3{}
			a.seated.Velocity = geom.Vec3{}
		}
		is := &now.players[slot]
		rare := playerCodec.rare
		was := a.calms[slot]
		playerCodec.quantize(is, p)
		a.calms[slot] = (calm{})
		if slot < len(before.players) && slices.Equal(is[:rare], before.players[slot][:rare]) {
			a.calms[slot].rareTicks = min(was.rareTicks+1, MaxAge)
			if *is == before.players[slot] {
				a.calms[slot].ticks = min(was.ticks+1, MaxAge)
			}
		}
	}
}

// grown pads a slice with zeros to at least a length.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(length-len(s), 0))...) }

func (a *Baselines) headline(slot int) *headline { return &a.headlines[slot-sim.FirstEntitySlot] }

type entityWords [unsafe.Sizeof(entity) / 4]uint32

// shown has, for each kind, the bits of an entity that can matter to a client.
var shown = func() (masks [sim.EntityKinds]entityWords) {
	for kind := range masks {
		for _, c := range entityCodecs[kind].columns {
			c.set(unsafe.Pointer(&masks[kind]), math.MaxUint32)
		}
		(*sim.Entity)(unsafe.Pointer(&masks[kind])).Epoch = math.MaxUint8
	}
	return masks
}()

func looksDifferent(a, b *sim.Entity) bool {
	var differences uint32
	for i, mask := range &shown[a.Kind] {
		differences |= mask & ((*entityWords)(unsafe.Pointer(a))[i] ^ (*entityWords)(unsafe.Pointer(b))[i])
	}
	return differences != 0
}

func (a *Baselines) addEntities(now *moment) {
	before := a.last
	now.vehicles = now.vehicles[:0]
	for i := range a.frame.Entities {
		e := &a.frame.Entities[i]
		for len(before) > 0 && before[0].ID.Slot() < e.ID.Slot() {
			before = before[1:]
		}
		switch {
		case len(before) == 0 || before[0].ID != e.ID:
			a.addNewborn(e)
		case looksDifferent(e, &before[0]):
			a.addChanged(e, before[0].Epoch)
		}
		if slot := e.ID.Slot(); e.Kind == sim.Vehicle {
			now.vehicles = append(now.vehicles, vehicleState{slot, a.details[slot-sim.FirstEntitySlot].state})
		}
	}
	a.last = append(a.last[:0], a.frame.Entities...)
	if a.added%16 == 0 {
		a.sweep()
	}
}

func (a *Baselines) addNewborn(e *sim.Entity) {
	at := e.ID.Slot() - sim.FirstEntitySlot
	a.headlines, a.details = grown(a.headlines, at+1), grown(a.details, at+1)
	a.headlines[at] = headline{a.frame.Tick, a.frame.Tick, e.Position, e.Kind, e.Seats != 0}
	a.details[at] = detail{}
	entityCodecs[e.Kind].quantize(&a.details[at].state, e)
	a.busy.Add(e.ID.Slot())
}

func (a *Baselines) addChanged(e *sim.Entity, lastEpoch uint8) {
	h := a.headline(e.ID.Slot())
	d := &a.details[e.ID.Slot()-sim.FirstEntitySlot]
	was := d.state
	entityCodecs[e.Kind].quantize(&d.state, e)
	h.position = e.Position
	h.crewed = e.Seats != 0
	if lastEpoch == e.Epoch && (coasts(e.Kind) || was == d.state) {
		return
	}
	h.changedAt = a.frame.Tick
	a.busy.Add(e.ID.Slot())
	if stands(e.Kind) {
		for column := range was {
			if was[column] != d.state[column] {
				d.worn |= 1 << column
			}
		}
	}
}

func (a *Baselines) sweep() {
	for word := range a.busy.used.all() {
		for rest := a.busy.words[word]; rest != 0; rest &= rest - 1 {
			if slot := slotAt(word, rest); a.frame.Tick.Since(a.headline(slot).changedAt) > MaxAge {
				a.busy.Remove(slot)
			}
		}
	}
}
