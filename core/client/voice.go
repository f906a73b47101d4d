package client

import (
	"cmp"
	"math"
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/netcode/voicewire"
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
	// OtherPort, unless it is zero, is worth a try if the relay does not answer. A router may have moved the game's port
	// and the relay's alike.
	OtherPort uint16
	// Refused is set if the server named an address that the client may not dial. Relay then has the server's own.
	Refused netip.Addr
	Key     [32]byte
	Room    uint64
	Seat    uint16
	Token   wire.VoiceToken
}

// A voiceState keeps the server's last Voice message.
type voiceState struct {
	Voice
	// server is the address that the transport dialled.
	server netip.AddrPort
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

// grant prefers the relay's address in the family that reached the game server. If the relay has none that the client
// may dial, it is looked for beside the server.
func (v *voiceState) grant(server netip.AddrPort) VoiceGrant {
	if v.relay.Port == 0 {
		return VoiceGrant{}
	}
	server = cmp.Or(server, v.server)
	grant := VoiceGrant{Key: v.relay.Key, Room: v.relay.Room, Seat: v.seat, Token: v.token}
	named := [...]netip.Addr{v.relay.IPv4, v.relay.IPv6}
	if server.Addr().Is6() {
		slices.Reverse(named[:])
	}
	for _, at := range named {
		if at.IsValid() && addressScope(at) >= addressScope(server.Addr()) {
			grant.Relay = netip.AddrPortFrom(at, v.relay.Port)
			return grant
		}
	}
	grant.Relay = netip.AddrPortFrom(server.Addr(), v.relay.Port)
	grant.Refused = cmp.Or(named[0], named[1])
	if usual := int(server.Port()) + voicewire.PortOffset; usual <= math.MaxUint16 && usual != int(v.relay.Port) {
		grant.OtherPort = uint16(usual)
	}
	return grant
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
