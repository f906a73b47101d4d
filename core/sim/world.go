package sim

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bvh"
	"github.com/salient-net/salient/core/internal/solid"
	"github.com/salient-net/salient/core/internal/walk"
	"github.com/salient-net/salient/core/internal/workers"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
)

const (
	// worldM is how far from the origin a level can reach.
	worldM = level.MaxCoordinateM
	// maxSpeedMps bounds what one tick has to sweep.
	maxSpeedMps = 400
	// maxWorkers is far more than a frame has work for.
	maxWorkers = 64
	// These many items of each parallel system are worth waking a worker for.
	moveShare, flyShare, shootShare, volleyShare, spreadShare = 48, 128, 1024, 3, 8
)

// A World is what stays fixed through a match: the level and the rules. It also holds the
// workers and their scratch space, so it serves one goroutine at a time.
type World struct {
	level *level.Level
	rules rules.Rules
	catalog
	standingEyeM float32

	lap     func(system string)
	pool    *workers.Pool
	scratch []scratch // one for each worker; serial systems use the first
	// The jobs are bound once, as binding a method allocates.
	moveJob, flyJob, shootJob, volleyJob func(worker, index int)

	// space has a solid or a gap for each entity, by index. bare is the level alone.
	space, bare *solid.Space

	// The tick being advanced.
	frame, previous *Frame
	inputs          []Input
	crowd           crowd
	acts            []act // by slot
	bullets         []bullet
	blows           []blow
	newborn         []Entity
	chassis         chassis
	shoved          []shoved
	events          []Event
	// These are indices of the entities of a kind.
	movers, rides, projectiles []int
}

type scratch struct {
	walker walk.Walker
	probe  solid.Probe
	found  []int32
	rays   [volleyBullets]bvh.Segment
	// The padding keeps the next worker's scratch space off this one's cache lines.
	_ [128]byte
}

// An act is what a player's part of a parallel system leaves for the serial ones.
type act struct {
	fallDamage int
	fired      bool
	// round is the Shot, or the muzzle and direction of whatever else was fired.
	round Event
}

// NewWorld returns a world that spreads each tick over a number of workers. With more than one,
// it must be closed. It keeps the rules' lists, which must not change afterwards.
func NewWorld(l *level.Level, r rules.Rules, workerCount int) (*World, error) {
	if err := r.Validate(); err != nil {
		return nil, fmt.Errorf("rules: %w", err)
	}
	if workerCount < 1 || workerCount > maxWorkers {
		return nil, fmt.Errorf("the number of workers is %d, and must be from 1 to %d", workerCount, maxWorkers)
	}
	w := &World{level: l, rules: r, space: solid.NewSpace(l), bare: solid.NewSpace(l), scratch: make([]scratch, workerCount)}
	if err := w.fill(&w.rules, l.Fixtures()); err != nil {
		return nil, err
	}
	w.standingEyeM = w.eyeHeightM(&Player{})
	w.OnSystem(nil)
	w.pool, w.moveJob, w.flyJob, w.shootJob = workers.New(workerCount), w.moveSlot, w.flyEntity, w.shootSlot
	w.volleyJob = w.followVolley
	return w, nil
}

// Close ends the workers.
func (w *World) Close() { w.pool.Close() }

// OnSystem has Advance call done after each group of systems, so that its caller can time them.
func (w *World) OnSystem(done func(system string)) {
	if w.lap = done; done == nil {
		w.lap = func(string) {}
	}
}

// Workers returns how many the world has.
func (w *World) Workers() int { return len(w.scratch) }

// Spread lends out the workers between ticks. It calls job once for each index below count, with the number
// of the worker that runs it, and returns when all are done.
func (w *World) Spread(count int, job func(worker, index int)) { w.pool.Each(count, spreadShare, job) }

// Level returns the map.
func (w *World) Level() *level.Level { return w.level }

// Rules returns the rules, which the caller must not change.
func (w *World) Rules() *rules.Rules { return &w.rules }

