package snapshot

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// Baselines holds the recent frames of one match, quantized once for all clients, for deltas to be made against.
type Baselines struct {
	tables *tables
	frame  *sim.Frame
	// past is a ring buffer. It is longer than MaxAge, and a power of two so that it stays in order when added
	// wraps.
	past [64]tickStates
	// added counts the frames so far.
	added uint64

	// matchWords is the quantized words of the match.
	matchWords []uint32

	// players is indexed by slot.
	players [sim.MaxPlayers]playerSummary
	// lastWords has each player's words of the previous frame, laid out like tickStates.words but not quantized.
	lastWords []uint32
	// rareSources is by slot, for the newest frame.
	rareSources []rareSources
	// seated is scratch space for a player in a vehicle.
	seated sim.Player

	// summaries and records are indexed by slot, less sim.FirstEntitySlot.
	summaries []entitySummary
	records   []entityRecord
	// recentlyChanged has every entity that changed in the last MaxAge ticks, and may have older ones.
	recentlyChanged EntitySet
}

// A playerSummary has a player's team, and counts for how many ticks their quantized state has stayed the same. The
// counts stop at MaxAge.
type playerSummary struct {
	team sim.Team
	// rareTicks is for the rare columns.
	rareTicks uint8
	// wordTicks is for the words, and ticks for the words and all columns. Both are by audience, so that a change
	// which a client may not know has no effect on its snapshots.
	wordTicks, ticks [toOwner]uint8
}

// tickStates is the baselines of one tick.
type tickStates struct {
	players []state
	// words has the quantized words that teammates may know, for one player after another.
	words []uint32
	// changes has the entities that changed in this tick, in slot order, as they were before it.
	changes []entityRecord
}

// NewBaselines returns the baselines of a match in a world, with no frames yet.
func NewBaselines(world *sim.World) *Baselines {
	t := newTables(world.Declaration())
	// A match goes through all of the entities' slots, so what is kept for each would otherwise grow for minutes.
	b := &Baselines{
		tables: t, matchWords: make([]uint32, t.match.words()),
		summaries: make([]entitySummary, sim.EntitySlots), records: make([]entityRecord, sim.EntitySlots),
	}
	const usualChanges = 32
	for i := range b.past {
		b.past[i].changes = make([]entityRecord, 0, usualChanges)
	}
	return b
}

// MinBudgetBytes returns the budget that holds any snapshot of this game: the longest start and list of players, and
// room for the largest player or entity. It is at most MaxBytes.
func (b *Baselines) MinBudgetBytes() int { return b.tables.minBudgetBytes }

// Add takes the newest frame, from which snapshots are then made. Every frame must be added, in order, and must
// not change until the next is.
func (b *Baselines) Add(frame *sim.Frame) {
	b.frame = frame
	b.added++
	b.tables.match.quantize(b.matchWords, frame.Words[:])
	b.addPlayers(b.ago(0), b.ago(1))
	b.addEntities(b.ago(0))
}

func (b *Baselines) ago(age int) *tickStates {
	return &b.past[(b.added-uint64(age))%uint64(len(b.past))]
}

// wordsOf returns one player's share of tickStates.words.
func (t *tables) wordsOf(all []uint32, slot int) []uint32 {
	count := t.player[toTeam].words()
	return all[slot*count:][:count]
}

func (b *Baselines) addPlayers(now, before *tickStates) {
	count := len(b.frame.Players)
	words := count * b.tables.player[toTeam].words()
	now.players = slices.Grow(now.players[:0], count)[:count]
	now.words = slices.Grow(now.words[:0], words)[:words]
	copy(now.words, before.words)
	b.lastWords = grown(b.lastWords, words)
	b.rareSources = grown(b.rareSources, count)
	for slot := range now.players {
		p := &b.frame.Players[slot]
		summary := &b.players[slot]
		isNew := slot >= len(before.players)
		summary.team = p.Team
		for to := range summary.wordTicks {
			summary.wordTicks[to] = min(summary.wordTicks[to]+1, MaxAge)
		}
		if isNew || b.tables.player[toTeam].differ(p.Words[:], b.tables.wordsOf(b.lastWords, slot)) {
			b.addPlayerWords(slot, isNew)
		}

		if p.Vehicle != 0 { // the client derives these two from the vehicle
			b.seated = *p
			p = &b.seated
			b.seated.Feet = geom.Vec3{}
			b.seated.Velocity = geom.Vec3{}
		}
		is := &now.players[slot]
		if isNew {
			*is = zeroState
			b.rareSources[slot] = rareSources{}
		} else {
			*is = before.players[slot]
		}
		playerCodec.requantize(is, &b.rareSources[slot], p)
		switch rare := playerCodec.rare; {
		case isNew || !slices.Equal(is[:rare], before.players[slot][:rare]):
			summary.rareTicks = 0
			clear(summary.ticks[:])
		case *is != before.players[slot]:
			summary.rareTicks = min(summary.rareTicks+1, MaxAge)
			clear(summary.ticks[:])
		default:
			summary.rareTicks = min(summary.rareTicks+1, MaxAge)
			for to, ticks := range summary.ticks {
				summary.ticks[to] = min(ticks+1, summary.wordTicks[to])
			}
		}
	}
}

// addPlayerWords quantizes the words of a player whose slot is new, or who has changed them.
func (b *Baselines) addPlayerWords(slot int, isNew bool) {
	t := b.tables
	words := b.frame.Players[slot].Words[:]
	quantized := t.wordsOf(b.ago(0).words, slot)
	copy(t.wordsOf(b.lastWords, slot), words)
	t.player[toTeam].quantize(quantized, words)
	for to := range toOwner {
		if isNew || t.player[to].differ(quantized, t.wordsOf(b.ago(1).words, slot)) {
			b.players[slot].wordTicks[to] = 0
		}
	}
}

// grown pads a slice with zeros to at least a length.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(length-len(s), 0))...) }
