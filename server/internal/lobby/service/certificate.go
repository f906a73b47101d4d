package service

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// A certificate reloads its files when they change, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mutex    sync.Mutex
	pair     *tls.Certificate
	modified [2]time.Time
}

// load reads the files if they have changed since the last try.
func (c *certificate) load() error {
	var modified [2]time.Time
	for i, path := range []string{c.certFile, c.keyFile} {
		if info, err := os.Stat(path); err == nil {
			modified[i] = info.ModTime()
		}
	}
	if c.pair != nil && modified == c.modified {
		return nil
	}
	c.modified = modified
	pair, err := statefile.KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("--tls-cert %q with --tls-key %q: %w", c.certFile, c.keyFile, err)
	}
	c.pair = &pair
	return nil
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.load(); err != nil {
		c.log.Warn("the certificate has changed and cannot be read, so the old one stays", "error", err)
	}
	return c.pair, nil
}
