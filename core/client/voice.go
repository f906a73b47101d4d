package client

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
)

// A VoiceChannel is a voice channel that the player hears.
type VoiceChannel = wire.VoiceChannel

// Voice is what the server has said of the player's part in voice chat.
type Voice struct {
	// Offered is set once a server that has voice has let the player in.
	Offered bool
	// Muted says that the server has muted the player, who then may talk on no channel.
	Muted bool
	// Channels is in the order of their ids. It is never changed: a new slice replaces it.
	Channels []VoiceChannel
}

// A VoiceGrant is all that a voice client needs to take the player's seat at the relay. It is zero while there is no
// relay. Whoever holds it can talk and listen as the player.
type VoiceGrant struct {
	Relay netip.AddrPort
	Key   [32]byte
	Room  uint64
	Seat  uint16
	Token wire.VoiceToken
}

// A voiceState keeps the server's last Voice message.
type voiceState struct {
	Voice
	// server is the address that the transport dialled.
	server netip.Addr
	relay  wire.VoiceRelay
	seat   uint16
	token  wire.VoiceToken
}

func (v *voiceState) receive(m *wire.Voice) {
	v.Voice = Voice{Offered: true, Muted: m.Muted, Channels: slices.Clone(m.Channels)}
	v.relay = m.Relay
	v.seat = m.Seat
	v.token = m.Token
}

// grant prefers the relay's address in the family that reached the game server.
func (v *voiceState) grant(server netip.Addr) VoiceGrant {
	server = cmp.Or(server, v.server)
	at := cmp.Or(v.relay.IPv4, v.relay.IPv6, server)
	if server.Is6() {
		at = cmp.Or(v.relay.IPv6, at)
	}
	if v.relay.Port == 0 || addressScope(at) < addressScope(server) {
		return VoiceGrant{}
	}
	return VoiceGrant{Relay: netip.AddrPortFrom(at, v.relay.Port), Key: v.relay.Key, Room: v.relay.Room, Seat: v.seat, Token: v.token}
}

// addressScope orders addresses by how far away they are. A server may not name a relay that is nearer than itself, or
// it could have its players send datagrams into their own networks.
func addressScope(addr netip.Addr) int {
	switch {
	case addr.IsLoopback():
		return 1
	case addr.IsPrivate() || addr.IsLinkLocalUnicast():
		return 2
	case addr.IsGlobalUnicast():
		return 3
	}
	return 0
}
