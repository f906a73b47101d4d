package keep

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
)

const maxPEMBytes = 1 << 20

// KeyPair reads the PEM files of a certificate chain and of its private key.
func KeyPair(chainPath, keyPath string) (tls.Certificate, error) {
	chain, err := ReadText(chainPath, maxPEMBytes)
	if err != nil {
		return tls.Certificate{}, err
	}
	key, err := ReadText(keyPath, maxPEMBytes)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(chain, key)
}

// Certificates reads a PEM file of authorities to trust.
func Certificates(path string) (*x509.CertPool, error) {
	pem, err := ReadText(path, maxPEMBytes)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s has no certificate in PEM form", path)
	}
	return roots, nil
}
