package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
)

// marks says what else a delta holds. Mark i is sent as a step to index i past the rare columns.
type marks uint8

const (
	// flipsCoarse switches a player between coarse and fine, and flipsAllied between the audiences toAll and toTeam.
	flipsCoarse marks = 1 << iota
	flipsAllied
	// hasWords says that a delta of the game's words follows the columns.
	hasWords

	markCount = iota
)

// findMaxBits returns the size of the longest delta, without its words.
func (k *codec[T]) findMaxBits() int {
	longest := 0
	for age := range len(k.rareCodes) {
		// from[i] is the most that can follow the step to index i - 1.
		from := make([]int, k.rare+markCount+1)
		for last := len(from) - 2; last >= -1; last-- {
			steps := k.steps.after(last, age)
			from[last+1] = steps.bitsOf(0)
			for i := last + 1; i < len(from)-1; i++ {
				from[last+1] = max(from[last+1], steps.bitsOf(uint32(i-last))+k.maxRareBits(i, age)+from[i+1])
			}
		}
		longest = max(longest, from[0])
	}
	return longest + k.maxMotionBits()
}

// maxRareBits is the size of the longest value that follows the step to an index.
func (k *codec[T]) maxRareBits(i, age int) int {
	switch {
	case i >= k.rare || k.columns[i].form.bits == 1:
		return 0
	case k.columns[i].change.byDifference:
		return maxChangeBits(k.columns[i].form.bits)
	}
	return k.rareCodes[age][i].maxBits()
}

// write writes a delta. Each rare column that changed comes as the step from the previous such column, and its
// change. The steps to the marks follow, and a zero ends the steps. The motion comes last.
func (k *codec[T]) write(w *bitio.Writer, base, now *state, age int, m marks) {
	last := k.writeRare(w, base, now, age)
	k.writeRest(w, base, now, age, k.writeMarks(w, last, age, m))
}

// writeRare returns the index of the last column that it wrote, or -1.
func (k *codec[T]) writeRare(w *bitio.Writer, base, now *state, age int) (last int) {
	last = -1
	for i, was := range base[:k.rare] {
		if was == now[i] {
			continue
		}
		k.steps.after(last, age).write(w, uint32(i-last))
		last = i
		switch c := &k.columns[i]; {
		case c.change.byDifference:
			writeChange(w, uint64(was), uint64(now[i]), c.form.bits)
		case c.form.bits > 1:
			k.rareCodes[min(age, 1)][i].write(w, bitio.Fold(wrap(now[i]-was, c.unusedBits)))
		}
	}
	return last
}

// writeMarks takes the index of the last step, and returns the new one.
func (k *codec[T]) writeMarks(w *bitio.Writer, last, age int, m marks) int {
	for ; m != 0; m &= m - 1 {
		i := k.rare + bits.TrailingZeros8(uint8(m))
		k.steps.after(last, age).write(w, uint32(i-last))
		last = i
	}
	return last
}

// writeRest ends the steps, and writes the motion.
func (k *codec[T]) writeRest(w *bitio.Writer, base, now *state, age, last int) {
	k.steps.after(last, age).write(w, 0)
	k.writeMotionGathered(w, base, now, age, last)
}

func (k *codec[T]) read(r *reader, base, now *state, age int) (m marks, err error) {
	*now = *base
	i := -1
	for {
		step := r.number(k.steps.after(i, age))
		if step == 0 {
			break
		}
		if step >= uint32(k.rare+markCount-i) {
			return 0, errField
		}
		i += int(step)
		if i >= k.rare {
			m |= 1 << (i - k.rare)
			continue
		}
		c := &k.columns[i]
		switch {
		case c.change.byDifference:
			now[i] = wrap(int32(readChange(&r.Reader, uint64(base[i]), c.form.bits)), c.unusedBits)
		case c.form.bits > 1:
			now[i] = wrap(base[i]+unfold(r.number(&k.rareCodes[min(age, 1)][i])), c.unusedBits)
		default:
			now[i] = ^base[i]
		}
		r.charge("", c.name)
	}
	if m&flipsCoarse != 0 {
		now[coarseAt] ^= 1
	}
	k.readMotion(r, base, now, age, i)
	return m, nil
}
