package sim

import (
	"fmt"
	"sync/atomic"

	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/internal/physics/walk"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// worldM is how far from the origin a level can reach.
	worldM = level.MaxCoordinateM
	// maxSpeedMps caps speeds, which bounds the distance that one tick has to sweep.
	maxSpeedMps = 400
	// maxPushedMps caps the speeds that a game sets. It leaves room for those of a carrier and of a fall.
	maxPushedMps = 200
	// maxWorkers caps the worker count. It is far more than a frame can keep busy.
	maxWorkers = 64
	// The grain size of each parallel system: how many players, projectiles or batches of bullets justify waking a
	// worker.
	moveGrain, projectileGrain, weaponGrain, traceGrain = 48, 128, 1024, 3
)

// A World is what stays fixed through a match: the level, the rules and the game. It also holds the
// workers and their scratch space, so it serves one goroutine at a time.
type World struct {
	level *level.Level
	rules rules.Rules
	game  *Game
	catalog
	standingEyeM float32
	proneLimbs   proneLimbs
	// riderReachM is how far out of any hull a rider can be.
	riderReachM float32

	systemDone func(system string)
	pool       *workers.Pool
	scratch    []scratch // one for each worker; serial systems use the first
	// The jobs are bound once, as binding a method allocates.
	moveJob, afterMoveJob, projectileJob, weaponJob, traceJob func(worker, index int)

	// space is the level with a solid or a gap for each entity, by index. levelSpace is the level alone.
	space, levelSpace *solid.Space
	// querySpace is for queries about a frame that is not being advanced.
	querySpace *solid.Space

	// vehicleSource is set in a client's world.
	vehicleSource VehicleSource

	// The tick being advanced.
	frame, previous *Frame
	inputs          []Input
	broadphase      broadphase
	actions         []action // indexed by slot
	damageQueue     []queuedDamage
	damageDealt     int // how much of damageQueue
	pendingSpawns   []Entity
	vehicleSolver   vehicleSolver
	displacements   []displacement
	nearVehicles    []int
	events          []Event
	// These are indices of the entities of a kind, and armedIndices of the vehicles that have a turret.
	moverIndices, vehicleIndices, projectileIndices, armedIndices []int
	// directHits has, at the index of each projectile, the player or the entity that it has just hit, or zero.
	directHits []ID
	// These are indices too: of the entities of the game's kinds, of those among them that are not solid, and of all
	// that are interpolated. nonSolids is indexed like nonSolidIndices.
	declaredIndices, nonSolidIndices, interpolatedIndices []int
	nonSolids                                             bvh.Set
	// lastPlaced is the index in pendingSpawns of what the last Place made, or -1.
	lastPlaced int
	// anyRemoved says that flushSpawns has something to delete.
	anyRemoved bool
	// placements has one for each Place of the tick, and insertedIDs the ids that the last flushSpawns gave.
	placements  []placement
	insertedIDs []ID

	gunState
	hookState
}

// A hookState is what the game's hooks need, beside each worker's scratch space.
type hookState struct {
	lifeChanges     []lifeChange
	contacts        []TriggerContact
	guardedEntities [EntitySlots / 64]uint64
	// effectCount counts this tick's effects, and effectDepth is the depth of the one being carried out.
	effectCount int
	effectDepth uint8
	// runs counts the calls of Advance.
	runs uint64
	// seeds caches inputSeeds.
	seeds geom.Random

	fault        atomic.Pointer[Fault]
	captureStack func() []byte
	sceneSource  SceneSource
	judge        func(*Frame, *PendingDamage)
	// verdicts has those of this tick's commands, or those that the judge has given.
	verdicts []Command
	// judged is the damage that hooks and the judge are handed. It is here so that it is not allocated.
	judged PendingDamage
	// noFrame is the frame of World.Move.
	noFrame Frame
}

type scratch struct {
	walker    walk.Walker
	probe     solid.Probe
	obstacles solid.Obstacles
	found     []int32
	rays      [batchBullets]bvh.Segment
	// rewoundProjectiles has the indices of those that the worker has left for runRewoundProjectiles.
	rewoundProjectiles []int
	hookScratch
	// The padding keeps the next worker's scratch space off this one's cache lines.
	_ [128]byte
}

// A hookScratch is one worker's space for the game's hooks.
type hookScratch struct {
	step       Step
	playerStep PlayerStep
	entityStep EntityStep
	effects    []effect
	// droppedEffect is what a hook fills in once the queue is full.
	droppedEffect effect

	playerGuards []playerGuard
	entityGuards []entityGuard
	// displaced says that some action is marked as displaced.
	displaced bool
	// match is a copy of the frame's words, if matchCopied.
	match       [decl.MatchWords]uint32
	matchCopied bool

	// These hold the results of queries.
	entity, rewound      Entity
	neighbours           []Neighbour
	playerIDs, entityIDs []ID
}

