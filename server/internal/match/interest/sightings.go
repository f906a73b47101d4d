package interest

import (
	"math/bits"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// This file finds the enemy's entities that a player must really look at to know of: the concealed ones, and those that
// are known only while they are in sight.

// retestSnapshots is how often an InSight entity that is known is tested again. It is dropped when two tests in a row
// fail, which keeps it from flickering.
const retestSnapshots = 4

// A throttle spreads line-of-sight tests over snapshots, so that each has about sightChecks of them.
type throttle struct{ asked, step int }

// restart begins a snapshot. It expects as many tests to be asked for as in the last one.
func (t *throttle) restart() { *t = throttle{step: t.asked/sightChecks + 1} }

func (t *throttle) allows(snapshot uint32) bool {
	t.asked++
	return (t.asked+int(snapshot))%t.step == 0
}

// lookFor tests some of the unknown entities of a block, and returns those that are seen. The near ones have a throttle
// of their own, so that a distant minefield does not delay them.
func (o *Observer) lookFor(s *Scene, f *viewVolume, index int, unknown uint64, c *rangeScan) (seen uint64) {
	block := &s.entityBlocks[index]
	inView := c.inView | c.inScope
	for rest := unknown & (inView | block.bySecrecy[inSight]&(c.allRound|c.footsteps)); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		slot := sim.FirstEntitySlot + blockSlots*index + i
		tests := &o.farTests
		if c.footsteps>>i&1 != 0 {
			tests = &o.nearTests
		}
		switch {
		case !tests.allows(o.snapshots):
		case block.bySecrecy[inSight]>>i&1 != 0:
			seen |= bit(o.couldSee(s, s.entity(slot), c, i), i)
			o.doubted.Remove(slot)
		case o.looksAt(s, f, s.entity(slot)):
			seen |= bit(true, i)
			o.spot(slot)
		}
	}
	return seen
}

// retest tests some of the known InSight entities of a block again, and returns those that are lost from sight.
func (o *Observer) retest(s *Scene, index int, watched uint64, c *rangeScan) (lost uint64) {
	for rest := watched; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		switch slot := sim.FirstEntitySlot + blockSlots*index + i; {
		case (int(o.snapshots)+i)%retestSnapshots != 0:
		case o.couldSee(s, s.entity(slot), c, i):
			o.doubted.Remove(slot)
		case o.doubted.Has(slot):
			lost |= bit(true, i)
		default:
			o.doubted.Add(slot)
		}
	}
	return lost
}

// couldSee reports whether the player could soon see an entity, or bump into it. i is its index in the scan.
func (o *Observer) couldSee(s *Scene, e *sim.Entity, c *rangeScan, i int) bool {
	if s.world.Kind(e.Kind).Solid && c.footsteps>>i&1 != 0 {
		return true
	}
	return (c.inView|c.inScope|c.allRound)>>i&1 != 0 && s.seesEntity(o.slot, e)
}

func (s *Scene) topOf(e *sim.Entity) geom.Vec3 { return e.Position.Raised(s.world.Bounds(e).Max.Y) }

// looksAt reports whether an entity is on a living player's screen. It tries the top, and a corner that changes from
// one snapshot to the next.
func (o *Observer) looksAt(s *Scene, f *viewVolume, e *sim.Entity) bool {
	// The corner does not come from o.random, or a hidden entity would change what else the player is told.
	random := geom.Random(o.snapshots)
	corner, box := random.Below(8), s.world.Bounds(e)
	ends := [...]geom.Vec3{box.Min, box.Max}
	pose := e.Pose()
	point := pose.World(geom.V(ends[corner&1].X, ends[corner>>1&1].Y, ends[corner>>2].Z))
	return s.frame.Players[o.slot].Alive() && (s.isOnScreen(o.slot, f, s.topOf(e)) || s.isOnScreen(o.slot, f, point))
}

// isOnScreen reports whether a point is in a player's field of view, with no margin, and with no smoke, level or solid
// entity before it. What it reveals stays known to a whole team, so it does not guess at what is about to be seen.
func (s *Scene) isOnScreen(slot int, f *viewVolume, point geom.Vec3) bool {
	offset := point.Sub(f.eye)
	distanceM := offset.Length()
	switch {
	case offset.Dot(f.facing) < s.screenCos*distanceM || s.smokeBlocks(f.eye, point):
		return false
	case !s.rules.LineOfSight:
		return true
	case s.world.Level().Blocked(f.eye, point):
		return false
	}
	// A rider looks out of their own vehicle.
	if vehicle := s.frame.Entity(s.frame.Players[slot].Vehicle); vehicle != nil {
		box := s.world.Bounds(vehicle)
		distanceM -= box.Max.Sub(box.Min).Length()
	}
	return distanceM <= 0 || !sim.Internal.Obstructed(s.world, point, offset.Scale(-1).Unit(), distanceM)
}
