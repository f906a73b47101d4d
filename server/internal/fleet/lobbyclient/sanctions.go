package lobbyclient

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	// MaxChanges is the limit of Changes.Items.
	MaxChanges = 100
	// SanctionsPerPage is the limit of SanctionPage.Items.
	SanctionsPerPage = 1000
	// MaxSanctions is how many bans, mutes and VIPs one source may have in force.
	MaxSanctions = 50_000
	// LastYear is the latest in which a sanction may end.
	LastYear = 9998
	// maxClockError is how far two clocks may seem to differ because of the time that a request took.
	maxClockError = 5 * time.Second
)

// A Sanction is a ban, a mute or a VIP by identity, or the end of one. Its Source is who gave it, which the lobby sets.
type Sanction struct {
	bans.Entry
	Lifted bool `json:"lifted,omitempty"`
}

// Shift moves the sanction's times from one machine's clock to another's, given what each showed at about one moment.
func (s *Sanction) Shift(from, to time.Time) {
	if offset := to.Sub(from).Round(time.Second); offset.Abs() > maxClockError {
		s.Since = s.Since.Add(offset)
		if !s.Until.IsZero() {
			s.Until = s.Until.Add(offset)
		}
	}
}

// A Change gives or lifts a sanction, at the time Since. It counts once, however often it is sent.
type Change struct {
	// ID is from NewID.
	ID string `json:"id"`
	// Server is the name of the server on which it was made, for the record.
	Server string `json:"server"`
	Sanction
}

// Changes are applied in order.
type Changes struct {
	// Now is what the sender's clock shows, by which the lobby corrects the times.
	Now   time.Time `json:"now"`
	Items []Change  `json:"items"`
}

// An Outcome is what the lobby did with a Change. After any of them, sending it again is of no use.
type Outcome string

// The outcomes.
const (
	Done Outcome = "done"
	// Repeat is for a change that the lobby has had before.
	Repeat Outcome = "repeat"
	// Superseded is for a change that was delayed until after a newer one for the same sanction.
	Superseded Outcome = "superseded"
	// NotListed is for lifting a sanction that the source does not have in force.
	NotListed Outcome = "not_listed"
	// Full is for a source that has MaxSanctions.
	Full Outcome = "full"
	// Invalid is for a change that breaks the rules of bans.Entry.Check.
	Invalid Outcome = "invalid"
)

// AllOutcomes lists them.
var AllOutcomes = []Outcome{Done, Repeat, Superseded, NotListed, Full, Invalid}

// Outcomes has one item for each change.
type Outcomes struct {
	Items []Outcome `json:"items"`
}

// A SanctionPage has what changed after a cursor, among the sanctions that hold on the caller's servers.
type SanctionPage struct {
	// Source is the caller's own.
	Source string `json:"source"`
	// Reset is set on the first page of a whole list. Once its last page has come, it replaces what the caller had.
	Reset bool       `json:"reset"`
	Items []Sanction `json:"items"`
	// Cursor is what to send next time. More says to do that at once.
	Cursor string `json:"cursor"`
	More   bool   `json:"more"`
	// Version is that of Reply.Sanctions, when the page was read.
	Version string    `json:"version"`
	Now     time.Time `json:"now"`
}

// ChangeSanctions returns what became of each change. Without an error they are on the lobby's disk.
func (c *Client) ChangeSanctions(ctx context.Context, changes Changes) ([]Outcome, error) {
	var outcomes Outcomes
	err := c.endpoint.Call(ctx, http.MethodPost, "/v1/fleet/sanctions", c.credential, changes, &outcomes)
	if err == nil && len(outcomes.Items) != len(changes.Items) {
		err = errors.New("the answer is not a lobby's receipt for these sanctions")
	}
	return outcomes.Items, err
}

// Sanctions returns the next page of changes. With an empty cursor, it starts the whole list.
func (c *Client) Sanctions(ctx context.Context, cursor string) (page SanctionPage, err error) {
	err = c.endpoint.Call(ctx, http.MethodGet, "/v1/fleet/sanctions?cursor="+url.QueryEscape(cursor), c.credential, nil, &page)
	if err == nil && (page.Cursor == "" || page.Source == "" || page.More && page.Cursor == cursor) {
		err = errors.New("the answer is not a lobby's list of sanctions")
	}
	return page, err
}
