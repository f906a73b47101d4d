package snapshot

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// Interval is the number of ticks between one client's snapshots.
const Interval = 3

// kept is how many snapshots each side remembers: all that can be a baseline, and the new one.
const kept = MaxAge/Interval + 2

// A Relevant is an entity that a client may know of.
type Relevant struct {
	Slot int
	// Weight is how fast the entity gains priority while it waits to be sent.
	Weight float32
}

// An Encoder makes one client's snapshots. The zero value is ready.
//
// A snapshot is one datagram, whatever the crowd. It lists every relevant entity, and those that
// do not fit the budget are deferred: they keep their older baseline and gain priority. A full
// frame is the same with no baseline, so it needs no fragments and no resending: each snapshot is
// one until the client acknowledges any.
//
// The bits are:
//   - the client's slot, in a full frame only, then its own player, exactly;
//   - the slots that joined or left the list: a count, then the gap before each;
//   - whether any entity is deferred;
//   - for each entity that changed or is deferred: how many unchanged ones come before it, which of
//     the two it is (if any is deferred), and its delta; then how many unchanged ones remain.
type Encoder struct {
	sent     [kept]record
	newest   int
	ack      sim.Tick
	acked    bool
	priority []float32 // by slot

	deltas  []delta // of the snapshot being made, by place in its list
	toggles []int
	waiting []int
	out     bitio.Writer
}

// A record is what the client knows once it has decoded one snapshot.
type record struct {
	valid    bool
	tick     sim.Tick
	own      sim.Player
	entities []entry
}

type entry struct {
	slot uint16
	// known says that the client has a state for the slot, and tick which one.
	known bool
	tick  sim.Tick
}

// age returns how old the entry is as a baseline, or 0 if it cannot be one.
func (e entry) age(now sim.Tick) int {
	if age := now.Since(e.tick); e.known && age <= MaxAge {
		return age
	}
	return 0
}

// Ack notes that the client has decoded a snapshot. One that was never sent is ignored.
func (e *Encoder) Ack(tick sim.Tick) {
	if (!e.acked || tick.Since(e.ack) > 0) && e.find(tick) != nil {
		e.ack, e.acked = tick, true
	}
}

func (e *Encoder) find(tick sim.Tick) *record {
	for i := range e.sent {
		if r := &e.sent[i]; r.valid && r.tick == tick {
			return r
		}
	}
	return nil
}

// Encode makes the snapshot of the archive's newest frame for the player in ownSlot. The relevant
// entities are in slot order. It returns the age of the baseline, 0 for a full frame, and bits
// that are valid until the next call. They fit budgetBytes, if that is at least MinBudgetBytes.
func (e *Encoder) Encode(a *Archive, ownSlot int, relevant []Relevant, budgetBytes int) (baselineAge int, data []byte) {
	tick := a.frame.Tick
	e.newest = (e.newest + 1) % kept
	next := &e.sent[e.newest]
	*next = record{tick: tick, own: a.frame.Players[ownSlot], entities: next.entities[:0]}

	base := &record{}
	if acked := e.find(e.ack); e.acked && acked != nil && tick.Since(e.ack) <= MaxAge {
		base, baselineAge = acked, tick.Since(e.ack)
	}
	next.valid = true

	e.out.Reset()
	if baselineAge == 0 {
		e.out.Bits(uint32(ownSlot), slotBits)
	}
	writeOwn(&e.out, &base.own, &next.own)
	e.writeList(base, next, relevant)
	deferring := e.choose(a, next, relevant, 8*budgetBytes-e.out.Len())
	e.writeEntities(a, next, deferring)
	return baselineAge, e.out.Bytes()
}

const (
	slotBits = 16
	// listingBits is the most that one entity costs beyond its delta, on average over any list.
	listingBits = 3
	// MinBudgetBytes holds a player's own state and the longest list, with room for a few deltas.
	MinBudgetBytes = 128 + sim.MaxPlayers*(2+listingBits)/8
)

// writeList fills next with the relevant entities, each with its baseline, and writes how that
// list differs from the one in base.
func (e *Encoder) writeList(base, next *record, relevant []Relevant) {
	old := base.entities
	e.toggles = e.toggles[:0]
	for _, r := range relevant {
		for ; len(old) > 0 && int(old[0].slot) < r.Slot; old = old[1:] {
			e.toggles = append(e.toggles, int(old[0].slot))
		}
		if len(old) > 0 && int(old[0].slot) == r.Slot {
			next.entities, old = append(next.entities, old[0]), old[1:]
			continue
		}
		next.entities, e.toggles = append(next.entities, entry{slot: uint16(r.Slot)}), append(e.toggles, r.Slot)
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

// choose finds each entity's delta, and marks as unwritten those that have to wait. It reports
// whether there are any.
func (e *Encoder) choose(a *Archive, next *record, relevant []Relevant, roomBits int) (deferring bool) {
	for len(e.priority) < len(a.frame.Players) {
		e.priority = append(e.priority, 0)
	}
	e.deltas, e.waiting = e.deltas[:0], e.waiting[:0]
	roomBits -= 2 + listingBits*len(relevant)
	wanted := 0
	for i, r := range relevant {
		d := a.delta(r.Slot, next.entities[i].age(next.tick))
		e.deltas = append(e.deltas, d)
		e.priority[r.Slot] += r.Weight
		if d.bits > 0 {
			e.waiting, wanted = append(e.waiting, i), wanted+int(d.bits)
		}
	}
	if wanted <= roomBits {
		return false
	}
	slices.SortFunc(e.waiting, func(i, j int) int {
		return cmp.Or(cmp.Compare(e.priority[relevant[j].Slot], e.priority[relevant[i].Slot]), i-j)
	})
	for _, i := range e.waiting {
		d := &e.deltas[i]
		if d.written = int(d.bits) <= roomBits; d.written {
			roomBits -= int(d.bits)
		}
	}
	return true
}

func (e *Encoder) writeEntities(a *Archive, next *record, deferring bool) {
	e.out.Bool(deferring)
	arena, unchanged := a.arena.Bytes(), uint32(0)
	for i, d := range e.deltas {
		if entity := &next.entities[i]; d.written {
			entity.known, entity.tick, e.priority[entity.slot] = true, next.tick, 0
		}
		if d.bits == 0 {
			unchanged++
			continue
		}
		e.out.Uint(unchanged, 0)
		unchanged = 0
		if deferring {
			e.out.Bool(d.written)
		}
		if d.written {
			e.out.Append(arena[d.at:], int(d.bits))
		}
	}
	e.out.Uint(unchanged, 0)
}
