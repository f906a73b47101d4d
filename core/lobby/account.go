package lobby

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

// DeletedName stands for a player in the results of their matches, once their account is deleted.
const DeletedName = "Deleted player"

// maxExportPages keeps a lobby whose pages never end from filling the memory. It allows 200,000 matches.
const maxExportPages = 1000

// A Sanction is a ban, a mute or a VIP's place, as its player sees it.
type Sanction struct {
	// Kind is "ban", "mute" or "vip".
	Kind   string    `json:"kind"`
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
	// Until is zero if it has no end.
	Until time.Time `json:"until,omitzero"`
	// FleetWide is false for one that holds only on the servers of the host who gave it.
	FleetWide bool `json:"fleet_wide"`
}

// A SanctionChange is the record of a sanction that was given or lifted.
type SanctionChange struct {
	At     time.Time `json:"at"`
	Kind   string    `json:"kind"`
	Lift   bool      `json:"lift"`
	Reason string    `json:"reason"`
	Until  time.Time `json:"until,omitzero"`
}

// An Export is everything that a lobby holds on one player, except the hashes of their secrets. It names nobody else.
type Export struct {
	Profile   Profile   `json:"profile"`
	CreatedAt time.Time `json:"created_at"`
	// Subject is the player's id at the studio's login service. It is empty for a guest.
	Subject string `json:"subject,omitempty"`
	// IdleSince is when a guest who may yet expire last signed in.
	IdleSince time.Time `json:"idle_since,omitzero"`
	// Sessions has the time at which each of their sessions ends.
	Sessions  []time.Time `json:"sessions"`
	PartyCode string      `json:"party_code,omitempty"`
	// Search is what they are queued for. Seats has the id of the server of each ticket that they have not used.
	Search *Search  `json:"search,omitempty"`
	Seats  []string `json:"seats"`
	Stats  Stats    `json:"stats"`
	// Sanctions are those in force. SanctionHistory has the newest change first.
	Sanctions       []Sanction       `json:"sanctions"`
	SanctionHistory []SanctionChange `json:"sanction_history"`
	// Matches has the newest first, each with this player's lines alone.
	Matches []Match `json:"matches"`
	// Next is the cursor of the next page of Matches. Client.Export reads them all, and leaves it empty.
	Next string `json:"next,omitempty"`
}

// A Deletion says that an account is deleted.
type Deletion struct {
	// Sanctioned is set if a ban or a mute is in force. While one is, signing in as before gives an empty account with
	// the same id, and so a guest's secret should be kept.
	Sanctioned bool `json:"sanctioned"`
}

// Resume signs in as a guest whom the program has kept. If there is none, or the lobby no longer knows them, as after
// they have expired, it makes a new guest with that name. The session then has a Secret, to keep in place of the old
// one.
func (c *Client) Resume(ctx context.Context, guest Guest, name string) (Session, error) {
	if guest != (Guest{}) {
		session, err := c.SignIn(ctx, guest)
		if refused, ok := errors.AsType[*Error](err); !ok || refused.Code != "unauthorized" {
			return session, err
		}
	}
	return c.NewGuest(ctx, name)
}

// Export returns the player's data. A long history takes several requests, between which it waits if the lobby says so.
func (c *Client) Export(ctx context.Context) (Export, error) {
	export, err := c.exportPage(ctx, "")
	for pages := 1; err == nil && export.Next != ""; pages++ {
		if pages == maxExportPages {
			return Export{}, errors.New("the lobby's export does not end: ask its operator for a copy")
		}
		var page Export
		page, err = c.exportPage(ctx, export.Next)
		export.Matches = append(export.Matches, page.Matches...)
		export.Next = page.Next
	}
	if err != nil {
		return Export{}, err
	}
	return export, nil
}

func (c *Client) exportPage(ctx context.Context, cursor string) (Export, error) {
	for {
		page, err := call[Export](ctx, c, http.MethodGet, "/v1/account?cursor="+url.QueryEscape(cursor), nil)
		refused, ok := errors.AsType[*Error](err)
		if !ok || refused.Status != http.StatusTooManyRequests || cursor == "" {
			return page, err
		}
		select {
		case <-ctx.Done():
			return Export{}, errors.Join(ctx.Err(), err)
		case <-time.After(max(refused.RetryAfter, minPollWait)):
		}
	}
}

// Delete deletes the player's account for good, and ends all of its sessions.
func (c *Client) Delete(ctx context.Context) (Deletion, error) {
	return call[Deletion](ctx, c, http.MethodDelete, "/v1/account", nil)
}
