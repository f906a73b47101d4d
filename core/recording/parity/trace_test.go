package parity

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// floorFile returns the path of a small map.
func floorFile(t testing.TB) string {
	t.Helper()
	var s scene.Scene
	s.Floor(200, 200)
	l, err := s.Bake(t).WithSpawns([]level.Spawn{{}})
	path := filepath.Join(t.TempDir(), "floor.smap")
	if err = errors.Join(err, os.WriteFile(path, l.Encode(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// recorded has the writer, and what it was given and made.
type recorded struct {
	*Writer
	file     []byte
	inputs   []sim.Input
	commands []sim.Command
	hashes   []uint64
}

// record has three players give random inputs, across the wrap of the tick counter.
func record(t testing.TB, nameOrPath string, ticks int) recorded {
	t.Helper()
	const slots = 3
	w, err := NewWriter(Match{Map: nameOrPath, Rules: rules.Default(), Seed: 7, FirstTick: math.MaxUint32 - 2, Slots: slots})
	if err != nil {
		t.Fatal(err)
	}
	k, random := recorded{Writer: w}, geom.Random(1)
	for tick := range ticks {
		var inputs []sim.Input
		var commands []sim.Command
		for slot := range slots {
			inputs = append(inputs, sim.Input{
				Buttons: sim.Buttons(random.Uint64()) & sim.AllButtons, Right: int8(random.Uint64()), Forward: -100,
				Yaw: geom.Angle(tick * 900), Pitch: random.Angle(), ViewTime: sim.ViewTime{Age: uint8(slot)},
			})
			if id := sim.NewID(slot, 1); tick%100 == slot {
				commands = append(commands, sim.Command{Kind: sim.Join, Player: id, Team: sim.TeamA},
					sim.Command{Kind: sim.Spawn, Player: id, Feet: geom.V(random.Between(-9, 9), 1, 0)})
			}
		}
		step := w.Advance(inputs, commands)
		k.inputs = append(k.inputs, step.Inputs...)
		k.commands = append(k.commands, commands...)
		k.hashes = append(k.hashes, step.Hash())
	}
	k.file, err = w.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// withHeader returns the file with its header changed, and every checksum right.
func (k recorded) withHeader(t *testing.T, change func(*header)) []byte {
	t.Helper()
	h := k.header
	change(&h)
	text, err := json.Marshal(h)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(k.file[:len(magic)+1], k.section(text), k.section(k.mapFile), k.blocks)
}

func play(file []byte) (got recorded, err error) {
	trace, err := Decode(file)
	if err != nil {
		return got, err
	}
	err = trace.Play(recording.BuildOf(nil), 2, func(s *Step) bool {
		got.inputs = append(got.inputs, s.Inputs...)
		got.commands = append(got.commands, s.Commands...)
		got.hashes = append(got.hashes, s.Hash())
		return true
	})
	return got, err
}

func TestATraceRepeatsItsRecordingWithoutTheMapsFile(t *testing.T) {
	for _, ticks := range []int{1, blockTicks, 2*blockTicks + 1} {
		path := floorFile(t)
		want := record(t, path, ticks)
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		got, err := play(want.file)
		if err != nil || !slices.Equal(got.inputs, want.inputs) || !slices.Equal(got.commands, want.commands) || !slices.Equal(got.hashes, want.hashes) {
			t.Errorf("%d ticks: replayed %d, with other inputs, commands or hashes: %v", ticks, len(got.hashes), err)
		}
	}
}

func TestADamagedTraceNeverPlaysAsAnother(t *testing.T) {
	want := record(t, floorFile(t), 5)
	for i := range want.file {
		if _, err := Decode(want.file[:i]); err == nil {
			t.Fatalf("the first %d of %d bytes passed", i, len(want.file))
		}
		flipped := slices.Clone(want.file)
		flipped[i] ^= 1 << (i % 8)
		// Some bits of a zstd frame are unused, so flipping one may change nothing.
		if got, err := play(flipped); err == nil && !slices.Equal(got.hashes, want.hashes) {
			t.Fatalf("a flip in byte %d gave another match", i)
		}
	}
	if _, err := Decode(append(want.file, 0)); err == nil {
		t.Error("a byte after the end passed")
	}
}

func TestEachFaultOfAHeaderIsNamed(t *testing.T) {
	k := record(t, "courtyard", 5)
	for _, c := range []struct {
		want   string
		stale  bool
		change func(*header)
	}{
		{"ticks", false, func(h *header) { h.Ticks = MaxTicks + 1 }},
		{"players", false, func(h *header) { h.Slots = -1 }},
		{"count of commands", false, func(h *header) { h.Ticks++ }},
		{"15 inputs for 5 ticks of 4 players", false, func(h *header) { h.Slots++ }},
		{"at most", false, func(h *header) { h.Rules = strings.Repeat(" ", maxHeaderBytes) }},
		{"no built-in map", true, func(h *header) { h.Map = "../other.smap" }},
		{"and had 1234", true, func(h *header) { h.MapHash = "1234" }},
		{"within the game's folder", false, func(h *header) { h.Game.Sources = []recording.Source{{Path: "../a.gd"}} }},
		{`of the game "salient" (version 0, hash 0000000000000007)`, true, func(h *header) { h.Game.Hash = 7 }},
		{"a.gd:2:", true, func(h *header) {
			h.Game.Sources = []recording.Source{{Path: "a.gd", Text: "extends SalientMechanic\nfunc"}}
		}},
		{"no_such_key", true, func(h *header) { h.Rules = "no_such_key = 1\n" + h.Rules }},
	} {
		if _, err := play(k.withHeader(t, c.change)); err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrStale) != c.stale {
			t.Errorf("got %v; want %q, stale %v", err, c.want, c.stale)
		}
	}
	k.file[len(magic)]++
	if _, err := Decode(k.file); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a later format gave %v", err)
	}
}

// withInputs returns a trace of one tick and one player, whose input was stored from another struct.
func withInputs[T any](t *testing.T, k recorded, input T) []byte {
	t.Helper()
	w := columns.NewWriter()
	columns.AddTable(w, inputsTable, []T{input})
	columns.AddTable(w, countsTable, []countRow{{}})
	k.blocks = k.section(w.Finish(0, 0))
	return k.withHeader(t, func(h *header) {
		h.Ticks = 1
		h.Slots = 1
	})
}

func TestEachFaultOfAColumnIsNamed(t *testing.T) {
	k := record(t, "courtyard", 1)
	type twice struct {
		Right int8
		Again int8 `column:"Right"`
	}
	for _, c := range []struct {
		want  string
		stale bool
		file  []byte
	}{
		{"twice", false, withInputs(t, k, twice{1, 1})},
		{`no field like "Dash"`, true, withInputs(t, k, struct{ Dash bool }{true})},
		{`no field like "Right"`, true, withInputs(t, k, struct{ Right float32 }{1})},
		{`no field like "Right"`, true, withInputs(t, k, struct{ Right int64 }{1})},
	} {
		if _, err := play(c.file); err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrStale) != c.stale {
			t.Errorf("got %v; want %q, stale %v", err, c.want, c.stale)
		}
	}
}

func TestATraceOutlivesNewMovedAndWidenedFields(t *testing.T) {
	type old struct {
		Forward int8
		Yaw     uint8
	}
	got, err := play(withInputs(t, record(t, "courtyard", 1), old{-127, 255}))
	if err != nil {
		t.Fatal(err)
	}
	if in := got.inputs[0]; in != (sim.Input{Forward: -127, Yaw: 255, Seed: in.Seed}) {
		t.Errorf("got %+v", in)
	}
}

// The fuzzer gets the sections unpacked, each after its length, as it could never pass their checksums.
func FuzzDecode(f *testing.F) {
	made := record(f, "courtyard", 3)
	var seed []byte
	for rest := sections(made.file[len(magic)+1:]); len(rest) > 0; {
		content, err := rest.next(maxHeaderBytes)
		if err != nil {
			f.Fatal(err)
		}
		seed = append(binary.AppendUvarint(seed, uint64(len(content))), content...)
	}
	pack := func(plain []byte) []byte {
		file := append([]byte(magic), formatVersion)
		for {
			length, size := binary.Uvarint(plain)
			if size <= 0 || length > uint64(len(plain)-size) {
				return append(file, plain...)
			}
			file = append(file, made.section(plain[size:][:length])...)
			plain = plain[size+int(length):]
		}
	}
	if !slices.Equal(pack(seed), made.file) {
		f.Fatal("the seed does not pack into its trace")
	}
	f.Add(seed)
	f.Add(made.file[len(magic)+1:])
	f.Fuzz(func(t *testing.T, plain []byte) {
		for _, file := range [][]byte{pack(plain), append(pack(nil), plain...)} {
			if trace, err := Decode(file); err == nil && (trace.Ticks() < 1 || trace.Ticks() > MaxTicks) {
				t.Errorf("a trace of %d ticks passed", trace.Ticks())
			}
		}
	})
}
