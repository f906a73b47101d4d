package interest

import "github.com/salient-net/salient/core/geom"

// For how many snapshots it is believed that two players are in sight, or hidden.
const (
	visibleRounds = 7
	// A hidden pair waits longer for each hiddenStepM between them.
	hiddenStepM = 60
	// Teammates beyond fullPaceM have no secrets and cannot touch, so one line decides, and less often.
	farFriendVisibleRounds, farFriendHiddenRounds = 12, 6
)

var hiddenRounds = [...]sight{2, 3, 4, 6}

// A sight is what was last found out about two players, and for how many more snapshots it is believed.
type sight uint8

const (
	visible sight = 1 << 7
	rounds        = visible - 1
)

// learn takes what the other of the two has found. It lasts a little longer here, so that whoever looked
// last looks next. If both have just looked, the one who is first goes on.
func (s *sight) learn(found sight, first bool) {
	if first || *s != found {
		*s = found + 1
	}
}

// A finding is a sight of the player in a slot.
type finding struct {
	slot  uint16
	sight sight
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
	// clear is the last line that was.
	clear uint8
}

// look finds out whether the observer and another player could see each other soon.
func (o *Observer) look(s *Scene, slot int, distanceM float32) (found sight) {
	from, to, t := &s.outlines[o.slot], &s.outlines[slot], &o.trials[slot]
	switch {
	case !s.rules.LineOfSight:
		return visible | rounds
	case distanceM > fullPaceM && !s.world.Hostile(s.blips[o.slot].team, s.blips[slot].team):
		if found = visible | farFriendVisibleRounds; o.blocked(s, from.head, to.head, &t.blockers[heads]) {
			found = farFriendHiddenRounds
		}
	case o.anyLine(s, slot, t):
		found = visible | visibleRounds
	default:
		found = hiddenRounds[min(int(distanceM/hiddenStepM), len(hiddenRounds)-1)]
	}
	o.looked = append(o.looked, finding{uint16(slot), found})
	return found
}

func (o *Observer) anyLine(s *Scene, slot int, t *trial) bool {
	from, to := &s.outlines[o.slot], &s.outlines[slot]
	if t.clear == heads && !o.blocked(s, from.head, to.head, &t.blockers[heads]) {
		return true
	}
	way := to.head.Sub(from.head)
	fromLeft, fromRight := from.sides(way)
	toLeft, toRight := to.sides(way)
	for step := range uint8(lines) {
		line, a, b := (t.clear+step)%lines, from.head, to.head
		switch line {
		case heads:
			if step == 0 {
				continue
			}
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
	o.Lines++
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
	distance := s.blips[slot].feet.Sub(b.place).Length()
	return distance <= b.heardM || distance <= s.rules.RangeM && s.sees(slot, b.plume)
}
