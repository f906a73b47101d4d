package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// The columns that change often are a codec's motion. Each is sent as its residual: the difference from a prediction.
// A Huffman code cannot spend under a bit on a number, so the residuals that are mostly zero are gated: one number, the
// gate mask, says which of them are not zero, and the others are left out.

const (
	// maxMotion is one more than the most columns of motion, as the last residual is always zero.
	maxMotion  = 16
	noResidual = maxMotion - 1
	// A residual's context is the bit length of an earlier one, up to contextCount - 1.
	contextCount = 6
	// The gate mask's context has a bit for whether any step came before it, and one for each of up to maxHints columns.
	maxHints = 3
	// scaleBits is how many bits of a rateScale are its fraction.
	scaleBits = 16
)

// A motionModel is how a codec predicts and codes its motion.
type motionModel struct {
	motion []motionColumn
	// hints has the indices of the columns that tell which residuals to expect.
	hints []uint8
	// gateMasks gives the gate mask for a set of residuals, which has a bit for each column of motion. ungated is the set
	// of those that are always sent.
	gateMasks []uint8
	ungated   uint32
	// codes is by age group, and then fine or coarse.
	codes [ageGroupCount][2]motionCodes
}

type motionCodes struct {
	gateMask  [2 << maxHints]code
	residuals [][contextCount]code
}

// A motionColumn has what it takes to predict and code a column of motion.
type motionColumn struct {
	// rateScale, unless it is zero, is the change in a tick for each unit of the sum of the old and the new rate.
	rateScale int32
	// index, rate and zeroWhile are indices into a state. zeroWhile counts if canBeZero is all ones.
	index, rate, zeroWhile uint8
	canBeZero              int8
	unusedBits, coarseBits uint8
	// context is the index of an earlier residual, or noResidual. gate is the column's bit in the gate mask, if any.
	context, gate uint8
}

func newMotionModel(name string, columns []column, rare int) (m motionModel) {
	gates := 0
	for i, c := range columns {
		if c.change.isHint {
			m.hints = append(m.hints, uint8(i))
		}
		if i < rare {
			continue
		}
		added := newMotionColumn(columns[:i+1], rare)
		if c.change.isGated {
			added.gate = 1 << gates
			gates++
		} else {
			m.ungated |= 1 << (i - rare)
		}
		m.motion = append(m.motion, added)
	}
	if len(m.motion) >= maxMotion || gates > narrowBits || len(m.hints) > maxHints {
		panic("snapshot: a table has too many fields that change often, are gated or are hints")
	}
	if gates > 0 {
		m.gateMasks = make([]uint8, 1<<len(m.motion))
		for set := 1; set < len(m.gateMasks); set++ {
			m.gateMasks[set] = m.gateMasks[set&(set-1)] | m.motion[bits.TrailingZeros(uint(set))].gate
		}
	}
	for group := range m.codes {
		for coarse := range m.codes[group] {
			m.codes[group][coarse] = m.newCodes(codeKey{name: name, ageGroup: group, coarse: coarse}, columns, gates)
		}
	}
	return m
}

// newMotionColumn describes the last of some columns.
func newMotionColumn(columns []column, rare int) motionColumn {
	c := &columns[len(columns)-1]
	m := motionColumn{index: uint8(len(columns) - 1), unusedBits: c.unusedBits, coarseBits: uint8(c.change.coarseBits), context: noResidual}
	if rate := indexOf(columns, c.rate); rate >= rare && columns[rate].form.kind == formGrid {
		divisor := 2 * sim.TickRate * int(columns[rate].form.grid)
		m.rateScale = int32((int(c.form.grid)<<scaleBits + divisor/2) / divisor)
		m.rate = uint8(rate)
		m.context = uint8(rate - rare)
	}
	if earlier := indexOf(columns, c.change.context); earlier >= rare {
		m.context = uint8(earlier - rare)
	}
	if flag := indexOf(columns, c.change.zeroFlag); flag >= 0 {
		m.zeroWhile = uint8(flag)
		m.canBeZero = -1
	}
	return m
}

// newCodes returns the codes for the age group and the precision of a key that has the codec's name.
func (m *motionModel) newCodes(of codeKey, columns []column, gates int) (codes motionCodes) {
	for context := range codes.gateMask {
		codes.gateMask[context] = newCode(codeKey{of.name + ":gates", of.ageGroup, of.coarse, context}, gates, raw)
	}
	codes.residuals = make([][contextCount]code, len(m.motion))
	for i, motion := range m.motion {
		c := &columns[motion.index]
		order := c.change.orderIn(of.ageGroup)
		if of.ageGroup == 0 {
			order = min(c.form.bits-1, c.change.order+8)
		}
		order = max(order-of.coarse*c.change.coarseBits, 0)
		key := codeKey{of.name + "." + c.name, of.ageGroup, of.coarse, 0}
		for context := range contextCount {
			key.context = context
			if context == 0 || of.ageGroup > 0 && motion.context != noResidual {
				codes.residuals[i][context] = newCode(key, c.form.bits, order)
			} else {
				codes.residuals[i][context] = codes.residuals[i][0]
			}
		}
	}
	return codes
}

