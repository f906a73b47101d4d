package snapshot

import (
	"cmp"
	"math/bits"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Interval is the number of ticks between one client's snapshots.
const Interval = 3

// keptSnapshots is how many snapshots each side holds: all that can be a baseline, and the new one.
const keptSnapshots = MaxAge/Interval + 2

// A Relevant is a player who is relevant to a client, and so may be sent to it.
type Relevant struct {
	Slot uint16
	// Idle leaves the player out of this snapshot, unless they are new to the client.
	Idle bool
	// Coarse sends them with less precision.
	Coarse bool
	// Weight is how fast they gain priority while they wait to be sent.
	Weight float32
}

// HalfWeightM is the distance at which something gains priority half as fast as at no distance.
const HalfWeightM = 30

// Weight returns how fast something at a distance gains priority.
func Weight(distanceM float32) float32 { return HalfWeightM / (HalfWeightM + distanceM) }

// An Interest is the set of players and entities that are relevant to a client.
type Interest struct {
	// Players is in slot order.
	Players []Relevant
	// Entities must all be in the frame. Those nearer to Eye are sent sooner.
	Entities *EntitySet
	Eye      geom.Vec3
	// Markers is the slots of up to MaxMarkers teammates whose markers go in this snapshot.
	Markers []int
}

// An Encoder makes one client's snapshots. The zero value is ready.
//
// A snapshot always fits one datagram. What does not fit the bandwidth budget is deferred: it keeps its
// older baseline and gains priority. A full snapshot is a snapshot with no baseline, so it needs no fragments
// and no resending. Every snapshot is a full snapshot until the client has acknowledged one.
//
// The bits are:
//   - the client's slot, in a full snapshot only; its own player and their words, exactly; and whether that is in
//     or on a vehicle, and if so the vehicle, exactly;
//   - the words of the match;
//   - the markers;
//   - the slots of players that joined or left the list: a count, then the gap before each;
//   - whether there is a second baseline, and if so how much older than the first it is;
//   - the entities that left the list, each as one more than the gap before it, then a zero;
//   - for each listed player: a one and its delta, two zeros if it is deferred, or a zero,
//     a one and how many more after it are unchanged too;
//   - the entities that are new or changed, each as one more than the gap before its slot and its
//     delta, then a zero.
type Encoder struct {
	ack   sim.Tick
	acked bool
	// deferredAt is the tick of the last snapshot that deferred a player, and slots the newest frame's number of slots.
	deferredAt sim.Tick
	slots      int
	// listed has the players of the last snapshot, and waiting those whose priority is not zero.
	listed, waiting playerSet
	// ticks has the tick of each of sent, and valid a bit for each that can be a baseline.
	ticks [keptSnapshots]sim.Tick
	valid uint32
	// playerPriorities is indexed by slot. entityPriorities is sorted by slot, and has only the entities that
	// wait.
	playerPriorities [sim.MaxPlayers]float32
	entityPriorities []entityPriority
	sent             []sentSnapshot
	second           secondBaseline
}

// A sentSnapshot is what the client knows once it has decoded one snapshot.
type sentSnapshot struct {
	tick sim.Tick
	team sim.Team
	// The client has each of entities as it was at tick, unless statuses, which is sorted by slot, says otherwise.
	statuses []entityStatus
	// players has a bit for each listed player, and baselines says by slot which state of them the client has.
	// deferred has those whose state is of an earlier tick.
	players, deferred playerSet
	baselines         [sim.MaxPlayers]baseline
	// vehicle and local are the memory of the engine's fields. words has the local player's, and then the match's.
	vehicle  entityMemory
	local    playerMemory
	words    [decl.PlayerWords + decl.MatchWords]uint32
	entities EntitySet
}

type (
	playerMemory [unsafe.Offsetof(player.Words) / 4]uint32
	entityMemory [unsafe.Sizeof(entity) / 4]uint32
)

// noBaseline is the baseline of a full snapshot.
var noBaseline sentSnapshot

// Ack records that the client has decoded a snapshot, and reports whether that is the newest so far. It ignores a
// tick that was never sent.
func (e *Encoder) Ack(tick sim.Tick) bool {
	isNew := (!e.acked || tick.Since(e.ack) > 0) && e.find(tick) != nil
	if isNew {
		e.keepSecondBaseline()
		e.ack = tick
		e.acked = true
		for rest := e.valid; rest != 0; rest &= rest - 1 { // no older one will be a baseline again
			if i := bits.TrailingZeros32(rest); tick.Since(e.ticks[i]) > 0 {
				e.valid &^= 1 << i
			}
		}
	}
	return isNew
}

// Forget makes every snapshot a full snapshot until the client has acknowledged a new one.
func (e *Encoder) Forget() {
	e.acked = false
	e.valid = 0
	e.second.isSet = false
}

// allocate makes room for what a usual match needs, which keeps a steady tick from allocating.
func (e *Encoder) allocate() {
	const entities = 64
	e.entityPriorities = make([]entityPriority, 0, entities)
	e.sent = make([]sentSnapshot, keptSnapshots)
	for i := range e.sent {
		e.sent[i].statuses = make([]entityStatus, 0, entities)
	}
}

// takeFree returns the index in sent for the next snapshot. It prefers the first that is free, so that a client whose
// acks come soon keeps only a few in the processor's cache. If none is free, it gives up the oldest.
func (e *Encoder) takeFree() int {
	free := bits.TrailingZeros32(^e.valid)
	if free == keptSnapshots {
		free = 0
		for i, sent := range &e.ticks {
			if e.ticks[free].Since(sent) > 0 {
				free = i
			}
		}
		e.valid &^= 1 << free
	}
	return free
}

func (e *Encoder) find(tick sim.Tick) *sentSnapshot {
	for rest := e.valid; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros32(rest); e.ticks[i] == tick {
			return &e.sent[i]
		}
	}
	return nil
}

