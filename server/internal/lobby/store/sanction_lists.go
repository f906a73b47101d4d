package store

import (
	"context"
	"fmt"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	// CursorLife is how long a server may go on reading only changes. Then it reads the whole list again.
	CursorLife = 24 * time.Hour
	// endedRetention is how long a sanction is stored after its end. It exceeds CursorLife, so no server misses an end.
	endedRetention = 7 * 24 * time.Hour
	// HistoryRetention is how long the record of a change is kept.
	HistoryRetention = 365 * 24 * time.Hour
)

const sanctionColumns = `identity, kind, source, name, reason, given_by, since_ms, until_ms, lifted, revision, ` + isTrusted

// A Sanction is one as the operator sees it.
type Sanction struct {
	bans.Entry
	FleetWide bool `json:"fleet_wide"`

	lifted   bool
	revision int64
}

// selectSanctions takes the end of a query, from its condition on.
func selectSanctions(t *tx, rest string, a ...any) (list []Sanction) {
	var e Sanction
	var sinceMs, untilMs int64
	for range t.each(`SELECT `+sanctionColumns+` FROM sanctions WHERE `+rest, a,
		&e.Identity, &e.Kind, &e.Source, &e.Name, &e.Reason, &e.By, &sinceMs, &untilMs, &e.lifted, &e.revision, &e.FleetWide) {
		e.Since = time.UnixMilli(sinceMs).UTC()
		e.Until = endTime(untilMs)
		list = append(list, e)
	}
	return list
}

// Sanctions lists those in force for an identity, or for all if it is empty, oldest first.
func (s *Store) Sanctions(ctx context.Context, identity string) (list []Sanction, err error) {
	err = s.read(ctx, func(t *tx) error {
		list = selectSanctions(t, inForce+` AND $2 IN ('', identity) ORDER BY since_ms, revision`, s.dateMs(), identity)
		return nil
	})
	return list, err
}

// CountSanctions returns how many of each kind are in force.
func (s *Store) CountSanctions(ctx context.Context) (map[bans.Kind]int, error) {
	counts := map[bans.Kind]int{}
	return counts, s.read(ctx, func(t *tx) error {
		var kind bans.Kind
		var count int
		for range t.each(`SELECT kind, count(*) FROM sanctions WHERE `+inForce+` GROUP BY kind`, args{s.dateMs()}, &kind, &count) {
			counts[kind] = count
		}
		return nil
	})
}

// A sanctionsVersion is the one row of its table.
type sanctionsVersion struct{ epoch, revision int64 }

func readSanctionsVersion(t *tx) (v sanctionsVersion) {
	t.row(`SELECT epoch, revision FROM sanctions_version`, nil, &v.epoch, &v.revision)
	return v
}

func (v sanctionsVersion) String() string { return fmt.Sprint(v.revision) }

// A sanctionsCursor is how far a server has read.
type sanctionsCursor struct {
	// beganMs and first are the time and the version at which it began to read the whole list. It needs no news of the
	// sanctions that had ended by then.
	beganMs int64
	first   sanctionsVersion
	after   int64
	// source is the start of a hash of the reader's.
	source string
}

const sanctionsCursorFormat = "%d_%d_%d_%d_%s"

func (c sanctionsCursor) String() string {
	return fmt.Sprintf(sanctionsCursorFormat, c.beganMs, c.first.epoch, c.first.revision, c.after, c.source)
}

