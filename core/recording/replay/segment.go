package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/sim"
)

// A segment is a few seconds of a match. It can be played without any other.
type segment struct {
	first   int
	initial State
	// snapshots starts with the last one at or before first.
	snapshots []Snapshot
	// updates has one entry for each tick after first.
	updates []Update
}

var errTick = errors.New("a row belongs to another time")

func (s *segment) update(tick int) *Update {
	if at := tick - s.first - 1; at >= 0 && at < len(s.updates) {
		return &s.updates[at]
	}
	return nil
}

func (r *Reader) readSegment(at indexedRecord) (*segment, error) {
	s := &segment{first: at.first, updates: make([]Update, at.last-at.first)}
	for i := range s.updates {
		s.updates[i].Tick = s.first + 1 + i
	}
	return s, at.readBlock(r.from, nil, func(b *columns.Block) {
		state := readAnnotations(b, b.Root.StateLength(), 2*sim.MaxPlayers+maxMessages+1, b.Root.State)
		s.initial.restore(state, columns.ReadTable[scoreRow](b, "Scores", sim.MaxPlayers))
		rows := newScene(r.layouts)
		rows.read(b)
		annotations := readAnnotations(b, b.Root.AnnotationsLength(), 2*maxTickAnnotations, b.Root.Annotations)
		if b.Err == nil {
			b.Err = cmp.Or(s.setSnapshots(rows), s.setEventsAndAnnotations(rows, annotations), s.check(&r.Catalog))
		}
	})
}

func (s *segment) setSnapshots(rows *scene) error {
	count := rows.snapshots.len()
	s.snapshots = make([]Snapshot, count)
	byTick := map[tickRow]*Snapshot{}
	for i, at := range rows.snapshots.all() {
		p := &s.snapshots[i]
		*p = Snapshot{int(at.Tick), make([]Player, 0, rows.players.len()/count), make([]Entity, 0, rows.entities.len()/count), at.Words}
		if m := s.update(p.Tick); i > 0 && m != nil && p.Tick > s.snapshots[i-1].Tick {
			m.Snapshot = p
		} else if i > 0 || at.Tick > uint32(s.first) {
			return errTick
		}
		byTick[at.tickRow] = p
	}
	for _, row := range rows.players.all() {
		p := byTick[row.tickRow]
		if p == nil {
			return errTick
		}
		p.Players = append(p.Players, row.Player)
	}
	for _, row := range rows.entities.all() {
		p := byTick[row.tickRow]
		if p == nil {
			return errTick
		}
		p.Entities = append(p.Entities, row.Entity)
	}
	for i := range s.snapshots {
		p := &s.snapshots[i]
		slices.SortFunc(p.Players, func(a, b Player) int { return a.ID.Slot() - b.ID.Slot() })
		slices.SortFunc(p.Entities, func(a, b Entity) int { return a.ID.Slot() - b.ID.Slot() })
	}
	return nil
}

func (s *segment) setEventsAndAnnotations(rows *scene, annotations []TimedAnnotation) error {
	events := make([]eventRow, 0, rows.events.len())
	for _, row := range rows.events.all() {
		events = append(events, *row)
	}
	slices.SortStableFunc(events, func(a, b eventRow) int { return cmp.Compare(a.Index, b.Index) })
	for _, row := range events {
		m := s.update(int(row.Tick))
		if m == nil {
			return errTick
		}
		m.Events = append(m.Events, row.Event)
	}
	for _, n := range annotations {
		m := s.update(n.Tick)
		if m == nil {
			return errTick
		}
		m.Annotations = append(m.Annotations, n)
	}
	return nil
}

// check makes sure that the snapshots and events are safe to draw. It leaves the kinds and variants of entities, and
// indices into the map, to whoever draws.
func (s *segment) check(c *Catalog) error {
	if len(s.snapshots) == 0 {
		return errors.New("it has no snapshot")
	}
	for i := range s.updates {
		if slices.ContainsFunc(s.updates[i].Events, func(e Event) bool { return e.Team > sim.Solo || int(e.Weapon) > len(c.Weapons) }) {
			return fmt.Errorf("an event at tick %d has no such team or weapon", s.updates[i].Tick)
		}
	}
	for _, snap := range s.snapshots {
		last := -1
		for _, p := range snap.Players {
			if p.ID == 0 || p.ID.Slot() <= last || p.ID.Slot() >= sim.MaxPlayers || p.State.Team > sim.Solo || p.State.Stance > sim.Lying ||
				int(p.State.Loadout) >= len(c.Loadouts) || int(p.Weapon) >= len(c.Weapons) {
				return fmt.Errorf("player %d cannot be drawn at tick %d", p.ID, snap.Tick)
			}
			last = p.ID.Slot()
		}
		if len(snap.Entities) > sim.MaxEntities {
			return fmt.Errorf("tick %d has %d entities; the limit is %d", snap.Tick, len(snap.Entities), sim.MaxEntities)
		}
		for _, e := range snap.Entities {
			if e.ID.IsPlayer() || e.ID.Slot() <= last || e.Team > sim.Solo {
				return fmt.Errorf("entity %d cannot be drawn at tick %d", e.ID, snap.Tick)
			}
			last = e.ID.Slot()
		}
	}
	return nil
}
