package sim

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// An entityHistory is a ring of the recent poses of a vehicle or a mover. Only an entity that has moved within the
// length of the ring has one, so that what stands still adds nothing to a frame.
type entityHistory[T comparable] struct {
	id         ID
	stillTicks uint32
	samples    [poseHistoryTicks]T `column:"marks"`
}

// A vehiclePose is the position and rotation of a vehicle, or of a game's entity that moves, quantized as in snapshots.
type vehiclePose struct {
	position geom.Vec3
	rotation [4]int16
}

func vehiclePoseOf(e *Entity) vehiclePose {
	q := e.Rotation
	index := func(part float32) int16 { return int16(RotationGrid.Index(part)) }
	return vehiclePose{geom.Centimetres.Snap(e.Position), [...]int16{index(q.X), index(q.Y), index(q.Z), index(q.W)}}
}

func (v vehiclePose) applyTo(e Entity) Entity {
	value := func(i int) float32 { return RotationGrid.Value(int32(v.rotation[i])) }
	e.Position, e.Rotation = v.position, geom.Quat{X: value(0), Y: value(1), Z: value(2), W: value(3)}
	return e
}

// A moverPose is all the state that decides where a mover is and will be.
type moverPose struct {
	progress, timer uint16
	open            bool
	epoch           uint8 // never read: it fills what would be padding, as frames are hashed as bytes
}

func moverPoseOf(e *Entity) moverPose { return moverPose{e.Progress, uint16(e.Timer), e.Open, e.Epoch} }

func (w *World) extrapolatedMover(e Entity, from moverPose, ticks uint8) Entity {
	e.Progress = from.progress
	e.Timer = uint32(from.timer)
	e.Open = from.open
	w.extrapolate(&e, int(ticks))
	return e
}

func (w *World) recordEntityPoses() {
	if f := w.frame; !f.partial {
		f.vehicleHistories = recordPoses(w, f.vehicleHistories, w.interpolatedIndices, vehiclePoseOf)
		f.moverHistories = recordPoses(w, f.moverHistories, w.moverIndices, moverPoseOf)
	}
}

// recordTurretAims is recordEntityPoses for the turrets, which turn later in the tick.
func (w *World) recordTurretAims() {
	if f := w.frame; !f.partial {
		f.turretHistories = recordPoses(w, f.turretHistories, w.armedIndices, func(e *Entity) turretAims { return *e.turretAims() })
	}
}

// recordPoses adds this tick's sample to the history of each entity at the indices. It starts a history when an entity
// begins to move, drops those that are no longer needed, and keeps them in slot order.
func recordPoses[T comparable](w *World, histories []entityHistory[T], indices []int, sampleOf func(*Entity) T) []entityHistory[T] {
	f, at := w.frame, 0
	histories = slices.DeleteFunc(histories, func(history entityHistory[T]) bool {
		return history.stillTicks >= poseHistoryTicks || f.indexOf(history.id) < 0
	})
	// With room from the start, the frames of a History do not each grow whenever one more entity moves than before.
	const room = 16
	histories = slices.Grow(histories, max(min(len(indices), room)-len(histories), 0))
	for _, i := range indices {
		e := &f.Entities[i]
		if at == len(histories) || histories[at].id != e.ID {
			was := w.previous.Entity(e.ID)
			if was == nil || isUnmoved(was, e) || sampleOf(was) == sampleOf(e) {
				continue
			}
			histories = startHistory(histories, at, e.ID, sampleOf(was))
		}
		history := &histories[at]
		history.samples[f.ringIndex(0)] = sampleOf(e)
		history.stillTicks++
		if history.samples[f.ringIndex(0)] != history.samples[f.ringIndex(1)] {
			history.stillTicks = 0
		}
		at++
	}
	return histories
}

// isUnmoved is a quick test that two states of an entity have the same sample in every history.
func isUnmoved(was, e *Entity) bool {
	return was.Position == e.Position && was.Rotation == e.Rotation && e.Kind != Mover && (e.Kind != Vehicle || *was.turretAims() == *e.turretAims())
}

// startHistory inserts the history of an entity that has had one pose for as long as the ring reaches back.
func startHistory[T comparable](histories []entityHistory[T], at int, id ID, pose T) []entityHistory[T] {
	histories = slices.Insert(histories, at, entityHistory[T]{id: id})
	for i := range histories[at].samples {
		histories[at].samples[i] = pose
	}
	return histories
}

// recordLatePose records the pose that a hook has given an entity, as the hook may have run after recordEntityPoses.
func (w *World) recordLatePose(e *Entity) {
	f, was := w.frame, w.previous.Entity(e.ID)
	if f.partial || !w.kinds[e.Kind].Interpolated() || was == nil {
		return
	}
	if findHistory(f.vehicleHistories, e.ID) == nil {
		f.vehicleHistories = startHistory(f.vehicleHistories, searchHistories(f.vehicleHistories, e.ID), e.ID, vehiclePoseOf(was))
	}
	history := findHistory(f.vehicleHistories, e.ID)
	history.samples[f.ringIndex(0)] = vehiclePoseOf(e)
	history.stillTicks = 0
}

