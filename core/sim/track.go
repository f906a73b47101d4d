package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// A track is to a vehicle or a mover what a trail is to a player. Only those that have changed
// within its length have one, so that a frame does not grow with what stands still.
type track[T comparable] struct {
	id         ID
	stillTicks uint32
	marks      [trailTicks]T
}

// A rut is a vehicle's pose, as snapshots show it.
type rut struct {
	position geom.Vec3
	rotation [4]int16
}

func rutOf(e *Entity) rut {
	q := e.Rotation
	index := func(part float32) int16 { return int16(RotationGrid.Index(part)) }
	return rut{geom.Centimetres.Snap(e.Position), [...]int16{index(q.X), index(q.Y), index(q.Z), index(q.W)}}
}

func (r rut) restored(e Entity) Entity {
	value := func(i int) float32 { return RotationGrid.Value(int32(r.rotation[i])) }
	e.Position, e.Rotation = r.position, geom.Quat{X: value(0), Y: value(1), Z: value(2), W: value(3)}
	return e
}

// A phase is all that decides where a mover is and will be.
type phase struct {
	progress, timer uint16
	open            bool
	epoch           uint8 // not read: it takes the place of padding, as frames are hashed as bytes
}

func phaseOf(e *Entity) phase { return phase{e.Progress, uint16(e.Timer), e.Open, e.Epoch} }

func (w *World) coasted(e Entity, from phase, ticks uint8) Entity {
	e.Progress = from.progress
	e.Timer = uint32(from.timer)
	e.Open = from.open
	w.Extrapolate(&e, int(ticks))
	return e
}

func (w *World) leaveTracks() {
	if f := w.frame; !f.Partial {
		f.ruts, f.phases = leaveTracks(w, f.ruts, w.rides, rutOf), leaveTracks(w, f.phases, w.movers, phaseOf)
	}
}

// leaveTracks keeps the tracks of one kind in the order of their entities.
func leaveTracks[T comparable](w *World, tracks []track[T], indices []int, markOf func(*Entity) T) []track[T] {
	f, at := w.frame, 0
	tracks = slices.DeleteFunc(tracks, func(t track[T]) bool { return t.stillTicks >= trailTicks || f.indexOf(t.id) < 0 })
	for _, i := range indices {
		e := &f.Entities[i]
		if at == len(tracks) || tracks[at].id != e.ID {
			was := w.previous.Entity(e.ID)
			if was == nil || was.Position == e.Position && was.Rotation == e.Rotation && e.Kind == Vehicle || markOf(was) == markOf(e) {
				continue
			}
			tracks = slices.Insert(tracks, at, track[T]{id: e.ID})
			for j := range tracks[at].marks {
				tracks[at].marks[j] = markOf(was)
			}
		}
		t := &tracks[at]
		t.marks[f.past(0)] = markOf(e)
		t.stillTicks++
		if t.marks[f.past(0)] != t.marks[f.past(1)] {
			t.stillTicks = 0
		}
		at++
	}
	return tracks
}

// widenTracked has bullets find each vehicle wherever a sight of this tick can show it without
// extrapolating, and each mover anywhere on its way.
func (w *World) widenTracked() {
	f := w.frame
	for i := range f.ruts {
		if index := f.indexOf(f.ruts[i].id); index >= 0 {
			way := geom.EmptyBox()
			for age := range w.crowd.oldest + 1 {
				way = way.With(f.ruts[i].marks[f.past(age)].position)
			}
			w.space.Widen(index, way.Grown(w.space.Solid(index).Hull.RadiusM()))
		}
	}
	for i := range f.phases {
		if index := f.indexOf(f.phases[i].id); index >= 0 {
			m := &w.level.Fixtures().Movers[f.Entities[index].Fixture]
			swing := m.Hinge.Length()
			w.space.Widen(index, geom.EmptyBox().With(m.Center).With(m.Center.Add(m.Travel)).Grown(swing+swing+m.Half.Length()))
		}
	}
}

func trackOf[T comparable](tracks []track[T], id ID) *track[T] {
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

// seenEntity returns an entity as a player's clamped sight shows it.
func (w *World) seenEntity(viewer ID, p *Player, e *Entity, s *ViewTime) Entity {
	f := w.frame
	older, newer := f.past(s.Age), f.past(s.Age-s.Span)
	if t := trackOf(f.ruts, e.ID); t != nil && s.Age > 0 && !w.IsPredicted(p, e) {
		from := t.marks[older].restored(*e)
		to := t.marks[newer].restored(*e)
		return s.Posed(&from, &to)
	}
	switch t := trackOf(f.phases, e.ID); {
	case t == nil:
	case !w.IsPredicted(p, e):
		return w.rewoundMover(e, t, s)
	case e.Owner != viewer: // the prediction lacked what others did to it since its snapshot
		return w.coasted(*e, t.marks[f.past(s.Age-s.Known)], s.Age-s.Known)
	}
	return *e
}

// rewoundMover returns a mover as the snapshots of a clamped sight show it.
func (w *World) rewoundMover(e *Entity, t *track[phase], s *ViewTime) Entity {
	from := w.coasted(*e, t.marks[w.frame.past(s.Age)], 0)
	to := w.coasted(*e, t.marks[w.frame.past(s.Age-s.Span)], 0)
	return s.Posed(&from, &to)
}

// unborn reports whether an entity is newer than a clamped sight. Its id tells which birth it was.
func (f *Frame) unborn(id ID, s *ViewTime) bool {
	const cycle = EntitySlots * (provisional - 1)
	if s.Age == 0 {
		return false
	}
	then := f.births[f.past(s.Age)]
	birth := uint32(id.Generation()-1)*EntitySlots + uint32(id.Slot()-FirstEntitySlot)
	return (birth+cycle-then%cycle)%cycle < f.Births-then
}
