package store

import (
	"context"
	"time"

	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// Every sanction belongs to the source that gave it, which alone may replace it or lift it, apart from the operator. It
// holds on that source's servers, or on all if the source is trusted. The other sources are hosts, as "host:NAME".
const (
	// Operator is whoever runs the lobby's commands.
	Operator = "operator"
	// Settings is the servers whose credentials are among a lobby's settings.
	Settings = "settings"
)

const (
	// sourceOf is the SQL for the source of a row of credentials.
	sourceOf = `CASE WHEN needs_lease THEN '` + Settings + `' WHEN host = '' THEN 'host:' || name ELSE 'host:' || host END`
	// inForce is the SQL condition that a row of sanctions holds at the date $1, and isTrusted that it holds everywhere.
	inForce   = `NOT lifted AND until_ms > $1`
	isTrusted = `source IN (SELECT source FROM trusted_sources)`
	// never is the until_ms of a sanction with no end.
	never = 1 << 53
	// orderSlack is how much older than the stored change a new one must be to lose to it. Closer ones count in order of
	// arrival, as clocks are known no better than that.
	orderSlack = 15 * time.Second
)

// An Action is what a row of the history records.
type Action string

// The actions.
const (
	Give     Action = "give"
	Lift     Action = "lift"
	Trust    Action = "trust"
	Distrust Action = "distrust"
)

func endMs(until time.Time) int64 {
	if until.IsZero() {
		return never
	}
	return until.UnixMilli()
}

func endTime(untilMs int64) time.Time {
	if untilMs == never {
		return time.Time{}
	}
	return time.UnixMilli(untilMs).UTC()
}

// Date is the time by which sanctions begin and end.
func (s *Store) Date() time.Time { return time.UnixMilli(s.dateMs()).UTC() }

// nextRevision needs the exclusive lock, so revisions commit in order. They follow the clock, so that the changes made
// after a backup is restored still come after every server's cursor.
func (s *Store) nextRevision(t *tx) (revision int64) {
	t.row(`UPDATE sanctions_version SET revision = CASE WHEN revision < $1 THEN $1 ELSE revision + 1 END RETURNING revision`,
		args{s.NowMs()}, &revision)
	return revision
}

// ChangeSanctions applies a server's changes to its own source's sanctions.
func (s *Store) ChangeSanctions(ctx context.Context, credentialName string, changes []lobbyclient.Change) (outcomes []lobbyclient.Outcome, err error) {
	err = s.write(ctx, exclusive, func(t *tx) error {
		var source string
		t.row(`SELECT `+sourceOf+` FROM credentials WHERE name = $1`, args{credentialName}, &source)
		room := s.roomOf(t, source)
		for _, change := range changes {
			change.Source = source
			outcomes = append(outcomes, s.applyChange(t, credentialName, change, &room))
		}
		return nil
	})
	return outcomes, err
}

// roomOf returns how many more sanctions a source may give.
func (s *Store) roomOf(t *tx, source string) int {
	var count int
	t.row(`SELECT count(*) FROM sanctions WHERE until_ms > $1 AND source = $2`, args{s.dateMs(), source}, &count)
	return lobbyclient.MaxSanctions - count
}

// applyChange records a change, whatever its outcome, unless it is a repeat.
func (s *Store) applyChange(t *tx, credentialName string, c lobbyclient.Change, room *int) lobbyclient.Outcome {
	if t.row(`SELECT 1 FROM sanction_history WHERE source = $1 AND id = $2`, args{c.Source, c.ID}, new(int)) {
		return lobbyclient.Repeat
	}
	var changedMs, untilMs int64
	var listed bool
	t.row(`SELECT since_ms, until_ms, `+inForce+` FROM sanctions WHERE identity = $2 AND kind = $3 AND source = $4`,
		args{s.dateMs(), c.Identity, string(c.Kind), c.Source}, &changedMs, &untilMs, &listed)
	revision := s.nextRevision(t)
	outcome := lobbyclient.Done
	switch {
	case changedMs-c.Since.UnixMilli() > orderSlack.Milliseconds() && changedMs <= s.dateMs() && credentialName != "":
		outcome = lobbyclient.Superseded
	// A server may decide on a ban before it has heard of a longer one, which an admin has given on another.
	case c.By == bans.ByServer && !c.Lifted && listed && endMs(c.Until) < untilMs:
		outcome = lobbyclient.Superseded
	case c.Lifted && !listed:
		outcome = lobbyclient.NotListed
	case !c.Lifted && !listed && *room <= 0:
		outcome = lobbyclient.Full
	default:
		s.storeSanction(t, c.Sanction, revision)
		if c.Lifted {
			*room++
		} else if !listed {
			*room--
		}
	}
	action := Give
	if c.Lifted {
		action = Lift
	}
	addRecord(t, c.ID, revision, Record{
		At: c.Since, Action: action, Outcome: outcome, Source: c.Source, Identity: c.Identity, Kind: c.Kind, Reason: c.Reason, By: c.By,
		Until: c.Until, Credential: credentialName, Server: c.Server,
	})
	return outcome
}

func (s *Store) storeSanction(t *tx, e lobbyclient.Sanction, revision int64) {
	player, isAccount := credential.AccountOf(e.Identity)
	if e.Lifted {
		e.Until = e.Since
	}
	if e.Lifted || isAccount && !playerExists(t, player) { // the account may have been deleted while the change was on its way
		e.Name = ""
	}
	t.exec(`INSERT INTO sanctions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (identity, kind, source) DO UPDATE
		SET name = $4, reason = $5, given_by = $6, since_ms = $7, until_ms = $8, lifted = $9, revision = $10`,
		e.Identity, string(e.Kind), e.Source, e.Name, e.Reason, e.By, e.Since.UnixMilli(), endMs(e.Until), e.Lifted, revision)
	if isAccount && e.Kind == bans.Ban && !e.Lifted {
		s.enforceBans(t, player)
	}
}

// GiveSanction stores one of the operator's, from now on. It returns it with the player's name, if the lobby has that.
func (s *Store) GiveSanction(ctx context.Context, e bans.Entry, length time.Duration) (bans.Entry, error) {
	e.Source = Operator
	e.Since = s.Date()
	if length > 0 {
		e.Until = e.Since.Add(length)
	}
	err := s.write(ctx, exclusive, func(t *tx) error {
		player, isAccount := credential.AccountOf(e.Identity)
		if isAccount && !t.row(`SELECT name FROM players WHERE id = $1 UNION ALL SELECT '' FROM deleted_players WHERE id = $1 ORDER BY 1`, args{player}, &e.Name) {
			return errNoPlayer
		}
		e.Name = bans.ShortenName(e.Name)
		change := lobbyclient.Change{ID: lobbyclient.NewID(), Sanction: lobbyclient.Sanction{Entry: e}}
		if s.applyChange(t, "", change, new(s.roomOf(t, Operator))) == lobbyclient.Full {
			return refuse("full", "", "the operator has %d sanctions in force, which is the limit: lift some", lobbyclient.MaxSanctions)
		}
		return nil
	})
	return e, err
}

// LiftSanctions is the operator's way to end a sanction. With no e.Source it ends those of every source, and returns
// whose they were.
func (s *Store) LiftSanctions(ctx context.Context, e bans.Entry) (sources []string, err error) {
	e.Since = s.Date()
	err = s.write(ctx, exclusive, func(t *tx) error {
		sources = t.texts(`SELECT source FROM sanctions WHERE `+inForce+` AND identity = $2 AND kind = $3 AND $4 IN ('', source) ORDER BY source`,
			s.dateMs(), e.Identity, string(e.Kind), e.Source)
		if len(sources) == 0 {
			return refuse("not_found", "", "there is no such %s of %s in force", e.Kind, e.Identity)
		}
		for _, source := range sources {
			e.Source = source
			s.applyChange(t, "", lobbyclient.Change{ID: lobbyclient.NewID(), Sanction: lobbyclient.Sanction{Entry: e, Lifted: true}}, new(0))
		}
		return nil
	})
	return sources, err
}

// SetTrust says whether the sanctions of a server credential's source hold on every server, those already given
// included. It returns that source.
func (s *Store) SetTrust(ctx context.Context, credentialName string, trusted bool, by string) (source string, err error) {
	err = s.write(ctx, exclusive, func(t *tx) error {
		if !t.row(`SELECT `+sourceOf+` FROM credentials WHERE name = $1 AND role = $2`, args{credentialName, string(ServerRole)}, &source) {
			return refuse("not_found", "name", "there is no server credential called %q", credentialName)
		}
		action, statement := Distrust, `DELETE FROM trusted_sources WHERE source = $1`
		if trusted {
			action, statement = Trust, `INSERT INTO trusted_sources VALUES ($1) ON CONFLICT DO NOTHING`
		}
		if t.exec(statement, source) == 0 {
			return nil
		}
		revision := s.nextRevision(t)
		t.exec(`UPDATE sanctions_version SET epoch = revision`)
		addRecord(t, lobbyclient.NewID(), revision, Record{At: s.Date(), Action: action, Outcome: lobbyclient.Done, Source: source, By: by})
		for _, player := range t.texts(`SELECT player_id FROM (SELECT player_id FROM members UNION SELECT entry FROM queue) present
			WHERE EXISTS (SELECT 1 FROM sanctions WHERE identity = 'account:' || player_id AND kind = 'ban')`) {
			s.enforceBans(t, player)
		}
		return nil
	})
	return source, err
}
