package wire

import (
	"math"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// SnapshotOverheadBytes is what a Snapshot adds to its entities and sounds.
const SnapshotOverheadBytes = 1 + snapshotStructBytes

// MaxEntityBytes keeps a Snapshot within one datagram.
const MaxEntityBytes = transport.MaxUnreliable - SnapshotOverheadBytes

const (
	// snapshotStructBytes is the size of a schema.Snapshot.
	snapshotStructBytes = 12

	earlyUnit = 100 * time.Microsecond
	noArrival = math.MinInt16
)

// An Arrival reports how early an input reached the server, relative to its tick. Early is negative if it was late.
type Arrival struct {
	Valid bool
	Tick  sim.Tick
	Early time.Duration
}

// Snapshot is a delta or, with a BaselineAge of 0, a full snapshot.
type Snapshot struct {
	Tick        sim.Tick
	BaselineAge int
	// Tightest is the input that arrived with the least time to spare since the last snapshot. It is left out if
	// its tick is over 127 from Tick, as no client keeps an input for that long.
	Tightest Arrival
	// InputsHeld is how many ticks after Tick the newest input in the server's buffer is.
	InputsHeld int
	// EventsSent counts the events up to this tick. It wraps.
	EventsSent uint16
	// Entities is the output of snapshot.Encoder.
	Entities []byte
	// Sounds are what the player has heard from afar. With Entities, they must fit MaxEntityBytes.
	Sounds []Sound
}

func (*Snapshot) header() (schema.Kind, transport.Channel) {
	return schema.KindSnapshot, transport.Unreliable
}

func (m *Snapshot) appendTo(out []byte, _ *Encoder) []byte {
	var t schema.Snapshot
	t.Init(appendStruct(out, snapshotStructBytes))
	t.MutateTick(uint32(m.Tick))
	t.MutateEventsSent(m.EventsSent)
	t.MutateInputEarly(noArrival)
	if ahead := m.Tightest.Tick.Since(m.Tick); m.Tightest.Valid && max(ahead, -ahead) <= math.MaxInt8 {
		t.MutateInputEarly(int16(min(max(m.Tightest.Early/earlyUnit, noArrival+1), math.MaxInt16)))
		t.MutateInputAhead(int8(ahead))
	}
	t.MutateInputsHeld(byte(m.InputsHeld))
	t.MutateBaselineAge(byte(m.BaselineAge))
	t.MutateSounds(byte(len(m.Sounds)))
	out = t.Table().Bytes
	for _, sound := range m.Sounds {
		out = appendSound(out, sound)
	}
	return append(out, m.Entities...)
}

func (m *Snapshot) read(body []byte) error {
	if len(body) < snapshotStructBytes {
		return errCutShort
	}
	var t schema.Snapshot
	t.Init(body, 0)
	soundsEnd := snapshotStructBytes + soundBytes*int(t.Sounds())
	if len(body) < soundsEnd {
		return errCutShort
	}
	if err := checkLimit("sounds", int(t.Sounds()), MaxSounds); err != nil {
		return err
	}
	*m = Snapshot{
		Tick:        sim.Tick(t.Tick()),
		BaselineAge: int(t.BaselineAge()),
		InputsHeld:  int(t.InputsHeld()),
		EventsSent:  t.EventsSent(),
		Entities:    append(m.Entities[:0], body[soundsEnd:]...),
		Sounds:      readSounds(m.Sounds[:0], body[snapshotStructBytes:soundsEnd]),
	}
	if early := t.InputEarly(); early != noArrival {
		m.Tightest = Arrival{true, m.Tick.Add(int(t.InputAhead())), time.Duration(early) * earlyUnit}
	}
	return checkLimit("bytes of entities", len(m.Entities), MaxEntityBytes)
}

// Heartbeat goes to the server and comes back unchanged.
type Heartbeat struct {
	// SentMicros is the low bits of the client's clock.
	SentMicros uint32
}

func (*Heartbeat) header() (schema.Kind, transport.Channel) {
	return schema.KindHeartbeat, transport.Unreliable
}

func (m *Heartbeat) build(e *Encoder) flatbuffers.UOffsetT {
	schema.HeartbeatStart(e.builder)
	schema.HeartbeatAddSentUs(e.builder, m.SentMicros)
	return schema.HeartbeatEnd(e.builder)
}

func (m *Heartbeat) read(body []byte) error {
	var t schema.Heartbeat
	t.Init(schema.Root(body))
	m.SentMicros = t.SentUs()
	return nil
}