// NewFrame returns the first frame of a match: no players, and the map's movers, destructibles and
// vehicles, in that order.
func (w *World) NewFrame(tick Tick) *Frame {
	f, fixtures := &Frame{Tick: tick}, w.level.Fixtures()
	for i := range fixtures.Movers {
		e := Entity{Kind: Mover, Fixture: uint16(i)}
		w.Coast(&e, 0)
		f.insert(e)
	}
	for i, wall := range fixtures.Destructibles {
		e := Entity{Kind: Destructible, Fixture: uint16(i), Health: wall.Health}
		w.Coast(&e, 0)
		f.insert(e)
	}
	for i := range fixtures.Vehicles {
		f.insert(w.parkedVehicle(i))
	}
	for i := range f.births {
		f.births[i] = f.Births
	}
	return f
}

// Advance sets next to the frame that follows current, which must be another. Inputs are indexed
// by slot; a player without one is idle. The events are valid until the next call.
//
// Systems run one after another. Within a parallel system each player or entity writes only to
// itself, and whatever touches two is resolved afterwards, in slot order.
func (w *World) Advance(next, current *Frame, inputs []Input, commands []Command) []Event {
	next.CopyFrom(current)
	next.Tick++
	next.Age++
	w.frame, w.previous, w.inputs, w.events, w.blows = next, current, inputs, w.events[:0], w.blows[:0]
	for _, command := range commands {
		w.apply(command)
	}
	w.turnOver()
	w.gatherEntities()
	slots := len(next.Players)
	w.acts = slices.Grow(w.acts[:0], slots)[:slots]
	clear(w.acts)

	w.interact()
	w.gatherCrowd(1, oldestSight(inputs))
	w.lap("commands")
	w.runMovers()
	w.runVehicles()
	w.leaveTracks()
	w.widenTracked()
	w.lap("solids")
	w.pool.Expect(true)
	w.pool.Each(slots, moveShare, w.moveJob)
	w.fileCrowd()
	w.lap("movement")
	w.pool.Each(len(w.projectiles), flyShare, w.flyJob)
	w.lap("projectiles")
	w.pool.Each(slots, shootShare, w.shootJob)
	w.loadFired()
	w.runBullets()
	w.pool.Expect(false)
	w.resolveActs()
	w.lap("weapons")
	w.runTimers()
	w.resolveDamage()
	w.runTriggers()
	w.turnOver()
	w.lap("damage")
	next.births[next.past(0)] = next.Births

	w.frame, w.previous, w.inputs = nil, nil, nil
	return w.events
}

func (w *World) input(slot int) Input {
	if slot < len(w.inputs) {
		return w.inputs[slot]
	}
	return Idle(&w.frame.Players[slot])
}

// gatherEntities fills the space, and lists the entities that each system has to look at.
func (w *World) gatherEntities() {
	w.space.Clear()
	w.movers, w.rides, w.projectiles = w.movers[:0], w.rides[:0], w.projectiles[:0]
	for i := range w.frame.Entities {
		e := &w.frame.Entities[i]
		switch e.Kind {
		case Projectile:
			w.projectiles = append(w.projectiles, i)
		case Mover:
			w.movers = append(w.movers, i)
		case Vehicle:
			w.rides = append(w.rides, i)
		default:
		}
		if hull := w.hullOf(e); hull != nil {
			w.space.Add(hull, e.Position, e.Rotation)
		} else {
			w.space.AddGap()
		}
	}
	w.space.Fit()
}

func (w *World) solidOf(e *Entity) solid.Solid {
	if hull := w.hullOf(e); hull != nil {
		return solid.Place(hull, e.Pose())
	}
	return solid.Solid{}
}

// Bounds returns the box that an entity fills in its own space.
func (w *World) Bounds(e *Entity) geom.Box {
	if hull := w.hullOf(e); hull != nil {
		return hull.Bounds
	}
	return geom.Box{}.Grown(w.rules.Projectiles[e.Variant].RadiusM)
}

// RayEntity returns how far along a unit direction a ray meets an entity, within a range. Rays
// pass through projectiles.
func (w *World) RayEntity(from, direction geom.Vec3, rangeM float32, e *Entity) (distanceM float32, hit bool) {
	hull := w.hullOf(e)
	if hull == nil || !hull.Near(e.Position, from, direction, rangeM) {
		return 0, false
	}
	body := w.solidOf(e)
	distanceM, _, hit = body.Raycast(from, direction, rangeM)
	return distanceM, hit
}
