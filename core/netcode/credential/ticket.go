package credential

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// TicketPrefix starts the text of a lobby's join ticket, and gives the version of its format.
const TicketPrefix = "st2_"

// TicketServerKey returns the public key of the server that a ticket is for, as 64 hex digits. A client
// pins that key, so that it shows the ticket to no other server. Only the server checks the signature.
func TicketServerKey(ticket string) (key string, ok bool) {
	encoded, ok := strings.CutPrefix(strings.TrimSpace(ticket), TicketPrefix)
	if !ok {
		return "", false
	}
	var named [32]byte
	// The key comes first, so a ticket that is damaged further on still gives it.
	body, _ := base64.RawURLEncoding.DecodeString(encoded)
	if copy(named[:], body) < len(named) || named == [32]byte{} {
		return "", false
	}
	return hex.EncodeToString(named[:]), true
}
