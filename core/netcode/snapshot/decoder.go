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

// A Picture is one decoded snapshot.
type Picture struct {
	Tick    sim.Tick
	OwnSlot int
	Own     sim.Player
	// Ride is the vehicle that Own is in or on, exactly. With none, it has no ID.
	Ride sim.Entity
	// Others and Things are in slot order.
	Others  []Other
	Things  []Thing
	Markers []Marker
	// Moving is how many other players and vehicles had moved since their baseline, and MovingBits what they took.
	Moving, MovingBits int
	// places is where each slot is in Others, if it is.
	places [sim.MaxPlayers]uint16
}

// Find returns the other player in a slot, or nil.
func (p *Picture) Find(slot int) *Other {
	if slot >= len(p.places) { // an id can name more
		return nil
	}
	if at := int(p.places[slot]); at < len(p.Others) && p.Others[at].Slot() == slot {
		return &p.Others[at]
	}
	return nil
}

// Thing returns the entity with an id, or nil.
func (p *Picture) Thing(id sim.ID) *sim.Entity {
	if at, listed := p.searchThing(id.Slot()); listed && p.Things[at].Entity.ID == id {
		return &p.Things[at].Entity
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
	pictures []*Picture
	spare    *Picture
}

// Pictures returns what is held, oldest first, valid until the next Decode.
func (d *Decoder) Pictures() []*Picture { return d.pictures }

// Picture returns the one of a tick, or nil.
func (d *Decoder) Picture(tick sim.Tick) *Picture {
	if at, held := d.search(tick); held {
		return d.pictures[at]
	}
	return nil
}

// Decode reads what Encoder.Encode wrote. Snapshots may come in any order. After an error nothing
// has changed.
func (d *Decoder) Decode(world *sim.World, tick sim.Tick, baselineAge int, data []byte) (*Picture, error) {
	at, repeat := d.search(tick)
	ahead := 0
	if len(d.pictures) > 0 {
		ahead = tick.Since(d.pictures[len(d.pictures)-1].Tick)
	}
	if ahead <= leapTicks && (repeat || at == 0 && len(d.pictures) == kept || ahead < -leapTicks) {
		return nil, ErrStale
	}
	r, base := bitio.NewReader(data), &Picture{}
	if baselineAge == 0 {
		base.OwnSlot = int(r.Bits(slotBits))
	} else if i, held := d.search(tick.Add(-baselineAge)); held {
		base = d.pictures[i]
	} else {
		return nil, ErrNoBaseline
	}
	if d.spare == nil {
		d.spare = &Picture{}
	}
	next := d.spare
	*next = Picture{Tick: tick, OwnSlot: base.OwnSlot, Own: base.Own, Others: next.Others[:0], Things: next.Things[:0], Markers: next.Markers[:0]}
	if err := next.read(&r, world, base); err != nil {
		return nil, err
	}
	if ahead > leapTicks {
		d.pictures, at = d.pictures[:0], 0
	}
	if at > 0 {
		base = d.pictures[at-1]
	}
	next.coast(world, base.Things)
	next.seat(world)
	d.pictures, d.spare = slices.Insert(d.pictures, at, next), nil
	if len(d.pictures) > kept {
		d.spare = d.pictures[0]
		d.pictures = slices.Delete(d.pictures, 0, 1)
	}
	return next, nil
}

func (d *Decoder) search(tick sim.Tick) (int, bool) {
	return slices.BinarySearchFunc(d.pictures, tick, func(p *Picture, t sim.Tick) int { return p.Tick.Since(t) })
}

func (p *Picture) read(r *bitio.Reader, world *sim.World, base *Picture) error {
	if err := playerFields.readExact(r, &p.Own); err != nil {
		return err
	}
	if p.OwnSlot >= sim.MaxPlayers || !world.ValidPlayer(&p.Own) {
		return errImpossible
	}
	if r.Bool() {
		p.Ride = base.Ride
		if err := entityFields.readExact(r, &p.Ride); err != nil {
			return err
		}
		if p.Ride.Kind != sim.Vehicle || p.Ride.ID.IsPlayer() || !world.ValidEntity(&p.Ride) {
			return errImpossible
		}
	}
	if err := p.readMarkers(r); err != nil {
		return err
	}
	if err := p.readPlayerList(r, base.Others); err != nil {
		return err
	}
	if err := p.readEntityList(r, base.Things); err != nil {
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
