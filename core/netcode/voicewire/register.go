package voicewire

import (
	"crypto/hmac"
	"crypto/sha256"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/schema/voiceschema"
)

// A Proof shows that one end of a connection has the relay's credential. It is worthless on any other connection.
type Proof [sha256.Size]byte

// ServerProof returns the proof that a game server gives on the connection that has a handshake's hash.
func ServerProof(credential string, handshake [32]byte) Proof {
	return prove(credential, "salient voice server", handshake)
}

// RelayProof is ServerProof for the relay's end.
func RelayProof(credential string, handshake [32]byte) Proof {
	return prove(credential, "salient voice relay", handshake)
}

func prove(credential, role string, handshake [32]byte) Proof {
	mac := hmac.New(sha256.New, []byte(credential))
	mac.Write([]byte(role))
	mac.Write(handshake[:])
	return Proof(mac.Sum(nil))
}

// Equal compares two proofs in constant time.
func (p Proof) Equal(other Proof) bool { return hmac.Equal(p[:], other[:]) }

// Register asks for a room.
type Register struct {
	Version uint16
	Proof   Proof
}

func (*Register) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindRegister, transport.Reliable
}

func (m *Register) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	proof := b.CreateByteVector(m.Proof[:])
	voiceschema.RegisterStart(b)
	voiceschema.RegisterAddProof(b, proof)
	voiceschema.RegisterAddVersion(b, voiceschema.Version(m.Version))
	return voiceschema.RegisterEnd(b)
}

func (m *Register) read(body []byte) error {
	var t voiceschema.Register
	t.Init(schema.Root(body))
	*m = Register{Version: uint16(t.Version())}
	if m.Version != Version { // the rest may mean something else
		return nil
	}
	return readArray(m.Proof[:], t.ProofBytes(), "the proof")
}

// Registered answers a good Register.
type Registered struct {
	Room  uint64
	Proof Proof
}

func (*Registered) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindRegistered, transport.Reliable
}

func (m *Registered) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	proof := b.CreateByteVector(m.Proof[:])
	voiceschema.RegisteredStart(b)
	voiceschema.RegisteredAddRoom(b, m.Room)
	voiceschema.RegisteredAddProof(b, proof)
	return voiceschema.RegisteredEnd(b)
}

func (m *Registered) read(body []byte) error {
	var t voiceschema.Registered
	t.Init(schema.Root(body))
	m.Room = t.Room()
	return readArray(m.Proof[:], t.ProofBytes(), "the proof")
}

// Usage says how much the relay has set aside for the voice of each seat of a room.
type Usage struct{ Kbps []uint8 }

func (*Usage) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindUsage, transport.Unreliable
}

func (m *Usage) build(e *Encoder) flatbuffers.UOffsetT {
	kbps := e.builder.CreateByteVector(m.Kbps)
	voiceschema.UsageStart(e.builder)
	voiceschema.UsageAddKbps(e.builder, kbps)
	return voiceschema.UsageEnd(e.builder)
}

func (m *Usage) read(body []byte) error {
	var t voiceschema.Usage
	t.Init(schema.Root(body))
	m.Kbps = append(m.Kbps[:0], t.KbpsBytes()...)
	return checkLimit("seats", len(m.Kbps), MaxSeats)
}
