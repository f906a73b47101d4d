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
	errOwnState   = errors.New("the snapshot puts the player outside any world")
)

// An Entity is another player in a Picture.
type Entity struct {
	// Player holds the fields that others see, and zero for the rest. It is set only if Fresh.
	Player sim.Player
	// Fresh is false when the snapshot had no room for the entity.
	Fresh bool
	entry
	state state
}

// Slot returns the entity's index in the server's frame.
func (e *Entity) Slot() int { return int(e.slot) }

// A Picture is one decoded snapshot.
type Picture struct {
	Tick    sim.Tick
	OwnSlot int
	Own     sim.Player
	// Entities is in slot order.
	Entities []Entity
	// Moving is how many entities had moved since their baseline, and MovingBits what they took.
	Moving, MovingBits int
}

// Find returns the entity in a slot, or nil.
func (p *Picture) Find(slot int) *Entity {
	low, high := 0, len(p.Entities)
	for low < high {
		switch middle := (low + high) / 2; {
		case p.Entities[middle].Slot() < slot:
			low = middle + 1
		case p.Entities[middle].Slot() > slot:
			high = middle
		default:
			return &p.Entities[middle]
		}
	}
	return nil
}

// A Decoder keeps one client's recent pictures. The zero value is ready.
type Decoder struct {
	pictures []*Picture
	spare    *Picture
}

// Pictures returns what is held, oldest first, valid until the next Decode.
func (d *Decoder) Pictures() []*Picture { return d.pictures }

// Decode reads what Encoder.Encode wrote. Snapshots may come in any order. After an error nothing
// has changed.
func (d *Decoder) Decode(tick sim.Tick, baselineAge int, data []byte) (*Picture, error) {
	at, repeat := d.search(tick)
	if repeat || at == 0 && len(d.pictures) == kept {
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
	*next = Picture{Tick: tick, OwnSlot: base.OwnSlot, Own: base.Own, Entities: next.Entities[:0]}
	if err := next.read(&r, base); err != nil {
		return nil, err
	}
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

func (p *Picture) read(r *bitio.Reader, base *Picture) error {
	readOwn(r, &p.Own)
	if p.OwnSlot >= sim.MaxPlayers {
		return errSlot
	}
	if !p.Own.Feet.Within(1e5) || !p.Own.Velocity.Within(1e3) {
		return errOwnState
	}
	if err := p.readList(r, base.Entities); err != nil {
		return err
	}
	if err := p.readEntities(r); err != nil {
		return err
	}
	return r.Finish()
}

func (p *Picture) readList(r *bitio.Reader, old []Entity) error {
	first := uint32(0)
	for range r.Uint(0) {
		gap := r.Uint(0)
		if gap >= sim.MaxPlayers-first {
			return errSlot
		}
		slot := uint16(first + gap)
		first += gap + 1
		for ; len(old) > 0 && old[0].slot < slot; old = old[1:] {
			p.Entities = append(p.Entities, old[0])
		}
		if len(old) > 0 && old[0].slot == slot {
			old = old[1:]
		} else {
			p.Entities = append(p.Entities, Entity{entry: entry{slot: slot}})
		}
	}
	p.Entities = append(p.Entities, old...)
	return nil
}

func (p *Picture) readEntities(r *bitio.Reader) error {
	deferring := r.Bool()
	for rest := p.Entities; ; rest = rest[1:] {
		start, unchanged := r.Left(), r.Uint(0)
		if unchanged > uint32(len(rest)) {
			return errSlot
		}
		for ; unchanged > 0; unchanged, rest = unchanged-1, rest[1:] {
			rest[0].Fresh, rest[0].tick = rest[0].known, p.Tick
		}
		if len(rest) == 0 {
			return nil
		}
		e := &rest[0]
		if e.Fresh = !deferring || r.Bool(); !e.Fresh {
			continue
		}
		base, age, was := e.state, e.age(p.Tick), e.Player.Feet
		if age == 0 {
			base = blank
		}
		readState(r, &base, &e.state, age)
		e.state.restore(&e.Player)
		e.known, e.tick = true, p.Tick
		if e.Player.Feet != was {
			p.Moving, p.MovingBits = p.Moving+1, p.MovingBits+start-r.Left()
		}
	}
}
