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

// A Relevant is a player or an entity that a client may know of.
type Relevant struct {
	// Index is into the frame's Players or Entities.
	Index int
	// Weight is how fast it gains priority while it waits to be sent.
	Weight float32
	// Idle has a player sit this snapshot out, if the client has a baseline of them.
	Idle bool
	// Coarse has a player sent with less precision.
	Coarse bool
}

// An Interest is all that a client may know of.
type Interest struct {
	// Players and Entities are in index order.
	Players, Entities []Relevant
	// Markers is the slots of up to MaxMarkers teammates, whose turn it is to be marked.
	Markers []int
}

// An Encoder makes one client's snapshots. The zero value is ready.
//
// A snapshot is one datagram, whatever the crowd. What does not fit the budget is deferred: it keeps
// its older baseline and gains priority. A full frame is the same with no baseline, so it needs no
// fragments and no resending: each snapshot is one until the client acknowledges any.
//
// The bits are:
//   - the client's slot, in a full frame only; its own player, exactly; and whether that is in or on
//     a vehicle, and if so the vehicle, exactly;
//   - the markers;
//   - the slots of players that joined or left the list: a count, then the gap before each;
//   - the entities that left the list, each as one more than the gap before it, then a zero;
//   - for each listed player: a one and its delta, two zeros if it is deferred, or a zero,
//     a one and how many more after it are unchanged too;
//   - the entities that are new or changed, each as one more than the gap before its slot and its
//     delta, then a zero.
type Encoder struct {
	sent   [kept]record
	newest int
	ack    sim.Tick
	acked  bool
	// priority is by slot, and grows to the highest in use.
	priority []float32

	// Of the snapshot being made.
	players, things []candidate
	waiting         []*candidate
	toggles         []int
	out             bitio.Writer
}

// A record is what the client knows once it has decoded one snapshot.
type record struct {
	valid           bool
	tick            sim.Tick
	own             sim.Player
	ride            sim.Entity
	players, things []entry
}

type entry struct {
	slot uint16
	// generation is zero until the client has a state for the slot, and tick says which one.
	generation uint16
	coarse     bool
	tick       sim.Tick
}

// age returns how old the entry is as a baseline, or 0 if it cannot be one.
func (e entry) age(now sim.Tick) int {
	if age := now.Since(e.tick); e.generation != 0 && age <= MaxAge {
		return age
	}
	return 0
}

// A candidate is something that the snapshot should tell of, if there is room.
type candidate struct {
	slot, index, age     int
	delta                delta
	chosen, idle, coarse bool
}

// Ack notes that the client has decoded a snapshot, and reports whether that is news. One that was
// never sent is ignored.
func (e *Encoder) Ack(tick sim.Tick) bool {
	news := (!e.acked || tick.Since(e.ack) > 0) && e.find(tick) != nil
	if news {
		e.ack, e.acked = tick, true
	}
	return news
}

// Forget makes every snapshot a full frame until the client has acknowledged a new one.
func (e *Encoder) Forget() {
	e.acked = false
	for i := range e.sent {
		e.sent[i].valid = false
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

const (
	slotBits = 16
	// playerListingBits is the most that a player costs beyond their delta, on average over any
	// list, and entityListingBits the most that an entity ever does.
	playerListingBits = 3
	entityListingBits = 27
	// closingBits is the terminators.
	closingBits = 2
	// leastBits is the room that deltas get however small the budget, so that nothing starves.
	leastBits = 512
	// MinBudgetBytes holds a player and their vehicle exactly, the markers, the longest list of
	// players, and leastBits.
	MinBudgetBytes = 264 + MaxMarkers*maxMarkerBytes + sim.MaxPlayers*(2+playerListingBits)/8 + leastBits/8
)

// Encode makes the snapshot of the archive's newest frame for the player in ownSlot. It returns the
// age of the baseline, 0 for a full frame, and bits that are valid until the next call. They fit
// budgetBytes, if that is at least MinBudgetBytes.
func (e *Encoder) Encode(a *Archive, ownSlot int, interest Interest, budgetBytes int) (baselineAge int, data []byte) {
	tick := a.frame.Tick
	e.newest = (e.newest + 1) % kept
	next := &e.sent[e.newest]
	*next = record{tick: tick, own: a.frame.Players[ownSlot], players: next.players[:0], things: next.things[:0]}

	base := &record{}
	if acked := e.find(e.ack); e.acked && acked != nil && tick.Since(e.ack) <= MaxAge {
		base, baselineAge = acked, tick.Since(e.ack)
	}
	next.valid = true

	e.out.Reset()
	if baselineAge == 0 {
		e.out.Bits(uint32(ownSlot), slotBits)
	}
	playerFields.writeExact(&e.out, &base.own, &next.own)
	if ride := a.frame.Entity(cmp.Or(next.own.Vehicle, next.own.Carrier)); e.out.Bool(ride != nil && ride.Kind == sim.Vehicle) {
		next.ride = *ride
		entityFields.writeExact(&e.out, &base.ride, ride)
	}
	writeMarkers(&e.out, a.frame, &next.own, interest.Markers)
	e.listPlayers(a, base, next, interest.Players)
	endBits := max(8*budgetBytes-closingBits-playerListingBits*len(interest.Players), e.out.Len()+leastBits)
	e.listEntities(a, base, next, interest.Entities, (e.out.Len()+endBits)/2)
	e.choose(a, endBits-e.out.Len())
	e.writePlayers(a, next)
	e.writeEntities(a, next)
	return baselineAge, e.out.Bytes()
}

func (e *Encoder) raise(slot int, weight float32) {
	for len(e.priority) <= slot {
		e.priority = append(e.priority, 0)
	}
	e.priority[slot] += weight
}

// choose picks what fits, by priority.
func (e *Encoder) choose(a *Archive, roomBits int) {
	e.waiting = e.waiting[:0]
	wanted := 0
	for i := range e.players {
		if c := &e.players[i]; c.delta.bits > 0 && !c.idle {
			e.waiting, wanted = append(e.waiting, c), wanted+int(c.delta.bits)
		}
	}
	// An entity's delta is not worth making before its turn has come, so guess high.
	const largestEntityBits = 512
	for i := range e.things {
		e.waiting, wanted = append(e.waiting, &e.things[i]), wanted+largestEntityBits
	}
	if wanted > roomBits {
		slices.SortFunc(e.waiting, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(e.priority[b.slot], e.priority[a.slot]), a.slot-b.slot)
		})
	}
	full := false
	for _, c := range e.waiting {
		cost := int(c.delta.bits)
		if c.slot >= sim.FirstEntitySlot {
			if full {
				continue
			}
			c.delta = a.entityDelta(c.index, c.age)
			cost = int(c.delta.bits) + entityListingBits
			full = cost > roomBits
		}
		if c.chosen = cost <= roomBits; c.chosen {
			roomBits -= cost
		}
	}
}
