package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
)

// For how many snapshots it is believed that two players are in sight, or hidden.
const (
	visibleRounds = 7
	// A hidden pair waits longer for each hiddenStepM between them.
	hiddenStepM = 60
	// Teammates beyond fullPaceM have no secrets and cannot touch, so fewer lines decide, and less often.
	farFriendVisibleRounds, farFriendHiddenRounds = 16, 6
)

var hiddenRounds = [...]uint8{2, 2, 3, 4}

// A finding is whether a player is in sight, and for how many snapshots that is believed.
type finding struct {
	slot    uint16
	visible bool
	rounds  uint8
}

func (o *Observer) believe(slot int, visible bool, rounds uint8) {
	b := &o.bands[slot/fileSlots]
	b.visible = b.visible&^bit(true, slot) | bit(visible, slot)
	b.believed[slot%fileSlots] = rounds
}

// learn takes what another has found out about the observer. It lasts a little longer here, so that whoever
// looked last looks next. If both have just looked, the lower slot goes on.
func (o *Observer) learn(from int, found finding) {
	if from < o.slot || o.bands[from/fileSlots].believed[from%fileSlots] != found.rounds {
		o.believe(from, found.visible, found.rounds+1)
	}
}

// The lines between two outlines. The sides look round any one corner. A window or a doorway may lie
// anywhere between them, so the last line is another each time.
const (
	heads = iota
	lefts
	rights
	aheads
	eyes
	chance
	lines
)

// A trial remembers how the lines to another player fared, as they will most likely fare again.
type trial struct {
	blockers [lines]uint32
	// clear is the last line that was, and turn counts the trials.
	clear, turn uint8
}

// Which lines a trial tries, as bits, on its even and its odd turns. Further off, lines lie so close
// together that they can take turns.
var (
	nearLines      = [2]uint8{1<<lines - 1, 1<<lines - 1}
	farLines       = [2]uint8{1<<lefts | 1<<eyes | 1<<aheads, 1<<rights | 1<<heads | 1<<chance}
	farFriendLines = [2]uint8{1<<lefts | 1<<aheads, 1<<rights | 1<<aheads}
)

// look finds out whether the observer and another player could see each other soon.
func (o *Observer) look(s *Scene, slot int, distanceM float32, hostile bool) {
	found := finding{uint16(slot), true, visibleRounds}
	tried := &nearLines
	hidden := hiddenRounds[min(int(distanceM/hiddenStepM), len(hiddenRounds)-1)]
	switch {
	case distanceM > fullPaceM && !hostile:
		found.rounds = farFriendVisibleRounds
		tried = &farFriendLines
		hidden = farFriendHiddenRounds
	case distanceM > hiddenStepM:
		tried = &farLines
	}
	if s.rules.LineOfSight && !o.anyLine(s, slot, tried) {
		found.visible = false
		found.rounds = hidden
	}
	o.believe(slot, found.visible, found.rounds)
	o.looked = append(o.looked, found)
}

func (o *Observer) anyLine(s *Scene, slot int, tried *[2]uint8) bool {
	from := &s.outlines[o.slot]
	to := &s.outlines[slot]
	t := &o.trials[slot]
	t.turn++
	left := tried[t.turn%2]
	if o.bands[slot/fileSlots].visible&bit(true, slot) != 0 { // it is not given up lightly
		left = tried[0] | tried[1]
	}
	var fromLeft, fromRight, toLeft, toRight geom.Vec3
	sided := false
	first := uint8(bits.TrailingZeros8(left))
	if left>>t.clear&1 != 0 {
		first = t.clear
	}
	for line := first; left != 0; line = uint8(bits.TrailingZeros8(left)) {
		left &^= 1 << line
		if !sided && (line == lefts || line == rights || line == chance) {
			way := to.head.Sub(from.head)
			fromLeft, fromRight = from.sides(way)
			toLeft, toRight = to.sides(way)
			sided = true
		}
		a, b := from.head, to.head
		switch line {
		case lefts:
			a, b = fromLeft, toLeft
		case rights:
			a, b = fromRight, toRight
		case aheads:
			a, b = from.ahead, to.ahead
		case eyes:
			a, b = s.eye(o.slot), s.eye(slot)
		case chance:
			a, b = from.somewhere(&o.random, fromLeft, fromRight), to.somewhere(&o.random, toLeft, toRight)
		}
		if !o.blocked(s, a, b, &t.blockers[line]) {
			t.clear = line
			return true
		}
	}
	return false
}

func (o *Observer) blocked(s *Scene, from, to geom.Vec3, blocker *uint32) bool {
	o.lines++
	return s.world.Level().BlockedBy(from, to, blocker)
}

// sees reports whether a player could see a point soon.
func (s *Scene) sees(slot int, point geom.Vec3) bool {
	o, l := &s.outlines[slot], s.world.Level()
	var blocker uint32
	if !s.rules.LineOfSight || !l.BlockedBy(o.head, point, &blocker) {
		return true
	}
	left, right := o.sides(point.Sub(o.head))
	return !l.BlockedBy(left, point, &blocker) || !l.BlockedBy(right, point, &blocker)
}

// A Blast is an explosion, as those around could notice it.
type Blast struct {
	place, plume geom.Vec3
	heardM       float32
}

// Blast returns the one at a place.
func (s *Scene) Blast(place geom.Vec3, radiusM float32) Blast {
	const plumeM = 2
	return Blast{place, s.reach(place, geom.V(0, 1, 0), plumeM), max(s.rules.NoiseM, radiusM)}
}

// Notices reports whether a player could hear or see a blast. It may run beside others of itself.
func (s *Scene) Notices(slot int, b *Blast) bool {
	distance := s.feet(slot).Sub(b.place).Length()
	return distance <= b.heardM || distance <= s.rules.RangeM && s.sees(slot, b.plume)
}
