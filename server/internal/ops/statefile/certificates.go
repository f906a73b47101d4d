package statefile

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/common/textfile"
)

const maxPEMBytes = 1 << 20

func readPEM(path string) ([]byte, error) {
	text, err := ReadText(path, maxPEMBytes)
	if _, binary := errors.AsType[*textfile.Error](err); binary || err == nil && !bytes.Contains(text, []byte("-----BEGIN ")) {
		return nil, fmt.Errorf("%s is not PEM, which is UTF-8 text with a line -----BEGIN: convert a DER or PFX file with openssl", path)
	}
	return text, err
}

// KeyPair reads the PEM files of a certificate chain and of its private key.
func KeyPair(chainPath, keyPath string) (tls.Certificate, error) {
	chain, err := readPEM(chainPath)
	if err != nil {
		return tls.Certificate{}, err
	}
	key, err := readPEM(keyPath)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(chain, key)
}

// Certificates reads a PEM file of authorities to trust.
func Certificates(path string) (*x509.CertPool, error) {
	pem, err := readPEM(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s has no certificate in PEM form", path)
	}
	return roots, nil
}
