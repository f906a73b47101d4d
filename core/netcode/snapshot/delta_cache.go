package snapshot

import (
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
	// rows caches the deltas of players, in rows by slot. rowStarts says by rowOf where each row begins, and used lists
	// those that are set. The others begin at 0, where there is a row of zeros.
	rows      []delta
	rowStarts [rowCount]uint32
	used      []uint16
	// entities is a direct-mapped cache of the deltas of entities.
	entities [256]cachedEntityDelta
	// A delta is written to draft, and copied to arena if it is too long to fit in a word.
	draft         bitio.Writer
	arena         []byte
	coarseScratch [2]state
	// written counts the deltas that have been encoded.
	written int

	// The remaining fields are scratch space for the snapshot being made.
	nearest []Relevant
	// known says by slot which state of a player the client has, as a sentSnapshot of the baseline would.
	known [sim.MaxPlayers]baseline
	// players is in the order of the list of players.
	players    [sim.MaxPlayers]delta
	updates    []entityUpdate
	candidates [2][]candidate
	out        bitio.Writer
}

// NewDeltaCache returns an empty cache for the frames of baselines.
func NewDeltaCache(baselines *Baselines) *DeltaCache {
	const usualRows = 32
	return &DeltaCache{baselines: baselines, rows: make([]delta, sim.MaxPlayers, usualRows*sim.MaxPlayers), used: make([]uint16, 0, rowCount)}
}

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

// bits returns the length. It has no branch, as long and short deltas come in no order.
func (d delta) bits() int {
	short := int(uint8(d))
	isLong := (short + 1) >> 8
	return short + isLong*(int(uint16(d>>8))-inArena)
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
			d.rowStarts[row] = 0
		}
		d.rows = d.rows[:sim.MaxPlayers]
		clear(d.entities[:])
		d.added = d.baselines.added
		d.used = d.used[:0]
		d.arena = d.arena[:0]
	}
	return d.baselines.frame
}

// rowCount is how many values rowOf has.
const rowCount = 1 << 10

// rowOf returns the cache row for a baseline, and the precision and the audience that the delta is for.
func rowOf(from, to baseline) uint16 { return uint16(from) | uint16(to>>ageBits)<<8 }

// playerDelta encodes and caches a player's delta, with the leading 1 bit that says that a delta follows.
func (d *DeltaCache) playerDelta(slot int, from, to baseline) delta {
	baselines := d.baselines
	row := rowOf(from, to)
	coarse := to.coarse()
	now := baselines.ago(0).players
	if d.rowStarts[row] == 0 {
		d.rowStarts[row] = uint32(len(d.rows))
		d.rows = grown(d.rows, len(d.rows)+len(now))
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
	last := -1
	summary := &baselines.players[slot]
	if age == 0 || age > int(summary.rareTicks) {
		last = playerCodec.writeRare(&d.draft, base, is, age)
	}
	m := marks((from ^ to) >> ageBits)
	words := &baselines.tables.player[to.audience()]
	var baseWords, nowWords []uint32
	if afresh := age == 0 || m&flipsAllied != 0; afresh || age > int(summary.wordTicks[to.audience()]) {
		baseWords = words.initial
		if !afresh {
			baseWords = baselines.tables.wordsOf(baselines.ago(age).words, slot)
		}
		nowWords = baselines.tables.wordsOf(baselines.ago(0).words, slot)
		if words.differ(baseWords, nowWords) {
			m |= hasWords
		}
	}
	if m != 0 {
		last = playerCodec.writeMarks(&d.draft, last, age, m)
	}
	if from.coarse() {
		base = playerCodec.coarsen(&d.coarseScratch[0], base)
	}
	if coarse {
		is = playerCodec.coarsen(&d.coarseScratch[1], is)
	}
	encoded := unchanged
	if last >= 0 || playerCodec.moved(base, is) {
		playerCodec.writeRest(&d.draft, base, is, age, last)
		if m&hasWords != 0 {
			words.write(&d.draft, baseWords, nowWords)
		}
		encoded = d.finish()
	}
	d.rows[int(d.rowStarts[row])+slot] = encoded
	return encoded
}

type cachedEntityDelta struct {
	slot  uint16
	age   uint8
	to    audience
	delta delta
}

// maxAudienceBits is the most that naming the audience adds to an entity that is sent whole.
const maxAudienceBits = 2

// entityDelta returns an entity's delta for an audience, from a baseline age ticks old. With age 0 it is sent whole.
func (d *DeltaCache) entityDelta(slot, age int, to audience) delta {
	cached := &d.entities[(slot+37*age+85*int(to))%len(d.entities)]
	if int(cached.slot) == slot && int(cached.age) == age && cached.to == to {
		return cached.delta
	}
	*cached = cachedEntityDelta{slot: uint16(slot), age: uint8(age), to: to}
	baselines := d.baselines
	summary := baselines.summary(slot)
	k := baselines.kindOf(summary)
	format := &k.formats[to]
	var base, now entityState
	k.project(&now, format, baselines.recordAt(slot, 0))
	d.draft.Reset()
	if age == 0 {
		copy(base.words[:], format.words.initial)
		d.draft.Bits(uint32(summary.kind), baselines.tables.kindBits)
		if k.byAudience && d.draft.Bool(to != toAll) {
			d.draft.Bool(to == toOwner)
		}
	} else {
		k.project(&base, format, baselines.recordAt(slot, age))
		d.draft.Bits(0, baselines.tables.kindBits)
		if !format.timed {
			age = 1
		}
	}
	if format.words.differ(base.words[:], now.words[:]) {
		format.columns.write(&d.draft, &base.columns, &now.columns, age, hasWords)
		format.words.write(&d.draft, base.words[:], now.words[:])
	} else {
		format.columns.write(&d.draft, &base.columns, &now.columns, age, 0)
	}
	cached.delta = d.finish()
	return cached.delta
}
