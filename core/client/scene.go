package client

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// The queries of a game's hooks are lag compensated. This file rebuilds, from an input's ViewTime alone, the poses that
// the server rewinds them to. It does not read the View, because a rollback runs ticks whose views are long gone.

// A sceneCache holds the scene of the tick that is being predicted, which its hooks may ask for many times.
type sceneCache struct {
	scene    sim.DrawnScene
	valid    bool
	viewTime sim.ViewTime
}

// A sceneQuery is a moment to rewind to, and what the prediction knows.
type sceneQuery struct {
	// older and newer are the two ticks that viewTime blends.
	older, newer sim.Tick
	viewTime     sim.ViewTime
	local        sim.ID
	// base is the snapshot that history is predicted from.
	base    *snapshot.Snapshot
	history *sim.History
}

// sceneAt is the world's sim.SceneSource.
func (p *predictor) sceneAt(tick sim.Tick, viewTime sim.ViewTime) *sim.DrawnScene {
	c := &p.scene
	if c.valid && c.viewTime == viewTime {
		return &c.scene
	}
	c.valid = true
	c.viewTime = viewTime
	c.scene.Players = c.scene.Players[:0]
	c.scene.PlayerWords = c.scene.PlayerWords[:0]
	c.scene.Entities = c.scene.Entities[:0]
	if base := p.snapshots.Snapshot(p.checked); base != nil {
		older := tick.Add(-int(viewTime.Age))
		p.remote.fillScene(&c.scene, sceneQuery{older, older.Add(int(viewTime.Span)), viewTime, p.ids.local(), base, &p.history})
	}
	return &c.scene
}

// rewoundEntity returns an entity between two of its states, as the server's lag compensation has it. That rounds the
// poses of one that moves, which a client that predicts it is sent exactly.
func rewoundEntity(world *sim.World, older, newer *sim.Entity, viewTime sim.ViewTime) sim.Entity {
	if older.Position == newer.Position && older.Rotation == newer.Rotation {
		still := *older
		viewTime.BlendTurrets(&still, older, newer)
		return still
	}
	from, to := sim.Internal.SeenEntity(world, older), sim.Internal.SeenEntity(world, newer)
	return viewTime.Posed(&from, &to)
}

// isSameLife reports whether two states are of one player in one life, and alive in both.
func isSameLife(a, b *sim.Player) bool {
	return a.Generation == b.Generation && a.Life == b.Life && a.Alive() && b.Alive()
}

// lastSnapshotUntil returns the index of the newest snapshot that is not after a tick, or of the oldest if all are.
func lastSnapshotUntil(snapshots []*snapshot.Snapshot, tick sim.Tick) int {
	at, exact := slices.BinarySearchFunc(snapshots, tick, func(s *snapshot.Snapshot, t sim.Tick) int { return s.Tick.Since(t) })
	if exact {
		return at
	}
	return max(at-1, 0)
}

func (r *interpolatedPlayers) fillScene(scene *sim.DrawnScene, q sceneQuery) {
	snapshots := r.snapshots.Snapshots()
	olderAt, newerAt := lastSnapshotUntil(snapshots, q.older), lastSnapshotUntil(snapshots, q.newer)
	for i := range snapshots[olderAt].Players {
		slot := snapshots[olderAt].Players[i].Slot()
		older, olderFigure := poseAt(slot, snapshots, olderAt, q.older)
		newer, newerFigure := poseAt(slot, snapshots, newerAt, q.newer)
		if older == nil || newer == nil || !isSameLife(older, newer) {
			continue
		}
		// The server leaves out whoever has died or left since then.
		id, latestAt := sim.NewID(slot, older.Generation), nearestFresh(slot, snapshots, len(snapshots)-1, -1)
		if r.roster.hasLeft(id) || latestAt >= 0 && !isSameLife(older, &snapshots[latestAt].Player(slot).State) {
			continue
		}
		figure := q.viewTime.Between(olderFigure, newerFigure)
		scene.Players = append(scene.Players, sim.DrawnPlayer{ID: id, Team: older.Team, Figure: figure, Vehicle: newer.Vehicle})
		if latestAt >= 0 {
			newer = &snapshots[latestAt].Player(slot).State
		}
		scene.PlayerWords = append(scene.PlayerWords, &newer.Words)
	}

	olderEntities, newerEntities := entityCursor(snapshots[olderAt].Entities), entityCursor(snapshots[newerAt].Entities)
	for i := range q.base.Entities {
		e := &q.base.Entities[i].State
		older, newer := olderEntities.seek(e.ID), newerEntities.seek(e.ID)
		switch kind := r.world.Kind(e.Kind); {
		case older == nil && e.Owner != q.local: // it has spawned since, so the server leaves it out
		case older != nil && newer != nil && kind.Rewound():
			scene.Entities = append(scene.Entities, rewoundEntity(r.world, older, newer, q.viewTime))
		default:
			scene.Entities = append(scene.Entities, *e)
		}
	}
}

