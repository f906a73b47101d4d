package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// This file has the kinds of entity that a game declares: their shapes, their motion and their lifetime.

// A kind is a decl.Kind prepared for the tick.
type kind struct {
	decl.Kind
	layout wordLayout
	// hulls and flights are indexed like the Variants.
	hulls   []*solid.Hull
	flights []rules.Projectile
	// onlyAges says that every variant has a lifetime, and that none can fall off the map.
	onlyAges bool
	// inert says that its entities stand still, and have no state and no hook for each tick.
	inert bool
}

func newKind(declared *decl.Kind) kind {
	k := kind{Kind: *declared, layout: newWordLayout(&declared.State)}
	k.onlyAges = k.Motion != decl.Ballistic
	for _, v := range declared.Variants {
		k.onlyAges = k.onlyAges && v.LifetimeS > 0
		half := v.SizeM.Scale(0.5)
		k.hulls = append(k.hulls, solid.NewBox(half))
		k.flights = append(k.flights, rules.Projectile{RadiusM: min(half.X, half.Y, half.Z), GravityFactor: 1, Bounce: v.Bounce, Slide: v.Slide})
	}
	return k
}

// Kind returns the traits of a kind of entity. For one that the game lacks they are zero.
func (w *World) Kind(k EntityKind) *decl.Kind {
	if int(k) >= len(w.kinds) {
		k = 0
	}
	return &w.kinds[k].Kind
}

// Variant returns the model of an entity of one of the game's kinds, or nil for one of the engine's.
func (w *World) Variant(e *Entity) *decl.Variant {
	if variants := w.Kind(e.Kind).Variants; int(e.Variant) < len(variants) {
		return &variants[e.Variant]
	}
	return nil
}

// NewEntity returns an entity of one of the game's kinds that stands on a point, with its initial state and no owner.
// It is in no frame until a hook spawns it. It reports false if there is no such kind or variant.
func (w *World) NewEntity(k EntityKind, variant uint8, ground geom.Vec3, yaw geom.Angle) (Entity, bool) {
	e := Entity{Kind: k, Variant: variant, Rotation: geom.YawQuat(yaw)}
	v := w.Variant(&e)
	if v == nil {
		return Entity{}, false
	}
	e.Position = ground.Raised(float32(v.SizeM.Y / 2))
	e.Health = uint16(v.Health)
	if v.LifetimeS > 0 {
		e.Timer = ticksIn(v.LifetimeS)
	}
	copy(e.Words[:], w.kinds[k].layout.initial)
	if w.kinds[k].Motion == decl.Static {
		e.putToRest()
	}
	return e, true
}

// spawnDeclared queues what a hook has spawned for the next flushSpawns, if it is valid and there is room. It takes
// only the fields that a hook may set.
func (w *World) spawnDeclared(from *Entity) {
	valid := w.Variant(from) != nil && from.hasValidPose() && from.Owner.namesPlayerSlot()
	if !valid || !w.hasEntityCapacity() || w.frame.partial && w.kinds[from.Kind].Visibility == decl.ServerOnly {
		return
	}
	e := Entity{
		Kind: from.Kind, Variant: from.Variant, Owner: from.Owner, Team: min(from.Team, Solo), Health: from.Health, Timer: from.Timer,
		Position: from.Position, Rotation: from.Rotation, Velocity: clampLength(from.Velocity, maxPushedMps), Words: from.Words,
	}
	w.settle(&e)
	w.kinds[e.Kind].layout.normalize(e.Words[:], w.frame.partial)
	w.pendingSpawns = append(w.pendingSpawns, e)
}

// settle brings an entity of one of the game's kinds, which a hook may have moved, into line with its motion.
func (w *World) settle(e *Entity) {
	e.Spin = geom.Vec3{}
	switch w.kinds[e.Kind].Motion {
	case decl.Static:
		e.putToRest()
	case decl.Ballistic:
		e.Resting = e.Resting && e.Velocity == geom.Vec3{}
	default:
		e.Resting = false
	}
}

// runsHere reports whether this side runs the motion and the hooks of an entity of one of the game's kinds.
func (w *World) runsHere(e *Entity) bool {
	prediction := w.kinds[e.Kind].Prediction
	return !w.frame.partial || prediction == decl.WhenNear || prediction == decl.ByOwner && w.frame.slotOf(e.Owner) == 0
}

