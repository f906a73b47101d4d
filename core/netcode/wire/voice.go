package wire

import (
	"errors"
	"net/netip"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// The limits of a Voice message.
const (
	// MaxVoiceChannels is how many channels a match may have, the built-in ones included.
	MaxVoiceChannels = 16
	// MaxVoiceRangeM is the furthest that a channel may carry, unless it is a radio.
	MaxVoiceRangeM = 250
)

// A VoiceRelay says where a match's relay is, and which of its rooms is the match's. It is zero while there is none.
type VoiceRelay struct {
	// With neither address, the relay is at the game server's.
	IPv4, IPv6 netip.Addr
	Port       uint16
	Key        [32]byte
	Room       uint64
}

// A VoiceToken is the secret with which a client takes its seat at a relay.
type VoiceToken [16]byte

// A VoiceChannel is a channel that a player hears.
type VoiceChannel struct {
	// ID is what frames name the channel by.
	ID   uint8
	Name string
	// Group is the same for the players who hear each other on it.
	Group uint16
	// Talk says that the player may talk on it now, and DeadOnly that only the dead then hear them.
	Talk, DeadOnly bool
	// RangeM and EnemyRangeM are how far it carries to teammates and to enemies. A radio has a RangeM of zero.
	RangeM, EnemyRangeM float32
}

// Voice tells a player how to reach the relay, and which channels they have.
type Voice struct {
	Relay    VoiceRelay
	Seat     uint16
	Token    VoiceToken
	Muted    bool
	Channels []VoiceChannel
}

func (*Voice) header() (schema.Kind, transport.Channel) {
	return schema.KindVoice, transport.Reliable
}

func (m *Voice) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	e.offsets = e.offsets[:0]
	for i := range m.Channels {
		e.offsets = append(e.offsets, m.Channels[i].build(b))
	}
	schema.VoiceStartChannelsVector(b, len(e.offsets))
	for _, offset := range slices.Backward(e.offsets) {
		b.PrependUOffsetT(offset)
	}
	channels := b.EndVector(len(e.offsets))
	var ipv4, ipv6 flatbuffers.UOffsetT
	if m.Relay.IPv4.IsValid() {
		address := m.Relay.IPv4.As4()
		ipv4 = b.CreateByteVector(address[:])
	}
	if m.Relay.IPv6.IsValid() {
		address := m.Relay.IPv6.As16()
		ipv6 = b.CreateByteVector(address[:])
	}
	key, token := b.CreateByteVector(m.Relay.Key[:]), b.CreateByteVector(m.Token[:])
	schema.VoiceStart(b)
	schema.VoiceAddRoom(b, m.Relay.Room)
	schema.VoiceAddRelayIpv4(b, ipv4)
	schema.VoiceAddRelayIpv6(b, ipv6)
	schema.VoiceAddRelayKey(b, key)
	schema.VoiceAddToken(b, token)
	schema.VoiceAddChannels(b, channels)
	schema.VoiceAddRelayPort(b, m.Relay.Port)
	schema.VoiceAddSeat(b, m.Seat)
	schema.VoiceAddMuted(b, m.Muted)
	return schema.VoiceEnd(b)
}

func (c *VoiceChannel) build(b *flatbuffers.Builder) flatbuffers.UOffsetT {
	name := b.CreateString(c.Name)
	schema.VoiceChannelStart(b)
	schema.VoiceChannelAddName(b, name)
	schema.VoiceChannelAddRangeM(b, c.RangeM)
	schema.VoiceChannelAddEnemyRangeM(b, c.EnemyRangeM)
	schema.VoiceChannelAddGroup(b, c.Group)
	schema.VoiceChannelAddId(b, c.ID)
	schema.VoiceChannelAddTalk(b, c.Talk)
	schema.VoiceChannelAddDeadOnly(b, c.DeadOnly)
	return schema.VoiceChannelEnd(b)
}

func (m *Voice) read(body []byte) error {
	var t schema.Voice
	t.Init(schema.Root(body))
	*m = Voice{Relay: VoiceRelay{Port: t.RelayPort(), Room: t.Room()}, Seat: t.Seat(), Muted: t.Muted(), Channels: m.Channels[:0]}
	ipv4, ipv6 := t.RelayIpv4Bytes(), t.RelayIpv6Bytes()
	m.Relay.IPv4, _ = netip.AddrFromSlice(ipv4)
	m.Relay.IPv6, _ = netip.AddrFromSlice(ipv6)
	if len(ipv4) > 0 && !m.Relay.IPv4.Is4() || len(ipv6) > 0 && (!m.Relay.IPv6.Is6() || m.Relay.IPv6.Is4In6()) {
		return errors.New("an address of the relay is not of its family")
	}
	key, token := t.RelayKeyBytes(), t.TokenBytes()
	if len(key) != len(m.Relay.Key) || len(token) != len(m.Token) {
		return errors.New("the relay's key or the token has the wrong length")
	}
	m.Relay.Key = [32]byte(key)
	m.Token = VoiceToken(token)
	if err := checkLimit("voice channels", t.ChannelsLength(), MaxVoiceChannels); err != nil {
		return err
	}
	var c schema.VoiceChannel
	for i := range t.ChannelsLength() {
		t.Channels(&c, i)
		channel := VoiceChannel{
			ID: c.Id(), Name: displayable(c.Name(), MaxLabelBytes), Group: c.Group(), Talk: c.Talk(), DeadOnly: c.DeadOnly(),
			RangeM: c.RangeM(), EnemyRangeM: c.EnemyRangeM(),
		}
		// The test is for valid ranges, so that NaN fails it.
		valid := channel.EnemyRangeM >= 0 && channel.EnemyRangeM <= channel.RangeM && channel.RangeM <= MaxVoiceRangeM
		if !valid || channel.ID >= MaxVoiceChannels {
			return errors.New("a voice channel's id or range is out of bounds")
		}
		m.Channels = append(m.Channels, channel)
	}
	return nil
}