// poseAt returns a player's last state until a tick, or nil, and their figure at that tick. at is lastSnapshotUntil of
// it. The figure is exact if that tick's snapshot has the player, and else the best guess from those round it.
func poseAt(slot int, snapshots []*snapshot.Snapshot, at int, tick sim.Tick) (*sim.Player, sim.Figure) {
	from := nearestFresh(slot, snapshots, at, -1)
	if from < 0 {
		return nil, sim.Figure{}
	}
	p, elapsed := &snapshots[from].Player(slot).State, tick.Since(snapshots[from].Tick)
	figure := p.Figure()
	if elapsed <= 0 {
		return p, figure
	}
	if to := nearestFresh(slot, snapshots, at+1, +1); to >= 0 && isSameLife(p, &snapshots[to].Player(slot).State) {
		share := float32(elapsed) / float32(snapshots[to].Tick.Since(snapshots[from].Tick))
		figure.Feet = p.Feet.Lerp(snapshots[to].Player(slot).State.Feet, share)
	} else {
		figure.Feet = extrapolated(p, float64(elapsed)).Feet
	}
	return p, figure
}

func (r *predictedPlayers) fillScene(scene *sim.DrawnScene, q sceneQuery) {
	older, newer := q.frameAt(q.older), q.frameAt(q.newer)
	if older == nil || newer == nil {
		return
	}
	for i := 1; i < len(newer.Players); i++ {
		id, to := newer.ID(i), &newer.Players[i]
		if from := older.Player(id); from != nil && isSameLife(from, to) {
			figure := q.viewTime.Between(sim.Internal.SeenFigure(r.world, older, from), sim.Internal.SeenFigure(r.world, newer, to))
			scene.Players = append(scene.Players, sim.DrawnPlayer{ID: id, Team: to.Team, Figure: figure, Vehicle: to.Vehicle})
			scene.PlayerWords = append(scene.PlayerWords, &to.Words)
		}
	}
	for i := range q.base.Entities {
		e := &q.base.Entities[i].State
		if !r.world.Kind(e.Kind).Rewound() {
			scene.Entities = append(scene.Entities, *e)
			continue
		}
		from, to := r.entityIn(older, e, &q), r.entityIn(newer, e, &q)
		scene.Entities = append(scene.Entities, rewoundEntity(r.world, &from, &to, q.viewTime))
	}
}

// frameAt returns the predicted frame of a tick. Just after the prediction has started afresh, that of the base stands
// in for those before it.
func (q *sceneQuery) frameAt(tick sim.Tick) *sim.Frame {
	if f := q.history.At(tick); f != nil {
		return f
	}
	return q.history.At(q.base.Tick)
}

// entityIn returns an entity of the base snapshot as it is drawn at a predicted frame.
func (r *predictedPlayers) entityIn(f *sim.Frame, e *sim.Entity, q *sceneQuery) sim.Entity {
	if predicted := f.Entity(e.ID); predicted != nil && isSimulated(r.world, q.local, e) {
		return *predicted
	}
	return r.coasted(e, float32(f.Tick.Since(q.base.Tick)))
}
