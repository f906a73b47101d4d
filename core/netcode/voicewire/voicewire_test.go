package voicewire_test

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/voicewire"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema/voiceschema"
)

var (
	speaker = sim.NewID(3, 7)
	packet  = []byte{0x48, 1, 2, 3}
)

func fullMember() voicewire.Member {
	m := voicewire.Member{Seat: 511, Feet: geom.V(1, 2, 3)}
	m.Rights = voicewire.Rights{Player: speaker, Token: wire.VoiceToken{9}, Talk: 5, DeadOnly: 4, Dead: true}
	for i := range m.Groups {
		m.Groups[i] = uint16(1000 + i)
	}
	for i := range m.Earshot {
		m.Earshot[i] = math.MaxUint64 - uint64(i)
	}
	return m
}

func samples() []voicewire.Message {
	return []voicewire.Message{
		&voicewire.Refusal{Reason: voiceschema.ReasonFull}, &voicewire.Joined{}, &voicewire.Usage{Kbps: []uint8{1, 0, 125}},
		&voicewire.Join{Version: voicewire.Version, Room: 1 << 60, Seat: 5, Token: wire.VoiceToken{1, 2}},
		&voicewire.Preferences{Deaf: true, Muted: []sim.ID{speaker, 9}},
		&voicewire.Speech{Frame: voicewire.Frame{Channel: 15, Seq: 65535, End: true, Opus: packet}},
		&voicewire.Bundle{Frames: []voicewire.Frame{{Speaker: speaker, Channel: 15, Seq: 258, End: true, Opus: packet}, {Speaker: speaker, Opus: packet[:1]}}},
		&voicewire.Register{Version: voicewire.Version, Proof: voicewire.Proof{3}}, &voicewire.Registered{Room: 8, Proof: voicewire.Proof{4}},
		&voicewire.Routes{Version: 9, Channels: [voicewire.MaxChannels]voicewire.Channel{{25, 20}, 15: {0, 1}}, Members: []voicewire.Member{fullMember(), {}}},
	}
}

func encode(m voicewire.Message) (transport.Channel, []byte) { return new(voicewire.Encoder).Encode(m) }

// decode returns what either side makes of a message.
func decode(channel transport.Channel, data []byte) voicewire.Message {
	if m, err := voicewire.ToRelay().Decode(channel, data); err == nil {
		return m
	}
	m, _ := voicewire.FromRelay().Decode(channel, data)
	return m
}

func TestEveryMessageSurvivesTheWire(t *testing.T) {
	for _, m := range samples() {
		channel, data := encode(m)
		got := decode(channel, data)
		if got == nil {
			t.Fatalf("%T is refused", m)
		}
		if _, again := encode(got); !bytes.Equal(again, data) {
			t.Errorf("%+v came out as %+v", m, got)
		}
	}
	if got := decode(encode(samples()[9])).(*voicewire.Routes); got.Members[0] != fullMember() || got.Channels[0].RangeM != 25 {
		t.Errorf("the routes came out as %+v", got)
	}
}

func TestTheLargestMessagesFitADatagram(t *testing.T) {
	bundle := &voicewire.Bundle{}
	for range voicewire.MaxBundleFrames {
		bundle.Frames = append(bundle.Frames, voicewire.Frame{Speaker: speaker, Opus: make([]byte, voicewire.MaxFrameBytes)})
	}
	messages := []voicewire.Message{bundle, &voicewire.Usage{Kbps: make([]uint8, voicewire.MaxSeats)}}
	// Vectors of odd lengths need the most padding, and members that differ share no vtable.
	for used := range voicewire.MaxChannels + 1 {
		routes := &voicewire.Routes{Version: 1, Channels: [voicewire.MaxChannels]voicewire.Channel{15: {1, 1}}}
		for i := range 40 {
			m := fullMember()
			clear(m.Groups[used:])
			clear(m.Earshot[used/2:])
			m.Dead = i&1 == 0
			m.Talk = uint16(i & 2)
			m.DeadOnly = uint16(i & 4)
			routes.Members = append(routes.Members, m)
		}
		routes.Members = routes.Members[:voicewire.FitMembers(routes.Members)]
		if len(routes.Members) < 4 {
			t.Errorf("only %d members fit", len(routes.Members))
		}
		messages = append(messages, routes)
	}
	for _, m := range messages {
		if _, data := encode(m); len(data) > transport.MaxUnreliable {
			t.Errorf("%T has %d bytes", m, len(data))
		}
	}
}

