package roster

import "net/netip"

// A Candidate is someone who asks to play, as a host's hooks see them.
type Candidate struct {
	Addr netip.Addr
	// Name is the one that they chose, normalized. It is a user's text.
	Name string
	// LastingID is their identity, which they have proved: "account:" and a lobby's id, or "key:" and 32 hex digits.
	LastingID string
}

// ByLastingID returns the client with a seat that has an identity, or nil. There is never more than one.
func (r *Roster) ByLastingID(lastingID string) *Client {
	for _, c := range r.connected {
		if c.HasSeat() && c.LastingID == lastingID {
			return c
		}
	}
	return nil
}