const (
	slotBits = 16
	// Upper bounds on the bits that listing adds to a delta: for a player on average over any list, and for each
	// entity.
	playerListingBits = 3
	entityListingBits = 27
	// closingBits is the size of the zeros that end the two lists of entities.
	closingBits = 2
	// minDeltaBits is the room that deltas get however small the budget, so that nothing starves.
	minDeltaBits = 512
	// MaxBytes is the most that a snapshot takes, whatever the game declares. It leaves room for a datagram's headers.
	MaxBytes = 1100
)

// Encode makes a snapshot of the newest frame for the player in localSlot. It returns the age of the baseline, or
// 0 for a full snapshot, and data that is valid until the cache's next use. The data fits budgetBytes, if that is at
// least Baselines.MinBudgetBytes.
func (e *Encoder) Encode(d *DeltaCache, localSlot int, interest *Interest, budgetBytes int) (baselineAge int, data []byte) {
	frame, out := d.prepare(), &d.out
	if e.sent == nil {
		e.allocate()
	}
	free := e.takeFree()
	base, next := &noBaseline, &e.sent[free]
	if acked := e.find(e.ack); e.acked && acked != nil && frame.Tick.Since(e.ack) <= MaxAge {
		base, baselineAge = acked, frame.Tick.Since(e.ack)
	}
	e.ticks[free] = frame.Tick
	e.valid |= 1 << free
	next.tick = frame.Tick
	e.slots = len(frame.Players)
	next.team = frame.Players[localSlot].Team

	if baselineAge == 0 {
		out.Bits(uint32(localSlot), slotBits)
	}
	d.writeLocal(base, next, &frame.Players[localSlot], baselineAge)
	t, markers := d.baselines.tables, interest.Markers
	if out.Len()+maxMarkersBits > t.markersEndBits() {
		markers = nil
	}
	writeMarkers(out, frame, &frame.Players[localSlot], markers)

	players := d.playersWithin(interest.Players, 8*MaxBytes-closingBits-t.progressBits()-maxSecondBaselineBits-out.Len())
	secondGapTicks := e.mergeBaselines(d, base, next)
	wantedBits := e.listPlayers(d, base, next, players)
	writeSecondBaseline(out, secondGapTicks)
	// endBits is where the deltas should end. One that is too large for that may go on to lastBits.
	reservedBits := closingBits + playerListingBits*len(players)
	budgetBytes = min(budgetBytes, MaxBytes)
	endBits := max(8*budgetBytes-reservedBits, out.Len()+minDeltaBits)
	lastBits := 8*max(budgetBytes, t.minBudgetBytes) - reservedBits
	dropBits := min((endBits-out.Len())/2, max(lastBits-out.Len()-t.progressBits(), 0)+entityListingBits)
	wantedBits += e.listEntities(d, base, next, frame.ID(localSlot), interest, out.Len()+dropBits)
	if roomBits := endBits - out.Len(); wantedBits > roomBits {
		e.prioritize(d, base, next, players, roomBits, lastBits-out.Len())
	}
	e.recordDeferred(next)
	d.writePlayers(len(players))
	e.writeEntities(d, next)
	return baselineAge, out.Bytes()
}

// writeLocal writes what the client predicts from: its own player, their vehicle, and the words of the match.
func (d *DeltaCache) writeLocal(base, next *sentSnapshot, local *sim.Player, age int) {
	own, match := &d.baselines.tables.player[toOwner], &d.baselines.tables.match
	ownBase, matchBase := own.initial, match.initial
	if base != &noBaseline {
		ownBase, matchBase = base.words[:own.words()], base.words[own.words():]
	}
	next.local = *(*playerMemory)(unsafe.Pointer(local))
	copy(next.words[:], local.Words[:own.words()])
	copy(next.words[own.words():], d.baselines.matchWords)
	next.vehicle = entityMemory{}

	ownPlayerCodec.write(&d.out, unsafe.Pointer(&base.local), local, age)
	own.writeIfChanged(&d.out, ownBase, local.Words[:])
	vehicle := d.baselines.frame.Entity(cmp.Or(local.Vehicle, local.Carrier))
	if d.out.Bool(vehicle != nil && vehicle.Kind == sim.Vehicle) {
		next.vehicle = *(*entityMemory)(unsafe.Pointer(vehicle))
		ownVehicleCodec.write(&d.out, unsafe.Pointer(&base.vehicle), vehicle, age)
	}
	match.writeIfChanged(&d.out, matchBase, d.baselines.matchWords)
}
