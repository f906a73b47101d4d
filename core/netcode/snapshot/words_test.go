package snapshot

import (
	"math"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// sendField sends a change of a field from zero to what is in words. It returns what arrives, and the size in bits.
func sendField(t *testing.T, f decl.Field, words []uint32) (got []uint32, size int) {
	t.Helper()
	f.Audience = decl.Shown
	c := newWordCodec(&decl.Layout{Fields: []decl.Field{f}, Initial: make([]uint32, 2)}, decl.Shown, false)
	quantized := make([]uint32, 2)
	c.quantize(quantized, words)
	var w bitio.Writer
	c.write(&w, c.initial, quantized)
	size = w.Len()
	r := newReader(w.Bytes(), nil)
	copy(quantized, c.initial)
	if err := c.read(&r, quantized); err != nil || r.Finish() != nil || size > c.maxBits() {
		t.Fatalf("%+v: %v, %v, %d bits", f, err, r.Finish(), size)
	}
	got = make([]uint32, 2)
	c.restore(got, quantized)
	return got, size
}

func TestFloatsAreHeldToTheirRangeAndPrecision(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range []struct{ min, max, precision, value, want float64 }{
		{0, 0, 0, nan, nan}, {0, 0, 0, -inf, -inf}, {0, 0, 0, 1.375, 1.375},
		{-1, 1, 0, 0.375, 0.375}, {-1, 1, 0, inf, 1}, {-1, 1, 0, nan, 0}, {5, 10, 0, nan, 5},
		{-1, 1, 0.25, 0.3, 0.25}, {-1, 1, 0.25, -7, -1}, {-1, 1, 0.25, -inf, -1}, {-1, 1, 0.25, nan, 0},
		{-1, 1, 0.375, 0, 0}, {-1, 1, 0.375, 1, 1}, {1, 2, 100, 1.5, 1}, {1 << 20, 1<<20 + 8, 0.5, 1<<20 + 2.625, 1<<20 + 2.5},
		{0, 0, 0.5, -100.3, -100.5}, {0, 0, 0.5, 0x1p100, 0x1p100}, {0, 0, 0.5, -0x1p100, -0x1p100}, {0, 0, 0x1p-70, 3, 3},
		{0, 0, 0.5, inf, inf}, {0, 0, 0.5, -inf, -inf}, {0, 0, 0.5, nan, nan},
	} {
		for _, width := range []decl.Type{decl.Float32, decl.Float64} {
			f := decl.Field{Type: width, Min: c.min, Max: c.max, Precision: c.precision}
			words := make([]uint32, 2)
			f.SetFloat(words, 0, c.value)
			words, _ = sendField(t, f, words)
			if got := f.Float(words, 0); got != c.want && (!math.IsNaN(got) || !math.IsNaN(c.want)) {
				t.Errorf("%+v in %d bytes arrived as %v", c, f.Bytes(), got)
			}
		}
	}
}

func TestIntegersAreHeldToTheirRangeAndSmallOnesAreCheap(t *testing.T) {
	for _, c := range []struct {
		of          decl.Type
		min, max    float64
		value, want int64
		mostBits    int
	}{
		{decl.Bool, 0, 0, 1, 1, 2},
		{decl.Int64, 0, 0, -3, -3, 13},
		{decl.Int64, 0, 0, math.MinInt64, math.MinInt64, 65},
		{decl.Int64, -8, 7, math.MaxInt64, 7, 5},
		{decl.Int64, -8, 7, math.MinInt64, -8, 5},
		{decl.Int64, 1 << 53, 1<<53 + 2, 1<<53 + 1, 1<<53 + 1, 3},
		{decl.Uint32, 0, 100, math.MaxUint32, 100, 8},
		{decl.Int8, -1000, 1000, -128, -128, 9},
		{decl.Uint8, -5, 1000, 255, 255, 9},
	} {
		f := decl.Field{Type: c.of, Min: c.min, Max: c.max}
		words := make([]uint32, 2)
		f.SetBits(words, 0, uint64(c.value))
		if words, size := sendField(t, f, words); f.Int(words, 0) != c.want || size > c.mostBits {
			t.Errorf("%+v arrived as %d, in %d bits", c, f.Int(words, 0), size)
		}
	}
}

// largestWorld's game uses every word, and shows them all. Bytes cost the most to list one by one.
func largestWorld() (*sim.World, sim.EntityKind) {
	type Full struct {
		Bytes [4 * (decl.PlayerWords - 1)]uint8 `net:"shown"`
	}
	type Cargo struct {
		Words [decl.EntityWords]uint32 `net:"shown"`
	}
	type Board struct {
		Words [decl.MatchWords]uint32 `net:"shown"`
	}
	g := game.New("largest")
	game.PlayerState[Full](g)
	game.MatchState[Board](g)
	kind := g.Kind("drone", game.Traits{Motion: game.Kinematic, Prediction: game.WhenNear, Variant: game.Variant{SizeM: geom.V(1, 1, 1)}})
	game.EntityState[Cargo](g, kind)
	return worldOf(g), kind.Number()
}

func TestTheLongestStartOfASnapshotLeavesRoomForTheRest(t *testing.T) {
	w, _ := largestWorld()
	largest := newTables(w.Declaration())
	if bits := largest.maxFixedBits() + maxPlayerListBits + minDeltaBits + closingBits; bits > 8*MaxBytes {
		t.Errorf("a snapshot can take %d bytes", bits/8)
	}
	roomBits := 8*MaxBytes - closingBits - largest.progressBits() - largest.maxFixedBits()
	if listed := new(DeltaCache).playersWithin(everyone(sim.MaxPlayers), roomBits); len(listed) < 32 {
		t.Errorf("only %d players can be listed", len(listed))
	}
}

// Every field of every player changes in every tick, the watcher rides a vehicle, and the markers are far away.
func TestTheLargestGameFitsADatagramAndNothingStarves(t *testing.T) {
	w, kind := largestWorld()
	for _, c := range []struct {
		players, budget int
		acks            bool
	}{{12, 0, true}, {12, MaxBytes, false}, {sim.MaxPlayers, MaxBytes, false}, {sim.MaxPlayers, 0, true}} {
		p := newPair(c.players, 1)
		p.baselines = NewBaselines(w)
		r := &p.random
		fill := func(words []uint32) {
			for i := range words {
				words[i] = uint32(r.Uint64())
			}
		}
		interest := Interest{Players: everyone(c.players), Entities: &EntitySet{}, Markers: []int{1, 2, 3, 4, 5, 6, 7}}
		for i := range interest.Players {
			interest.Players[i].Weight = Weight(float32(i * i))
		}
		p.frame.Entities = []sim.Entity{{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Vehicle}, {ID: sim.NewID(9000, 1), Kind: kind}}
		interest.Entities.Add(9000)
		var playerUpdates, entityUpdates int
		for range 60 {
			for slot := range c.players {
				p.replace(slot)
				fill(p.frame.Players[slot].Words[1:])
			}
			for i := range p.frame.Entities {
				e := &p.frame.Entities[i]
				e.Position = p.frame.Players[i].Feet
				e.Velocity = p.frame.Players[i].Velocity
				e.Rotation = geom.YawQuat(r.Angle())
			}
			fill(p.frame.Entities[1].Words[:])
			fill(p.frame.Words[:])
			p.frame.Players[0].Vehicle = p.frame.Entities[0].ID
			interest.Eye = p.frame.Entities[1].Position.Raised(urgentM + 1)
			p.frame.Tick++
			p.baselines.Add(&p.frame)
			age, data := p.encode(interest, c.budget)
			s, err := p.decoder.Decode(w, p.frame.Tick, age, data)
			if err != nil || len(data) > p.baselines.MinBudgetBytes() || s.Local != p.frame.Players[0] || s.Words != p.frame.Words || len(s.Markers) != MaxMarkers {
				t.Fatalf("%+v: %d bytes, %v", c, len(data), err)
			}
			before := playerUpdates + entityUpdates
			for _, remote := range s.Players {
				if remote.Fresh && remote.State.Words == p.frame.Players[remote.Slot()].Words {
					playerUpdates++
				}
			}
			if e := s.Entity(p.frame.Entities[1].ID); e != nil && *e == p.frame.Entities[1] {
				entityUpdates++
			}
			if playerUpdates+entityUpdates == before {
				t.Fatalf("%+v: a snapshot of %d bytes brought nothing", c, len(data))
			}
			if c.acks {
				p.encoder.Ack(s.Tick)
			}
		}
		if playerUpdates == 0 || entityUpdates == 0 {
			t.Errorf("%+v: %d updates of players and %d of the entity", c, playerUpdates, entityUpdates)
		}
	}
}
