package client

import (
	"context"
	"errors"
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

// An auditor answers the server's requests to prove that the game's files match its manifest.
type auditor struct {
	outbox    *outbox
	jobs      *backgroundJobs
	resources Resources

	// requests are the unanswered ones. The first request's files are being hashed.
	requests []wire.Audit
	// paths counts the paths in all requests so far.
	paths int
}

func (a *auditor) busy() bool { return len(a.requests) > 0 }

// receive queues a request, unless it is over a limit or has a path that is not allowed.
func (a *auditor) receive(m *wire.Audit) error {
	if len(a.requests) == wire.AuditWindow || a.paths+len(m.Paths) > manifest.MaxPaths {
		return errors.New("it asks for more files than a manifest may")
	}
	for _, path := range m.Paths {
		if err := manifest.CheckPath(path); err != nil {
			return err
		}
	}
	a.requests = append(a.requests, *m)
	a.paths += len(m.Paths)
	if len(a.requests) == 1 {
		a.answerNext()
	}
	return nil
}

func (a *auditor) answerNext() {
	request, resources := a.requests[0], a.resources
	a.jobs.start(func(ctx context.Context) func(time.Duration) {
		proof := wire.Proof{Digests: make([]wire.Digest, len(request.Paths))}
		for i, path := range request.Paths {
			if resources == nil || ctx.Err() != nil {
				break
			}
			if hash, err := resources.Hash(ctx, path); err == nil {
				proof.Digests[i] = request.Nonce.Prove(path, hash)
			}
		}
		return func(time.Duration) {
			a.outbox.send(&proof)
			a.requests = a.requests[1:]
			if a.busy() {
				a.answerNext()
			}
		}
	})
}