func TestOpusFramingIsChecked(t *testing.T) {
	const silk10, silk20, silk40, hybrid10, celt2, celt20 = 8 << 3, 9 << 3, 10 << 3, 14 << 3, 28 << 3, 31 << 3
	for name, c := range map[string]struct {
		packet []byte
		want   error
	}{
		"one frame":               {[]byte{silk20, 1, 2}, nil},
		"an empty frame":          {[]byte{celt20}, nil},
		"the largest":             {append([]byte{silk20}, make([]byte, 99)...), nil},
		"two equal":               {[]byte{hybrid10 | 1, 1, 2}, nil},
		"two unequal":             {[]byte{silk10 | 2, 1, 7, 8, 9}, nil},
		"eight of one size":       {[]byte{celt2 | 3, 8, 1, 2, 3, 4, 5, 6, 7, 8}, nil},
		"padding":                 {[]byte{celt20 | 3, 0x41, 2, 0xff, 0xfe, 0, 0}, nil},
		"lengths and padding":     {[]byte{silk10 | 3, 0xc2, 1, 2, 7, 8, 0}, nil},
		"nothing":                 {nil, voicewire.ErrDamaged},
		"too large":               {append([]byte{silk20}, make([]byte, 100)...), voicewire.ErrOversized},
		"too short a time":        {[]byte{silk10, 1}, voicewire.ErrDamaged},
		"too long a time":         {[]byte{silk40, 1}, voicewire.ErrDamaged},
		"two of 20 ms":            {[]byte{silk20 | 1, 1, 2}, voicewire.ErrDamaged},
		"two equal of odd size":   {[]byte{silk10 | 1, 1, 2, 3}, voicewire.ErrDamaged},
		"no length":               {[]byte{silk10 | 2}, voicewire.ErrDamaged},
		"a length beyond the end": {[]byte{silk10 | 2, 3, 7, 8}, voicewire.ErrDamaged},
		"a length of two bytes":   {[]byte{silk10 | 2, 252, 0, 1}, voicewire.ErrDamaged},
		"no count":                {[]byte{silk20 | 3}, voicewire.ErrDamaged},
		"a count of zero":         {[]byte{silk20 | 3, 0}, voicewire.ErrDamaged},
		"an uneven size":          {[]byte{silk10 | 3, 2, 1, 2, 3}, voicewire.ErrDamaged},
		"too much padding":        {[]byte{celt20 | 3, 0x41, 3, 0, 0}, voicewire.ErrDamaged},
		"a length in the padding": {[]byte{silk10 | 3, 0xc2, 2, 2, 7, 0, 0}, voicewire.ErrDamaged},
	} {
		if err := voicewire.CheckOpus(c.packet); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestValuesOutOfBoundsAreRefused(t *testing.T) {
	for i, m := range []voicewire.Message{
		&voicewire.Speech{Frame: voicewire.Frame{Channel: 16, Opus: packet}},
		&voicewire.Bundle{Frames: []voicewire.Frame{{Opus: packet}}},
		&voicewire.Bundle{Frames: []voicewire.Frame{{Speaker: speaker, Opus: []byte{0x49, 1}}}},
		&voicewire.Preferences{Muted: make([]sim.ID, sim.MaxPlayers+1)}, &voicewire.Usage{Kbps: make([]uint8, voicewire.MaxSeats+1)},
		&voicewire.Routes{Members: []voicewire.Member{{Seat: voicewire.MaxSeats}}}, &voicewire.Routes{Members: make([]voicewire.Member, 17)},
		&voicewire.Routes{Channels: [voicewire.MaxChannels]voicewire.Channel{{RangeM: float32(math.NaN())}}},
	} {
		if decode(encode(m)) != nil {
			t.Errorf("message %d, a %T, is accepted", i, m)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, m := range samples() {
		channel, data := encode(m)
		f.Add(uint8(channel), data)
	}
	f.Fuzz(func(t *testing.T, channel uint8, data []byte) {
		_ = voicewire.CheckOpus(data) // outside the decoder, nothing would hide its panic
		m := decode(transport.Channel(channel), data)
		if m != nil && decode(encode(m)) == nil {
			t.Errorf("%+v is accepted, and then refused", m)
		}
	})
}
