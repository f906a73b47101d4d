package voicewire

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/schema/voiceschema"
)

// A Refusal says why the relay ends a connection.
type Refusal struct{ Reason voiceschema.Reason }

func (*Refusal) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindRefusal, transport.Reliable
}

func (m *Refusal) build(e *Encoder) flatbuffers.UOffsetT {
	voiceschema.RefusalStart(e.builder)
	voiceschema.RefusalAddReason(e.builder, m.Reason)
	return voiceschema.RefusalEnd(e.builder)
}

func (m *Refusal) read(body []byte) error {
	var t voiceschema.Refusal
	t.Init(schema.Root(body))
	m.Reason = t.Reason()
	return nil
}

// Error describes the refusal in words for a host.
func (m Refusal) Error() string {
	switch m.Reason {
	case voiceschema.ReasonVersion:
		return "the relay is of another version"
	case voiceschema.ReasonToken:
		return "the relay does not know the token"
	case voiceschema.ReasonCredential:
		return "the relay has another credential"
	case voiceschema.ReasonFull:
		return "the relay is full"
	case voiceschema.ReasonTimeout:
		return "the relay waited too long for the first message"
	case voiceschema.ReasonFlood:
		return "the relay was sent more than it allows"
	default:
		return "the relay gave no reason"
	}
}

// Join asks for a seat of a room.
type Join struct {
	Version uint16
	Room    uint64
	Seat    uint16
	Token   wire.VoiceToken
}

func (*Join) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindJoin, transport.Reliable
}

func (m *Join) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	token := b.CreateByteVector(m.Token[:])
	voiceschema.JoinStart(b)
	voiceschema.JoinAddRoom(b, m.Room)
	voiceschema.JoinAddToken(b, token)
	voiceschema.JoinAddVersion(b, voiceschema.Version(m.Version))
	voiceschema.JoinAddSeat(b, m.Seat)
	return voiceschema.JoinEnd(b)
}

func (m *Join) read(body []byte) error {
	var t voiceschema.Join
	t.Init(schema.Root(body))
	*m = Join{Version: uint16(t.Version()), Room: t.Room(), Seat: t.Seat()}
	if m.Version != Version { // the rest may mean something else
		return nil
	}
	return readArray(m.Token[:], t.TokenBytes(), "the token")
}

// Joined answers a good Join.
type Joined struct{}

func (*Joined) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindJoined, transport.Reliable
}

func (*Joined) build(e *Encoder) flatbuffers.UOffsetT {
	voiceschema.JoinedStart(e.builder)
	return voiceschema.JoinedEnd(e.builder)
}

func (*Joined) read(body []byte) error {
	var t voiceschema.Joined
	t.Init(schema.Root(body))
	return nil
}

// Preferences say whom a listener does not want to hear.
type Preferences struct {
	Deaf bool
	// Muted has up to sim.MaxPlayers.
	Muted []sim.ID
}

func (*Preferences) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindPreferences, transport.Reliable
}

func (m *Preferences) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	voiceschema.PreferencesStartMutedVector(b, len(m.Muted))
	for _, id := range slices.Backward(m.Muted) {
		b.PrependUint32(uint32(id))
	}
	muted := b.EndVector(len(m.Muted))
	voiceschema.PreferencesStart(b)
	voiceschema.PreferencesAddMuted(b, muted)
	voiceschema.PreferencesAddDeaf(b, m.Deaf)
	return voiceschema.PreferencesEnd(b)
}

func (m *Preferences) read(body []byte) error {
	var t voiceschema.Preferences
	t.Init(schema.Root(body))
	if err := checkLimit("muted players", t.MutedLength(), sim.MaxPlayers); err != nil {
		return err
	}
	*m = Preferences{Deaf: t.Deaf(), Muted: m.Muted[:0]}
	for i := range t.MutedLength() {
		m.Muted = append(m.Muted, sim.ID(t.Muted(i)))
	}
	return nil
}
