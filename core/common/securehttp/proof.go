// Package securehttp keeps the admin token and the spectators' password off the network. A server's port
// speaks TLS with a certificate made from the server's key, and a client proves the secret inside that
// one connection, so whoever else answers or relays gets nothing that opens the real server.
// It knows none of the routes.
//
// Its API is not stable: only other parts of Salient should import it.
package securehttp

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"

	"golang.org/x/crypto/argon2"
)

const (
	// scheme is the Authorization scheme of the client's proof.
	scheme = "Salient-Proof"
	// serverProofHeader is the response header that carries the server's proof.
	serverProofHeader = "Salient-Proof"
	exporterLabel     = "EXPORTER-salient-http-proof-1"
)

// The Argon2id parameters. They set the cost of each guess for an impostor who has captured a proof.
const (
	stretchPasses  = 2
	stretchKiB     = 19 << 10
	stretchThreads = 1
)

// A Realm is the service that a secret is for. A proof for one is useless in another.
type Realm string

// The realms.
const (
	Admin      Realm = "admin"
	Spectators Realm = "spectators"
)

// A proofKey is a secret, slowly hashed for one realm of one server.
type proofKey []byte

// stretch derives a secret's proofKey, salted with the realm and the public key of the server's certificate.
func stretch(secret string, realm Realm, publicKeyInfo []byte) proofKey {
	salt := sha256.Sum256(append([]byte(realm+"\x00"), publicKeyInfo...))
	return argon2.IDKey([]byte(secret), salt[:], stretchPasses, stretchKiB, stretchThreads, sha256.Size)
}

// proofs returns what each side of one TLS connection sends.
func (k proofKey) proofs(connection tls.ConnectionState) (client, server string, err error) {
	binding, err := bindingOf(connection)
	if err != nil {
		return "", "", err
	}
	return k.sign("client", binding), k.sign("server", binding), nil
}

// bindingOf returns a value that only the two ends of one TLS connection know.
func bindingOf(connection tls.ConnectionState) ([]byte, error) {
	return connection.ExportKeyingMaterial(exporterLabel, nil, sha256.Size)
}

func (k proofKey) sign(side string, binding []byte) string {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(side))
	mac.Write(binding)
	return hex.EncodeToString(mac.Sum(nil))
}
