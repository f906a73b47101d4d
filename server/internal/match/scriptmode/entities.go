package scriptmode

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// An entity gets its id in the tick after the script places it, but the script wants a handle at once. So it gets one
// of its own, from slots that no player or entity has, and knows the entity by that for good.
const (
	firstHandleSlot = 1 << 14
	handleSlots     = 1 << 15
)

// A placedEntity is one that the script has placed.
type placedEntity struct {
	handle sim.ID
	// id is zero until the entity exists. Till then outcome is set, and preview stands in for it.
	id      sim.ID
	outcome *mode.Placed
	preview sim.Entity
	// placedAt is the age of the frame at the time of the order.
	placedAt uint32
}

// placedEntities are the script's entities.
type placedEntities struct {
	list []*placedEntity
	// byID has each under its handle, and under its id once it has one.
	byID map[sim.ID]*placedEntity
	// count is how many there have been, and pending how many have no id yet.
	count, pending int
	// deferred are the orders that wait for an entity's id, or for room in a tick.
	deferred []sim.Command

	// damaged has the entities that were damaged in this tick, as they were before. recalled is the one whose
	// destruction the script is being told of.
	damaged  []sim.Entity
	recalled *sim.Entity
}

func (p *placedEntities) remember(e *sim.Entity) {
	if e != nil {
		p.damaged = append(p.damaged, *e)
	}
}

// recall lets the script read an entity that this tick has destroyed, in place of the last such one.
func (p *placedEntities) recall(id sim.ID) {
	p.recalled = nil
	for i := range p.damaged {
		if p.damaged[i].ID == id {
			p.recalled = &p.damaged[i]
			p.recalled.Health = 0
		}
	}
}

// Place implements scripted.ModeHost.
func (r *runner) Place(name string, at sim.Command) (sim.ID, error) {
	m, p := r.match, &r.entities
	if owner := r.FindPlayer(at.Player); owner != nil && at.Team == sim.NoTeam {
		at.Team = owner.Team
	}
	outcome, err := m.Place(name, mode.Placement{Ground: at.Feet, Yaw: at.Yaw, Velocity: at.Velocity, Owner: at.Player, Team: at.Team})
	if err != nil {
		return 0, err
	}
	order := &m.Commands[len(m.Commands)-1].Sim
	preview, declared := m.World.NewEntity(order.What, order.Variant, at.Feet, at.Yaw)
	if !declared {
		preview = sim.Entity{Kind: order.What, Variant: order.Variant, Position: at.Feet, Rotation: geom.YawQuat(at.Yaw)}
	}
	preview.ID = sim.NewID(firstHandleSlot+p.count%handleSlots, uint16(1+p.count/handleSlots))
	preview.Owner = at.Player
	preview.Team = at.Team
	preview.Velocity = at.Velocity
	placed := &placedEntity{handle: preview.ID, outcome: outcome, preview: preview, placedAt: m.Frame.Age}
	if p.byID == nil {
		p.byID = map[sim.ID]*placedEntity{}
	}
	p.byID[placed.handle] = placed
	p.list = append(p.list, placed)
	p.count++
	p.pending++
	return placed.handle, nil
}

// settlePlaced learns the ids of the entities that the last tick has made.
func (r *runner) settlePlaced() {
	p := &r.entities
	for i := len(p.list) - 1; i >= 0 && p.pending > 0; i-- {
		placed := p.list[i]
		if placed.outcome == nil {
			break
		}
		if placed.placedAt == r.match.Frame.Age {
			continue
		}
		placed.id = placed.outcome.ID
		placed.outcome = nil
		p.pending--
		r.shown.stale = true
		if placed.id != 0 {
			p.byID[placed.id] = placed
		}
	}
}

// runDeferred gives the orders that can be given now, and forgets the entities that are gone.
func (r *runner) runDeferred() {
	p := &r.entities
	p.damaged = p.damaged[:0]
	p.deferred = slices.DeleteFunc(p.deferred, func(c sim.Command) bool {
		if placed := p.byID[c.Entity]; placed != nil && placed.outcome != nil || r.orders.room(r.match) == 0 {
			return false
		}
		r.Order(c)
		return true
	})
	if p.pending == 0 && r.match.Frame.Age%sim.TickRate != 0 {
		return
	}
	p.list = slices.DeleteFunc(p.list, func(placed *placedEntity) bool {
		if placed.outcome != nil || r.match.Frame.Entity(placed.id) != nil {
			return false
		}
		delete(p.byID, placed.handle)
		delete(p.byID, placed.id)
		return true
	})
}

// removePlaced removes every entity that the script has placed.
func (r *runner) removePlaced() {
	for _, placed := range r.entities.list {
		r.entities.deferred = append(r.entities.deferred, sim.Command{Kind: sim.Remove, Entity: placed.handle})
	}
}

// EntityHandle implements scripted.ModeHost.
func (r *runner) EntityHandle(id sim.ID) sim.ID {
	if placed := r.entities.byID[id]; placed != nil {
		return placed.handle
	}
	return id
}

// EntityID implements scripted.ModeHost.
func (r *runner) EntityID(handle sim.ID) sim.ID {
	if handle.Slot() < firstHandleSlot {
		return handle
	}
	if placed := r.entities.byID[handle]; placed != nil {
		return placed.id
	}
	return 0
}

// pendingEntity returns the entity of a handle if it is yet to be made, and otherwise nil.
func (r *runner) pendingEntity(handle sim.ID) *placedEntity {
	if placed := r.entities.byID[handle]; placed != nil && placed.outcome != nil {
		return placed
	}
	return nil
}

// FindEntity implements scripted.Host.
func (r *runner) FindEntity(handle sim.ID) *sim.Entity {
	if placed := r.pendingEntity(handle); placed != nil {
		return &placed.preview
	}
	id := r.EntityID(handle)
	if e := r.match.Frame.Entity(id); e != nil || r.entities.recalled == nil || r.entities.recalled.ID != id {
		return e
	}
	return r.entities.recalled
}

// Order implements scripted.Host.
func (r *runner) Order(c sim.Command) {
	p := &r.entities
	placed := r.pendingEntity(c.Entity)
	switch {
	case placed != nil && c.Kind == sim.Set && placed == p.list[len(p.list)-1] && r.orders.isLastPlace(r.match, placed.outcome):
		c.Entity = sim.LastPlaced
	case placed != nil && len(p.deferred) >= maxOrders:
		r.caller.complain(r.caller.running, "gave over %d orders to entities that were not yet made, and the rest were dropped", maxOrders)
		return
	case placed != nil:
		p.deferred = append(p.deferred, c)
		return
	case c.Entity != 0:
		c.Entity = r.EntityID(c.Entity)
		if c.Entity == 0 { // a Set would take that for the match
			return
		}
	}
	r.match.Order(c)
}
