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
	// Fresh is false when the snapshot had no room for the player.
	Fresh bool
	entry
	state state
}

// Slot returns the player's index in the server's frame.
func (o *Other) Slot() int { return int(o.slot) }

// known is the generation in a player's entry. Their real one is a field like any other.
const known = 1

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
		d := a.playerDelta(r.Index, listed.age(next.tick))
		next.players, e.players = append(next.players, listed), append(e.players, candidate{slot: r.Index, delta: d, chosen: d.bits == 0})
		e.raise(r.Index, r.Weight)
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

func (e *Encoder) writePlayers(a *Archive, next *record, deferring bool) {
	e.out.Bool(deferring)
	arena, unchanged := a.arena.Bytes(), uint32(0)
	for i, c := range e.players {
		if c.chosen {
			next.players[i].generation, next.players[i].tick, e.priority[c.slot] = known, next.tick, 0
		}
		if c.delta.bits == 0 {
			unchanged++
			continue
		}
		e.out.Uint(unchanged, 0)
		unchanged = 0
		if deferring {
			e.out.Bool(c.chosen)
		}
		if c.chosen {
			e.out.Append(arena[c.delta.at:], int(c.delta.bits))
		}
	}
	e.out.Uint(unchanged, 0)
}

func (p *Picture) readPlayers(r *bitio.Reader, world *sim.World) error {
	deferring := r.Bool()
	for rest := p.Others; ; rest = rest[1:] {
		start, unchanged := r.Left(), r.Uint(0)
		if unchanged > uint32(len(rest)) {
			return errSlot
		}
		for ; unchanged > 0; unchanged, rest = unchanged-1, rest[1:] {
			rest[0].Fresh, rest[0].tick = rest[0].generation == known, p.Tick
		}
		if len(rest) == 0 {
			return nil
		}
		o := &rest[0]
		if o.Fresh = !deferring || r.Bool(); !o.Fresh {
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
		if o.Player.Feet != was {
			p.Moving, p.MovingBits = p.Moving+1, p.MovingBits+start-r.Left()
		}
	}
}
