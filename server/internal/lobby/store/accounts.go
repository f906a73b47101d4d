package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"time"

	"github.com/salient-net/salient/core/common/names"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	// SessionLife is how long a session lasts after signing in.
	SessionLife = 24 * time.Hour
	// MaxSessions is the limit for each player. A further sign-in ends their oldest session.
	MaxSessions = 8
)

// newSecret returns 130 random bits, after a prefix by which a secret scanner can find one that leaked.
func newSecret(kind string) string { return "salient_" + kind + "_" + rand.Text() }

// hash need not be slow, since no secret is chosen by a person.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// A storedName is a player's name, repaired as it is read: an old account may have a name that is no longer valid.
type storedName string

func (n *storedName) Scan(column any) error {
	var text sql.NullString
	err := text.Scan(column)
	*n = storedName(names.Repair(text.String))
	return err
}

const profileColumns = `id, name, loadout, cosmetics`

func profileFields(p *lobby.Profile) args {
	return args{&p.ID, (*storedName)(&p.Name), &p.Loadout, &p.Cosmetics}
}

// signIn opens a session for the profile that find reads. It must write the player's row: that locks it, so concurrent
// sign-ins see each other's sessions.
func (s *Store) signIn(ctx context.Context, mode lock, find func(t *tx, profile args) bool) (lobby.Session, error) {
	session := lobby.Session{Token: newSecret("session"), ExpiresInS: int(SessionLife.Seconds())}
	err := s.write(ctx, mode, func(t *tx) error {
		if !find(t, profileFields(&session.Profile)) {
			return refuse("unauthorized", "secret", "no guest has that id and secret")
		}
		t.exec(`DELETE FROM sessions WHERE token_hash = (SELECT token_hash FROM sessions WHERE player_id = $1
			ORDER BY expires_ms DESC LIMIT 1 OFFSET $2)`, session.Profile.ID, MaxSessions-1)
		t.exec(`INSERT INTO sessions VALUES ($1, $2, $3)`, hash(session.Token), session.Profile.ID, s.NowMs()+SessionLife.Milliseconds())
		return nil
	})
	return session, err
}

// NewGuest makes an account and a session.
func (s *Store) NewGuest(ctx context.Context, name string) (lobby.Session, error) {
	secret := newSecret("guest")
	session, err := s.signIn(ctx, unlocked, func(t *tx, profile args) bool {
		return t.row(`INSERT INTO players (id, name, secret_hash, created_ms, idle_since_ms) VALUES ($1, $2, $3, $4, $5) RETURNING `+profileColumns,
			args{lobbyclient.NewID(), name, hash(secret), s.dateMs(), s.NowMs()}, profile...)
	})
	session.Secret = secret
	return session, err
}

// SignIn opens a session for a guest. One who has deleted their account while banned or muted gets an empty one with
// the same id.
func (s *Store) SignIn(ctx context.Context, guest lobby.Guest) (lobby.Session, error) {
	return s.signIn(ctx, unlocked, func(t *tx, profile args) bool {
		return t.row(`UPDATE players SET idle_since_ms = CASE WHEN idle_since_ms IS NOT NULL THEN CAST($3 AS BIGINT) END
			WHERE id = $1 AND secret_hash = $2 RETURNING `+profileColumns, args{guest.ID, hash(guest.Secret), s.NowMs()}, profile...) ||
			t.row(`INSERT INTO players (id, name, secret_hash, created_ms) SELECT id, $4, login_hash, CAST($1 AS BIGINT) FROM deleted_players
			WHERE id = $2 AND login_hash = $3 AND `+isSanctioned+` ON CONFLICT (id) DO UPDATE SET name = players.name RETURNING `+profileColumns,
				args{s.dateMs(), guest.ID, hash(guest.Secret), unknownName}, profile...)
	})
}

