package store

import (
	"context"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/credential"
)

const (
	// TidyBatch is the most rows of each kind that one call of Tidy takes, so that matchmaking never waits long for it.
	TidyBatch = 200
	// LoginRetention is how long the hash of a deleted account's login is kept, or longer while it is banned or muted. So
	// deleting an account just before a ban does not escape it.
	LoginRetention = 30 * 24 * time.Hour
	// unknownName is that of a deleted guest who signs in again, until they set another.
	unknownName = "Player"
)

// isSanctioned is the SQL condition that the account of a row's id is banned or muted at the date $1.
const isSanctioned = `EXISTS (SELECT 1 FROM sanctions WHERE identity = 'account:' || id AND kind <> 'vip' AND ` + inForce + `)`

// hashSubject returns what no guest's secret can hash to, as a subject is no secret and must not work as one.
func hashSubject(subject string) string { return "subject:" + hash(subject) }

// DeleteAccount deletes a player, and replaces their name in every match. It changes no total, and ends no sanction.
func (s *Store) DeleteAccount(ctx context.Context, player string) (deletion lobby.Deletion, err error) {
	// The lock also keeps out results, which would otherwise add a line after the others have lost their name.
	err = s.write(ctx, exclusive, func(t *tx) error {
		var loginHash, subject string
		// This waits for a sign-in that is in progress, so its session is deleted too.
		if !t.row(`DELETE FROM players WHERE id = $1 RETURNING COALESCE(secret_hash, ''), COALESCE(subject, '')`, args{player}, &loginHash, &subject) {
			return errNoPlayer
		}
		if subject != "" {
			loginHash = hashSubject(subject)
		}
		t.exec(`INSERT INTO deleted_players VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET deleted_ms = $2, login_hash = $3, review_ms = $4`,
			player, s.dateMs(), loginHash, s.NowMs()+LoginRetention.Milliseconds())
		evict(t, player)
		t.exec(`DELETE FROM sessions WHERE player_id = $1`, player)
		t.exec(`DELETE FROM stats WHERE player_id = $1`, player)
		t.exec(`UPDATE lines SET player_id = NULL, name = $2 WHERE player_id = $1`, player, lobby.DeletedName)
		t.exec(`UPDATE matches SET winner_id = NULL, winner_name = $2 WHERE winner_id = $1`, player, lobby.DeletedName)
		// A new revision makes the servers drop the name too.
		for _, e := range selectSanctions(t, `identity = $1 AND name <> ''`, credential.AccountIdentity(player)) {
			t.exec(`UPDATE sanctions SET name = '', revision = $2 WHERE revision = $1`, e.revision, s.nextRevision(t))
		}
		t.row(`SELECT `+isSanctioned+` FROM deleted_players WHERE id = $2`, args{s.dateMs(), player}, &deletion.Sanctioned)
		t.erased = true
		return nil
	})
	return deletion, err
}

// withoutDeleted returns a match in which nobody has a name or an id if their account was deleted after it began.
func withoutDeleted(t *tx, m lobby.Match) lobby.Match {
	ids := make([]string, len(m.Lines))
	for i, l := range m.Lines {
		ids[i] = l.PlayerID
	}
	deleted := t.texts(`SELECT id FROM deleted_players d WHERE id `+t.in("$1")+` AND (deleted_ms >= $2 OR NOT EXISTS (SELECT 1 FROM players WHERE id = d.id))`,
		asJSON(ids), m.EndedAt.UnixMilli()-int64(m.DurationS)*1000)
	m.Lines = slices.Clone(m.Lines)
	for i, l := range m.Lines {
		if !slices.Contains(deleted, l.PlayerID) {
			continue
		}
		m.Lines[i].PlayerID = ""
		m.Lines[i].Name = lobby.DeletedName
		if l.Winner {
			m.WinnerName = lobby.DeletedName
		}
	}
	return m
}

// Tidy deletes a batch of what has been kept long enough: ended sanctions, their history, the logins of deleted
// accounts, and, unless guestLife is 0, the guests who have never played nor signed in for that long.
func (s *Store) Tidy(ctx context.Context, guestLife time.Duration) (expiredGuests int, more bool, err error) {
	err = s.write(ctx, exclusive, func(t *tx) error {
		s.syncClock(t) // a lobby that has just started has not yet checked for a jump of the clock
		if !s.dateIsSettled(t) {
			return nil
		}
		if guestLife > 0 {
			expiredGuests, more = s.expireGuests(t, guestLife)
		}
		more = s.purgeSanctions(t) || more
		more = s.forgetLogins(t) || more
		return nil
	})
	if err != nil {
		return 0, false, err
	}
	return expiredGuests, more, nil
}

// expireGuests looks at the accounts that have been idle longest. Those that it keeps leave the head of the index.
func (s *Store) expireGuests(t *tx, life time.Duration) (expired int, more bool) {
	due := t.texts(`SELECT id FROM players WHERE idle_since_ms < $1 ORDER BY idle_since_ms LIMIT $2`+t.skipLocked, s.NowMs()-life.Milliseconds(), TidyBatch)
	if len(due) == 0 {
		return 0, false
	}
	t.exec(`UPDATE players SET idle_since_ms = NULL WHERE id `+t.in("$1")+`
		AND (subject IS NOT NULL OR EXISTS (SELECT 1 FROM stats WHERE player_id = id))`, asJSON(due))
	// A guest with a sanction stays, or their game would make a new one, who has none.
	t.exec(`UPDATE players SET idle_since_ms = $3 WHERE id `+t.in("$2")+` AND (idle_since_ms = 0 OR idle_since_ms > 0 AND
		(EXISTS (SELECT 1 FROM sessions WHERE player_id = id AND expires_ms > $3)
		OR EXISTS (SELECT 1 FROM sanctions WHERE identity = 'account:' || id AND `+inForce+`)))`, s.dateMs(), asJSON(due), s.NowMs())
	gone := t.texts(`DELETE FROM players WHERE id `+t.in("$1")+` AND idle_since_ms < $2 RETURNING id`, asJSON(due), s.NowMs()-life.Milliseconds())
	t.exec(`DELETE FROM sessions WHERE player_id `+t.in("$1"), asJSON(gone))
	return len(gone), len(due) == TidyBatch
}

func (s *Store) forgetLogins(t *tx) (more bool) {
	due := t.texts(`SELECT id FROM deleted_players WHERE login_hash IS NOT NULL AND review_ms < $1 LIMIT $2`, s.NowMs(), TidyBatch)
	t.exec(`UPDATE deleted_players SET review_ms = $3, login_hash = CASE WHEN `+isSanctioned+` THEN login_hash END WHERE id `+t.in("$2"),
		s.dateMs(), asJSON(due), s.NowMs()+LoginRetention.Milliseconds())
	return len(due) == TidyBatch
}
