package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// A DeltaCache is where one goroutine makes snapshots. It writes each delta of a frame once, for all the
// clients that have its baseline. Desks only read their archive, so several may work at once.
type DeltaCache struct {
	archive *Baselines
	// added says which frame the deltas are of.
	added uint64
	// rows has the deltas of players: by baseline, by whether they become coarse, and by slot.
	rows [2 << baselineBits][]delta
	used []uint8
	// things holds those of entities that were asked for last.
	things [256]thingDelta
	// A delta is written to draft, and moved to arena if it is too long for a word.
	draft bitio.Writer
	arena []byte
	rooms [2]state
	// written counts the deltas.
	written int

	// Of the snapshot being made.
	players []delta
	untold  []untold
	items   []item
	claims  [2][]claim
	out     bitio.Writer
}

// NewDeltaCache returns a desk for the frames of an archive.
func NewDeltaCache(a *Baselines) *DeltaCache { return &DeltaCache{archive: a} }

// Deltas returns how many the desk has written since it was last asked.
func (d *DeltaCache) Deltas() (count int) {
	count = d.written
	d.written = 0
	return count
}

// A delta is a run of bits: its length in the low byte and the bits above that, or else long, and above
// that its length in two bytes and its place in the arena. Zero is none.
type delta uint64

const (
	long = 0xff
	// unchanged is the delta of a player who is as in the baseline, and deferred that of one who is left out.
	unchanged delta = 1 << 8
	deferred  delta = 2
)

func (d delta) bits() int {
	if uint8(d) == long {
		return int(uint16(d >> 8))
	}
	return int(uint8(d))
}

func (d *DeltaCache) put(run delta) {
	if uint8(run) == long {
		d.out.Append(d.arena[run>>24:], run.bits())
	} else {
		d.out.Put(uint64(run>>8), uint(uint8(run)))
	}
}

// finish returns what has been drafted.
func (d *DeltaCache) finish() delta {
	d.written++
	bits, at := delta(d.draft.Len()), delta(len(d.arena))
	if bits <= bitio.MaxPut {
		return delta(d.draft.Word())<<8 | bits
	}
	d.arena = append(d.arena, d.draft.Bytes()...)
	return at<<24 | bits<<8 | long
}

// prepare clears the desk for a snapshot of the newest frame.
func (d *DeltaCache) prepare() *sim.Frame {
	d.out.Reset()
	if d.added != d.archive.added {
		for _, row := range d.used {
			d.rows[row] = d.rows[row][:0]
		}
		clear(d.things[:])
		d.added = d.archive.added
		d.used = d.used[:0]
		d.arena = d.arena[:0]
	}
	return d.archive.frame
}

func rowOf(from, to baseline) uint8 { return uint8(from | to&coarseBaseline<<1) }

// playerDelta fills in a slot's delta from a baseline. It starts with the one that announces it.
func (d *DeltaCache) playerDelta(slot int, from, to baseline) delta {
	a := d.archive
	row := rowOf(from, to)
	coarse := to.coarse()
	now := a.ago(0).players
	if len(d.rows[row]) == 0 {
		d.rows[row] = grown(d.rows[row], len(now))
		d.used = append(d.used, row)
	}
	base := &blank
	is := &now[slot]
	age := from.age()
	if age > 0 {
		base = &a.ago(age).players[slot]
	}
	d.draft.Reset()
	d.draft.Put(1, 1)
	if age == 0 || age > int(a.calms[slot].rareTicks) || coarse != from.coarse() {
		playerCodec.writeRare(&d.draft, base, is, coarse != from.coarse())
	}
	if from.coarse() {
		base = playerCodec.coarsen(&d.rooms[0], base)
	}
	if coarse {
		is = playerCodec.coarsen(&d.rooms[1], is)
	}
	run, rare := unchanged, d.draft.Len() > 1
	if playerCodec.writeRest(&d.draft, base, is, age) || rare {
		run = d.finish()
	}
	d.rows[row][slot] = run
	return run
}

type thingDelta struct {
	slot, age uint16
	delta     delta
}

// kindBits start an entity's delta: its kind if it is sent whole, and else zero.
const kindBits = 3

// entityDelta returns an entity for a client that last heard of it age ticks ago, or with 0 never.
func (d *DeltaCache) entityDelta(slot, age int) delta {
	a := d.archive
	t := &a.details[slot-sim.FirstEntitySlot]
	kind := a.headline(slot).kind
	if coasts(kind) || stands(kind) && age > 0 && !entityCodecs[kind].absolute(t.worn) {
		age = 0
	}
	cached := &d.things[(slot+37*age)%len(d.things)]
	if int(cached.slot) == slot && int(cached.age) == age {
		return cached.delta
	}
	base := &blank
	var unlike state
	d.draft.Reset()
	switch {
	case age == 0:
		d.draft.Bits(uint32(kind), kindBits)
	case stands(kind): // whichever state the client has, it differs in no other columns
		unlike, base = t.state, &unlike
		for column := range unlike {
			unlike[column] ^= int32(t.worn >> column & 1)
		}
		d.draft.Bits(0, kindBits)
	default:
		then := a.ago(age).vehicles
		at, _ := slices.BinarySearchFunc(then, slot, func(v vehicleState, slot int) int { return v.slot - slot })
		base = &then[at].state
		d.draft.Bits(0, kindBits)
	}
	entityCodecs[kind].write(&d.draft, base, &t.state, age)
	*cached = thingDelta{uint16(slot), uint16(age), d.finish()}
	return cached.delta
}
