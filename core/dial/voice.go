package dial

import (
	"net/netip"

	"github.com/salient-net/salient/core/client"
)

// VoiceGrant returns what a voice.Client connects with. It is zero while the server has no relay, and changes when the
// relay restarts, so ask after each Step.
func (c *Conn) VoiceGrant() client.VoiceGrant {
	var server netip.AddrPort
	if c.socket != nil {
		server = c.socket.Remote()
	}
	return c.session.VoiceGrant(server)
}
