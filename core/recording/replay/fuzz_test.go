package replay

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// readFields does with words what drawing does, and would panic on a layout that does not fit them.
func readFields(l *decl.Layout, words []uint32) {
	l.Blend(slices.Clone(words), make([]uint32, len(words)), 0.5)
	for i := range l.Fields {
		for part := range l.Fields[i].Parts() {
			l.Fields[i].Int(words, part)
		}
	}
}

// watch plays a replay from a tick, and checks the invariants that drawing relies on.
func watch(t *testing.T, r *Reader, from int) {
	c, err := r.Seek(from)
	if err != nil {
		return
	}
	look := func(m *Update) {
		older, newer := c.Snapshots()
		if older.Tick > c.Tick() || newer.Tick < older.Tick {
			t.Fatalf("tick %d lies between the snapshots of %d and %d", c.Tick(), older.Tick, newer.Tick)
		}
		readFields(&r.Declaration.Match, older.Words[:])
		for _, e := range older.Entities {
			if kinds := r.Declaration.Kinds; int(e.Kind) < len(kinds) {
				readFields(&kinds[e.Kind].State, e.Words[:])
			}
		}
		for _, e := range m.Events {
			if declared := r.Declaration.Event(uint8(e.Kind)); declared != nil {
				readFields(&declared.Arguments, e.Words[:])
			}
		}
		for _, p := range slices.Concat(older.Players, newer.Players) {
			readFields(&r.Declaration.Player, p.State.Words[:])
			if int(p.Weapon) >= len(r.Catalog.Weapons) || int(p.State.Loadout) >= len(r.Catalog.Loadouts) || p.ID.Slot() >= sim.MaxPlayers {
				t.Fatalf("a segment was let through with %+v", p)
			}
		}
	}
	look(&Update{})
	if err := c.Advance(r.Last(), look); err == nil && c.Tick() != r.Last() {
		t.Fatalf("play stopped at tick %d of %d", c.Tick(), r.Last())
	}
}

// Checksums catch accidental damage. This tests a replay that was forged to pass them.
func FuzzAForgedReplayIsRefusedOrSafeToPlay(f *testing.F) {
	pieces, world := piecesOf(f, skirmish(f)), smallWorld(f)
	honest := forge(pieces, nil)
	opening := len(forge(pieces[:2], nil))
	if r, err := Open(bytes.NewReader(honest), int64(len(honest))); err != nil {
		f.Fatal(err)
	} else if done, err := r.Verify(recording.BuildOf(samplegame.Game), 0); err != nil || done.Last != 18 {
		f.Fatalf("with no edit it verifies %+v: %v", done, err)
	}
	for random := range geom.Random(100) {
		edits := make([]byte, editBytes)
		for i := range edits {
			edits[i] = byte(random.Below(256))
		}
		f.Add(edits, uint16(random.Below(len(honest))))
	}
	f.Fuzz(func(t *testing.T, edits []byte, held uint16) {
		// It comes in two parts, as to a spectator.
		file := forge(pieces, edits[:min(len(edits), 6*editBytes)])
		r, err := Open(bytes.NewReader(file), int64(max(len(file)-int(held), 0)))
		if err != nil {
			if r, err = Open(bytes.NewReader(file), int64(len(file))); err != nil {
				return
			}
		}
		watch(t, r, r.Last())
		r.Grow(int64(len(file)))
		watch(t, r, r.First())
		verify := func(from int) (Verified, error) { return r.Verify(recording.BuildOf(samplegame.Game), from) }
		if bytes.HasPrefix(file, honest[:opening]) { // making the same world again would take most of the time
			verify = func(from int) (Verified, error) { return r.verifyIn(world, from) }
		}
		if done, _ := verify(0); done.Last > r.Last() {
			t.Fatalf("verified %+v of %d ticks", done, r.Last())
		}
	})
}

// withGame returns a header with another declaration and other sources. Its hash stays that of the sample game.
func withGame(honest piece, declaration []byte, sources []recording.Source) piece {
	var old schema.ReplayHeader
	old.Init(schema.Root(honest.content))
	b := flatbuffers.NewBuilder(0)
	catalog := b.CreateByteString(old.Catalog())
	rules := b.CreateByteString(old.Rules())
	sum := b.CreateByteVector(old.MapSha256Bytes())
	game := b.CreateByteString(declaration)
	files := buildSources(b, sources)
	schema.ReplayHeaderStart(b)
	schema.ReplayHeaderAddSimulation(b, sim.Version)
	schema.ReplayHeaderAddTickRate(b, sim.TickRate)
	schema.ReplayHeaderAddSeed(b, old.Seed())
	schema.ReplayHeaderAddCatalog(b, catalog)
	schema.ReplayHeaderAddRules(b, rules)
	schema.ReplayHeaderAddMapSha256(b, sum)
	schema.ReplayHeaderAddGame(b, game)
	schema.ReplayHeaderAddGameHash(b, old.GameHash())
	schema.ReplayHeaderAddSources(b, files)
	b.Finish(schema.ReplayHeaderEnd(b))
	honest.content = b.FinishedBytes()
	honest.unpacked = int64(len(honest.content))
	return honest
}

// Each seed but the first has one number of an honest declaration replaced.
func FuzzAnyDeclarationIsRefusedOrSafeToPlay(f *testing.F) {
	pieces, world := piecesOf(f, skirmish(f)), smallWorld(f)
	honest := world.Declaration().JSON()
	f.Add(honest)
	lies := []string{"0", "1", "3", "17", "255", "-4", "4096", "9223372036854775807", "1e300"}
	for i, at := range regexp.MustCompile(`\d+`).FindAllIndex(honest, -1) {
		f.Add(slices.Concat(honest[:at[0]], []byte(lies[i%len(lies)]), honest[at[1]:]))
	}
	f.Fuzz(func(t *testing.T, declaration []byte) {
		file := forge(append([]piece{withGame(pieces[0], declaration, nil)}, pieces[1:]...), nil)
		r, err := Open(bytes.NewReader(file), int64(len(file)))
		if err == nil {
			watch(t, r, 0)
			_, err = r.verifyIn(world, 0)
		}
		if err != nil && bytes.Equal(declaration, honest) {
			t.Fatal(err)
		}
	})
}

func TestSourcesPastTheirLimitsAreRefused(t *testing.T) {
	pieces := piecesOf(t, skirmish(t))
	for want, sources := range map[string][]recording.Source{
		"within the game's folder":   {{Path: "../../.bashrc"}},
		"twice":                      {{Path: "a.gd"}, {Path: "a.gd"}},
		"not UTF-8":                  {{Path: "a.gd", Text: "\xff"}},
		"the limit is 1024":          make([]recording.Source, 2*recording.MaxSources),
		"the limit of 8388608 bytes": {{Path: "a.gd", Text: strings.Repeat("#", recording.MaxSourceBytes+1)}},
	} {
		file := forge(append([]piece{withGame(pieces[0], samplegame.Game.Declaration().JSON(), sources)}, pieces[1:]...), nil)
		if _, err := Open(bytes.NewReader(file), int64(len(file))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
