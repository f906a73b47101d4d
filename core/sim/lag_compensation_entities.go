package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A entityHistory is to a vehicle or a mover what a trail is to a player. Only those that have changed
// within its length have one, so that a frame does not grow with what stands still.
type entityHistory[T comparable] struct {
	id         ID
	stillTicks uint32
	samples    [poseHistoryTicks]T `column:"marks"`
}

// A vehiclePose is a vehicle's pose, as snapshots show it.
type vehiclePose struct {
	position geom.Vec3
	rotation [4]int16
}

func vehiclePoseOf(e *Entity) vehiclePose {
	q := e.Rotation
	index := func(part float32) int16 { return int16(RotationGrid.Index(part)) }
	return vehiclePose{geom.Centimetres.Snap(e.Position), [...]int16{index(q.X), index(q.Y), index(q.Z), index(q.W)}}
}

func (r vehiclePose) applyTo(e Entity) Entity {
	value := func(i int) float32 { return RotationGrid.Value(int32(r.rotation[i])) }
	e.Position, e.Rotation = r.position, geom.Quat{X: value(0), Y: value(1), Z: value(2), W: value(3)}
	return e
}

// A moverPose is all that decides where a mover is and will be.
type moverPose struct {
	progress, timer uint16
	open            bool
	epoch           uint8 // not read: it takes the place of padding, as frames are hashed as bytes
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
		f.vehicleHistories, f.moverHistories = recordPoses(w, f.vehicleHistories, w.vehicleIndices, vehiclePoseOf), recordPoses(w, f.moverHistories, w.moverIndices, moverPoseOf)
	}
}

// recordPoses keeps the tracks of one kind in the order of their entities.
func recordPoses[T comparable](w *World, tracks []entityHistory[T], indices []int, markOf func(*Entity) T) []entityHistory[T] {
	f, at := w.frame, 0
	tracks = slices.DeleteFunc(tracks, func(t entityHistory[T]) bool { return t.stillTicks >= poseHistoryTicks || f.indexOf(t.id) < 0 })
	for _, i := range indices {
		e := &f.Entities[i]
		if at == len(tracks) || tracks[at].id != e.ID {
			was := w.previous.Entity(e.ID)
			if was == nil || was.Position == e.Position && was.Rotation == e.Rotation && e.Kind == Vehicle || markOf(was) == markOf(e) {
				continue
			}
			tracks = slices.Insert(tracks, at, entityHistory[T]{id: e.ID})
			for j := range tracks[at].samples {
				tracks[at].samples[j] = markOf(was)
			}
		}
		t := &tracks[at]
		t.samples[f.ringIndex(0)] = markOf(e)
		t.stillTicks++
		if t.samples[f.ringIndex(0)] != t.samples[f.ringIndex(1)] {
			t.stillTicks = 0
		}
		at++
	}
	return tracks
}

// widenRewoundBounds has bullets find each vehicle wherever a sight of this tick can show it without
// extrapolating, and each mover anywhere on its way.
func (w *World) widenRewoundBounds() {
	f := w.frame
	for i := range f.vehicleHistories {
		if index := f.indexOf(f.vehicleHistories[i].id); index >= 0 {
			way := geom.EmptyBox()
			for age := range w.broadphase.maxAge + 1 {
				way = way.With(f.vehicleHistories[i].samples[f.ringIndex(age)].position)
			}
			w.space.Widen(index, way.Grown(w.space.Solid(index).Hull.RadiusM()))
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

func findHistory[T comparable](tracks []entityHistory[T], id ID) *entityHistory[T] {
	low, high := 0, len(tracks)
	for low < high {
		if middle := (low + high) / 2; tracks[middle].id.Slot() < id.Slot() {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(tracks) || tracks[low].id != id {
		return nil
	}
	return &tracks[low]
}

// rewoundEntity returns an entity as a player's clamped sight shows it.
func (w *World) rewoundEntity(viewer ID, p *Player, e *Entity, s *ViewTime) Entity {
	f := w.frame
	older, newer := f.ringIndex(s.Age), f.ringIndex(s.Age-s.Span)
	if t := findHistory(f.vehicleHistories, e.ID); t != nil && s.Age > 0 && !w.isPredicted(p, e) {
		from := t.samples[older].applyTo(*e)
		to := t.samples[newer].applyTo(*e)
		return s.Posed(&from, &to)
	}
	switch t := findHistory(f.moverHistories, e.ID); {
	case t == nil:
	case !w.isPredicted(p, e):
		return w.rewoundMover(e, t, s)
	case e.Owner != viewer: // the prediction lacked what others did to it since its snapshot
		return w.extrapolatedMover(*e, t.samples[f.ringIndex(s.Age-s.Known)], s.Age-s.Known)
	}
	return *e
}

// rewoundMover returns a mover as the snapshots of a clamped sight show it.
func (w *World) rewoundMover(e *Entity, t *entityHistory[moverPose], s *ViewTime) Entity {
	from := w.extrapolatedMover(*e, t.samples[w.frame.ringIndex(s.Age)], 0)
	to := w.extrapolatedMover(*e, t.samples[w.frame.ringIndex(s.Age-s.Span)], 0)
	return s.Posed(&from, &to)
}

// spawnedAfter reports whether an entity is newer than a clamped sight. Its id tells which birth it was.
func (f *Frame) spawnedAfter(id ID, s *ViewTime) bool {
	const cycle = EntitySlots * (provisionalGeneration - 1)
	if s.Age == 0 {
		return false
	}
	then := f.spawnCountHistory[f.ringIndex(s.Age)]
	birth := uint32(id.Generation()-1)*EntitySlots + uint32(id.Slot()-FirstEntitySlot)
	return (birth+cycle-then%cycle)%cycle < f.spawnCount-then
}
