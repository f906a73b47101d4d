package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/sim"
)

// A scene is a few seconds of a match, which need no others.
type scene struct {
	first   int
	opening State
	// pictures start with the last one up to first.
	pictures []Snapshot
	// moments has one for each tick after first.
	moments []Update
}

var errTick = errors.New("a row belongs to another time")

func (s *scene) moment(tick int) *Update {
	if at := tick - s.first - 1; at >= 0 && at < len(s.moments) {
		return &s.moments[at]
	}
	return nil
}

func (r *Reader) readScene(at located) (*scene, error) {
	s := &scene{first: at.first, moments: make([]Update, at.last-at.first)}
	for i := range s.moments {
		s.moments[i].Tick = s.first + 1 + i
	}
	return s, at.readBlock(r.from, false, func(b *block) {
		s.opening.restore(b.readNotes(b.root.StateLength(), 2*sim.MaxPlayers+maxMessages+1, b.root.State), readTable[scoreRow](b, "Scores", sim.MaxPlayers))
		ticks := readTable[tickRow](b, "Pictures", maxPictures)
		players := readTable[playerRow](b, "Players", maxPictures*sim.MaxPlayers)
		entities := readTable[entityRow](b, "Entities", maxPictures*sim.MaxEntities)
		events := readTable[eventRow](b, "Events", 2*maxTickRows)
		notes := b.readNotes(b.root.NotesLength(), 2*maxTickNotes, b.root.Notes)
		if b.err == nil {
			b.err = cmp.Or(s.setPictures(ticks, players, entities), s.setNews(events, notes), s.check(&r.Catalog))
		}
	})
}

func (s *scene) setPictures(ticks []tickRow, players []playerRow, entities []entityRow) error {
	s.pictures = make([]Snapshot, len(ticks))
	byTick := map[tickRow]*Snapshot{}
	for i, at := range ticks {
		p := &s.pictures[i]
		*p = Snapshot{int(at.Tick), make([]Player, 0, len(players)/len(ticks)), make([]Entity, 0, len(entities)/len(ticks))}
		if m := s.moment(p.Tick); i > 0 && m != nil && at.Tick > ticks[i-1].Tick {
			m.Snapshot = p
		} else if i > 0 || at.Tick > uint32(s.first) {
			return errTick
		}
		byTick[at] = p
	}
	for _, row := range players {
		p := byTick[row.tickRow]
		if p == nil {
			return errTick
		}
		p.Players = append(p.Players, row.Player)
	}
	for _, row := range entities {
		p := byTick[row.tickRow]
		if p == nil {
			return errTick
		}
		p.Entities = append(p.Entities, row.Entity)
	}
	for _, p := range s.pictures {
		slices.SortFunc(p.Players, func(a, b Player) int { return a.ID.Slot() - b.ID.Slot() })
		slices.SortFunc(p.Entities, func(a, b Entity) int { return a.ID.Slot() - b.ID.Slot() })
	}
	return nil
}

func (s *scene) setNews(events []eventRow, notes []TimedAnnotation) error {
	slices.SortStableFunc(events, func(a, b eventRow) int { return cmp.Compare(a.Place, b.Place) })
	for _, row := range events {
		m := s.moment(int(row.Tick))
		if m == nil {
			return errTick
		}
		m.Events = append(m.Events, row.Event)
	}
	for _, n := range notes {
		m := s.moment(n.Tick)
		if m == nil {
			return errTick
		}
		m.Annotations = append(m.Annotations, n)
	}
	return nil
}

// check makes the pictures safe to draw, but for their indices into the map.
func (s *scene) check(c *Catalog) error {
	if len(s.pictures) == 0 {
		return errors.New("it has no picture")
	}
	for _, picture := range s.pictures {
		last := -1
		for _, p := range picture.Players {
			if p.ID == 0 || p.ID.Slot() <= last || p.ID.Slot() >= sim.MaxPlayers || p.Team > sim.TeamB || p.Stance > sim.Lying ||
				int(p.Loadout) >= len(c.Loadouts) || int(p.Weapon) >= len(c.Weapons) {
				return fmt.Errorf("player %d cannot be drawn at tick %d", p.ID, picture.Tick)
			}
			last = p.ID.Slot()
		}
		if len(picture.Entities) > sim.MaxEntities {
			return fmt.Errorf("tick %d has %d entities; the limit is %d", picture.Tick, len(picture.Entities), sim.MaxEntities)
		}
		for _, e := range picture.Entities {
			if e.ID.IsPlayer() || e.ID.Slot() <= last || e.Team > sim.TeamB {
				return fmt.Errorf("entity %d cannot be drawn at tick %d", e.ID, picture.Tick)
			}
			last = e.ID.Slot()
		}
	}
	return nil
}
