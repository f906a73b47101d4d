package roster

import "github.com/salient-net/salient/server/internal/match/evidence"

// Person describes a client for the evidence stream. The client may be nil, for no one.
func (c *Client) Person() evidence.Person {
	if c == nil {
		return evidence.Person{}
	}
	return evidence.Person{ID: c.ID, Name: c.Name, Identity: c.LastingID, Team: evidence.TeamName(c.Team), Address: c.Addr.Addr(), Bot: c.Bot}
}

// Person describes a player for the evidence stream.
func (p *Presence) Person() evidence.Person {
	return evidence.Person{ID: p.ID, Name: p.Name, Identity: p.LastingID, Team: evidence.TeamName(p.Team), Address: p.Addr.Addr(), Bot: p.Bot}
}
