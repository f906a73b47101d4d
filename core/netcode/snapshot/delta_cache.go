package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// A DeltaCache is one goroutine's working memory for making snapshots. It encodes each delta of a frame once, and
// reuses it for every client with the same baseline. Caches only read their Baselines, so several can work in
// parallel.
type DeltaCache struct {
	baselines *Baselines
	// added identifies the frame that the cached deltas belong to.
	added uint64
	// rows caches the deltas of players, by rowOf and then by slot. used lists the rows that are not empty.
	rows [2 << baselineBits][]delta
	used []uint8
	// entities is a direct-mapped cache of the deltas of entities.
	entities [256]cachedEntityDelta
	// A delta is written to draft, and copied to arena if it is too long to fit in a word.
	draft         bitio.Writer
	arena         []byte
	coarseScratch [2]state
	// written counts the deltas that have been encoded.
	written int

	// The remaining fields are scratch space for the snapshot being made.
	players    []delta
	deferrals  []deferral
	updates    []entityUpdate
	candidates [2][]candidate
	out        bitio.Writer
}

// NewDeltaCache returns an empty cache for the frames of baselines.
func NewDeltaCache(baselines *Baselines) *DeltaCache { return &DeltaCache{baselines: baselines} }

// Deltas returns how many deltas the cache has encoded since the last call.
func (d *DeltaCache) Deltas() (count int) {
	count = d.written
	d.written = 0
	return count
}

// A delta is an encoded run of bits, or zero for none. A short one has its length in the low byte, and its bits
// above that. A long one has inArena in the low byte, then two bytes of length, then its offset in the arena.
type delta uint64

const (
	inArena = 0xff
	// unchanged stands for a player who is the same as in the baseline, and deferred for one who is left out.
	unchanged delta = 1 << 8
	deferred  delta = 2
)

func (d delta) bits() int {
	if uint8(d) == inArena {
		return int(uint16(d >> 8))
	}
	return int(uint8(d))
}

func (d *DeltaCache) put(encoded delta) {
	if uint8(encoded) == inArena {
		d.out.Append(d.arena[encoded>>24:], encoded.bits())
	} else {
		d.out.Put(uint64(encoded>>8), uint(uint8(encoded)))
	}
}

// finish returns the draft as a delta.
func (d *DeltaCache) finish() delta {
	d.written++
	bits, at := delta(d.draft.Len()), delta(len(d.arena))
	if bits <= bitio.MaxPut {
		return delta(d.draft.Word())<<8 | bits
	}
	d.arena = append(d.arena, d.draft.Bytes()...)
	return at<<24 | bits<<8 | inArena
}

// prepare starts a snapshot of the newest frame, which it returns. It drops the deltas of any older frame.
func (d *DeltaCache) prepare() *sim.Frame {
	d.out.Reset()
	if d.added != d.baselines.added {
		for _, row := range d.used {
			d.rows[row] = d.rows[row][:0]
		}
		clear(d.entities[:])
		d.added = d.baselines.added
		d.used = d.used[:0]
		d.arena = d.arena[:0]
	}
	return d.baselines.frame
}

// rowOf returns the cache row for a pair of a baseline and a precision.
func rowOf(from, to baseline) uint8 { return uint8(from | to&coarseBaseline<<1) }

// playerDelta encodes and caches a player's delta, with the leading 1 bit that says that a delta follows.
func (d *DeltaCache) playerDelta(slot int, from, to baseline) delta {
	baselines := d.baselines
	row := rowOf(from, to)
	coarse := to.coarse()
	now := baselines.ago(0).players
	if len(d.rows[row]) == 0 {
		d.rows[row] = grown(d.rows[row], len(now))
		d.used = append(d.used, row)
	}
	base := &zeroState
	is := &now[slot]
	age := from.age()
	if age > 0 {
		base = &baselines.ago(age).players[slot]
	}
	d.draft.Reset()
	d.draft.Put(1, 1)
	if age == 0 || age > int(baselines.unchangedFor[slot].rareTicks) || coarse != from.coarse() {
		playerCodec.writeRare(&d.draft, base, is, coarse != from.coarse())
	}
	if from.coarse() {
		base = playerCodec.coarsen(&d.coarseScratch[0], base)
	}
	if coarse {
		is = playerCodec.coarsen(&d.coarseScratch[1], is)
	}
	encoded, rare := unchanged, d.draft.Len() > 1
	if playerCodec.writeRest(&d.draft, base, is, age) || rare {
		encoded = d.finish()
	}
	d.rows[row][slot] = encoded
	return encoded
}

type cachedEntityDelta struct {
	slot, age uint16
	delta     delta
}

// kindBits is the width of the first number in an entity's delta: its kind if it is sent whole, or else zero.
const kindBits = 3

// entityDelta returns an entity's delta from a baseline age ticks old. With age 0 it is sent whole.
func (d *DeltaCache) entityDelta(slot, age int) delta {
	baselines := d.baselines
	entity := &baselines.quantized[slot-sim.FirstEntitySlot]
	kind := baselines.summary(slot).kind
	if isExtrapolated(kind) || isStatic(kind) && age > 0 && !entityCodecs[kind].absolute(entity.dirtyMask) {
		age = 0
	}
	cached := &d.entities[(slot+37*age)%len(d.entities)]
	if int(cached.slot) == slot && int(cached.age) == age {
		return cached.delta
	}
	base := &zeroState
	var dirtied state
	d.draft.Reset()
	switch {
	case age == 0:
		d.draft.Bits(uint32(kind), kindBits)
	case isStatic(kind): // resend every dirty column, which suits any state that the client has
		dirtied, base = entity.state, &dirtied
		for column := range dirtied {
			dirtied[column] ^= int32(entity.dirtyMask >> column & 1)
		}
		d.draft.Bits(0, kindBits)
	default:
		then := baselines.ago(age).vehicles
		at, _ := slices.BinarySearchFunc(then, slot, func(v vehicleState, slot int) int { return v.slot - slot })
		base = &then[at].state
		d.draft.Bits(0, kindBits)
	}
	entityCodecs[kind].write(&d.draft, base, &entity.state, age)
	*cached = cachedEntityDelta{uint16(slot), uint16(age), d.finish()}
	return cached.delta
}
