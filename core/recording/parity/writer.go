package parity

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A Match is what stays fixed through a trace.
type Match struct {
	// Map is the name of a built-in map, which each target builds for itself, or the path of a
	// file, which goes into the trace.
	Map       string
	Rules     rules.Rules
	Seed      uint64
	FirstTick sim.Tick
	// Slots is how many inputs each tick has.
	Slots int
}

// A Writer plays a match on one worker, and makes a trace of it.
type Writer struct {
	*playback
	header     header
	mapFile    []byte
	compressor *zstd.Encoder
	blocks     []byte

	// The block being filled.
	counts   []byte
	inputs   []sim.Input
	commands []sim.Command
}

// NewWriter starts a match.
func NewWriter(m Match) (*Writer, error) {
	if err := checkSize(1, m.Slots); err != nil {
		return nil, err
	}
	l, err := maps.Open(m.Map, m.Rules)
	if err != nil {
		return nil, err
	}
	w := &Writer{header: header{
		Rules: string(m.Rules.TOML()), Seed: m.Seed, FirstTick: m.FirstTick, Slots: m.Slots,
		Inputs: columnsOf(inputLayout()), Commands: columnsOf(commandLayout()),
	}}
	if slices.Contains(maps.Names(), m.Map) {
		w.header.Map, w.header.MapHash = m.Map, hashLevel(l)
	} else {
		w.mapFile = l.Encode()
	}
	w.playback, err = newPlayback(l, m.Rules, &w.header, 1)
	if err != nil {
		return nil, err
	}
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
// ignored, because a replay derives them as a server does.
func (w *Writer) Advance(inputs []sim.Input, commands []sim.Command) Step {
	for _, in := range inputs[:w.header.Slots] {
		in.Seed = 0
		w.inputs = append(w.inputs, in)
	}
	w.counts = binary.AppendUvarint(w.counts, uint64(len(commands)))
	w.commands = append(w.commands, commands...)
	w.header.Ticks++
	if w.header.Ticks%blockTicks == 0 {
		w.flush()
	}
	return w.advance(inputs[:w.header.Slots], commands)
}

// Finish returns the trace's file. The writer is of no use afterwards.
func (w *Writer) Finish() ([]byte, error) {
	if err := checkSize(w.header.Ticks, w.header.Slots); err != nil {
		return nil, err
	}
	if len(w.counts) > 0 {
		w.flush()
	}
	text, err := json.Marshal(&w.header)
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte(magic), []byte{formatVersion}, w.section(text), w.section(w.mapFile), w.blocks), nil
}

func (w *Writer) flush() {
	w.blocks = append(w.blocks, w.section(w.counts)...)
	w.writeTable(tableOf(inputsTable, inputLayout(), w.inputs), w.header.Slots)
	w.writeTable(tableOf(commandsTable, commandLayout(), w.commands), 1)
	w.counts = w.counts[:0]
	w.inputs = w.inputs[:0]
	w.commands = w.commands[:0]
}

// writeTable codes each column with whichever predictor packs it best.
func (w *Writer) writeTable(t Table, lanes int) {
	for i := range t.layout.Fields {
		var best []byte
		for order := byte(1); order <= maxOrder; order++ {
			if packed := w.section(appendColumn(nil, &t, &t.layout.Fields[i], lanes, order)); best == nil || len(packed) < len(best) {
				best = packed
			}
		}
		w.blocks = append(w.blocks, best...)
	}
}

func (w *Writer) section(content []byte) []byte {
	var frame []byte
	if len(content) > 0 {
		frame = w.compressor.EncodeAll(content, nil)
	}
	return append(binary.AppendUvarint(nil, uint64(len(frame))), frame...)
}