// runDeclaredEntities runs the hooks and then the motion of each entity of the game's kinds, in slot order.
func (w *World) runDeclaredEntities() {
	for _, i := range w.declaredIndices {
		e := &w.frame.Entities[i]
		k := &w.kinds[e.Kind]
		if e.Kind == 0 || !w.runsHere(e) {
			continue
		}
		w.runEntityHooks(BeforeMove, e, 0)
		if e.Kind == 0 || k.Motion == decl.Static {
			continue
		}
		before := *e
		if k.Motion == decl.Ballistic {
			w.fly(w.space, &w.scratch[0].probe, e, &k.flights[e.Variant], solid.None)
		} else if next := e.Position.AddScaled(e.Velocity, TickSeconds); next.Within(2 * worldM) {
			e.Position = next
			w.followMove(i, &before)
		}
		if e.Position != before.Position {
			w.refitEntity(i)
		}
	}
}

// followMove moves the solid of an entity of one of the game's kinds, if it has one, to the entity's new pose. As with
// a mover, players and vehicles are carried and pushed aside. If one would be crushed, the entity keeps its old pose.
func (w *World) followMove(index int, before *Entity) {
	e := &w.frame.Entities[index]
	if !w.kinds[e.Kind].Solid || e.Position == before.Position && e.Rotation == before.Rotation {
		return
	}
	from := *w.space.Solid(index)
	w.wakeVehiclesNear(from.Bounds)
	if !w.displaceVehicles(index, &from) || !w.moveSolid(index, &from) {
		e.Position = before.Position
		e.Rotation = before.Rotation
		return
	}
	for _, moved := range w.displacements {
		w.markDisplaced(&w.scratch[0], moved.slot)
	}
}

// runLifetime removes an entity of one of the game's kinds whose time is up, or that has fallen off the map.
func (w *World) runLifetime(e *Entity) {
	k := &w.kinds[e.Kind]
	mortal := k.Variants[e.Variant].LifetimeS > 0
	if mortal {
		e.Timer = max(e.Timer, 1) - 1
	}
	fallen := k.Motion == decl.Ballistic && e.Position.Y < w.killY()
	if (mortal && e.Timer == 0 || fallen) && !w.frame.partial {
		w.remove(e)
	}
}

// shapeOf returns the hull of any entity but a projectile, solid or not.
func (c *catalog) shapeOf(e *Entity) *solid.Hull {
	if hulls := c.kinds[e.Kind].hulls; len(hulls) > 0 {
		return hulls[e.Variant]
	}
	return c.hullOf(e)
}

// targetOf returns the hull of an entity that stops bullets, or nil.
func (c *catalog) targetOf(e *Entity) *solid.Hull {
	if c.kinds[e.Kind].Solid || e.Health > 0 {
		return c.shapeOf(e)
	}
	return nil
}

// fitNonSolids bounds the entities that have a shape but are not in the collision space, over every tick that this
// tick's inputs can rewind to.
func (w *World) fitNonSolids() {
	w.nonSolids.Resize(len(w.nonSolidIndices))
	for item := range w.nonSolidIndices {
		w.boundNonSolid(item)
	}
	w.nonSolids.Fit()
}

// refitEntity follows an entity that has just moved, if it is not solid, so that the next hook's queries find it.
func (w *World) refitEntity(index int) {
	if item, found := slices.BinarySearch(w.nonSolidIndices, index); found {
		w.boundNonSolid(item)
	}
}

func (w *World) boundNonSolid(item int) {
	f := w.frame
	e := &f.Entities[w.nonSolidIndices[item]]
	path := geom.Box{Min: e.Position, Max: e.Position}
	if history := findHistory(f.vehicleHistories, e.ID); history != nil {
		for age := range w.broadphase.maxAge + 1 {
			path = path.With(history.samples[f.ringIndex(age)].position)
		}
	}
	if hull := w.shapeOf(e); hull != nil {
		path = path.Grown(hull.RadiusM())
	}
	w.nonSolids.Put(item, path.Min, path.Max)
}
