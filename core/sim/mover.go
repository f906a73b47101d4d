package sim

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
)

// switchMover sends a mover towards its open or its closed end.
func (e *Entity) switchMover(open bool, by ID) {
	if e.Open != open {
		e.Open = open
		e.Timer = 0
		e.Owner = by
		e.Epoch++
	}
}

// moverDirection is 1 for a mover that is opening, -1 for one that is closing, and 0 at an end.
func (w *World) moverDirection(e *Entity) int32 {
	switch {
	case e.Open && uint32(e.Progress) < ticksIn(w.level.Fixtures().Movers[e.Fixture].Seconds):
		return 1
	case !e.Open && e.Progress > 0:
		return -1
	}
	return 0
}

// stepMover advances a mover's pause and progress by one tick, and reports whether it moved.
func (w *World) stepMover(e *Entity) bool {
	if pause := w.level.Fixtures().Movers[e.Fixture].PauseS; pause > 0 && w.moverDirection(e) == 0 {
		e.Timer++
		if e.Timer >= ticksIn(pause) {
			e.Open = !e.Open
			e.Timer = 0
		}
	}
	step := w.moverDirection(e)
	e.Progress = uint16(int32(e.Progress) + step)
	return step != 0
}

// poseMover derives the pose from Progress, so that it never drifts and is never sent.
func (w *World) poseMover(e *Entity) {
	m := &w.level.Fixtures().Movers[e.Fixture]
	fraction := float32(e.Progress) / float32(ticksIn(m.Seconds))
	closed := geom.NewPose(m.Center, geom.YawQuat(m.Yaw))
	e.Rotation = geom.YawQuat(m.Yaw + geom.Degrees(float32(m.SwingDeg*fraction))).
		Mul(geom.AxisAngle(geom.V(1, 0, 0), geom.Degrees(float32(m.TiltDeg*fraction))))
	turned := geom.NewPose(geom.Vec3{}, e.Rotation)
	e.Position = m.Center.Add(closed.Turn(m.Hinge).Sub(turned.Turn(m.Hinge)).AddScaled(m.Travel, fraction))
}

func (w *World) runMovers() {
	for _, i := range w.moverIndices {
		e := &w.frame.Entities[i]
		before, from := *e, *w.space.Solid(i)
		if e.Kind == 0 || !w.stepMover(e) {
			continue
		}
		w.poseMover(e)
		if !w.displaceVehicles(i, &from) {
			e.turnBack(&before, before.Owner)
		} else if !w.moveSolid(i, &from) {
			blocker := slices.IndexFunc(w.displacements, func(d displacement) bool { return !d.fits })
			e.turnBack(&before, w.frame.ID(w.displacements[blocker].slot))
		}
	}
}

// turnBack undoes the step of a mover that is blocked, and sends it the other way. A player who blocks it becomes its
// Owner, as if they had switched it, because lag compensation must know whose client has predicted the change.
func (e *Entity) turnBack(before *Entity, by ID) {
	open := e.Open
	*e = *before
	e.Open = !open
	e.Timer = 0
	e.Owner = by
	e.Epoch++
}
