package client

import "net/netip"

// Voice returns the player's voice channels. It is zero on a server with no voice, and once the session is Closed.
func (s *Session) Voice() Voice {
	if s.state == Closed {
		return Voice{}
	}
	return s.voice.Voice
}

// VoiceGrant returns what a voice client connects with. It takes the address at which the game server answered, or zero
// if that is the one that the transport dialled. A dial.Conn has a method that knows it.
func (s *Session) VoiceGrant(server netip.AddrPort) VoiceGrant {
	if s.state == Closed {
		return VoiceGrant{}
	}
	return s.voice.grant(server)
}
