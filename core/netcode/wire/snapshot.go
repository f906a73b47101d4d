package wire

import (
	"errors"
	"math"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// SnapshotOverheadBytes is the most that a Snapshot adds to its entities.
const SnapshotOverheadBytes = 44

// MaxEntityBytes keeps a Snapshot within one datagram.
const MaxEntityBytes = transport.MaxUnreliable - SnapshotOverheadBytes

const (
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
	// Tightest is the input that arrived with the least time to spare since the last snapshot.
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

func (m *Snapshot) build(e *Encoder) flatbuffers.UOffsetT {
	early := int16(noArrival)
	if m.Tightest.Valid {
		early = int16(min(max(m.Tightest.Early/earlyUnit, noArrival+1), math.MaxInt16))
	}
	b := e.builder
	entities := b.CreateByteVector(m.Entities)
	var sounds flatbuffers.UOffsetT // zero leaves the field out
	if len(m.Sounds) > 0 {
		packed := make([]byte, 0, MaxSounds*soundBytes)
		for _, sound := range m.Sounds {
			packed = appendSound(packed, sound)
		}
		sounds = b.CreateByteVector(packed)
	}
	schema.SnapshotStart(b)
	schema.SnapshotAddStamp(b, schema.CreateSnapshotStamp(b,
		uint32(m.Tick), uint16(m.Tightest.Tick), early, byte(m.BaselineAge), byte(m.InputsHeld), m.EventsSent))
	schema.SnapshotAddEntities(b, entities)
	schema.SnapshotAddSounds(b, sounds)
	return schema.SnapshotEnd(b)
}

func (m *Snapshot) read(body []byte) error {
	var t schema.Snapshot
	var stamp schema.SnapshotStamp
	t.Init(schema.Root(body))
	if t.Stamp(&stamp) == nil {
		return errors.New("no stamp")
	}
	sounds, err := readSounds(m.Sounds[:0], t.SoundsBytes())
	if err != nil {
		return err
	}
	*m = Snapshot{
		Tick:        sim.Tick(stamp.Tick()),
		BaselineAge: int(stamp.BaselineAge()),
		InputsHeld:  int(stamp.InputsHeld()),
		EventsSent:  stamp.EventsSent(),
		Entities:    append(m.Entities[:0], t.EntitiesBytes()...),
		Sounds:      sounds,
	}
	if early := stamp.InputEarly(); early != noArrival {
		ahead := int16(stamp.InputTick() - uint16(m.Tick))
		m.Tightest = Arrival{true, m.Tick.Add(int(ahead)), time.Duration(early) * earlyUnit}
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
