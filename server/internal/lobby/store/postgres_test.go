package store

import (
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestADatabaseOnAnotherMachineMustProveItsNameUnlessTheURLSaysOtherwise(t *testing.T) {
	t.Setenv("PGSSLMODE", "")
	for url, wantVerified := range map[string]bool{
		"postgres://me:secret@db.invalid/salient":                true,
		"postgres://me:se%3Fcret@10.0.0.5:5432":                  true,
		"postgres://me:se?cret@db.invalid/salient":               true,
		"postgres://db.invalid/salient?":                         true,
		"postgres://db.invalid/salient#note":                     true,
		"postgres://db.invalid/salient?connect_timeout=2":        true,
		"postgres://db.invalid/salient?sslmode=prefer":           true,
		"postgres://db.invalid/salient?sslmode=allow":            true,
		"postgres:///salient?host=db.invalid":                    true,
		"postgres://localhost,db.invalid/salient":                true,
		"postgresql://[2001:db8::1]/salient?sslmode=verify-full": true,
		"postgres://db.invalid/salient?sslmode=disable":          false,
		"postgres://db.invalid/salient?sslmode=require":          false,
		"postgres://localhost/salient":                           false,
		"postgres://127.0.0.1/salient":                           false,
		"postgres:///salient?host=/run/postgresql":               false,
	} {
		config, err := postgresConfig(url)
		if err != nil {
			t.Errorf("%s: %v", url, err)
			continue
		}
		for _, attempt := range append(config.Fallbacks, &pgconn.FallbackConfig{Host: config.Host, TLSConfig: config.TLSConfig}) {
			verified := attempt.TLSConfig != nil && !attempt.TLSConfig.InsecureSkipVerify && attempt.TLSConfig.ServerName == attempt.Host
			if verified != wantVerified {
				t.Errorf("%s: verifying %s is %t", url, attempt.Host, verified)
			}
		}
	}
}
