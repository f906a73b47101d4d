package keep

import (
	"crypto/x509"
	"fmt"
)

// Certificates reads a PEM file of up to 1 MiB, of authorities to trust.
func Certificates(path string) (*x509.CertPool, error) {
	pem, err := Read(path, 1<<20)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s has no certificate in PEM form", path)
	}
	return roots, nil
}
