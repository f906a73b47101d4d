package lobby

import (
	"encoding/base64"
	"strings"

	"github.com/salient-net/salient/core/transport/secure"
)

// TicketPrefix starts the text of a ticket, and gives the version of its format.
const TicketPrefix = "st2_"

// TicketServerKey returns the public key of the server that a ticket is for, as 64 hex digits. A client pins
// it, so that it shows the ticket to no other server. The lobby's signature is left for that server to check.
func TicketServerKey(ticket string) (key string, ok bool) {
	encoded, ok := strings.CutPrefix(strings.TrimSpace(ticket), TicketPrefix)
	if !ok {
		return "", false
	}
	var named secure.PublicKey
	// A ticket that is damaged further on still gives its key.
	body, _ := base64.RawURLEncoding.DecodeString(encoded)
	if copy(named[:], body) < len(named) || named == (secure.PublicKey{}) {
		return "", false
	}
	return named.String(), true
}
