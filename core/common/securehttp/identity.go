package securehttp

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"time"
)

// An Identity is a server's self-signed certificate.
type Identity struct {
	config *tls.Config
	// publicKeyInfo is the public key as the certificate has it.
	publicKeyInfo []byte
}

// NewIdentity derives a TLS key from a server's private key, so a pin lasts as long as that does.
func NewIdentity(serverSecret string) (*Identity, error) {
	scalar, err := hkdf.Key(sha256.New, []byte(serverSecret), nil, "salient tls key 1", 32)
	if err != nil {
		return nil, err
	}
	// Browsers and the TLS of Windows do not take Ed25519.
	key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "salient-server"},
		DNSNames:  []string{"salient-server"},
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	publicKeyInfo, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	return &Identity{config, publicKeyInfo}, nil
}

// Pin returns the hash of the public key, as curl's --pinnedpubkey takes it.
func (id *Identity) Pin() string { return pinOf(id.publicKeyInfo) }

func pinOf(publicKeyInfo []byte) string {
	sum := sha256.Sum256(publicKeyInfo)
	return "sha256//" + base64.StdEncoding.EncodeToString(sum[:])
}
