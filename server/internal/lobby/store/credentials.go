package store

import (
	"context"
	"time"
)

const (
	// LeaseLife is how long a credential that was given as a setting stays valid after the last lobby with that
	// setting is killed. Running lobbies keep renewing its lease.
	LeaseLife = 5 * SyncInterval
	// leaseRetention is how long an expired lease is kept before it is deleted.
	leaseRetention = time.Hour
)

// isLeased is the SQL condition that a row of credentials has a valid lease at the time $1.
const isLeased = `EXISTS (SELECT 1 FROM leases l WHERE l.secret_hash = credentials.secret_hash AND until_ms > $1)`

// A Role is what a credential may do.
type Role string

// A server sends heartbeats and results. A studio's login service signs players in.
const (
	ServerRole Role = "server"
	StudioRole Role = "studio"
)

// A Credential describes a stored credential, without its secret.
type Credential struct {
	Name    string
	Role    Role
	Created time.Time
	// Revoked is also set for a credential from the settings, while no running lobby has that setting.
	Revoked bool
	// Source is whose the sanctions are that its servers give. Trusted says that they hold on every server.
	Source  string
	Trusted bool
}

const insertCredential = `INSERT INTO credentials (name, role, secret_hash, created_ms, host) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`

// NewCredential creates a credential and returns its secret, which cannot be retrieved later.
func (s *Store) NewCredential(ctx context.Context, role Role, name string) (string, error) {
	return s.NewHostCredential(ctx, role, name, "")
}

// NewHostCredential is NewCredential for a host who has several. An empty host stands for the name.
func (s *Store) NewHostCredential(ctx context.Context, role Role, name, host string) (string, error) {
	secret := newSecret(string(role))
	return secret, s.write(ctx, unlocked, func(t *tx) error {
		if t.exec(insertCredential, name, string(role), hash(secret), s.dateMs(), host) == 0 {
			return refuse("conflict", "name", "there is a credential called %q already", name)
		}
		return nil
	})
}

func settingName(secretHash string) string { return "setting-" + hash(secretHash)[:12] }

// AdoptCredential registers a secret from this lobby's settings. Every lobby accepts it until
// ReleaseCredentials, or until Sync has not been called for LeaseLife. A credential that is revoked, or that
// NewCredential made, is not changed.
func (s *Store) AdoptCredential(ctx context.Context, role Role, secret string) error {
	s.held.Store(hash(secret), true)
	return s.write(ctx, exclusive, func(t *tx) error {
		t.exec(insertCredential, settingName(hash(secret)), string(role), hash(secret), s.dateMs(), "")
		// A database of version 3 stored such credentials with no lease. Requiring one now revokes those of
		// this role that no lobby still has.
		var settings []string
		var name, secretHash string
		for range t.each(`SELECT name, secret_hash FROM credentials WHERE role = $1 AND NOT needs_lease`, args{string(role)}, &name, &secretHash) {
			if name == settingName(secretHash) {
				settings = append(settings, name)
			}
		}
		t.exec(`UPDATE credentials SET needs_lease = TRUE WHERE name `+t.in("$1"), asJSON(settings))
		s.syncClock(t)
		s.renewLeases(t)
		return nil
	})
}

// renewLeases must follow syncClock, whose row lock keeps two renewals from deadlocking.
func (s *Store) renewLeases(t *tx) {
	for secretHash := range s.held.Range {
		t.exec(`INSERT INTO leases VALUES ($1, $2, $3) ON CONFLICT (secret_hash, lobby_id) DO UPDATE SET until_ms = $3`,
			secretHash, s.id, s.NowMs()+LeaseLife.Milliseconds())
	}
}

// ReleaseCredentials ends this lobby's leases, when it stops.
func (s *Store) ReleaseCredentials(ctx context.Context) error {
	s.held.Clear()
	return s.write(ctx, unlocked, func(t *tx) error {
		t.exec(`DELETE FROM leases WHERE lobby_id = $1`, s.id)
		return nil
	})
}

// Revoke revokes a credential. Every lobby refuses it from the next request on.
func (s *Store) Revoke(ctx context.Context, name string) error {
	return s.write(ctx, unlocked, func(t *tx) error {
		if t.exec(`UPDATE credentials SET revoked = TRUE WHERE name = $1`, name) == 0 {
			return refuse("not_found", "name", "there is no credential called %q", name)
		}
		return nil
	})
}

// Credentials lists all credentials, by name.
func (s *Store) Credentials(ctx context.Context) (list []Credential, err error) {
	err = s.read(ctx, func(t *tx) error {
		var c Credential
		var createdMs int64
		for range t.each(`SELECT name, role, created_ms, revoked OR needs_lease AND NOT `+isLeased+`, `+sourceOf+`,
			`+sourceOf+` IN (SELECT source FROM trusted_sources) FROM credentials ORDER BY name`,
			args{s.NowMs()}, &c.Name, &c.Role, &createdMs, &c.Revoked, &c.Source, &c.Trusted) {
			c.Created = time.UnixMilli(createdMs).UTC()
			list = append(list, c)
		}
		return nil
	})
	return list, err
}

// CredentialOf returns the name of the credential with that secret and role.
func (s *Store) CredentialOf(ctx context.Context, role Role, secret string) (name string, err error) {
	err = s.read(ctx, func(t *tx) error {
		// The credentials in this lobby's own settings stay valid even while it cannot renew their leases.
		_, held := s.held.Load(hash(secret))
		if !t.row(`SELECT name FROM credentials WHERE secret_hash = $2 AND role = $3 AND NOT revoked AND ($4 OR NOT needs_lease OR `+isLeased+`)`,
			args{s.NowMs(), hash(secret), string(role), held}, &name) {
			return refuse("unauthorized", "Authorization", "Authorization holds no %s credential of this lobby, or one that was revoked", role)
		}
		return nil
	})
	return name, err
}
