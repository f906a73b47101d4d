package parity

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// A trace file is its magic and version, and then sections. Each section is its length as a uvarint
// and a zstd frame with a checksum. The first is the header as JSON, and the second the map's file,
// or empty for a built-in map. Blocks of ticks follow, each with a section of how many commands its
// ticks have, one for each column of inputs, and one for each column of commands.
const (
	magic         = "SALTRACE"
	formatVersion = 1
	// blockTicks is how much of a trace is unpacked at a time.
	blockTicks = 1200
)

// Limits of a trace.
const (
	// MaxTicks is four hours.
	MaxTicks = 4 * 3600 * sim.TickRate
	// MaxFileBytes holds the largest map beside the longest match.
	MaxFileBytes = 1 << 30

	maxHeaderBytes   = 1 << 20
	maxBlockCommands = 1 << 20
)

// ErrStale marks a trace that is whole, but needs a field, map or rule that has changed since.
var ErrStale = errors.New("the trace is out of date, and must be recorded again")

type header struct {
	// Map is the name of a built-in map, or empty if the trace holds the map's file.
	Map       string   `json:"map"`
	MapHash   string   `json:"map_hash"`
	Rules     string   `json:"rules"`
	Seed      uint64   `json:"seed"`
	FirstTick sim.Tick `json:"first_tick"`
	Ticks     int      `json:"ticks"`
	Slots     int      `json:"slots"`
	Inputs    []column `json:"inputs"`
	Commands  []column `json:"commands"`
}

// A Trace is all that is needed to play a match again: its map, its rules, its seed, and the inputs
// and commands of each tick. A field that has been added since it was recorded is zero.
type Trace struct {
	header  header
	mapFile []byte
	blocks  sections
}

// Ticks returns how long the trace is.
func (t *Trace) Ticks() int { return t.header.Ticks }

// FirstTick returns the tick of the frame that the match starts from.
func (t *Trace) FirstTick() sim.Tick { return t.header.FirstTick }

// Load reads and checks a trace file.
func Load(path string) (*Trace, error) {
	// Look before opening, because opening a named pipe would wait for a writer.
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("%s is not a regular file of at most %d bytes", path, MaxFileBytes)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Decode checks a whole trace file, and keeps it. Its map and rules are checked by Replay.
func Decode(file []byte) (*Trace, error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok || len(rest) == 0 {
		return nil, errors.New("not a parity trace")
	}
	if rest[0] != formatVersion {
		return nil, fmt.Errorf("the trace has format %d, and this build reads %d", rest[0], formatVersion)
	}
	t := &Trace{blocks: rest[1:]}
	err := t.decode()
	switch {
	case err == nil:
		return t, nil
	case errors.Is(err, ErrStale):
		return nil, err
	}
	return nil, fmt.Errorf("the trace is damaged: %w", err)
}

func (t *Trace) decode() error {
	text, err := t.blocks.next(maxHeaderBytes)
	if err != nil {
		return err
	}
	h := &t.header
	if err := json.Unmarshal(text, h); err != nil {
		return err
	}
	if err := checkSize(h.Ticks, h.Slots); err != nil {
		return err
	}
	t.mapFile, err = t.blocks.next(level.MaxFileBytes)
	if err != nil {
		return err
	}
	return t.eachTick(func([]sim.Input, []sim.Command) bool { return true })
}

func checkSize(ticks, slots int) error {
	if ticks < 1 || ticks > MaxTicks || slots < 1 || slots > sim.MaxPlayers {
		return fmt.Errorf("a trace has 1 to %d ticks and 1 to %d players, not %d and %d", MaxTicks, sim.MaxPlayers, ticks, slots)
	}
	return nil
}

// eachTick unpacks the ticks in order, for as long as yield returns true.
func (t *Trace) eachTick(yield func([]sim.Input, []sim.Command) bool) error {
	h, rest := &t.header, t.blocks
	for left := h.Ticks; left > 0; left -= blockTicks {
		ticks := min(left, blockTicks)
		counts, total, err := rest.nextCounts(ticks)
		if err != nil {
			return err
		}
		inputs := make([]sim.Input, ticks*h.Slots)
		commands := make([]sim.Command, total)
		if err := rest.nextTable(tableOf(inputsTable, inputLayout(), inputs), h.Inputs, h.Slots); err != nil {
			return err
		}
		if err := rest.nextTable(tableOf(commandsTable, commandLayout(), commands), h.Commands, 1); err != nil {
			return err
		}
		for _, count := range counts {
			if !yield(inputs[:h.Slots], commands[:count]) {
				return nil
			}
			inputs, commands = inputs[h.Slots:], commands[count:]
		}
	}
	if len(rest) > 0 {
		return errors.New("there is more after the last tick")
	}
	return nil
}

// sections is the part of a file that is yet to be read.
type sections []byte

var decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
})

func (s *sections) next(maxBytes int) ([]byte, error) {
	length, size := binary.Uvarint(*s)
	if size <= 0 || length > uint64(len(*s)-size) {
		return nil, errors.New("it is cut short")
	}
	frame := (*s)[size:][:length]
	*s = (*s)[size+len(frame):]
	if len(frame) == 0 {
		return nil, nil
	}
	var about zstd.Header
	if err := about.Decode(frame); err != nil {
		return nil, err
	}
	if !about.HasFCS || !about.HasCheckSum || about.FrameContentSize > uint64(maxBytes) {
		return nil, fmt.Errorf("a section lacks its checksum, or a size of at most %d bytes", maxBytes)
	}
	d, err := decompressor()
	if err != nil {
		return nil, err
	}
	return d.DecodeAll(frame, make([]byte, 0, about.FrameContentSize))
}

func (s *sections) nextCounts(ticks int) (counts []int, total int, err error) {
	in, err := s.next(ticks * binary.MaxVarintLen32)
	if err != nil {
		return nil, 0, err
	}
	for range ticks {
		count, size := binary.Uvarint(in)
		if size <= 0 || count > uint64(maxBlockCommands-total) {
			return nil, 0, errors.New("a count of commands is missing or too high")
		}
		counts = append(counts, int(count))
		total += int(count)
		in = in[size:]
	}
	return counts, total, nil
}

func (s *sections) nextTable(t Table, columns []column, lanes int) error {
	for i, c := range columns {
		field, err := c.find(t.layout)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(columns[:i], func(earlier column) bool { return earlier.Name == c.Name }) {
			return fmt.Errorf("the field %s is there twice", c.Name)
		}
		in, err := s.next(1 + t.Rows*binary.MaxVarintLen64)
		if err != nil {
			return err
		}
		if err := c.read(in, &t, field, lanes); err != nil {
			return err
		}
	}
	return nil
}
