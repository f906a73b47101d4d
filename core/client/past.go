package client

import (
	"slices"
	"sort"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// afterDeathTicks is for how long after the local player's death the past is still recorded.
	afterDeathTicks = sim.TickRate / 2
	// Limits of the moving entities in one moment, and of the explosions in all of them.
	maxPastEntities, maxPastExplosions = 512, 64
	// maxPastGap is how many moments a player's state is looked for in, if a snapshot has deferred it.
	maxPastGap = 5
)

// A past is what the client has been told in the last seconds, kept for a kill cam.
type past struct {
	// moments are oldest first.
	moments    []pastMoment
	explosions []pastExplosion
}

// A pastMoment is what moves in one snapshot.
type pastMoment struct {
	tick sim.Tick
	// players has those whom the snapshot had a state of, with the local player. Both lists are in slot order.
	players  []pastPlayer
	entities []sim.Entity
}

type pastPlayer struct {
	id    sim.ID
	state sim.Player
}

type pastExplosion struct {
	tick  sim.Tick
	event Event
}

// moves reports whether the past keeps an entity. Any other is shown as it was at the death.
func moves(world *sim.World, e *sim.Entity) bool { return world.Kind(e.Kind).Motion != decl.Static }

// record takes a snapshot that is newer than all before it.
func (p *past) record(world *sim.World, s *snapshot.Snapshot) {
	if !s.Local.Alive() && s.Local.DeadTicks > afterDeathTicks {
		return
	}
	keptTicks := int(world.Rules().Match.KillCamLengthS()*sim.TickRate) + wire.MaxKillCamLag + afterDeathTicks
	// The memory of the oldest moment is used again.
	var m pastMoment
	for len(p.moments) > 0 && (s.Tick.Since(p.moments[0].tick) > keptTicks || len(p.moments) > keptTicks/snapshot.Interval+1) {
		m = p.moments[0]
		p.moments = slices.Delete(p.moments, 0, 1)
	}
	m = pastMoment{s.Tick, m.players[:0], m.entities[:0]}
	for i := range s.Players {
		if remote := &s.Players[i]; remote.Fresh && remote.Slot() != s.LocalSlot {
			m.players = append(m.players, pastPlayer{sim.NewID(remote.Slot(), remote.State.Generation), remote.State})
		}
	}
	at, _ := m.search(s.LocalSlot)
	m.players = slices.Insert(m.players, at, pastPlayer{sim.NewID(s.LocalSlot, s.Local.Generation), s.Local})
	for i := range s.Entities {
		e := &s.Entities[i].State
		if moves(world, e) && len(m.entities) < maxPastEntities && (e.Kind != sim.Projectile || e.Timer > 0) {
			m.entities = append(m.entities, *e)
		}
	}
	p.moments = append(p.moments, m)
}

// copyFrom makes p equal to other, reusing p's memory.
func (p *past) copyFrom(other *past) {
	p.explosions = append(p.explosions[:0], other.explosions...)
	p.moments = slices.Grow(p.moments[:0], len(other.moments))[:len(other.moments)]
	for i, from := range other.moments {
		m := &p.moments[i]
		*m = pastMoment{from.tick, append(m.players[:0], from.players...), append(m.entities[:0], from.entities...)}
	}
}

// reaches reports whether the past goes back to a tick.
func (p *past) reaches(tick sim.Tick) bool {
	return len(p.moments) > 0 && tick.Since(p.moments[0].tick) >= 0
}

func (p *past) recordExplosion(tick sim.Tick, event *Event) {
	if len(p.explosions) == maxPastExplosions {
		p.explosions = slices.Delete(p.explosions, 0, 1)
	}
	p.explosions = append(p.explosions, pastExplosion{tick, *event})
}

func (m *pastMoment) search(slot int) (index int, found bool) {
	index = sort.Search(len(m.players), func(i int) bool { return m.players[i].id.Slot() >= slot })
	return index, index < len(m.players) && m.players[index].id.Slot() == slot
}

// player returns the state of a player, or nil.
func (m *pastMoment) player(id sim.ID) *sim.Player {
	if at, found := m.search(id.Slot()); found && m.players[at].id == id {
		return &m.players[at].state
	}
	return nil
}

// entity returns the entity with an id, or nil.
func (m *pastMoment) entity(id sim.ID) *sim.Entity {
	at := sort.Search(len(m.entities), func(i int) bool { return m.entities[i].ID.Slot() >= id.Slot() })
	if at < len(m.entities) && m.entities[at].ID == id {
		return &m.entities[at]
	}
	return nil
}

// indexAt returns the index of the newest moment that is not after a tick, or of the oldest if all are.
func (p *past) indexAt(tick sim.Tick) int {
	return max(sort.Search(len(p.moments), func(i int) bool { return p.moments[i].tick.Since(tick) > 0 })-1, 0)
}

// nearest returns a player's state in the nearest moment that has one, and its tick. It searches from an index, in the
// direction of step.
func (p *past) nearest(id sim.ID, at, step int) (*sim.Player, sim.Tick) {
	for tries := 0; tries < maxPastGap && at >= 0 && at < len(p.moments); tries++ {
		if state := p.moments[at].player(id); state != nil {
			return state, p.moments[at].tick
		}
		at += step
	}
	return nil, 0
}