// maxMotionBits is the most that the gate mask and the residuals take.
func (m *motionModel) maxMotionBits() (most int) {
	for group := range m.codes {
		for coarse := range m.codes[group] {
			codes := &m.codes[group][coarse]
			size := maxBitsOf(codes.gateMask[:])
			for i := range codes.residuals {
				size += maxBitsOf(codes.residuals[i][:])
			}
			most = max(most, size)
		}
	}
	return most
}

func maxBitsOf(codes []code) (most int) {
	for i := range codes {
		most = max(most, codes[i].maxBits())
	}
	return most
}

// expected predicts the column, age ticks after the baseline. It uses only integers and the earlier columns of now, so
// the decoder predicts the same.
func (c *motionColumn) expected(base, now *state, age int) int32 {
	if c.rateScale != 0 {
		moved := (int64(base[c.rate%stateLength]) + int64(now[c.rate%stateLength])) * int64(age) * int64(c.rateScale)
		return base[c.index%stateLength] + int32((moved+1<<(scaleBits-1))>>scaleBits)
	}
	return base[c.index%stateLength] &^ (now[c.zeroWhile%stateLength] & int32(c.canBeZero))
}

// moved reports whether two states differ in their motion.
func (k *codec[T]) moved(a, b *state) bool {
	for i := len(k.columns) - 1; i >= k.rare; i-- { // a position is the likeliest to differ
		if a[i] != b[i] {
			return true
		}
	}
	return false
}

// residuals has the zigzag encoding of the residual of each column of motion.
type residuals [maxMotion]uint32

// contextOf returns which of its codes a column's residual takes.
func (r *residuals) contextOf(c *motionColumn) int {
	return min(bits.Len64(uint64(r[c.context%maxMotion])+1)-1, contextCount-1)
}

// codesFor returns the codes of a delta.
func (m *motionModel) codesFor(now *state, age int) *motionCodes {
	return &m.codes[ageGroups[age]][now[coarseAt]&1]
}

// gateCode returns the code of a delta's gate mask. last is the index of its last step, or -1.
func (m *motionModel) gateCode(codes *motionCodes, now *state, last int) *code {
	context := min(last+1, 1)
	for i, hint := range m.hints {
		context |= int(now[hint%stateLength]&1) << (i + 1)
	}
	return &codes.gateMask[context]
}

// findResiduals returns the set of the residuals that are not zero.
func (m *motionModel) findResiduals(found *residuals, base, now *state, age int) (nonZero uint32) {
	motion, coarse := m.motion, now[coarseAt] != 0
	for i := len(motion) - 1; i >= 0; i-- {
		c := &motion[i]
		difference := now[c.index%stateLength] - c.expected(base, now, age)
		if coarse { // now is a multiple of the step, so this is the same as rounding the prediction
			difference = wrap(-round(-difference, c.coarseBits), c.unusedBits) >> (c.coarseBits & 31)
		}
		folded := bitio.Fold(wrap(difference, c.unusedBits))
		found[i%maxMotion] = folded
		nonZero = 2*nonZero + min(folded, 1)
	}
	return nonZero
}

// writeMotionGathered writes the gate mask and the residuals. It gathers the usual short codes in one word, which is
// faster than writing each.
func (m *motionModel) writeMotionGathered(w *bitio.Writer, base, now *state, age, last int) {
	var found residuals
	nonZero := m.findResiduals(&found, base, now, age)
	codes := m.codesFor(now, age)
	if m.gateMasks != nil {
		m.gateCode(codes, now, last).write(w, uint32(m.gateMasks[nonZero]))
	}
	var word uint64
	var held uint
	sent := nonZero | m.ungated
	motion, byColumn := m.motion, codes.residuals[:len(m.motion)]
	for i := range motion {
		c, value := &byColumn[i][found.contextOf(&motion[i])], found[i%maxMotion]
		// A mask leaves out the gated zeros, as a branch on them would often be mispredicted.
		short := c.shortcutTo(value) & -shortcut(sent&1)
		sent >>= 1
		more, count := short.bits()
		if short == noShortcut || held+count > bitio.MaxPut {
			w.Put(word, held)
			c.write(w, value)
			word, held = 0, 0
			continue
		}
		word |= more << (held & 63)
		held += count
	}
	w.Put(word, held)
}

// readMotion sets the motion of a state whose rare columns have been read.
func (k *codec[T]) readMotion(r *reader, base, now *state, age, last int) {
	var found residuals
	var gateMask uint8
	codes := k.codesFor(now, age)
	if k.gateMasks != nil {
		gateMask = uint8(r.number(k.gateCode(codes, now, last)))
	}
	r.charge("", "")
	for i := range k.motion {
		c := &k.motion[i]
		if c.gate&^gateMask == 0 {
			found[i] = r.number(&codes.residuals[i][found.contextOf(c)])
			r.charge("", k.columns[c.index].name)
		}
		droppedBits := c.coarseBits * uint8(now[coarseAt])
		now[c.index%stateLength] = wrap(round(c.expected(base, now, age), droppedBits)+unfold(found[i])<<droppedBits, c.unusedBits)
	}
}
