package snapshot

import (
	"errors"
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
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
	// Local is exact, but for the game's fields that only the server knows, which are zero.
	Local sim.Player
	// Words has the shown fields of the match.
	Words [decl.MatchWords]uint32
	// Vehicle is the exact state of the vehicle that Local is in or on. Its ID is zero if there is none.
	Vehicle sim.Entity
	// Players and Entities are in slot order.
	Players  []RemotePlayer
	Entities []Entity
	Markers  []Marker
	// Moving counts the remote players and vehicles that moved since their baseline, and MovingBits is the size of
	// their deltas. Both are statistics.
	Moving, MovingBits int
	// indexBySlot has each listed player's index in Players. The entries of other slots mean nothing.
	indexBySlot [sim.MaxPlayers]uint16
	// matchWords and playerWords are quantized words, kept as baselines. playerWords is laid out by slot.
	matchWords  [decl.MatchWords]uint32
	playerWords []uint32
}

// Player returns the remote player in a slot, or nil.
func (s *Snapshot) Player(slot int) *RemotePlayer {
	if slot >= len(s.indexBySlot) { // an entity's id has a higher slot
		return nil
	}
	if at := int(s.indexBySlot[slot]); at < len(s.Players) && s.Players[at].Slot() == slot {
		return &s.Players[at]
	}
	return nil
}

// MatchWords returns Words, so that a game's state of the match can be read from a snapshot.
func (s *Snapshot) MatchWords() *[decl.MatchWords]uint32 { return &s.Words }

// Entity returns the entity with an id, or nil.
func (s *Snapshot) Entity(id sim.ID) *sim.Entity {
	if at, listed := s.searchEntity(id.Slot()); listed && s.Entities[at].State.ID == id {
		return &s.Entities[at].State
	}
	return nil
}

// A slotVersion identifies the state of a slot that the client holds.
type slotVersion struct {
	slot uint16
	// generation is zero until the client has a state for the slot. tick is when that state was true.
	generation uint16
	tick       sim.Tick
}

// age returns how many ticks old the state is, or 0 if it cannot serve as a baseline.
func (e slotVersion) age(now sim.Tick) int {
	if age := now.Since(e.tick); e.generation != 0 && age >= 0 && age <= MaxAge {
		return age
	}
	return 0
}

// maxGapTicks is the longest gap between two held snapshots. After a longer one the older are dropped, because
// ticks wrap and could no longer be ordered.
const maxGapTicks = 1 << 16

// A Decoder holds one client's recent snapshots. The zero value is ready.
type Decoder struct {
	// Usage, if it is set, is told where the bits of each snapshot went.
	Usage *Usage

	tables    *tables
	snapshots []*Snapshot
	spare     *Snapshot
}

// Snapshots returns the held snapshots, oldest first. They are valid until the next Decode.
func (d *Decoder) Snapshots() []*Snapshot { return d.snapshots }

// Snapshot returns the snapshot of a tick, or nil.
func (d *Decoder) Snapshot(tick sim.Tick) *Snapshot {
	if at, held := d.search(tick); held {
		return d.snapshots[at]
	}
	return nil
}

// Decode reads what Encoder.Encode wrote. Snapshots may come in any order. After an error nothing
// has changed, except that the snapshots of a world with another declaration are always dropped.
func (d *Decoder) Decode(world *sim.World, tick sim.Tick, baselineAge int, data []byte) (*Snapshot, error) {
	if d.tables == nil || d.tables.declaration != world.Declaration() {
		*d = Decoder{Usage: d.Usage, tables: newTables(world.Declaration())}
	}
	at, repeat := d.search(tick)
	ahead := 0
	if len(d.snapshots) > 0 {
		ahead = tick.Since(d.snapshots[len(d.snapshots)-1].Tick)
	}
	if ahead <= maxGapTicks && (repeat || at == 0 && len(d.snapshots) == keptSnapshots || ahead < -maxGapTicks) {
		return nil, ErrStale
	}
	r, base := newReader(data, d.Usage), &Snapshot{}
	if baselineAge == 0 {
		base.LocalSlot = int(r.Bits(slotBits))
		copy(base.Local.Words[:], d.tables.player[toOwner].initial)
		copy(base.matchWords[:], d.tables.match.initial)
	} else if i, held := d.search(tick.Add(-baselineAge)); held && uint(baselineAge) <= MaxAge {
		base = d.snapshots[i]
	} else {
		return nil, ErrNoBaseline
	}
	if d.spare == nil {
		d.spare = &Snapshot{}
	}
	next := d.spare
	*next = Snapshot{
		Tick: tick, LocalSlot: base.LocalSlot, Local: base.Local, Players: next.Players[:0], Entities: next.Entities[:0], Markers: next.Markers[:0],
		matchWords: base.matchWords, playerWords: append(next.playerWords[:0], base.playerWords...),
	}
	if err := d.read(&r, next, world, base, baselineAge); err != nil {
		return nil, err
	}
	if ahead > maxGapTicks {
		d.snapshots = d.snapshots[:0]
		at = 0
	}
	if at > 0 {
		base = d.snapshots[at-1]
	}
	next.extrapolate(d.tables, world, base.Entities)
	next.placeInSeats(world)
	d.snapshots = slices.Insert(d.snapshots, at, next)
	d.spare = nil
	if len(d.snapshots) > keptSnapshots {
		d.spare = d.snapshots[0]
		d.snapshots = slices.Delete(d.snapshots, 0, 1)
	}
	return next, nil
}

func (d *Decoder) search(tick sim.Tick) (int, bool) {
	return slices.BinarySearchFunc(d.snapshots, tick, func(s *Snapshot, t sim.Tick) int { return s.Tick.Since(t) })
}

func (d *Decoder) read(r *reader, s *Snapshot, world *sim.World, base *Snapshot, age int) error {
	t := d.tables
	if err := ownPlayerCodec.read(r, &base.Local, &s.Local, age); err != nil {
		return err
	}
	if err := t.player[toOwner].readIfChanged(r, s.Local.Words[:]); err != nil {
		return err
	}
	if s.LocalSlot >= sim.MaxPlayers || !sim.Internal.ValidPlayer(world, &s.Local) {
		return errImpossible
	}
	r.begin(OwnVehicle)
	if r.Bool() {
		s.Vehicle = base.Vehicle
		if err := ownVehicleCodec.read(r, &base.Vehicle, &s.Vehicle, age); err != nil {
			return err
		}
		if s.Vehicle.Kind != sim.Vehicle || s.Vehicle.ID.IsPlayer() || !sim.Internal.ValidEntity(world, &s.Vehicle) {
			return errImpossible
		}
	}
	r.begin(Match)
	if err := t.match.readIfChanged(r, s.matchWords[:]); err != nil {
		return err
	}
	t.match.restore(s.Words[:], s.matchWords[:])
	r.begin(Markers)
	if err := s.readMarkers(r); err != nil {
		return err
	}
	r.begin(Lists)
	if err := s.readPlayerList(r, base.Players); err != nil {
		return err
	}
	if err := d.readSecondBaseline(r, s, base); err != nil {
		return err
	}
	if err := s.readEntityList(r, base.Entities); err != nil {
		return err
	}
	r.begin(OtherPlayers)
	if err := s.readPlayers(r, t, world); err != nil {
		return err
	}
	r.begin(Lists)
	if err := s.readEntities(r, t, world); err != nil {
		return err
	}
	return r.finish()
}
