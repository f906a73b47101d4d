package snapshot

import (
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// MaxAge is the oldest baseline, in ticks, of a snapshot or of one entity in it.
const MaxAge = sim.HistoryFrames - 1

// blank is the baseline of an entity that has none, which counts as age 0.
var blank state

// guess returns what a column is expected to hold after age ticks, and the Golomb order of the
// error. It reads only the earlier columns of now, and uses integers, so both sides agree.
func (c *column) guess(i int, base, now *state, age int) (value int32, order int) {
	switch {
	case age == 0:
		return 0, min(c.form.bits-1, c.change.order+10)
	case c.speed < 0:
		return base[i], c.change.order
	}
	sum := int64(base[c.speed]) + int64(now[c.speed])
	moved, divisor := sum*int64(age)*int64(c.form.grid), 2*sim.TickRate*int64(columns[c.speed].form.grid)
	if moved < 0 {
		moved -= divisor / 2
	} else {
		moved += divisor / 2
	}
	// An older baseline gives a worse guess.
	return base[i] + int32(moved/divisor), c.change.order + age/12
}

func writeState(w *bitio.Writer, base, now *state, age int) {
	rareChanged := false
	for i := range rareColumns {
		rareChanged = rareChanged || base[i] != now[i]
	}
	if w.Bool(rareChanged) {
		for i := range rareColumns {
			if bits := columns[i].form.bits; w.Bool(base[i] != now[i]) && bits > 1 {
				w.Bits(uint32(now[i]), bits)
			}
		}
	}
	for i := rareColumns; i < len(columns); i++ {
		guess, order := columns[i].guess(i, base, now, age)
		w.Int(columns[i].wrap(now[i]-guess), order)
	}
}

func readState(r *bitio.Reader, base, now *state, age int) {
	*now = *base
	if r.Bool() {
		for i := range rareColumns {
			switch c := &columns[i]; {
			case !r.Bool():
			case c.form.bits > 1:
				now[i] = c.wrap(int32(r.Bits(c.form.bits)))
			default:
				now[i] = ^base[i]
			}
		}
	}
	for i := rareColumns; i < len(columns); i++ {
		guess, order := columns[i].guess(i, base, now, age)
		now[i] = columns[i].wrap(guess + r.Int(order))
	}
}

// writeOwn sends exact bits. Anything less would make every snapshot a misprediction.
func writeOwn(w *bitio.Writer, base, now *sim.Player) {
	for i := range fields {
		if f := &fields[i]; w.Bool(f.get(base) != f.get(now)) {
			w.Bits(f.get(now), f.bits)
		}
	}
}

// readOwn changes p, which starts as the baseline.
func readOwn(r *bitio.Reader, p *sim.Player) {
	for i := range fields {
		if f := &fields[i]; r.Bool() {
			f.set(p, r.Bits(f.bits))
		}
	}
}
