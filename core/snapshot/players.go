package snapshot

import (
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// Every relevant player is listed in every snapshot, as fresh or as deferred, because a client
// must know which of its states are true for that tick: shots are judged by them.

// An Other is another player in a Picture.
type Other struct {
	// Player holds the fields that others see, and zero for the rest. It is set only if Fresh.
	Player sim.Player
	// Fresh is false when the snapshot left the player out, or the vehicle that they are in.
	Fresh bool
	entry
	state state
}

// Slot returns the player's index in the server's frame.
func (o *Other) Slot() int { return int(o.slot) }

// known is the generation in a player's entry. Their real one is a field like any other.
const known = 1

// overdueWeight hurries a player whose baseline would soon be too old, for the encoder and for drawing.
const overdueWeight = 1

// listPlayers fills next with the relevant players, each with its baseline, and writes how that
// list differs from the one in base.
func (e *Encoder) listPlayers(a *Archive, base, next *record, relevant []Relevant) {
	old := base.players
	e.toggles, e.players = e.toggles[:0], e.players[:0]
	for _, r := range relevant {
		for ; len(old) > 0 && int(old[0].slot) < r.Index; old = old[1:] {
			e.toggles = append(e.toggles, int(old[0].slot))
		}
		listed := entry{slot: uint16(r.Index)}
		if len(old) > 0 && old[0].slot == listed.slot {
			listed, old = old[0], old[1:]
		} else {
			e.toggles = append(e.toggles, r.Index)
		}
		d := a.playerDelta(r.Index, listed.age(next.tick), listed.coarse, r.Coarse)
		c := candidate{slot: r.Index, delta: d, chosen: d.bits == 0, coarse: r.Coarse, idle: r.Idle && listed.age(next.tick) > 0}
		next.players, e.players = append(next.players, listed), append(e.players, c)
		if e.raise(r.Index, r.Weight); listed.age(next.tick) > MaxAge/2 {
			e.raise(r.Index, overdueWeight)
		}
	}
	for _, gone := range old {
		e.toggles = append(e.toggles, int(gone.slot))
	}
	e.out.Uint(uint32(len(e.toggles)), 0)
	first := 0
	for _, slot := range e.toggles {
		e.out.Uint(uint32(slot-first), 0)
		first = slot + 1
	}
}

func (p *Picture) readPlayerList(r *bitio.Reader, old []Other) error {
	first := uint32(0)
	for range r.Uint(0) {
		gap := r.Uint(0)
		if gap >= sim.MaxPlayers-first {
			return errSlot
		}
		slot := uint16(first + gap)
		first += gap + 1
		for ; len(old) > 0 && old[0].slot < slot; old = old[1:] {
			p.Others = append(p.Others, old[0])
		}
		if len(old) > 0 && old[0].slot == slot {
			old = old[1:]
		} else {
			p.Others = append(p.Others, Other{entry: entry{slot: slot}})
		}
	}
	p.Others = append(p.Others, old...)
	return nil
}

func (e *Encoder) writePlayers(a *Archive, next *record) {
	arena, skip := a.arena.Bytes(), 0
	for i, c := range e.players {
		if c.chosen {
			next.players[i], e.priority[c.slot] = entry{uint16(c.slot), known, c.coarse, next.tick}, 0
		}
		switch {
		case skip > 0:
			skip--
		case e.out.Bool(c.chosen && c.delta.bits > 0):
			e.out.Append(arena[c.delta.at:], int(c.delta.bits))
		case e.out.Bool(c.chosen):
			for i+skip+1 < len(e.players) && e.players[i+skip+1].delta.bits == 0 {
				skip++
			}
			e.out.Uint(uint32(skip), 0)
		}
	}
}

func (p *Picture) readPlayers(r *bitio.Reader, world *sim.World) error {
	unchanged := uint32(0)
	for i := range p.Others {
		o, start := &p.Others[i], r.Left()
		p.places[o.slot] = uint16(i)
		if o.Fresh = unchanged == 0 && r.Bool(); !o.Fresh {
			if unchanged == 0 && r.Bool() {
				unchanged = r.Uint(0) + 1
			}
			if unchanged > 0 {
				o.Fresh, o.tick, unchanged = o.generation == known, p.Tick, unchanged-1
			}
			continue
		}
		base, age, was := o.state, o.age(p.Tick), o.Player.Feet
		if age == 0 {
			base = blank
		}
		if err := playerCodec.read(r, &base, &o.state, age); err != nil {
			return err
		}
		if playerCodec.restore(&o.state, &o.Player); !world.ValidPlayer(&o.Player) {
			return errImpossible
		}
		o.generation, o.tick = known, p.Tick
		if o.Player.Feet != was && o.Player.Vehicle == 0 {
			p.Moving, p.MovingBits = p.Moving+1, p.MovingBits+start-r.Left()
		}
	}
	return nil
}

// seat puts the players who are in vehicles where their seats are.
func (p *Picture) seat(world *sim.World) {
	for i := range p.Others {
		if o := &p.Others[i]; o.Fresh && o.Player.Vehicle != 0 {
			ride := p.Thing(o.Player.Vehicle)
			if o.Fresh = ride != nil && ride.Kind == sim.Vehicle; o.Fresh {
				o.Player.Feet, o.Player.Velocity = world.SeatOf(ride, o.Player.Seat), ride.Velocity
			}
		}
	}
}
