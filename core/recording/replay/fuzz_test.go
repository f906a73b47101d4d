package replay

import (
	"bytes"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// watch plays a replay from a tick, and checks the invariants that drawing relies on.
func watch(t *testing.T, r *Reader, from int) {
	c, err := r.Seek(from)
	if err != nil {
		return
	}
	look := func(*Update) {
		older, newer := c.Snapshots()
		if older.Tick > c.Tick() || newer.Tick < older.Tick {
			t.Fatalf("tick %d lies between the snapshots of %d and %d", c.Tick(), older.Tick, newer.Tick)
		}
		for _, p := range slices.Concat(older.Players, newer.Players) {
			if int(p.Weapon) >= len(r.Catalog.Weapons) || int(p.State.Loadout) >= len(r.Catalog.Loadouts) || p.ID.Slot() >= sim.MaxPlayers {
				t.Fatalf("a segment was let through with %+v", p)
			}
		}
	}
	look(nil)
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
	} else if done, err := r.Verify(0); err != nil || done.Last != 18 {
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
		verify := r.Verify
		if bytes.HasPrefix(file, honest[:opening]) { // making the same world again would take most of the time
			verify = func(from int) (Verified, error) { return r.verifyIn(world, from) }
		}
		if done, _ := verify(0); done.Last > r.Last() {
			t.Fatalf("verified %+v of %d ticks", done, r.Last())
		}
	})
}
