package voicewire

import (
	"encoding/binary"
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/schema/voiceschema"
)

// The sizes of a Bundle.
const (
	// MaxBundleFrames is how many of the largest frames fit a datagram.
	MaxBundleFrames = 9
	// FrameHeaderBytes is what each frame adds to its Opus packet.
	FrameHeaderBytes = 8
)

const endFlag = 0x80

var errBadFrame = errors.New("a frame is cut short, or its channel or speaker is out of bounds")

// A Frame is FrameInterval of one player's voice.
type Frame struct {
	// Speaker is set by the relay.
	Speaker sim.ID
	Channel uint8
	// Seq is the speaker's own count of frames, which goes on through silence.
	Seq uint16
	// End marks the last frame before a silence.
	End  bool
	Opus []byte
}

// Speech is a frame on its way to the relay.
type Speech struct{ Frame }

func (*Speech) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindSpeech, transport.Unreliable
}

func (m *Speech) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	opus := b.CreateByteVector(m.Opus)
	voiceschema.SpeechStart(b)
	voiceschema.SpeechAddOpus(b, opus)
	voiceschema.SpeechAddSequence(b, m.Seq)
	voiceschema.SpeechAddChannel(b, m.Channel)
	voiceschema.SpeechAddEnd(b, m.End)
	return voiceschema.SpeechEnd(b)
}

func (m *Speech) read(body []byte) error {
	var t voiceschema.Speech
	t.Init(schema.Root(body))
	opus := t.OpusBytes()
	if err := CheckOpus(opus); err != nil {
		return err
	}
	m.Frame = Frame{Channel: t.Channel(), Seq: t.Sequence(), End: t.End(), Opus: append(m.Opus[:0], opus...)}
	if m.Channel >= MaxChannels {
		return errBadFrame
	}
	return nil
}

// A Bundle is the frames that a listener is sent in one datagram.
type Bundle struct {
	Frames []Frame
	// packed is the frames as they are on the wire. Once read, each Opus is a part of it.
	packed []byte
}

func (*Bundle) header() (voiceschema.Kind, transport.Channel) {
	return voiceschema.KindBundle, transport.Unreliable
}

func (m *Bundle) build(e *Encoder) flatbuffers.UOffsetT {
	m.packed = m.packed[:0]
	for i := range m.Frames {
		f := &m.Frames[i]
		channel := f.Channel
		if f.End {
			channel |= endFlag
		}
		m.packed = binary.LittleEndian.AppendUint32(m.packed, uint32(f.Speaker))
		m.packed = binary.LittleEndian.AppendUint16(m.packed, f.Seq)
		m.packed = append(append(m.packed, channel, byte(len(f.Opus))), f.Opus...)
	}
	frames := e.builder.CreateByteVector(m.packed)
	voiceschema.BundleStart(e.builder)
	voiceschema.BundleAddFrames(e.builder, frames)
	return voiceschema.BundleEnd(e.builder)
}

func (m *Bundle) read(body []byte) error {
	var t voiceschema.Bundle
	t.Init(schema.Root(body))
	m.packed = append(m.packed[:0], t.FramesBytes()...)
	m.Frames = m.Frames[:0]
	for rest := m.packed; len(rest) > 0; {
		if len(rest) < FrameHeaderBytes || len(m.Frames) == MaxBundleFrames {
			return errBadFrame
		}
		f := Frame{
			Speaker: sim.ID(binary.LittleEndian.Uint32(rest)), Seq: binary.LittleEndian.Uint16(rest[4:]),
			Channel: rest[6] &^ endFlag, End: rest[6]&endFlag != 0,
		}
		end := FrameHeaderBytes + int(rest[7])
		if end > len(rest) || f.Channel >= MaxChannels || f.Speaker == 0 || !f.Speaker.IsPlayer() {
			return errBadFrame
		}
		f.Opus = rest[FrameHeaderBytes:end:end]
		if err := CheckOpus(f.Opus); err != nil {
			return err
		}
		m.Frames = append(m.Frames, f)
		rest = rest[end:]
	}
	return nil
}
