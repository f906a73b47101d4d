package snapshot

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

func appendCodes[T any](all []code, k *codec[T]) []code {
	for group := range k.steps {
		all = append(append(all, k.steps[group]...), k.rareCodes[group]...)
	}
	for _, byPrecision := range &k.codes {
		for _, codes := range byPrecision {
			all = append(all, codes.gateMask[:]...)
			for _, byContext := range codes.residuals {
				all = append(all, byContext[:]...)
			}
		}
	}
	return all
}

func allCodes() []code {
	all := appendCodes(nil, &playerCodec)
	for i := range entityCodecs {
		all = appendCodes(all, &entityCodecs[i])
	}
	for group := range ageGroupCount {
		all = append(append(all, ownPlayerCodec.changes[group]...), ownVehicleCodec.changes[group]...)
	}
	for group := range ownPlayerCodec.steps {
		all = append(append(all, ownPlayerCodec.steps[group]...), ownVehicleCodec.steps[group]...)
	}
	return all
}

// anyNumber returns a number of up to a width, with each length about as likely as another.
func anyNumber(r *geom.Random, width int) uint32 {
	return uint32(r.Uint64() >> (64 - r.Below(width+1)))
}

func TestEveryCodeTakesAnyNumberWithinItsBound(t *testing.T) {
	r := new(geom.Random(1))
	for _, c := range allCodes() {
		most := c.maxBits()
		for i := range 20 {
			value := anyNumber(r, int(c.width))
			if i == 0 {
				value = uint32(uint64(1)<<c.width - 1)
			}
			var w bitio.Writer
			c.write(&w, value)
			size := w.Len()
			in := newReader(w.Bytes(), nil)
			if got := in.number(&c); got != value || in.Finish() != nil || size != c.bitsOf(value) || size > most {
				t.Fatalf("%+v: %d came back as %d in %d bits, of at most %d", *c.key, value, got, size, most)
			}
			if size > c.plainBits(value)+10 {
				t.Fatalf("%+v: %d takes %d bits, and %d with no training", *c.key, value, size, c.plainBits(value))
			}
		}
	}
}

func TestTheTrainedCodesAreAllInUse(t *testing.T) {
	used := map[codeKey]bool{}
	for _, c := range allCodes() {
		if c.trained != nil {
			used[*c.key] = true
		}
	}
	if lines := strings.Count(trainedCodesFile, "\n"); len(used) != lines || lines == 0 {
		t.Errorf("%d of %d trained codes fit the tables of fields; train them again", len(used), lines)
	}
}

// writeMotionOneByOne is the simple twin of writeMotionGathered.
func writeMotionOneByOne(m *motionModel, w *bitio.Writer, base, now *state, age, last int) {
	var found residuals
	var gateMask uint8
	for i := range m.motion {
		c := &m.motion[i]
		droppedBits := c.coarseBits * uint8(now[coarseAt])
		found[i] = bitio.Fold(wrap(now[c.index]-round(c.expected(base, now, age), droppedBits), c.unusedBits) >> droppedBits)
		if found[i] != 0 {
			gateMask |= c.gate
		}
	}
	codes := m.codesFor(now, age)
	m.gateCode(codes, now, last).writeWithoutShortcut(w, uint32(gateMask))
	for i := range m.motion {
		if c := &m.motion[i]; c.gate == 0 || found[i] != 0 {
			codes.residuals[i][found.contextOf(c)].writeWithoutShortcut(w, found[i])
		}
	}
}

