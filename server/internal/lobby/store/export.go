package store

import (
	"context"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	// ExportPage is how many matches a page of an export has.
	ExportPage = 200
	// maxExportedRecords keeps a page within what clients read.
	maxExportedRecords = 1000
	// MaxFound is how many accounts FindAccounts returns.
	MaxFound = 100
)

// Export returns all that is stored on a player, with one page of their matches.
func (s *Store) Export(ctx context.Context, player string, after Cursor) (e lobby.Export, err error) {
	e = lobby.Export{Sessions: []time.Time{}, Sanctions: []lobby.Sanction{}, SanctionHistory: []lobby.SanctionChange{}}
	err = s.read(ctx, func(t *tx) error {
		var createdMs, idleSinceMs, expiresMs int64
		if !t.row(`SELECT `+profileColumns+`, created_ms, COALESCE(subject, ''), COALESCE(idle_since_ms, 0) FROM players WHERE id = $1`, args{player},
			append(profileFields(&e.Profile), &createdMs, &e.Subject, &idleSinceMs)...) {
			return errNoPlayer
		}
		e.CreatedAt = time.UnixMilli(createdMs).UTC()
		if idleSinceMs > 0 {
			e.IdleSince = s.dateOf(idleSinceMs)
		}
		for range t.each(`SELECT expires_ms FROM sessions WHERE player_id = $1 ORDER BY expires_ms`, args{player}, &expiresMs) {
			e.Sessions = append(e.Sessions, s.dateOf(expiresMs))
		}
		e.PartyCode = partyOf(t, player).Code
		var search lobby.Search
		if t.row(`SELECT `+kindColumns+` FROM queue WHERE entry = `+entryOf, args{player}, kindFields(&search)...) {
			e.Search = &search
		}
		e.Seats = append([]string{}, t.texts(`SELECT server_id FROM seats WHERE player_id = $1 ORDER BY expires_ms`, player)...)
		s.exportSanctions(t, &e)
		return nil
	})
	if err == nil {
		e.Stats, err = s.Stats(ctx, player)
	}
	if err != nil {
		return e, err
	}
	page, err := s.Matches(ctx, player, after, ExportPage)
	e.Matches = page.Items
	e.Next = page.Next
	for i, m := range e.Matches {
		if !slices.ContainsFunc(m.Lines, func(l lobby.Line) bool { return l.Winner }) {
			e.Matches[i].WinnerName = ""
		}
	}
	return e, err
}

// exportSanctions leaves out who gave each.
func (s *Store) exportSanctions(t *tx, e *lobby.Export) {
	identity := credential.AccountIdentity(e.Profile.ID)
	for _, sanction := range selectSanctions(t, inForce+` AND identity = $2 ORDER BY revision`, s.dateMs(), identity) {
		e.Sanctions = append(e.Sanctions, sanction.forPlayer())
	}
	for _, r := range selectRecords(t, identity, maxExportedRecords) {
		if r.Outcome == lobbyclient.Done {
			e.SanctionHistory = append(e.SanctionHistory, lobby.SanctionChange{At: r.At, Kind: string(r.Kind), Lift: r.Action == Lift, Reason: r.Reason, Until: r.Until})
		}
	}
}

// An Account is a player as the operator's search shows them.
type Account struct {
	ID, Name string
	// Subject is empty for a guest.
	Subject string
	Created time.Time
	Matches int64
}

// FindAccounts returns the accounts that have a text as their id or subject, or in their name. It reads every account.
func (s *Store) FindAccounts(ctx context.Context, text string) (list []Account, err error) {
	err = s.read(ctx, func(t *tx) error {
		var a Account
		var createdMs int64
		for range t.each(`SELECT id, name, COALESCE(subject, ''), created_ms, COALESCE((SELECT matches FROM stats WHERE player_id = id), 0)
			FROM players WHERE id = $1 OR subject = $1 OR replace(lower(name), lower($1), '') <> lower(name)
			ORDER BY length(name), created_ms LIMIT $2`, args{text, MaxFound}, &a.ID, (*storedName)(&a.Name), &a.Subject, &createdMs, &a.Matches) {
			a.Created = time.UnixMilli(createdMs).UTC()
			list = append(list, a)
		}
		return nil
	})
	return list, err
}
