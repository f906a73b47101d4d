package nav

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// parkedMps is the speed under which an entity counts as an obstacle. A faster one will be gone before anyone gets
// there.
const parkedMps = 0.5

// entities is what a navigator knows of this tick's.
type entities struct {
	// frame has only Entities.
	frame sim.Frame
	// movers has the index in the frame of each of the map's, or none. doors has the indices of the doors.
	movers, doors []int32
	// standing has a flag for each of the map's destructibles.
	standing []bool
	// signature is a hash of the obstacles, and changes counts how often it has changed.
	signature uint64
	changes   int
}

// An obstacle is an upright box, at any yaw.
type obstacle struct {
	center geom.Vec3
	// axis is the level direction of its X.
	axis geom.Vec3
	half geom.Vec3
	// isHazard says that it can be walked through, at a cost.
	isHazard bool
}

// newObstacle returns the upright box round a box of any pose.
func newObstacle(pose geom.Pose, box geom.Box) obstacle {
	half := box.Max.Sub(box.Center())
	edges := [3]geom.Vec3{pose.X.Scale(half.X), pose.Y.Scale(half.Y), pose.Z.Scale(half.Z)}
	longest := geom.V(0.001, 0, 0)
	for _, edge := range edges {
		if edge.Flat().Length() > longest.Length() {
			longest = edge.Flat()
		}
	}
	o := obstacle{center: pose.World(box.Center()), axis: longest.Unit()}
	for _, edge := range edges {
		o.half = o.half.Add(geom.V(abs(edge.Dot(o.axis)), abs(edge.Y), abs(edge.Dot(leftOf(o.axis)))))
	}
	return o
}

func blockObstacle(b level.Block) obstacle {
	return newObstacle(geom.NewPose(b.Center, geom.YawQuat(b.Yaw)), geom.Box{Min: b.Half.Neg(), Max: b.Half})
}

// distanceM returns how far a point is from the box, as seen from above.
func (o *obstacle) distanceM(p geom.Vec3) float32 {
	offset := p.Sub(o.center)
	return geom.V(max(abs(offset.Dot(o.axis))-o.half.X, 0), 0, max(abs(offset.Dot(leftOf(o.axis)))-o.half.Z, 0)).Length()
}

func (o *obstacle) bounds() geom.Box {
	along := geom.V(abs(o.axis.X), 0, abs(o.axis.Z))
	reach := along.Scale(o.half.X).AddScaled(geom.V(along.Z, 0, along.X), o.half.Z).Raised(o.half.Y)
	return geom.Box{Min: o.center.Sub(reach), Max: o.center.Add(reach)}
}

// spans reports whether the box reaches into a range of heights.
func (o *obstacle) spans(lowY, highY float32) bool {
	return o.center.Y+o.half.Y > lowY && o.center.Y-o.half.Y < highY
}

// isDoor reports whether a mover stands upright, and opens to the use key or by itself.
func isDoor(m *level.Mover) bool {
	return (m.Usable || m.PauseS > 0) && m.Half.Y >= min(m.Half.X, m.Half.Z)
}

// endProgress returns a mover's Progress at one of its ends.
func endProgress(m *level.Mover, open bool) uint16 {
	if !open {
		return 0
	}
	return uint16(max(geom.Round(float32(m.Seconds*sim.TickRate)), 1))
}

// restsAt reports whether a mover is at one of its ends, and staying there for now.
func restsAt(e *sim.Entity, m *level.Mover, open bool) bool {
	return e.Open == open && e.Progress == endProgress(m, open)
}

// moverAt returns one of the map's movers as it is at one of its ends.
func moverAt(world *sim.World, fixture uint16, open bool) sim.Entity {
	e := sim.Entity{Kind: sim.Mover, Fixture: fixture, Progress: endProgress(&world.Level().Fixtures().Movers[fixture], open)}
	sim.Internal.Extrapolate(world, &e, 0)
	return e
}

