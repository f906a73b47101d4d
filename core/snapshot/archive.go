package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// An Archive is the work that every client's Encoder shares: recent frames quantized once, and
// each delta written once for each baseline in use. The zero value is ready.
type Archive struct {
	frame  *sim.Frame
	past   [sim.HistoryFrames]moment
	newest int

	// things is indexed like the frame's entities. spare was that of the frame before.
	things, spare []archived

	// deltas is of players, by age, and then slot and variant; used lists the ages that hold any.
	deltas [MaxAge + 1][]delta
	used   []int
	arena  bitio.Writer
	seated sim.Player
}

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

type archived struct {
	id    sim.ID
	epoch uint8
	// changedAt is the last tick of which a client cannot know without being told.
	changedAt sim.Tick
	state     state
	// worn has a bit for each column of a structure that has changed since it was first seen.
	worn uint32
	// cached is the delta that was last asked for, of cachedAge.
	cached    delta
	cachedAge int
}

// A delta is a run of bits in the arena, starting at a whole byte.
type delta struct {
	written  bool
	at, bits int32
}

func coasts(kind sim.EntityKind) bool { return kind == sim.Projectile || kind == sim.Mover }

func stands(kind sim.EntityKind) bool { return kind == sim.Buildable || kind == sim.Destructible }

// Add takes the frame that snapshots are now made of. Every frame must be added, in order, and
// stay unchanged until the next.
func (a *Archive) Add(frame *sim.Frame) {
	a.frame, a.newest = frame, (a.newest+1)%len(a.past)
	now := &a.past[a.newest]
	now.players = slices.Grow(now.players[:0], len(frame.Players))[:len(frame.Players)]
	for slot := range now.players {
		p := &frame.Players[slot]
		if p.Vehicle != 0 { // the client finds them in their seat
			a.seated = *p
			p, a.seated.Feet, a.seated.Velocity = &a.seated, geom.Vec3{}, geom.Vec3{}
		}
		playerCodec.quantize(&now.players[slot], p)
	}
	a.addEntities(now)
	for _, age := range a.used {
		a.deltas[age] = a.deltas[age][:0]
	}
	a.used = a.used[:0]
	a.arena.Reset()
}

func (a *Archive) addEntities(now *moment) {
	before := a.things
	a.things, a.spare, now.vehicles = a.spare[:0], a.things, now.vehicles[:0]
	for i := range a.frame.Entities {
		e := &a.frame.Entities[i]
		a.things = append(a.things, archived{id: e.ID, epoch: e.Epoch, changedAt: a.frame.Tick})
		t := &a.things[i]
		if entityCodecs[e.Kind].quantize(&t.state, e); e.Kind == sim.Vehicle {
			now.vehicles = append(now.vehicles, vehicleState{e.ID.Slot(), t.state})
		}
		for len(before) > 0 && before[0].id.Slot() < e.ID.Slot() {
			before = before[1:]
		}
		if len(before) == 0 || before[0].id != e.ID {
			continue
		}
		if t.worn = before[0].worn; before[0].epoch == e.Epoch && (coasts(e.Kind) || before[0].state == t.state) {
			t.changedAt = before[0].changedAt
		} else if stands(e.Kind) {
			for column := range t.state {
				if t.state[column] != before[0].state[column] {
					t.worn |= 1 << column
				}
			}
		}
	}
}

func (a *Archive) ago(age int) *moment { return &a.past[(a.newest-age+len(a.past))%len(a.past)] }

// finish returns what has been written to the arena since a length.
func (a *Archive) finish(start int) delta {
	d := delta{true, int32(start / 8), int32(a.arena.Len() - start)}
	a.arena.Bytes()
	return d
}

// playerDelta returns a slot's change over age ticks, between states that are each fine or coarse.
// It has no bits if there was none.
func (a *Archive) playerDelta(slot, age int, wasCoarse, coarse bool) delta {
	const variants = 4
	now := a.ago(0).players
	if len(a.deltas[age]) == 0 {
		a.deltas[age] = slices.Grow(a.deltas[age], variants*len(now))[:variants*len(now)]
		clear(a.deltas[age])
		a.used = append(a.used, age)
	}
	at := variants * slot
	if wasCoarse {
		at += 2
	}
	if coarse {
		at++
	}
	d := &a.deltas[age][at]
	if !d.written {
		base, is, start := blank, playerCodec.coarsened(&now[slot], coarse), a.arena.Len()
		if age > 0 {
			base = playerCodec.coarsened(&a.ago(age).players[slot], wasCoarse)
		}
		if base != is {
			playerCodec.write(&a.arena, &base, &is, age)
		}
		*d = a.finish(start)
	}
	return *d
}

// kindBits start an entity's delta: its kind if it is sent whole, and else zero.
const kindBits = 3

// entityDelta returns the entity at an index of the frame, for a client that last heard of it age
// ticks ago, or with 0 never.
func (a *Archive) entityDelta(index, age int) delta {
	t, kind := &a.things[index], a.frame.Entities[index].Kind
	if coasts(kind) || stands(kind) && !entityCodecs[kind].absolute(t.worn) {
		age = 0
	}
	if t.cached.written && t.cachedAge == age {
		return t.cached
	}
	base, start := &blank, a.arena.Len()
	var unlike state
	switch {
	case age == 0:
		a.arena.Bits(uint32(kind), kindBits)
	case stands(kind): // whichever state the client has, it differs in no other columns
		unlike, base = t.state, &unlike
		for column := range unlike {
			unlike[column] ^= int32(t.worn >> column & 1)
		}
		a.arena.Bits(0, kindBits)
	default:
		then := a.ago(age).vehicles
		at, _ := slices.BinarySearchFunc(then, t.id.Slot(), func(v vehicleState, slot int) int { return v.slot - slot })
		base = &then[at].state
		a.arena.Bits(0, kindBits)
	}
	entityCodecs[kind].write(&a.arena, base, &t.state, age)
	t.cached, t.cachedAge = a.finish(start), age
	return t.cached
}
