package securehttp

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// ErrImpostor is the error for a response from a server that does not know the secret.
var ErrImpostor = errors.New("what answers there does not know the secret, so it is not the server")

// Do sends a request that is authenticated by a secret. It uses no proxy and follows no redirect.
//
// An https:// URL is for a reverse proxy in front of the server, which is sent the secret itself once the system's
// certificate authorities have verified it. An http:// URL is for the server's own port. That connection still uses
// TLS, and carries only a proof of the secret. The response is then authenticated too, unless it is a 401 or
// a 429.
func Do(r *http.Request, realm Realm, secret string) (*http.Response, error) {
	r = r.Clone(r.Context())
	if r.URL.Scheme != "https" {
		return doWithProof(r, realm, secret)
	}
	if realm == Spectators {
		r.SetBasicAuth("spectator", secret)
	} else {
		r.Header.Set("Authorization", "Bearer "+secret)
	}
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
}

func dial(ctx context.Context, server *url.URL) (*tls.Conn, error) {
	// The certificate is self-signed, so the server is authenticated by its proof.
	dialer := tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true, MinVersion: tls.VersionTLS13}}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), "80")))
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain {
		return nil, fmt.Errorf("it does not speak TLS, as an older server does not, so the secret was not sent: %w", err)
	} else if err != nil {
		return nil, err
	}
	return conn.(*tls.Conn), nil
}

// PinAt returns the Identity.Pin of whatever answers at a URL.
func PinAt(ctx context.Context, server *url.URL) (string, error) {
	conn, err := dial(ctx, server)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	return pinOf(conn.ConnectionState().PeerCertificates[0].RawSubjectPublicKeyInfo), nil
}

// clientProofs returns the Authorization header for one connection, and the proof that the server must answer with.
func clientProofs(realm Realm, secret string, state tls.ConnectionState) (authorization, server string, err error) {
	if realm == Admin && IsToken(secret) {
		return tokenProofs(secret, state)
	}
	proof, server, err := stretch(secret, realm, state.PeerCertificates[0].RawSubjectPublicKeyInfo).proofs(state)
	return scheme + " " + proof, server, err
}

func doWithProof(r *http.Request, realm Realm, secret string) (*http.Response, error) {
	conn, err := dial(r.Context(), r.URL)
	if err != nil {
		return nil, err
	}
	authorization, wanted, err := clientProofs(realm, secret, conn.ConnectionState())
	if err != nil {
		conn.Close()
		return nil, err
	}
	r.URL.Scheme = "https"
	r.Header.Set("Authorization", authorization)
	proven := func(context.Context, string, string) (net.Conn, error) { return conn, nil }
	response, err := (&http.Transport{DisableKeepAlives: true, DialTLSContext: proven}).RoundTrip(r)
	if err != nil {
		conn.Close()
		return nil, err
	}
	refused := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusTooManyRequests
	if !refused && !hmac.Equal([]byte(response.Header.Get(serverProofHeader)), []byte(wanted)) {
		response.Body.Close()
		return nil, ErrImpostor
	}
	return response, nil
}