// NewWorld is for package game, whose Game.NewWorld is the way to make one. It returns a world that spreads each tick
// over a number of workers. With more than one, it must be closed. It keeps the rules' lists and the game, which must
// not change afterwards.
func NewWorld(l *level.Level, r rules.Rules, g *Game, workerCount int) (*World, error) {
	if err := g.Declaration.Check(); err != nil {
		return nil, err
	}
	if err := r.Validate(); err != nil {
		return nil, fmt.Errorf("rules: %w", err)
	}
	if workerCount < 1 || workerCount > maxWorkers {
		return nil, fmt.Errorf("the number of workers is %d, and must be from 1 to %d", workerCount, maxWorkers)
	}
	w := &World{level: l, rules: r, game: g, space: solid.NewSpace(l), levelSpace: solid.NewSpace(l), querySpace: solid.NewSpace(l), scratch: make([]scratch, workerCount)}
	if err := w.resolve(&w.rules, l.Fixtures()); err != nil {
		return nil, err
	}
	w.resolveGame(g.Declaration)
	w.surfaces = newSurfaceTable(&w.rules, l, g.Declaration)
	for i := range w.kinds {
		k := &w.kinds[i]
		k.inert = k.Motion == decl.Static && len(k.layout.initial) == 0 && len(g.Hooks.Entity[i][BeforeMove]) == 0
	}
	w.preallocate()
	w.noFrame.partial = true
	copy(w.noFrame.Words[:], w.matchLayout.initial)
	w.standingEyeM = w.eyeHeightM(&Player{})
	w.proneLimbs = w.newProneLimbs()
	w.riderReachM = w.maxRiderReachM()
	w.onSystem(nil)
	w.pool = workers.New(workerCount)
	w.moveJob = w.runMovement
	w.afterMoveJob = w.runAfterMove
	w.projectileJob = w.runProjectile
	w.weaponJob = w.runWeapon
	w.traceJob = w.traceBatch
	return w, nil
}

// preallocate sizes the buffers that only rare events fill, which would otherwise grow far into a match.
func (w *World) preallocate() {
	const room = 64
	w.displacements = make([]displacement, 0, room)
	w.lifeChanges = make([]lifeChange, 0, room)
	for i := range w.scratch {
		s := &w.scratch[i]
		s.effects = make([]effect, 0, room+MaxEffects)
		s.neighbours = make([]Neighbour, 0, room)
		s.entityIDs = make([]ID, 0, room)
		s.entityGuards = make([]entityGuard, 0, room)
	}
}

// Close stops the worker goroutines.
func (w *World) Close() { w.pool.Close() }

// onSystem has Advance call done after each group of systems, so that its caller can time them.
func (w *World) onSystem(done func(system string)) {
	w.systemDone = done
	if done == nil {
		w.systemDone = func(string) {}
	}
}

// Level returns the map.
func (w *World) Level() *level.Level { return w.level }

// Rules returns the rules, which the caller must not change.
func (w *World) Rules() *rules.Rules { return &w.rules }

// NewFrame returns the first frame of a match: no players, and the map's movers, destructibles and
// vehicles, in that order.
func (w *World) NewFrame(tick Tick) *Frame {
	f, fixtures := &Frame{Tick: tick}, w.level.Fixtures()
	copy(f.Words[:], w.matchLayout.initial)
	for i := range fixtures.Movers {
		e := Entity{Kind: Mover, Fixture: uint16(i)}
		w.extrapolate(&e, 0)
		f.insert(e)
	}
	for i, wall := range fixtures.Destructibles {
		e := Entity{Kind: Destructible, Fixture: uint16(i), Health: wall.Health}
		w.extrapolate(&e, 0)
		f.insert(e)
	}
	w.parkVehicles(f)
	for i := range f.spawnCountHistory {
		f.spawnCountHistory[i] = f.spawnCount
	}
	return f
}

func (w *World) solidOf(e *Entity) solid.Solid {
	if hull := w.hullOf(e); hull != nil {
		return solid.Place(hull, e.Pose())
	}
	return solid.Solid{}
}

// Bounds returns the box that an entity fills in its own space.
func (w *World) Bounds(e *Entity) geom.Box {
	if hull := w.shapeOf(e); hull != nil {
		return hull.Bounds
	}
	return geom.Box{}.Grown(w.rules.Projectiles[e.Variant].RadiusM)
}

// RayEntity returns how far along a unit direction a ray meets an entity, within a range. Rays
// pass through projectiles, and through whatever else is not solid and has no health.
func (w *World) RayEntity(from, direction geom.Vec3, rangeM float32, e *Entity) (distanceM float32, hit bool) {
	hull := w.targetOf(e)
	if hull == nil || !hull.MayHit(e.Position, from, direction, rangeM) && w.passesTurrets(e, from, direction, rangeM, 0) {
		return 0, false
	}
	distanceM, _, hit = w.rayParts(e, new(solid.Place(hull, e.Pose())), from, direction, rangeM)
	return distanceM, hit
}
