package snapshot

import (
	"cmp"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Interval is the number of ticks between one client's snapshots.
const Interval = 3

// kept is how many snapshots each side remembers: all that can be a baseline, and the new one.
const kept = MaxAge/Interval + 2

// A Relevant is a player that a client may know of.
type Relevant struct {
	Slot uint16
	// Idle has them sit this snapshot out, if the client has a baseline of them.
	Idle bool
	// Coarse has them sent with less precision.
	Coarse bool
	// Weight is how fast they gain priority while they wait to be sent.
	Weight float32
}

// HalfWeightM is where something gains priority half as fast as at arm's length.
const HalfWeightM = 30

// Weight returns that of something at a distance.
func Weight(distanceM float32) float32 { return HalfWeightM / (HalfWeightM + distanceM) }

// An Interest is all that a client may know of.
type Interest struct {
	// Players is in slot order.
	Players []Relevant
	// Entities are all in the frame, and those nearer to Eye come sooner.
	Entities *EntitySet
	Eye      geom.Vec3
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
	newest int
	ack    sim.Tick
	acked  bool
	// ticks has that of each record, and valid a bit for each that may be a baseline.
	ticks [kept]sim.Tick
	valid uint32
	// priority is each player's, and debts has each entity's that has any, in slot order.
	priority []float32
	debts    []debt
	sent     []record
}

// A record is what the client knows once it has decoded one snapshot.
type record struct {
	tick sim.Tick
	own  sim.Player
	ride sim.Entity
	// players has a bit for each who is listed, and baselines says by slot what the client has of them.
	players   playerSet
	baselines []baseline
	// The client has each of things as it was at tick, unless there is a note of it. Notes are in slot order.
	notes  []note
	things EntitySet
}

// nothing is the baseline of a full frame.
var nothing record

// Ack notes that the client has decoded a snapshot, and reports whether that is news. One that was
// never sent is ignored.
func (e *Encoder) Ack(tick sim.Tick) bool {
	news := (!e.acked || tick.Since(e.ack) > 0) && e.find(tick) != nil
	if news {
		e.ack = tick
		e.acked = true
	}
	return news
}

// Forget makes every snapshot a full frame until the client has acknowledged a new one.
func (e *Encoder) Forget() {
	e.acked = false
	e.valid = 0
}

func (e *Encoder) find(tick sim.Tick) *record {
	for i, sent := range &e.ticks {
		if sent == tick && e.valid>>i&1 != 0 {
			return &e.sent[i]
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

// Encode makes the snapshot of the desk's newest frame for the player in ownSlot. It returns the age of the
// baseline, 0 for a full frame, and bits that are valid until the desk's next use. They fit budgetBytes,
// if that is at least MinBudgetBytes.
func (e *Encoder) Encode(d *DeltaCache, ownSlot int, interest *Interest, budgetBytes int) (baselineAge int, data []byte) {
	frame, out := d.prepare(), &d.out
	e.sent = grown(e.sent, kept)
	e.newest = (e.newest + 1) % kept
	e.valid &^= 1 << e.newest
	base, next := &nothing, &e.sent[e.newest]
	if acked := e.find(e.ack); e.acked && acked != nil && frame.Tick.Since(e.ack) <= MaxAge {
		base, baselineAge = acked, frame.Tick.Since(e.ack)
	}
	e.ticks[e.newest] = frame.Tick
	e.valid |= 1 << e.newest
	next.tick = frame.Tick
	next.own = frame.Players[ownSlot]
	next.ride = sim.Entity{}

	if baselineAge == 0 {
		out.Bits(uint32(ownSlot), slotBits)
	}
	playerFields.writeExact(out, &base.own, &next.own)
	if ride := frame.Entity(cmp.Or(next.own.Vehicle, next.own.Carrier)); out.Bool(ride != nil && ride.Kind == sim.Vehicle) {
		next.ride = *ride
		entityFields.writeExact(out, &base.ride, ride)
	}
	writeMarkers(out, frame, &next.own, interest.Markers)
	wantedBits := e.listPlayers(d, base, next, interest.Players)
	endBits := max(8*budgetBytes-closingBits-playerListingBits*len(interest.Players), out.Len()+leastBits)
	wantedBits += e.listEntities(d, base, next, interest, (out.Len()+endBits)/2)
	if roomBits := endBits - out.Len(); wantedBits > roomBits {
		e.ration(d, next, interest.Players, roomBits)
	}
	d.writePlayers(len(interest.Players))
	e.writeEntities(d, next)
	return baselineAge, out.Bytes()
}