// widenRewoundBounds grows the bounds by which bullets find moving entities. A vehicle's cover every tick that this
// tick's inputs can rewind to, and a mover's its whole path. They do not cover extrapolated view times. A vehicle's
// also cover its turrets, however those are aimed.
func (w *World) widenRewoundBounds() {
	f := w.frame
	for _, index := range w.armedIndices {
		if e := &f.Entities[index]; w.turretReachM(e) > 0 {
			w.space.Widen(index, geom.Box{Min: e.Position, Max: e.Position}.Grown(w.turretReachM(e)))
		}
	}
	for i := range f.vehicleHistories {
		if index := f.indexOf(f.vehicleHistories[i].id); index >= 0 && w.kinds[f.Entities[index].Kind].Solid {
			path := geom.EmptyBox()
			for age := range w.broadphase.maxAge + 1 {
				path = path.With(f.vehicleHistories[i].samples[f.ringIndex(age)].position)
			}
			w.space.Widen(index, path.Grown(max(w.space.Solid(index).Hull.RadiusM(), w.turretReachM(&f.Entities[index]))))
		}
	}
	for i := range f.moverHistories {
		if index := f.indexOf(f.moverHistories[i].id); index >= 0 {
			m := &w.level.Fixtures().Movers[f.Entities[index].Fixture]
			swing := m.Hinge.Length()
			w.space.Widen(index, geom.EmptyBox().With(m.Center).With(m.Center.Add(m.Travel)).Grown(swing+swing+m.Half.Length()))
		}
	}
}

// searchHistories returns where an entity's history is, or would be inserted.
func searchHistories[T comparable](histories []entityHistory[T], id ID) int {
	low, high := 0, len(histories)
	for low < high {
		if middle := (low + high) / 2; histories[middle].id.Slot() < id.Slot() {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func findHistory[T comparable](histories []entityHistory[T], id ID) *entityHistory[T] {
	at := searchHistories(histories, id)
	if at == len(histories) || histories[at].id != id {
		return nil
	}
	return &histories[at]
}

// rewoundEntity returns an entity as a player saw it at a clamped view time.
func (w *World) rewoundEntity(viewer ID, p *Player, e *Entity, s *ViewTime) Entity {
	f, seen := w.frame, w.rewoundPose(viewer, p, e, s)
	// Other players' turrets are drawn in the past even on a vehicle that is predicted.
	if history := findHistory(f.turretHistories, e.ID); history != nil && s.Age > 0 {
		s.blendAims(&seen, history.samples[f.ringIndex(s.Age)], history.samples[f.ringIndex(s.Age-s.Span)])
	}
	return seen
}

// rewoundPose is rewoundEntity without the turrets.
func (w *World) rewoundPose(viewer ID, p *Player, e *Entity, s *ViewTime) Entity {
	f := w.frame
	older, newer := f.ringIndex(s.Age), f.ringIndex(s.Age-s.Span)
	if history := findHistory(f.vehicleHistories, e.ID); history != nil && s.Age > 0 && !w.isPredicted(viewer, p, e) {
		from := history.samples[older].applyTo(*e)
		to := history.samples[newer].applyTo(*e)
		return s.Posed(&from, &to)
	}
	switch history := findHistory(f.moverHistories, e.ID); {
	case history == nil:
	case !w.isPredicted(viewer, p, e):
		return w.rewoundMover(e, history, s)
	case e.Owner != viewer: // the client's prediction lacked what other players did to the entity since its snapshot
		return w.extrapolatedMover(*e, history.samples[f.ringIndex(s.Age-s.Known)], s.Age-s.Known)
	}
	return *e
}

// A VehicleSource returns a vehicle as a client's snapshot of a tick had it, or nil.
type VehicleSource func(tick Tick, id ID) *Entity

// SetVehicleSource tells a client's world where to find the past poses of the local player's vehicle.
func (internal) SetVehicleSource(w *World, source VehicleSource) { w.vehicleSource = source }

// seenHull returns the pose of the vehicle of the player in a slot, for aiming its turret. For a passenger it is that
// of the older snapshot of their view time, which every input names, so their client and the server get the same bits.
func (w *World) seenHull(slot int, e *Entity) geom.Pose {
	f, age := w.frame, min(w.actions[slot].input.ViewTime.Age, MaxRewind)
	if age == 0 || f.Players[slot].Driving() {
		return e.Pose()
	}
	pose := vehiclePoseOf(e)
	if history := findHistory(f.vehicleHistories, e.ID); history != nil {
		pose = history.samples[f.ringIndex(age)]
	} else if f.partial && w.vehicleSource != nil {
		pose = vehiclePoseOf(cmp.Or(w.vehicleSource(f.Tick.Add(-int(age)), e.ID), e))
	}
	seen := pose.applyTo(*e)
	return seen.Pose()
}

// rewoundMover returns a mover interpolated at a clamped view time.
func (w *World) rewoundMover(e *Entity, history *entityHistory[moverPose], s *ViewTime) Entity {
	from := w.extrapolatedMover(*e, history.samples[w.frame.ringIndex(s.Age)], 0)
	to := w.extrapolatedMover(*e, history.samples[w.frame.ringIndex(s.Age-s.Span)], 0)
	return s.Posed(&from, &to)
}

// spawnedAfter reports whether an entity spawned after a clamped view time. Its slot and generation give the value that
// spawnCount had when it did.
func (f *Frame) spawnedAfter(id ID, s *ViewTime) bool {
	const cycle = EntitySlots * (provisionalGeneration - 1)
	if s.Age == 0 {
		return false
	}
	countThen := f.spawnCountHistory[f.ringIndex(s.Age)]
	spawnNumber := uint32(id.Generation()-1)*EntitySlots + uint32(id.Slot()-FirstEntitySlot)
	return (spawnNumber+cycle-countThen%cycle)%cycle < f.spawnCount-countThen
}
