// Package sim is the deterministic simulation that the server and every client share. It owns the frame, the systems
// that advance it, and lag compensation. It knows no network, clock or engine.
//
// The next frame is World.Advance of the current frame and that tick's inputs and commands, and nothing else changes a
// frame. The result has the same bits on every platform and for any number of workers.
package sim

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// MaxPlayers is how many player slots a frame can have. It costs only those in use.
	MaxPlayers = 512
	// DefaultPlayers is the size of match that the rules and the built-in maps are made for.
	DefaultPlayers = 128
)

// An ID names a player or an entity: its slot, and which occupant of that slot it is. Zero names none.
type ID uint32

// NewID returns the id of a slot's occupant, for a generation of at least one.
func NewID(slot int, generation uint16) ID { return ID(generation)<<16 | ID(uint16(slot)) }

// Slot returns the entity's index in a frame.
func (id ID) Slot() int { return int(uint16(id)) }

// Generation tells the entity from earlier occupants of its slot.
func (id ID) Generation() uint16 { return uint16(id >> 16) }

// A Frame is the whole state of a match at one tick. Its slices hold plain values, and grow as
// needed, so a copy costs only what the match uses. Use CopyFrom, as assignment
// would share them.
type Frame struct {
	Tick Tick
	// Age is how many ticks the match has run.
	Age uint32
	// spawnCount counts the entity slots assigned so far. The column tags here are the names that replays store.
	spawnCount uint32 `column:"Births"`
	// partial marks a client's prediction, which holds only what is near its player. Nothing takes damage in one, as
	// only the server decides that.
	partial bool `column:"Partial"`
	// Players is indexed by slot. Entities is in slot order, with no gaps.
	Players  []Player
	Entities []Entity
	// Words holds the game's own state of the match.
	Words [decl.MatchWords]uint32
	// playerIDs has, in a prediction, the id of each of Players. A prediction has no empty slots, so its players are
	// not at the slots of their ids.
	playerIDs []ID `column:"-"`
	// rounds are the bullets in flight, oldest first. A prediction has none.
	rounds []Round
	// These are the pose histories for lag compensation, and the recent values of spawnCount. They are part of the
	// frame so that Advance depends on nothing but that one frame.
	playerHistories   []poseHistory                `column:"trails"`
	vehicleHistories  []entityHistory[vehiclePose] `column:"ruts"`
	moverHistories    []entityHistory[moverPose]   `column:"phases"`
	turretHistories   []entityHistory[turretAims]
	spawnCountHistory [poseHistoryTicks]uint32 `column:"births"`
}

// CopyFrom makes f equal to other, reusing f's memory.
func (f *Frame) CopyFrom(other *Frame) {
	f.Tick = other.Tick
	f.Age = other.Age
	f.spawnCount = other.spawnCount
	f.partial = other.partial
	f.Words = other.Words
	f.playerIDs = append(f.playerIDs[:0], other.playerIDs...)
	f.Entities = append(f.Entities[:0], other.Entities...)
	f.Players = append(f.Players[:0], other.Players...)
	f.rounds = append(f.rounds[:0], other.rounds...)
	f.playerHistories = append(f.playerHistories[:0], other.playerHistories...)
	f.spawnCountHistory = other.spawnCountHistory
	f.vehicleHistories = append(f.vehicleHistories[:0], other.vehicleHistories...)
	f.moverHistories = append(f.moverHistories[:0], other.moverHistories...)
	f.turretHistories = append(f.turretHistories[:0], other.turretHistories...)
}

// ID returns the id of the player at an index of Players.
func (f *Frame) ID(slot int) ID {
	if slot < len(f.playerIDs) {
		return f.playerIDs[slot]
	}
	return NewID(slot, f.Players[slot].Generation)
}

// slotOf returns a player's index in Players, or -1.
func (f *Frame) slotOf(id ID) int {
	slot := id.Slot()
	if len(f.playerIDs) > 0 {
		slot = slices.Index(f.playerIDs, id)
	}
	if slot < 0 || slot >= len(f.Players) || !f.Players[slot].Present() || f.ID(slot) != id {
		return -1
	}
	return slot
}

// Player returns the player with an id, or nil if they are not in this frame.
func (f *Frame) Player(id ID) *Player {
	if slot := f.slotOf(id); slot >= 0 {
		return &f.Players[slot]
	}
	return nil
}

// Hash covers every bit of the frame.
func (f *Frame) Hash() uint64 {
	var header [13]byte
	binary.LittleEndian.PutUint32(header[:], uint32(f.Tick))
	binary.LittleEndian.PutUint32(header[4:], f.Age)
	binary.LittleEndian.PutUint32(header[8:], f.spawnCount)
	if f.partial {
		header[12] = 1
	}
	var digest xxhash.Digest
	digest.Reset()
	for _, part := range [...][]byte{
		header[:], bytesOf(f.Players), bytesOf(f.Entities), bytesOf(f.playerHistories), bytesOf(f.vehicleHistories), bytesOf(f.moverHistories), bytesOf(f.spawnCountHistory[:]),
		bytesOf(f.Words[:]), bytesOf(f.playerIDs), bytesOf(f.rounds), bytesOf(f.turretHistories),
	} {
		_, _ = digest.Write(part) // cannot fail
	}
	return digest.Sum64()
}

// bytesOf returns raw memory. That is the same on every supported platform, as all are little-endian.
func bytesOf[T any](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}
