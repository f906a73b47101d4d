package replay

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// A Match is what a replay says of a match, beyond what its world knows.
type Match struct {
	Mode    string
	Seed    uint64
	Teams   match.Teams
	Scoring match.Scoring
	// Sources are the mechanics that were compiled into the world's game. They must pass recording.CheckSources.
	// Spectators get them too, so a mode's source does not belong here.
	Sources []recording.Source
}

// A Header is what stays fixed through a match.
type Header struct {
	// Simulation is the sim.Version that played the match.
	Simulation int
	Mode       string
	Seed       uint64
	Started    time.Time
	TickRate   int
	MapName    string
	MapSHA256  [sha256.Size]byte
	// Rules is a TOML document.
	Rules   string
	Catalog Catalog
	Game    recording.Identity
	// Declaration is that of the Game, with the variants of this match.
	Declaration *decl.Game
	Teams       match.Teams
	Scoring     match.Scoring
}

// Duration converts a number of the match's ticks to time.
func (h *Header) Duration(ticks int) time.Duration {
	return time.Duration(ticks) * time.Second / time.Duration(h.TickRate)
}

// Opening returns the records that follow a replay's Signature: the header and the map. The map must be the world's.
func Opening(world *sim.World, packed *PackedMap, m Match, started time.Time) []Record {
	catalog, _ := json.Marshal(catalogOf(world)) // cannot fail: valid rules have no NaN or infinity
	b := flatbuffers.NewBuilder(0)
	modeName := b.CreateString(m.Mode[:min(len(m.Mode), MaxNameBytes)])
	mapName := b.CreateString(world.Level().Name())
	sum := b.CreateByteVector(packed.sum[:])
	rules := b.CreateByteString(world.Rules().TOML())
	listed := b.CreateByteString(catalog)
	declaration := b.CreateByteString(world.Declaration().JSON())
	sources := buildSources(b, m.Sources)
	schema.ReplayHeaderStart(b)
	schema.ReplayHeaderAddSimulation(b, sim.Version)
	schema.ReplayHeaderAddMode(b, modeName)
	schema.ReplayHeaderAddSeed(b, m.Seed)
	schema.ReplayHeaderAddStarted(b, started.Unix())
	schema.ReplayHeaderAddTickRate(b, sim.TickRate)
	schema.ReplayHeaderAddMapName(b, mapName)
	schema.ReplayHeaderAddMapSha256(b, sum)
	schema.ReplayHeaderAddRules(b, rules)
	schema.ReplayHeaderAddCatalog(b, listed)
	schema.ReplayHeaderAddGame(b, declaration)
	schema.ReplayHeaderAddGameHash(b, world.Declaration().Hash())
	schema.ReplayHeaderAddSources(b, sources)
	schema.ReplayHeaderAddTeams(b, byte(m.Teams.Count()))
	schema.ReplayHeaderAddKillPoints(b, int32(m.Scoring.Kill))
	schema.ReplayHeaderAddTeamKillPoints(b, int32(m.Scoring.TeamKill))
	schema.ReplayHeaderAddSuicidePoints(b, int32(m.Scoring.Suicide))
	b.Finish(schema.ReplayHeaderEnd(b))
	return []Record{prefix{kind: schema.ReplayRecordHeader}.pack(b.FinishedBytes()), packed.record}
}

func (h *Header) read(content []byte, version schema.ReplayVersion) (err error) {
	defer schema.Guard(&err)
	var t schema.ReplayHeader
	t.Init(schema.Root(content))
	name := func(text []byte) string { return wire.Printable(string(text[:min(len(text), MaxNameBytes)])) }
	const maxTickRate, year9999 = 1000, 253402214400
	*h = Header{
		Simulation: int(t.Simulation()), Mode: name(t.Mode()), Seed: t.Seed(), Started: time.Unix(min(max(t.Started(), 0), year9999), 0).UTC(),
		TickRate: int(t.TickRate()), MapName: name(t.MapName()), Rules: string(t.Rules()),
	}
	copy(h.MapSHA256[:], t.MapSha256Bytes())
	if h.TickRate < 1 || h.TickRate > maxTickRate {
		return fmt.Errorf("it has %d ticks a second; the limits are 1 and %d", h.TickRate, maxTickRate)
	}
	if err := json.Unmarshal(t.Catalog(), &h.Catalog); err != nil {
		return fmt.Errorf("its catalog: %w", err)
	}
	if err := h.Catalog.check(); err != nil {
		return err
	}
	if version == schema.ReplayVersionFirst {
		h.assumeFirstGame()
		return nil
	}
	h.Teams = match.TeamsOf(int(t.Teams()))
	h.Scoring = match.Scoring{Kill: int(t.KillPoints()), TeamKill: int(t.TeamKillPoints()), Suicide: int(t.SuicidePoints())}
	return cmp.Or(h.Teams.Check(), h.Scoring.Check(), h.readGame(&t))
}
