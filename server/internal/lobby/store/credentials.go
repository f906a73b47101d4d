package store

import (
	"context"
	"time"
)

// A Role is what a credential may do.
type Role string

// A server sends heartbeats and results. A studio vouches for players.
const (
	ServerRole Role = "server"
	StudioRole Role = "studio"
)

// A Credential is what is known of one, which leaves out its secret.
type Credential struct {
	Name    string
	Role    Role
	Created time.Time
	Revoked bool
}

// NewCredential returns the secret, which cannot be had again.
func (s *Store) NewCredential(ctx context.Context, role Role, name string) (string, error) {
	secret := newSecret(string(role))
	return secret, s.write(ctx, unlocked, func(t *tx) error {
		if t.exec(`INSERT INTO credentials VALUES ($1, $2, $3, $4, FALSE) ON CONFLICT DO NOTHING`, name, string(role), hash(secret), s.NowMs()) == 0 {
			return refuse("conflict", "name", "there is a credential called %q already", name)
		}
		return nil
	})
}

// AdoptCredential adds a secret that was made elsewhere. One that is known, or revoked, stays as it is.
func (s *Store) AdoptCredential(ctx context.Context, role Role, secret string) error {
	return s.write(ctx, unlocked, func(t *tx) error {
		t.exec(`INSERT INTO credentials VALUES ($1, $2, $3, $4, FALSE) ON CONFLICT DO NOTHING`,
			"setting-"+hash(hash(secret))[:12], string(role), hash(secret), s.NowMs())
		return nil
	})
}

// Revoke takes effect with the next request, on every lobby.
func (s *Store) Revoke(ctx context.Context, name string) error {
	return s.write(ctx, unlocked, func(t *tx) error {
		if t.exec(`UPDATE credentials SET revoked = TRUE WHERE name = $1`, name) == 0 {
			return refuse("not_found", "name", "there is no credential called %q", name)
		}
		return nil
	})
}

// Credentials lists them all by name.
func (s *Store) Credentials(ctx context.Context) (list []Credential, err error) {
	err = s.read(ctx, func(t *tx) error {
		var c Credential
		var createdMs int64
		for range t.each(`SELECT name, role, created_ms, revoked FROM credentials ORDER BY name`, nil, &c.Name, &c.Role, &createdMs, &c.Revoked) {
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
		if !t.row(`SELECT name FROM credentials WHERE secret_hash = $1 AND role = $2 AND NOT revoked`, args{hash(secret), string(role)}, &name) {
			return refuse("unauthorized", "Authorization", "Authorization holds no %s credential of this lobby, or one that was revoked", role)
		}
		return nil
	})
	return name, err
}
