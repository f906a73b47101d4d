package parity

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A Match is the settings that stay fixed through a trace.
type Match struct {
	// Game is nil for the built-in one. Sources are those that have been compiled into it.
	Game    *game.Game
	Sources []recording.Source
	// Map is the name of a built-in map, which each target builds for itself, or the path of a
	// file, which goes into the trace.
	Map string
	// Level, unless nil, goes into the trace in place of a Map.
	Level     *level.Level
	Rules     rules.Rules
	Seed      uint64
	FirstTick sim.Tick
	// Slots is how many inputs each tick has.
	Slots int
}

func (m *Match) level() (*level.Level, error) {
	if m.Level != nil {
		return m.Level, nil
	}
	return maps.Open(m.Map, m.Rules)
}

// A Writer plays a match on one worker, and makes a trace of it.
type Writer struct {
	*simulator
	header     header
	mapFile    []byte
	compressor *zstd.Encoder
	tables     *columns.Writer
	// blocks has the finished sections, and filling collects the ticks of the next one.
	blocks  []byte
	filling block
}

// NewWriter starts a match.
func NewWriter(m Match) (*Writer, error) {
	if err := cmp.Or(checkSize(1, m.Slots), recording.CheckSources(m.Sources)); err != nil {
		return nil, err
	}
	l, err := m.level()
	if err != nil {
		return nil, err
	}
	w := &Writer{header: header{Seed: m.Seed, FirstTick: m.FirstTick, Slots: m.Slots}, tables: columns.NewWriter()}
	if m.Level == nil && slices.Contains(maps.Names(), m.Map) {
		w.header.Map, w.header.MapHash = m.Map, hashLevel(l)
	} else {
		w.mapFile = l.Encode()
	}
	w.simulator, err = newSimulator(m.Game, l, m.Rules, &w.header, 1)
	if err != nil {
		return nil, err
	}
	w.header.Game = recording.Identify(w.world.Declaration(), m.Sources)
	w.header.Rules = string(w.world.Rules().TOML())
	w.compressor, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithSingleSegment(true),
		zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithAllLitEntropyCompression(true))
	return w, err
}

func hashLevel(l *level.Level) string { return fmt.Sprintf("%.8x", sha256.Sum256(l.Encode())) }

// World returns the world of the match.
func (w *Writer) World() *sim.World { return w.world }

// Frame returns the newest frame, which is valid until the next Advance.
func (w *Writer) Frame() *sim.Frame { return w.current }

// Advance records a tick and plays it. There must be one input for each slot. Their seeds are
// ignored, because they are derived as a server derives them.
func (w *Writer) Advance(inputs []sim.Input, commands []sim.Command) Step {
	w.store(inputs[:w.header.Slots], commands)
	return w.advance(inputs[:w.header.Slots], commands)
}

func (w *Writer) store(inputs []sim.Input, commands []sim.Command) {
	b := &w.filling
	for _, in := range inputs {
		in.Seed = 0
		b.inputs = append(b.inputs, in)
	}
	b.counts = append(b.counts, countRow{uint32(len(commands))})
	b.commands = append(b.commands, commands...)
	w.header.Ticks++
	if w.header.Ticks%blockTicks == 0 {
		w.flush()
	}
}

// Finish returns the trace's file. The writer cannot be used afterwards.
func (w *Writer) Finish() ([]byte, error) {
	if err := checkSize(w.header.Ticks, w.header.Slots); err != nil {
		return nil, err
	}
	if len(w.filling.counts) > 0 {
		w.flush()
	}
	text, err := json.Marshal(&w.header)
	if err != nil {
		return nil, err
	}
	if len(text) > maxHeaderBytes {
		return nil, fmt.Errorf("the rules and the source files take %d bytes in a trace; the limit is %d", len(text), maxHeaderBytes)
	}
	return slices.Concat([]byte(magic), []byte{formatVersion}, w.section(text), w.section(w.mapFile), w.blocks), nil
}

func (w *Writer) flush() {
	w.blocks = append(w.blocks, w.section(w.filling.encode(w.tables, w.header.Slots))...)
	w.filling = block{}
}

func (w *Writer) section(content []byte) []byte {
	var frame []byte
	if len(content) > 0 {
		frame = w.compressor.EncodeAll(content, nil)
	}
	return append(binary.AppendUvarint(nil, uint64(len(frame))), frame...)
}
