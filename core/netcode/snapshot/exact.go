package snapshot

import (
	"math"
	"slices"
	"unsafe"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// An exactCodec codes every field of a T with no loss, since any loss in the local player would be a misprediction.
type exactCodec[T any] struct {
	fields fields[T]
	// places has what the search for changes needs of each field, packed into a few cache lines.
	places []place
	// rates has the index of the velocity that predicts each field, or -1.
	rates   []int
	steps   stepCodes
	changes [ageGroupCount][]code
	// wholeBits is the sum of the fields' widths.
	wholeBits int
}

var (
	ownPlayerCodec  = newExactCodec("own_player", playerFields)
	ownVehicleCodec = newExactCodec("own_vehicle", entityFields)
)

func newExactCodec[T any](name string, t fields[T]) *exactCodec[T] {
	k := &exactCodec[T]{fields: t, steps: newStepCodes(name, len(t), 1)}
	for i, f := range t {
		k.places = append(k.places, f.place)
		k.rates = append(k.rates, slices.IndexFunc(t[:i], func(other field) bool { return other.name == f.rate }))
		k.wholeBits += f.bits
		order := f.bits / 2
		if f.bits <= wholeBits {
			order = raw
		}
		for group := range k.changes {
			k.changes[group] = append(k.changes[group], newCode(codeKey{name: name + "." + f.name, ageGroup: group}, f.bits, order))
		}
	}
	return k
}

// maxBits is the most that write writes.
func (k *exactCodec[T]) maxBits() int { return 1 + k.wholeBits }

// write writes a delta, in the shorter of two forms. After a zero, each changed field comes as the step from the
// previous one and its difference from what is expected, and a zero ends them. After a one, every field comes whole.
// base is the memory of a T, up to its words.
func (k *exactCodec[T]) write(w *bitio.Writer, base unsafe.Pointer, value *T, age int) {
	start, now := w.Len(), unsafe.Pointer(value)
	w.Put(0, 1)
	last := -1
	for i := k.nextChange(base, now, 0); i < len(k.places); i = k.nextChange(base, now, i+1) {
		k.steps.after(last, age).write(w, uint32(i-last))
		last = i
		if c := &k.changes[ageGroups[age]][i]; c.width > 1 {
			difference := k.places[i].get(now) - k.expected(i, base, now, age)
			c.write(w, bitio.Fold(wrap(int32(difference), uint8(32-c.width))))
		}
	}
	k.steps.after(last, age).write(w, 0)
	if w.Len()-start <= k.maxBits() {
		return
	}
	w.Truncate(start)
	w.Put(1, 1)
	for i := range k.fields {
		w.Bits(k.fields[i].get(now), k.fields[i].bits)
	}
}

// nextChange returns the first field from an index on in which two values differ, or the number of fields.
func (k *exactCodec[T]) nextChange(a, b unsafe.Pointer, from int) int {
	for i, p := range k.places[from:] {
		if (p.word(a)^p.word(b))&p.mask != 0 {
			return from + i
		}
	}
	return len(k.places)
}

// expected predicts the bits of field i, from the baseline and the earlier fields of now. A position moves on at the
// mean of its old and new velocity.
func (k *exactCodec[T]) expected(i int, base, now unsafe.Pointer, age int) uint32 {
	was := k.places[i].get(base)
	if k.rates[i] < 0 {
		return was
	}
	rate := k.places[k.rates[i]]
	speeds := float64(math.Float32frombits(rate.get(base))) + float64(math.Float32frombits(rate.get(now)))
	moved := float64(math.Float32frombits(was)) + float64(speeds*float64(age)/(2*sim.TickRate))
	if math.Abs(moved) <= math.MaxFloat32 { // the bits of a NaN would depend on the processor
		return math.Float32bits(float32(moved))
	}
	return was
}

// read sets a value that starts as a copy of its baseline.
func (k *exactCodec[T]) read(r *reader, baseline, value *T, age int) error {
	base, now := unsafe.Pointer(baseline), unsafe.Pointer(value)
	if r.Bool() {
		for i := range k.fields {
			f := &k.fields[i]
			f.set(now, r.Bits(f.bits))
			r.charge("", f.name)
		}
		return nil
	}
	for i := -1; ; {
		step := r.number(k.steps.after(i, age))
		if step == 0 {
			return nil
		}
		if step >= uint32(len(k.fields)-i) {
			return errField
		}
		i += int(step)
		f := &k.fields[i]
		if f.bits == 1 {
			f.set(now, f.get(base)^1)
		} else {
			f.set(now, k.expected(i, base, now, age)+uint32(unfold(r.number(&k.changes[ageGroups[age]][i]))))
		}
		r.charge("", f.name)
	}
}