// SanctionsAfter returns what has changed after a cursor, for the servers of a credential. If the cursor is of no use,
// whatever the reason, it starts the whole list.
func (s *Store) SanctionsAfter(ctx context.Context, credentialName, cursor string) (lobbyclient.SanctionPage, error) {
	page := lobbyclient.SanctionPage{Items: []lobbyclient.Sanction{}, Now: s.Date()}
	err := s.read(ctx, func(t *tx) error {
		t.row(`SELECT `+sourceOf+` FROM credentials WHERE name = $1`, args{credentialName}, &page.Source)
		// The version is read first, so every change up to it is among the rows.
		version := readSanctionsVersion(t)
		fresh := sanctionsCursor{beganMs: s.NowMs(), first: version, source: hash(page.Source)[:16]}
		var at sanctionsCursor
		_, err := fmt.Sscanf(cursor, sanctionsCursorFormat, &at.beganMs, &at.first.epoch, &at.first.revision, &at.after, &at.source)
		page.Reset = err != nil || at.source != fresh.source || at.first.epoch != version.epoch || at.after > version.revision ||
			at.beganMs < fresh.beganMs-CursorLife.Milliseconds()
		if page.Reset {
			at = fresh
		}
		found := selectSanctions(t, `revision > $2 AND (revision > $3 OR `+inForce+`) AND (source = $4 OR `+isTrusted+`) ORDER BY revision LIMIT $5`,
			s.dateMs(), at.after, at.first.revision, page.Source, lobbyclient.SanctionsPerPage)
		for _, e := range found {
			if e.Source != page.Source { // a host's admins are its own affair
				e.By = ""
			}
			page.Items = append(page.Items, lobbyclient.Sanction{Entry: e.Entry, Lifted: e.lifted})
			at.after = e.revision
		}
		page.More = len(found) == lobbyclient.SanctionsPerPage
		if !page.More {
			at.after = max(at.after, version.revision)
		}
		page.Cursor = at.String()
		page.Version = version.String()
		return nil
	})
	return page, err
}

// A Record is a line of the history of sanctions.
type Record struct {
	At      time.Time           `json:"at"`
	Action  Action              `json:"action"`
	Outcome lobbyclient.Outcome `json:"outcome"`
	// Source is whose sanction it is, or whose trust has changed.
	Source   string    `json:"source"`
	Identity string    `json:"identity,omitempty"`
	Kind     bans.Kind `json:"kind,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Until    time.Time `json:"until,omitzero"`
	// Credential is the one that sent the change, and is empty for the operator. By and Server are as the sender gave
	// them.
	Credential string `json:"credential,omitempty"`
	By         string `json:"by,omitempty"`
	Server     string `json:"server,omitempty"`
}

func addRecord(t *tx, id string, revision int64, r Record) {
	t.exec(`INSERT INTO sanction_history VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)`, r.Source, id, revision, r.At.UnixMilli(),
		string(r.Action), string(r.Outcome), r.Identity, string(r.Kind), r.Reason, r.By, endMs(r.Until), r.Credential, r.Server)
}

func selectRecords(t *tx, identity string, limit int) (list []Record) {
	condition := `identity = $1`
	if identity == "" {
		condition = `$1 = ''`
	}
	var r Record
	var atMs, untilMs int64
	for range t.each(`SELECT at_ms, action, outcome, source, identity, kind, reason, until_ms, credential, given_by, server_name
		FROM sanction_history WHERE `+condition+` ORDER BY revision DESC LIMIT $2`, args{identity, limit},
		&atMs, &r.Action, &r.Outcome, &r.Source, &r.Identity, &r.Kind, &r.Reason, &untilMs, &r.Credential, &r.By, &r.Server) {
		r.At = time.UnixMilli(atMs).UTC()
		r.Until = endTime(untilMs)
		list = append(list, r)
	}
	return list
}

// SanctionHistory returns the latest records for an identity, or for all if it is empty, newest first.
func (s *Store) SanctionHistory(ctx context.Context, identity string, limit int) (list []Record, err error) {
	err = s.read(ctx, func(t *tx) error {
		list = selectRecords(t, identity, limit)
		return nil
	})
	return list, err
}

// purgeSanctions deletes a batch of ended sanctions and one of old records, and reports whether more may remain.
func (s *Store) purgeSanctions(t *tx) (more bool) {
	ended := t.exec(`DELETE FROM sanctions WHERE revision IN (SELECT revision FROM sanctions WHERE until_ms < $1 AND revision < $2 LIMIT $3)`,
		s.dateMs()-endedRetention.Milliseconds(), s.NowMs()-endedRetention.Milliseconds(), TidyBatch)
	old := t.exec(`DELETE FROM sanction_history WHERE revision IN (SELECT revision FROM sanction_history WHERE revision < $1 LIMIT $2)`,
		s.NowMs()-HistoryRetention.Milliseconds(), TidyBatch)
	return max(ended, old) >= TidyBatch
}