func (n *Navigator) obstacleOf(e *sim.Entity) obstacle {
	return newObstacle(e.Pose(), n.world.Bounds(e))
}

// Update starts a tick. It refills the budget of searches, and takes the entities that there are now, which must not
// change until the next call. Solid ones that stand still block routes, but for doors that a player can open.
func (n *Navigator) Update(all []sim.Entity) {
	fixtures := n.mesh.level.Fixtures()
	n.tick++
	n.nodesLeft = n.NodesPerTick
	n.longestWait, n.nextWait = n.nextWait, 0
	n.frame.Entities = all
	n.doors = n.doors[:0]
	n.movers = slices.Grow(n.movers[:0], len(fixtures.Movers))[:len(fixtures.Movers)]
	n.standing = slices.Grow(n.standing[:0], len(fixtures.Destructibles))[:len(fixtures.Destructibles)]
	clear(n.standing)
	for i := range n.movers {
		n.movers[i] = none
	}
	signature := uint64(1)
	for i := range all {
		e := &all[i]
		word := uint64(e.ID)
		switch {
		case e.Kind == sim.Mover:
			n.movers[e.Fixture] = int32(i)
			if isDoor(&fixtures.Movers[e.Fixture]) {
				n.doors = append(n.doors, int32(i))
			} else if e.Open {
				word = ^word
			}
		case e.Kind == sim.Destructible:
			n.standing[e.Fixture] = true
		case n.blocks(e):
			// Half a metre of creeping does not count.
			word ^= math.Float64bits(math.Floor(float64(e.Position.X+e.Position.X))) ^ math.Float64bits(math.Floor(float64(e.Position.Z+e.Position.Z)))>>24
		default:
			continue
		}
		signature = (signature ^ word ^ word>>32) * 0x9e3779b97f4a7c15
	}
	if signature != n.signature {
		n.signature = signature
		n.changes++
		n.listObstacles()
	}
}

// blocks reports whether an entity that is not one of the map's fixtures is an obstacle.
func (n *Navigator) blocks(e *sim.Entity) bool {
	if e.Kind == sim.Vehicle {
		return e.Seats&1 == 0 && e.Velocity.Within(parkedMps) // a driver must find a way from where they stand
	}
	return e.Kind != sim.Projectile && n.world.Kind(e.Kind).Solid && e.Velocity.Within(parkedMps)
}

func (n *Navigator) listObstacles() {
	n.clearObstacles()
	for _, hazard := range n.mesh.hazards {
		n.addObstacle(hazard)
	}
	for i := range n.frame.Entities {
		switch e := &n.frame.Entities[i]; {
		case e.Kind == sim.Mover:
			// A door is open by the time that anyone passes it.
			end := moverAt(n.world, e.Fixture, e.Open || isDoor(&n.mesh.level.Fixtures().Movers[e.Fixture]))
			n.addObstacle(n.obstacleOf(&end))
		case e.Kind == sim.Destructible || n.blocks(e):
			n.addObstacle(n.obstacleOf(e))
		}
	}
}

// mover returns one of the map's movers, or nil if it is not among the entities.
func (n *Navigator) mover(fixture uint16) *sim.Entity {
	if index := n.movers[fixture]; index != none {
		return &n.frame.Entities[index]
	}
	return nil
}

// isPassable reports whether the fixture that a link needs is there, or can be brought there.
func (n *Navigator) isPassable(link *Link) bool {
	switch link.Kind {
	case Breakable:
		return n.standing[link.Fixture]
	case Bridge:
		m, e := &n.mesh.level.Fixtures().Movers[link.Fixture], n.mover(link.Fixture)
		return m.Usable || m.PauseS > 0 || e == nil || e.Open == link.open
	default:
		return true
	}
}

// canUse reports whether a player's use key would switch a mover, and nothing else.
func (n *Navigator) canUse(p *sim.Player, e *sim.Entity) bool {
	return n.world.Usable(&n.frame, p) == e
}
