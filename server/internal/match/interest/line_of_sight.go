package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
)

// For how many snapshots the result of a line-of-sight test is cached.
const (
	visibleSnapshots = 7
	// A result of "hidden" is cached longer for each hiddenStepM of distance between the two players.
	hiddenStepM = 60
	// A player with more lag than longLagTicks learns of a result too late to wait for the next test. So their enemies
	// are tested as near ones are, at any distance.
	longLagTicks = 21
	// Teammates beyond fullRateM have nothing to hide and cannot collide, so they are tested with fewer lines, and less
	// often.
	farFriendVisibleSnapshots, farFriendHiddenSnapshots = 16, 6
)

var hiddenSnapshots = [...]uint8{2, 2, 3, 4}

// A sightResult is whether a player is in sight, and for how many snapshots that is cached.
type sightResult struct {
	slot     uint16
	visible  bool
	validFor uint8
}

func (o *Observer) cacheVisibility(slot int, visible bool, validFor uint8) {
	b := &o.visibility[slot/blockSlots]
	b.visible = b.visible&^bit(true, slot) | bit(visible, slot)
	b.validFor[slot%blockSlots] = validFor
}

// adoptResult caches the result of another observer's test against this one. It lasts one snapshot longer here, so that
// the same observer makes the next test too. If both have just tested, the lower slot makes the next.
func (o *Observer) adoptResult(from int, result sightResult) {
	if from < o.slot || o.visibility[from/blockSlots].validFor[from%blockSlots] != result.validFor {
		o.cacheVisibility(from, result.visible, result.validFor+1)
	}
}

// The lines between two envelopes. The left and right lines see round any one corner. A window or a doorway may lie
// anywhere between them, so the last line is random.
const (
	headLine = iota
	leftLine
	rightLine
	aheadLine
	eyeLine
	randomLine
	lineCount
)

// A lineHint remembers what blocked each line to another player, as it will most likely block it again.
type lineHint struct {
	blockers [lineCount]uint32
	// lastClear is the last line that was unblocked, and tests counts the tests.
	lastClear, tests uint8
}

// Which lines the even and the odd tests cast, as bit sets. At a distance the lines lie so close together that
// alternating between them is enough.
var (
	nearLines      = [2]uint8{1<<lineCount - 1, 1<<lineCount - 1}
	farLines       = [2]uint8{1<<leftLine | 1<<eyeLine | 1<<aheadLine, 1<<rightLine | 1<<headLine | 1<<randomLine}
	farFriendLines = [2]uint8{1<<leftLine | 1<<aheadLine, 1<<rightLine | 1<<aheadLine}
)

// testLineOfSight finds out whether the observer and another player could see each other soon.
func (o *Observer) testLineOfSight(s *Scene, slot int, distanceM float32, hostile bool) {
	result := sightResult{uint16(slot), true, visibleSnapshots}
	tried := &nearLines
	hidden := hiddenSnapshots[min(int(distanceM/hiddenStepM), len(hiddenSnapshots)-1)]
	switch {
	case distanceM > fullRateM && !hostile:
		result.validFor = farFriendVisibleSnapshots
		tried = &farFriendLines
		hidden = farFriendHiddenSnapshots
	case max(s.players[o.slot].lagTicks, s.players[slot].lagTicks) > longLagTicks:
		hidden = hiddenSnapshots[0]
	case distanceM > hiddenStepM:
		tried = &farLines
	}
	if s.rules.LineOfSight && !o.anyLineClear(s, slot, tried) {
		result.visible = false
		result.validFor = hidden
	}
	o.cacheVisibility(slot, result.visible, result.validFor)
	o.results = append(o.results, result)
}

func (o *Observer) anyLineClear(s *Scene, slot int, tried *[2]uint8) bool {
	from := &s.envelopes[o.slot]
	to := &s.envelopes[slot]
	hint := &o.lineHints[slot]
	hint.tests++
	untried := tried[hint.tests%2]
	if o.visibility[slot/blockSlots].visible&bit(true, slot) != 0 { // every line must be blocked before a visible player is hidden
		untried = tried[0] | tried[1]
	}
	var fromLeft, fromRight, toLeft, toRight geom.Vec3
	hasSides := false
	first := uint8(bits.TrailingZeros8(untried))
	if untried>>hint.lastClear&1 != 0 {
		first = hint.lastClear
	}
	for line := first; untried != 0; line = uint8(bits.TrailingZeros8(untried)) {
		untried &^= 1 << line
		if !hasSides && (line == leftLine || line == rightLine || line == randomLine) {
			offset := to.head.Sub(from.head)
			fromLeft, fromRight = from.sides(offset)
			toLeft, toRight = to.sides(offset)
			hasSides = true
		}
		a, b := from.head, to.head
		switch line {
		case leftLine:
			a, b = fromLeft, toLeft
		case rightLine:
			a, b = fromRight, toRight
		case aheadLine:
			a, b = from.ahead, to.ahead
		case eyeLine:
			a, b = s.eye(o.slot), s.eye(slot)
		case randomLine:
			a, b = from.randomPoint(&o.random, fromLeft, fromRight), to.randomPoint(&o.random, toLeft, toRight)
		}
		if !o.blocked(s, a, b, &hint.blockers[line]) {
			hint.lastClear = line
			return true
		}
	}
	return false
}

func (o *Observer) blocked(s *Scene, from, to geom.Vec3, blocker *uint32) bool {
	o.lines++
	return s.world.Level().BlockedBy(from, to, blocker)
}

// sees reports whether the level lets a player see a point soon.
func (s *Scene) sees(slot int, point geom.Vec3) bool {
	o, l := &s.envelopes[slot], s.world.Level()
	var blocker uint32
	if !s.rules.LineOfSight || !l.BlockedBy(o.head, point, &blocker) {
		return true
	}
	left, right := o.sides(point.Sub(o.head))
	return !l.BlockedBy(left, point, &blocker) || !l.BlockedBy(right, point, &blocker)
}

// A Blast is an explosion, as something that players can hear or see.
type Blast struct {
	center, top     geom.Vec3
	radiusM, heardM float32
}

// Blast returns the blast of an explosion at a point.
func (s *Scene) Blast(center geom.Vec3, radiusM float32) Blast {
	const smokeHeightM = 2
	return Blast{center, s.clipToLevel(center, geom.V(0, 1, 0), smokeHeightM), radiusM, max(s.rules.NoiseM, radiusM)}
}

// Notices reports whether a player could hear or see a blast. Calls may run in parallel.
func (s *Scene) Notices(slot int, b *Blast) bool {
	distance := s.feet(slot).Sub(b.center).Length()
	return distance <= b.heardM || distance <= s.rules.RangeM && s.sees(slot, b.top) && !s.smokeHides(slot, b.center, b.radiusM/2)
}
