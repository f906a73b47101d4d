package snapshot

import (
	"errors"
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// Errors of Decode. The first two happen on any lossy link; the rest mean a faulty server.
var (
	ErrStale      = errors.New("the snapshot is a repeat, or too old to keep")
	ErrNoBaseline = errors.New("the snapshot's baseline is not held")
	errSlot       = errors.New("the snapshot names a slot that does not exist")
	errField      = errors.New("the snapshot names a field that does not exist")
	errImpossible = errors.New("the snapshot holds something that the map and the rules do not allow")
)

// A Snapshot is one decoded snapshot.
type Snapshot struct {
	Tick      sim.Tick
	LocalSlot int
	Local     sim.Player
	// Vehicle is the vehicle that Own is in or on, exactly. With none, it has no ID.
	Vehicle sim.Entity
	// Players and Things are in slot order.
	Players  []RemotePlayer
	Entities []Entity
	Markers  []Marker
	// Moving is how many other players and vehicles had moved since their baseline, and MovingBits what they took.
	Moving, MovingBits int
	// places is where each slot is in Others, if it is.
	places [sim.MaxPlayers]uint16
}

// Player returns the other player in a slot, or nil.
func (p *Snapshot) Player(slot int) *RemotePlayer {
	if slot >= len(p.places) { // an id can name more
		return nil
	}
	if at := int(p.places[slot]); at < len(p.Players) && p.Players[at].Slot() == slot {
		return &p.Players[at]
	}
	return nil
}

// Entity returns the entity with an id, or nil.
func (p *Snapshot) Entity(id sim.ID) *sim.Entity {
	if at, listed := p.searchThing(id.Slot()); listed && p.Entities[at].State.ID == id {
		return &p.Entities[at].State
	}
	return nil
}

// An entry says which state of a slot a client has.
type entry struct {
	slot uint16
	// generation is zero until the client has a state for the slot, and tick says which one.
	generation uint16
	tick       sim.Tick
}

// age returns how old the entry is as a baseline, or 0 if it cannot be one.
func (e entry) age(now sim.Tick) int {
	if age := now.Since(e.tick); e.generation != 0 && age >= 0 && age <= MaxAge {
		return age
	}
	return 0
}

// leapTicks is the furthest apart that two pictures in a row may be. Ticks wrap, so those that spanned
// half their range would have no order.
const leapTicks = 1 << 16

// A Decoder keeps one client's recent pictures. The zero value is ready.
type Decoder struct {
	pictures []*Snapshot
	spare    *Snapshot
}

// Snapshots returns what is held, oldest first, valid until the next Decode.
func (d *Decoder) Snapshots() []*Snapshot { return d.pictures }

// Snapshot returns the one of a tick, or nil.
func (d *Decoder) Snapshot(tick sim.Tick) *Snapshot {
	if at, held := d.search(tick); held {
		return d.pictures[at]
	}
	return nil
}

// Decode reads what Encoder.Encode wrote. Snapshots may come in any order. After an error nothing
// has changed.
func (d *Decoder) Decode(world *sim.World, tick sim.Tick, baselineAge int, data []byte) (*Snapshot, error) {
	at, repeat := d.search(tick)
	ahead := 0
	if len(d.pictures) > 0 {
		ahead = tick.Since(d.pictures[len(d.pictures)-1].Tick)
	}
	if ahead <= leapTicks && (repeat || at == 0 && len(d.pictures) == kept || ahead < -leapTicks) {
		return nil, ErrStale
	}
	r, base := bitio.NewReader(data), &Snapshot{}
	if baselineAge == 0 {
		base.LocalSlot = int(r.Bits(slotBits))
	} else if i, held := d.search(tick.Add(-baselineAge)); held {
		base = d.pictures[i]
	} else {
		return nil, ErrNoBaseline
	}
	if d.spare == nil {
		d.spare = &Snapshot{}
	}
	next := d.spare
	*next = Snapshot{Tick: tick, LocalSlot: base.LocalSlot, Local: base.Local, Players: next.Players[:0], Entities: next.Entities[:0], Markers: next.Markers[:0]}
	if err := next.read(&r, world, base); err != nil {
		return nil, err
	}
	if ahead > leapTicks {
		d.pictures = d.pictures[:0]
		at = 0
	}
	if at > 0 {
		base = d.pictures[at-1]
	}
	next.coast(world, base.Entities)
	next.seat(world)
	d.pictures = slices.Insert(d.pictures, at, next)
	d.spare = nil
	if len(d.pictures) > kept {
		d.spare = d.pictures[0]
		d.pictures = slices.Delete(d.pictures, 0, 1)
	}
	return next, nil
}

func (d *Decoder) search(tick sim.Tick) (int, bool) {
	return slices.BinarySearchFunc(d.pictures, tick, func(p *Snapshot, t sim.Tick) int { return p.Tick.Since(t) })
}

func (p *Snapshot) read(r *bitio.Reader, world *sim.World, base *Snapshot) error {
	if err := playerFields.readExact(r, &p.Local); err != nil {
		return err
	}
	if p.LocalSlot >= sim.MaxPlayers || !sim.Internal.ValidPlayer(world, &p.Local) {
		return errImpossible
	}
	if r.Bool() {
		p.Vehicle = base.Vehicle
		if err := entityFields.readExact(r, &p.Vehicle); err != nil {
			return err
		}
		if p.Vehicle.Kind != sim.Vehicle || p.Vehicle.ID.IsPlayer() || !sim.Internal.ValidEntity(world, &p.Vehicle) {
			return errImpossible
		}
	}
	if err := p.readMarkers(r); err != nil {
		return err
	}
	if err := p.readPlayerList(r, base.Players); err != nil {
		return err
	}
	if err := p.readEntityList(r, base.Entities); err != nil {
		return err
	}
	if err := p.readPlayers(r, world); err != nil {
		return err
	}
	if err := p.readEntities(r, world); err != nil {
		return err
	}
	return r.Finish()
}