func checkAnyDelta[T any](t *testing.T, k *codec[T], canBeCoarse bool) {
	r := new(geom.Random(2))
	for range 3000 {
		var base, now state
		age, spread := r.Below(MaxAge+1), 1+r.Below(32)
		for i, c := range k.columns {
			base[i] = wrap(unfold(anyNumber(r, spread)), c.unusedBits)
			now[i] = wrap(base[i]+unfold(anyNumber(r, spread)), c.unusedBits)
		}
		var m marks
		if canBeCoarse && r.Below(2) == 0 {
			k.coarsen(&now, &now)
			m = flipsCoarse
		}
		var fast, simple, whole bitio.Writer
		last := r.Below(2) - 1
		k.writeMotionGathered(&fast, &base, &now, age, last)
		writeMotionOneByOne(&k.motionModel, &simple, &base, &now, age, last)
		if fast.Len() != simple.Len() || !bytes.Equal(fast.Bytes(), simple.Bytes()) {
			t.Fatalf("from %v to %v at age %d: % x, and one by one % x", base, now, age, fast.Bytes(), simple.Bytes())
		}
		k.write(&whole, &base, &now, age, m)
		size := whole.Len()
		in := newReader(whole.Bytes(), nil)
		var got state
		if _, err := k.read(&in, &base, &got, age); err != nil || in.Finish() != nil || got != now || size > k.maxBits() {
			t.Fatalf("from %v to %v at age %d: %v in %d bits of at most %d; %v", base, now, age, got, size, k.maxBits(), err)
		}
	}
}

func TestAnyDeltaComesBackAndEqualsItsSimpleTwin(t *testing.T) {
	checkAnyDelta(t, &playerCodec, true)
	for i := range entityCodecs {
		checkAnyDelta(t, &entityCodecs[i], false)
	}
}

func TestAnExactDeltaKeepsEveryBitWithinItsBound(t *testing.T) {
	r := new(geom.Random(3))
	odd := []uint32{math.Float32bits(float32(math.NaN())), math.Float32bits(float32(math.Inf(-1))), math.Float32bits(math.MaxFloat32)}
	wholes := 0
	for range 3000 {
		var base, now sim.Player
		changedPercent := r.Below(130)
		for _, f := range playerFields {
			value := uint32(r.Uint64() >> (64 - f.bits))
			if f.bits == 32 && r.Below(4) == 0 {
				value = odd[r.Below(len(odd))]
			}
			f.set(unsafe.Pointer(&base), value)
			if r.Below(100) < changedPercent {
				value = uint32(r.Uint64() >> (64 - f.bits))
			}
			f.set(unsafe.Pointer(&now), value)
		}
		var w bitio.Writer
		age := r.Below(MaxAge + 1)
		w.Bits(5, 3)
		ownPlayerCodec.write(&w, unsafe.Pointer(&base), &now, age)
		size := w.Len() - 3
		in, got := newReader(w.Bytes(), nil), base
		before := in.Bits(3)
		err := ownPlayerCodec.read(&in, &base, &got, age)
		if differ, _ := Compare(&got, &now); differ || err != nil || in.Finish() != nil || before != 5 || size > ownPlayerCodec.maxBits() {
			t.Fatalf("%v, %d bits:\ngot  %+v\nwant %+v", err, size, got, now)
		}
		wholes += size / ownPlayerCodec.maxBits()
	}
	if wholes == 0 || wholes > 2500 {
		t.Errorf("%d were sent whole", wholes)
	}
}

func TestUsageAccountsForEveryBit(t *testing.T) {
	for world, packets := range map[*sim.World][]packet{world: busySnapshots(), mixedWorld: gameSnapshots()} {
		d := Decoder{Usage: &Usage{}}
		uncharged := 0
		for _, in := range packets {
			if _, err := d.Decode(world, in.tick, in.age, in.data); err != nil {
				t.Fatal(err)
			}
			uncharged += 8 * len(in.data)
		}
		ofGame := 0
		for item, bits := range d.Usage.Bits {
			uncharged -= bits
			if item.Group != "" {
				ofGame += bits
			}
		}
		if uncharged != 0 || d.Usage.Bits[Item{OtherPlayers, "", "feet.x"}] == 0 || world == mixedWorld && ofGame == 0 {
			t.Errorf("%d bits are missing from %v", uncharged, d.Usage.Bits)
		}
	}
}
