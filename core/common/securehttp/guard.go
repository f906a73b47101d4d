package securehttp

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"net/http"
	"strings"
	"sync"
)

// Why a Guard refuses a request.
var (
	ErrWrong = errors.New("the secret is missing or wrong")
	ErrPlain = errors.New("plain HTTP is only for loopback: use Salient's own client, or https:// with the tls_pin in the server's log")
)

// A Guard admits the requests that know a secret. It is safe for concurrent use.
type Guard struct {
	realm Realm
	// hash is compared in place of the secret, so that a comparison does not even show its length.
	hash [sha256.Size]byte
	key  func() proofKey
	// token has the secret's verifier if it is of NewToken, as a client then proves it as one.
	token []Verifier
	// closed is set if the secret is empty.
	closed bool
}

// Guard returns a guard for a listener of this identity. With an empty secret it admits no one.
func (id *Identity) Guard(realm Realm, secret string) *Guard {
	key := sync.OnceValue(func() proofKey { return stretch(secret, realm, id.publicKeyInfo) })
	g := &Guard{realm: realm, hash: sha256.Sum256([]byte(secret)), key: key, closed: secret == ""}
	if realm == Admin && IsToken(secret) {
		g.token = []Verifier{VerifierOf(secret)}
	}
	return g
}

// Check returns nil, ErrWrong or ErrPlain, and sets the headers that go with the answer. It takes a proof,
// or inside TLS or on loopback the secret itself: an admin's as Bearer, and a spectator's as Basic.
func (g *Guard) Check(w http.ResponseWriter, r *http.Request) error {
	err := g.check(w, r)
	if err == nil {
		return nil
	}
	// A browser that is asked for the password would send it in clear.
	if !errors.Is(err, ErrPlain) {
		w.Header().Add("WWW-Authenticate", g.realm.usualScheme()+` realm="`+string(g.realm)+`"`)
	}
	w.Header().Add("WWW-Authenticate", scheme)
	return err
}

func (g *Guard) check(w http.ResponseWriter, r *http.Request) error {
	encrypted := tlsOf(r)
	if !IsPrivate(r) {
		return ErrPlain
	}
	if g.closed {
		return ErrWrong
	}
	if g.token != nil && CheckTokens(w, r, g.token) == 0 {
		return nil
	}
	kind, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if kind == scheme && encrypted != nil {
		wanted, answer, err := g.key().proofs(encrypted.ConnectionState())
		if err != nil || !hmac.Equal([]byte(given), []byte(wanted)) {
			return ErrWrong
		}
		w.Header().Set(serverProofHeader, answer)
		return nil
	}
	if g.realm == Spectators {
		_, given, _ = r.BasicAuth()
	}
	hash := sha256.Sum256([]byte(given))
	if !strings.EqualFold(kind, g.realm.usualScheme()) || !hmac.Equal(hash[:], g.hash[:]) {
		return ErrWrong
	}
	return nil
}

// usualScheme is the standard HTTP scheme in which other clients, such as curl, send the realm's secret.
func (realm Realm) usualScheme() string {
	if realm == Spectators {
		return "Basic"
	}
	return "Bearer"
}
