package snapshot

import (
	"math/bits"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// An audience is what a client is to a player or an entity. Each is told all that the ones before it are.
type audience uint8

const (
	toAll audience = iota
	toTeam
	toOwner

	audiences
)

// tables is how the snapshots of one match are coded: the engine's fixed columns, and the words that the game's
// declaration adds to them. It never changes once it is built.
type tables struct {
	declaration *decl.Game
	// player is by audience. The owner's is exact.
	player [audiences]wordCodec
	match  wordCodec
	kinds  [decl.MaxKinds]kindTable
	// kindBits is the width of the first number in an entity's delta: its kind if it is sent whole, or else zero.
	kindBits int
	// hasTeamFields says that teammates are told more of a player than others are.
	hasTeamFields bool
	// largestDeltaBits is the size of the longest delta of a remote player or an entity.
	largestDeltaBits int
	minBudgetBytes   int
}

// A kindTable is how the entities of one kind are coded.
type kindTable struct {
	traits *decl.Kind
	// columns has the quantized columns. They are those of every format that is not exact.
	columns *codec[sim.Entity]
	// byAudience is false for the engine's kinds, which all clients get in the format toAll.
	byAudience bool
	// hidesOwner is set for projectiles. Their format toAll has no Owner, and toTeam, which differs in nothing else, is
	// for the clients that know of the owner at the time when the projectile is sent.
	hidesOwner bool
	// hasTimer says that a format has the Timer, and hasWords that the kind keeps state in its Words.
	hasTimer, hasWords, extrapolated bool
	formats                          [audiences]entityFormat
}

// An entityFormat is what one audience is told of the entities of one kind.
type entityFormat struct {
	columns *codec[sim.Entity]
	words   wordCodec
	// exact is set for the clients that predict the entity.
	exact bool
	// timed is set if a delta depends on how old its baseline is, as positions are then predicted from velocities.
	timed bool
	// hiddenOwner is the index of the column of the Owner if this audience gets a zero in it, or else -1.
	hiddenOwner int
	maxBits     int
}

func newTables(game *decl.Game) *tables {
	t := &tables{
		declaration: game,
		player: [...]wordCodec{
			toAll:   newWordCodec(&game.Player, decl.Shown, false),
			toTeam:  newWordCodec(&game.Player, decl.Team, false),
			toOwner: newWordCodec(&game.Player, decl.Owner, true),
		},
		match:    newWordCodec(&game.Match, decl.Shown, false),
		kindBits: bits.Len(uint(len(game.Kinds) - 1)),
	}
	t.hasTeamFields = len(t.player[toTeam].parts) > len(t.player[toAll].parts)
	t.largestDeltaBits = 1 + playerCodec.maxBits() + t.player[toTeam].maxBits()
	for number := range game.Kinds {
		if traits := &game.Kinds[number]; traits.Exists() {
			t.kinds[number] = newKindTable(traits, t.kindBits)
			for _, format := range t.kinds[number].formats {
				t.largestDeltaBits = max(t.largestDeltaBits, format.maxBits)
			}
		}
	}
	t.minBudgetBytes = min((t.maxFixedBits()+maxPlayerListBits+max(minDeltaBits, t.progressBits())+closingBits+7)/8, MaxBytes)
	return t
}

// maxFixedBits is the longest that the start of a snapshot can be. Nothing in that part can be deferred but the
// markers.
func (t *tables) maxFixedBits() int {
	own := slotBits + ownPlayerCodec.maxBits() + 1 + t.player[toOwner].maxBits()
	vehicle := 1 + ownVehicleCodec.maxBits()
	local := own + vehicle + 1 + t.match.maxBits()
	return max(local+markerCountBits, min(local+maxMarkersBits, t.markersEndBits()))
}

// markersEndBits is how far into a snapshot the markers may reach. It leaves room for progress, and to list 32 players.
// Only a game with nearly the most state can come so far.
func (t *tables) markersEndBits() int {
	const listBits = 416
	return 8*MaxBytes - closingBits - t.progressBits() - listBits
}

// progressBits is the room in which a snapshot can drop one entity, and send any one player or entity.
func (t *tables) progressBits() int { return t.largestDeltaBits + 2*entityListingBits }

func newKindTable(traits *decl.Kind, kindBits int) kindTable {
	k := kindTable{
		traits:       traits,
		columns:      &entityCodecs[classOf(traits)],
		byAudience:   !traits.Engine,
		hidesOwner:   traits.Motion == decl.Fused,
		hasTimer:     traits.Extrapolated() || !traits.Engine && traits.Prediction != decl.Unpredicted,
		hasWords:     traits.State.Words() > 0 || classOf(traits) == vehicleClass,
		extrapolated: traits.Extrapolated(),
	}
	for to, knows := range [audiences]decl.Audience{toAll: decl.Shown, toTeam: decl.Team, toOwner: decl.Owner} {
		format := entityFormat{columns: k.columns, timed: traits.Interpolated(), hiddenOwner: -1}
		// Any client may come near enough to predict a WhenNear entity, so all of them get it exactly.
		if k.byAudience && (traits.Prediction == decl.WhenNear || traits.Prediction == decl.ByOwner && knows == decl.Owner) {
			format.columns = &entityCodecs[predictedClass]
			format.exact = true
			format.timed = false
		}
		// An enemy is told the Owner only to predict an entity that is no secret.
		if (k.byAudience || k.hidesOwner) && knows == decl.Shown && (!format.exact || traits.Visibility != decl.Public) {
			format.hiddenOwner = indexOf(format.columns.columns, "owner")
		}
		format.words = newWordCodec(&traits.State, knows, format.exact || knows == decl.Owner)
		format.maxBits = kindBits + maxAudienceBits + format.columns.maxBits() + format.words.maxBits()
		k.formats[to] = format
	}
	return k
}

func classOf(traits *decl.Kind) class {
	switch {
	case traits.Motion == decl.Fused:
		return projectileClass
	case traits.Motion == decl.Wheeled:
		return vehicleClass
	case traits.Motion == decl.OnPath:
		return moverClass
	case traits.Engine:
		return destructibleClass
	case traits.Motion == decl.Static:
		return staticClass
	}
	return movingClass
}

// countsDown reports whether an entity is predicted and has a lifetime. Its column timer then holds the tick at which
// that ends, which does not change as the Timer counts down.
func (k *kindTable) countsDown(e *sim.Entity) bool {
	return k.hasTimer && int(e.Variant) < len(k.traits.Variants) && k.traits.Variants[e.Variant].LifetimeS > 0
}

// A viewer is the player whom a snapshot is for.
type viewer struct {
	id   sim.ID
	team sim.Team
}

// audienceOf returns what the viewer is to an entity of a kind, with an owner and a team.
func (v viewer) audienceOf(k *kindTable, owner sim.ID, team sim.Team) audience {
	switch {
	case !k.byAudience:
	case owner == v.id:
		return toOwner
	case team.Allied(v.team):
		return toTeam
	}
	return toAll
}
