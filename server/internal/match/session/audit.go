package session

import (
	"crypto/hmac"
	"time"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/schema"
)

const (
	// auditLimit is how long a client has to hash all its resources.
	auditLimit = 2 * time.Minute
	// auditsPerTick bounds what all audits together take from a tick, in sending and in checking.
	auditsPerTick = 16
)

type resource struct {
	path string
	hash wire.Hash
}

func listResources(m manifest.Manifest) (list []resource) {
	for _, path := range m.Paths() {
		list = append(list, resource{path, m[path]})
	}
	return list
}

// An audit is how far one client is through the manifest, in resources.
type audit struct {
	nonce         wire.Nonce
	asked, proved int
	// deadline is zero when nothing is left to prove.
	deadline time.Duration
}

func (s *Session) beginAudit(at time.Duration, c *client) {
	if len(s.audited) > 0 {
		c.audit = audit{nonce: s.newSecret(), deadline: at + auditLimit}
	}
}

// batch returns the resources of the Audit that starts at one.
func (s *Session) batch(first int) []resource {
	return s.audited[first:min(first+wire.AuditPaths, len(s.audited))]
}

// sendAudits gives a client at most one a tick, so that its answers stay within the gate's rate.
// Clients take turns, as one that heard nothing for long would give up.
func (s *Session) sendAudits() {
	if len(s.audited) == 0 {
		return
	}
	left := auditsPerTick
	for range s.clients {
		if left == 0 {
			return
		}
		s.auditTurn = (s.auditTurn + 1) % len(s.clients)
		c := s.clients[s.auditTurn]
		a := &c.audit
		if c.stage != loading || a.asked == len(s.audited) || a.asked-a.proved >= wire.AuditWindow*wire.AuditPaths {
			continue
		}
		m := wire.Audit{Nonce: a.nonce}
		for _, r := range s.batch(a.asked) {
			m.Paths = append(m.Paths, r.path)
		}
		s.send(c, &m)
		a.asked += len(m.Paths)
		left--
	}
}

func (s *Session) receiveProof(at time.Duration, c *client, m *wire.Proof) bool {
	a := &c.audit
	batch := s.batch(a.proved)
	if a.proved == a.asked || len(m.Digests) != len(batch) {
		return false
	}
	for i, r := range batch {
		if want := a.nonce.Prove(r.path, r.hash); !hmac.Equal(want[:], m.Digests[i][:]) {
			problem := "differs from the server's"
			if m.Digests[i] == (wire.Digest{}) {
				problem = "is missing or cannot be read"
			}
			s.dismiss(c, schema.ReasonResourceMismatch, `the file "`+r.path+`" `+problem)
			return true
		}
	}
	a.proved += len(batch)
	if a.proved == len(s.audited) {
		a.deadline = 0
		c.deadline = at + loadingLimit
		s.admitIfDone(c)
	}
	return true
}
