package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
)

// Resources are the game's files, which a server with a manifest checks at join. manifest.Files is
// one for any fs.FS.
type Resources interface {
	// Hash returns the SHA-256 of a file, and any error counts as the file missing. The path has
	// passed manifest.CheckPath, so it is relative and leads nowhere above the root. Calls come one at
	// a time, through Config.Background, and may block until ctx ends with the session.
	Hash(ctx context.Context, path string) ([32]byte, error)
}

type audit struct {
	// waiting starts with the one that is being hashed.
	waiting []wire.Audit
	paths   int
}

func (s *Session) receiveAudit(now time.Duration, m *wire.Audit) {
	a := &s.audit
	if err := s.checkAudit(m); err != nil {
		s.end(Ending{BadResource, fmt.Sprintf("the server's manifest: %v", err)})
		return
	}
	a.waiting = append(a.waiting, *m)
	a.paths += len(m.Paths)
	s.heardAt = now
	if len(a.waiting) == 1 {
		s.proveNext()
	}
}

func (s *Session) checkAudit(m *wire.Audit) error {
	if len(s.audit.waiting) == wire.AuditWindow || s.audit.paths+len(m.Paths) > manifest.MaxPaths {
		return errors.New("it asks for more files than a manifest may")
	}
	for _, path := range m.Paths {
		if err := manifest.CheckPath(path); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) proveNext() {
	asked, resources := s.audit.waiting[0], s.config.Resources
	s.startChore(func(ctx context.Context) func(time.Duration) {
		proof := wire.Proof{Digests: make([]wire.Digest, len(asked.Paths))}
		for i, path := range asked.Paths {
			if resources == nil || ctx.Err() != nil {
				break
			}
			if hash, err := resources.Hash(ctx, path); err == nil {
				proof.Digests[i] = asked.Nonce.Prove(path, hash)
			}
		}
		return func(time.Duration) {
			s.send(&proof)
			s.audit.waiting = s.audit.waiting[1:]
			if len(s.audit.waiting) > 0 {
				s.proveNext()
			}
		}
	})
}
