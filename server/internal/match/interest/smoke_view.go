package interest

import (
	"math"
	"math/bits"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// This file finds the players whom smoke hides from one observer. A cloud changes, so those who are hidden are tested
// again in every snapshot. Those who are not can wait, as hiding someone late does no harm.

const (
	// bearings is into how many sectors the directions round an observer are divided.
	bearings = 64
	// clearSnapshots is how often a player who is clear of smoke is tested again. clearTurns has one in that many bits.
	clearSnapshots = 4
	clearTurns     = 0x1111111111111111
)

// A smokeView is the clouds round one observer.
type smokeView struct {
	// near has the clouds within range, which the client is sent.
	near []nearCloud
	// covered has a bit for each of the bearings in which a cloud could hide something.
	covered uint64
	// hints has, by slot, the index in near of the cloud that last hid that player, and will most likely do so again.
	hints []uint16
}

// A nearCloud is where a cloud is, as seen from an observer.
type nearCloud struct {
	*cloud
	// covers has a bit for each of its bearings, and beginsM is the horizontal distance to its near side.
	covers  uint64
	beginsM float32
}

// bearingOf returns a horizontal direction as a number from 0 up to bearings. It rises with the angle, though not
// evenly, which spares an arc tangent.
func bearingOf(x, z float32) int {
	share := float64(x) / (math.Abs(float64(x)) + math.Abs(float64(z)) + 1e-9)
	if z < 0 {
		return int((3+share)*bearings/4) % bearings
	}
	return int((1-share)*bearings/4) % bearings
}

// findClouds lists the clouds that reach into the observer's range.
func (o *Observer) findClouds(s *Scene, f *viewVolume) {
	v := &o.smoke
	v.near = slices.Grow(v.near[:0], max(len(s.clouds), usualClouds))
	v.hints = grown(v.hints, len(s.frame.Players))
	v.covered = 0
	for i := range s.clouds {
		c := &s.clouds[i]
		offset := c.center.Sub(s.sweeps[o.slot].center).Flat()
		distanceM := offset.Length()
		near := nearCloud{c, 1<<bearings - 1, distanceM - c.extentM}
		if near.beginsM > max(f.keepRangeM, f.scopeRangeM) {
			continue
		}
		if distanceM > c.extentM*1.05 {
			side := geom.V(-offset.Z, 0, offset.X).Scale(c.extentM / geom.Sqrt(distanceM*distanceM-c.extentM*c.extentM))
			first, last := bearingOf(offset.X-side.X, offset.Z-side.Z), bearingOf(offset.X+side.X, offset.Z+side.Z)
			near.covers = bits.RotateLeft64(2<<((last-first+bearings)%bearings)-1, first)
		}
		v.near = append(v.near, near)
		v.covered |= near.covers
	}
}

// outOfSmoke returns those of some players of a block whom no smoke hides. wasClear has those who were clear in the
// last snapshot.
func (o *Observer) outOfSmoke(s *Scene, block int, players, wasClear uint64) uint64 {
	if o.smoke.covered == 0 {
		return players
	}
	for rest := players &^ (wasClear &^ (clearTurns << (o.snapshots % clearSnapshots))); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		players &^= bit(o.smoke.hides(s, &s.sweeps[o.slot], blockSlots*block+i), i)
	}
	return players
}

// hides reports whether smoke hides the player in a slot from the observer, whose sweep is own.
func (v *smokeView) hides(s *Scene, own *sweep, slot int) bool {
	other, hint := &s.sweeps[slot], &v.hints[slot]
	if int(*hint) < len(v.near) && s.hiddenBy(v.near[*hint].cloud, own.whole, other.whole) {
		return true
	}
	offset := other.center.Sub(own.center).Flat()
	bearing := uint64(1) << bearingOf(offset.X, offset.Z)
	if v.covered&bearing == 0 {
		return false
	}
	// Only so many of the clouds in the way are tried. Leaving one out can only show a player.
	var inTheWay [16]uint16
	count, distanceM := 0, offset.Length()
	for i := 0; i < len(v.near) && count < len(inTheWay); i++ {
		inTheWay[count] = uint16(i)
		count += int(bit(v.near[i].covers&bearing != 0, 0) & bit(v.near[i].beginsM < distanceM, 0))
	}
	for _, i := range inTheWay[:count] {
		if s.hiddenBy(v.near[i].cloud, own.whole, other.whole) {
			*hint = i
			return true
		}
	}
	return (own.travel != geom.Vec3{} || other.travel != geom.Vec3{}) && everyLine(own, other, func(from, to sphere) bool {
		return slices.ContainsFunc(inTheWay[:count], func(i uint16) bool { return s.hiddenBy(v.near[i].cloud, from, to) })
	})
}

// listClouds makes every cloud relevant that may have hidden someone, even if its centre is out of range.
func (o *Observer) listClouds() {
	for _, near := range o.smoke.near {
		o.listed.Add(near.slot)
	}
}