// StudioSignIn opens a session for the player whose id at the studio is subject, and sets their name. It
// creates the account if need be, with the id of one that they have lately deleted.
func (s *Store) StudioSignIn(ctx context.Context, subject, name string) (lobby.Session, error) {
	// The lock keeps out a deletion, which could come between reading the id and writing the row.
	return s.signIn(ctx, shared, func(t *tx, profile args) bool {
		id := lobbyclient.NewID()
		t.row(`SELECT id FROM deleted_players d WHERE login_hash = $1 AND NOT EXISTS (SELECT 1 FROM players WHERE id = d.id)`, args{hashSubject(subject)}, &id)
		return t.row(`INSERT INTO players (id, name, subject, created_ms, idle_since_ms) VALUES ($1, $2, $3, $4, NULL)
			ON CONFLICT (subject) DO UPDATE SET name = excluded.name RETURNING `+profileColumns, args{id, name, subject, s.dateMs()}, profile...)
	})
}

var (
	errNoSession = refuse("unauthorized", "Authorization", "the session in Authorization is unknown or has ended: sign in again")
	errNoPlayer  = refuse("not_found", "id", "no player has that id")
)

func playerExists(t *tx, id string) bool {
	return t.row(`SELECT 1 FROM players WHERE id = $1`, args{id}, new(int))
}

// PlayerOf returns the id of a session's player. With noGuests, a guest's session counts as ended.
func (s *Store) PlayerOf(ctx context.Context, token string, noGuests bool) (id string, err error) {
	query := `SELECT player_id FROM sessions WHERE token_hash = $1 AND expires_ms > $2`
	if noGuests {
		query += ` AND EXISTS (SELECT 1 FROM players WHERE id = player_id AND subject IS NOT NULL)`
	}
	err = s.read(ctx, func(t *tx) error {
		if !t.row(query, args{hash(token), s.NowMs()}, &id) {
			return errNoSession
		}
		return nil
	})
	return id, err
}

// SignOut ends a session of the player.
func (s *Store) SignOut(ctx context.Context, player, token string) error {
	return s.writeParty(ctx, player, "", func(t *tx, _ lobby.Party) error {
		leaveIfSignedOut(t, t.texts(`DELETE FROM sessions WHERE token_hash = $1 RETURNING player_id`, hash(token)))
		return nil
	})
}

func expireSessions(t *tx, now int64) {
	leaveIfSignedOut(t, t.texts(`DELETE FROM sessions WHERE token_hash IN (SELECT token_hash FROM sessions
		WHERE expires_ms <= $1 LIMIT 5000`+t.skipLocked+`) RETURNING player_id`, now))
}

// leaveIfSignedOut removes from the queue and from their parties those of the players who have no session left.
func leaveIfSignedOut(t *tx, players []string) {
	for _, player := range t.texts(`SELECT id FROM players p WHERE id `+t.in("$1")+`
		AND NOT EXISTS (SELECT 1 FROM sessions WHERE player_id = p.id)
		AND (EXISTS (SELECT 1 FROM members WHERE player_id = p.id) OR EXISTS (SELECT 1 FROM queue WHERE entry = p.id))`, asJSON(players)) {
		leave(t, player)
	}
}

// Profile returns a signed-in player's profile.
func (s *Store) Profile(ctx context.Context, player string) (p lobby.Profile, err error) {
	err = s.read(ctx, func(t *tx) error {
		if !t.row(`SELECT `+profileColumns+` FROM players WHERE id = $1`, args{player}, profileFields(&p)...) {
			return errNoSession
		}
		return nil
	})
	return p, err
}

// ChangeProfile returns the profile as it is afterwards.
func (s *Store) ChangeProfile(ctx context.Context, player string, change lobby.ProfileChange) (p lobby.Profile, err error) {
	err = s.write(ctx, unlocked, func(t *tx) error {
		var studioName storedName
		if change.Name != nil && t.row(`SELECT name FROM players WHERE id = $1 AND subject IS NOT NULL`, args{player}, &studioName) && string(studioName) != *change.Name {
			return refuse("forbidden", "name", "the name of this account is set by the studio's login service")
		}
		if !t.row(`UPDATE players SET name = COALESCE($2, name), loadout = COALESCE($3, loadout), cosmetics = COALESCE($4, cosmetics)
			WHERE id = $1 RETURNING `+profileColumns, args{player, change.Name, change.Loadout, change.Cosmetics}, profileFields(&p)...) {
			return errNoSession
		}
		return nil
	})
	return p, err
}
