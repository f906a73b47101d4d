package parity

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/sim"
)

// A trace file is its magic and version, and then sections. Each section is its length as a uvarint
// and a zstd frame with a checksum. The first is the header as JSON, and the second the map's file,
// or empty for a built-in map. Each further one is a block of package columns, with the tables Inputs
// (one series for each slot), Commands, and CommandCounts (one row for each tick).
const (
	magic         = "SALTRACE"
	formatVersion = 2
	// blockTicks is how much of a trace is unpacked at a time.
	blockTicks = 1200
)

// Limits of a trace.
const (
	// MaxTicks is four hours.
	MaxTicks = 4 * 3600 * sim.TickRate
	// MaxFileBytes is enough for the largest map plus the longest match.
	MaxFileBytes = 1 << 30

	// maxHeaderBytes leaves room for the escapes of JSON.
	maxHeaderBytes   = 2*recording.MaxSourceBytes + 1<<20
	maxBlockBytes    = 64 << 20
	maxBlockCommands = 1 << 20
)

// ErrStale marks a trace that is intact, but needs a game, field, map or rule that has changed since.
var ErrStale = errors.New("the trace is out of date, and must be recorded again")

type header struct {
	// Game is the built-in one if it has no name.
	Game recording.Identity `json:"game"`
	// Map is the name of a built-in map, or empty if the trace holds the map's file.
	Map       string   `json:"map"`
	MapHash   string   `json:"map_hash"`
	Rules     string   `json:"rules"`
	Seed      uint64   `json:"seed"`
	FirstTick sim.Tick `json:"first_tick"`
	Ticks     int      `json:"ticks"`
	Slots     int      `json:"slots"`
}

// A Trace is all that is needed to play a match again: its game, map, rules and seed, and the inputs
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

// Decode checks a whole trace file, and keeps it. Its game, map and rules are checked by Play.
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
	if err := cmp.Or(checkSize(h.Ticks, h.Slots), recording.CheckSources(h.Game.Sources)); err != nil {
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
		content, err := rest.next(maxBlockBytes)
		if err != nil {
			return err
		}
		b, err := decodeBlock(content, min(left, blockTicks), h.Slots)
		if err != nil {
			return err
		}
		for _, row := range b.counts {
			if !yield(b.inputs[:h.Slots], b.commands[:row.Count]) {
				return nil
			}
			b.inputs = b.inputs[h.Slots:]
			b.commands = b.commands[row.Count:]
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
