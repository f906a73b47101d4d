package admission

import (
	"crypto/hmac"
	"time"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// auditLimit is how long a client has to hash all its resources.
	auditLimit = 2 * time.Minute
	// auditsPerTick limits how many audit messages are sent and checked in one tick, over all clients.
	auditsPerTick = 16
)

// An auditor has each client prove that it has the files of the manifest, a batch at a time.
type auditor struct {
	resources []resource
	// turn is the round-robin position: the index of the last connection that was offered a batch.
	turn int
}

type resource struct {
	path string
	hash wire.Hash
}

// An audit is one client's progress through the manifest, counted in resources.
type audit struct {
	nonce         wire.Nonce
	asked, proved int
	// deadline is when the audit times out. It is zero when nothing is left to prove.
	deadline time.Duration
}

func newAuditor(m manifest.Manifest) (au auditor) {
	for _, path := range m.Paths() {
		au.resources = append(au.resources, resource{path, m[path]})
	}
	return au
}

func (au *auditor) hasResources() bool { return len(au.resources) > 0 }

func (au *auditor) isDone(a *audit) bool { return a.proved == len(au.resources) }

// batch returns the resources of the Audit message that starts at an index.
func (au *auditor) batch(first int) []resource {
	return au.resources[first:min(first+wire.AuditPaths, len(au.resources))]
}

// ask sends a client its next batch, unless there is none or too many are unanswered.
func (au *auditor) ask(c *roster.Client, a *audit) (sent bool) {
	if a.asked == len(au.resources) || a.asked-a.proved >= wire.AuditWindow*wire.AuditPaths {
		return false
	}
	m := wire.Audit{Nonce: a.nonce}
	for _, r := range au.batch(a.asked) {
		m.Paths = append(m.Paths, r.path)
	}
	c.Send(&m)
	a.asked += len(m.Paths)
	return true
}

// expects reports whether a proof fits the oldest batch that is unanswered.
func (au *auditor) expects(a *audit, m *wire.Proof) bool {
	return a.proved < a.asked && len(m.Digests) == len(au.batch(a.proved))
}

// verify checks a proof for the expected batch. It counts the batch as proved, or else names the first resource that
// differs.
func (au *auditor) verify(a *audit, m *wire.Proof) refusal {
	for i, r := range au.batch(a.proved) {
		if want := a.nonce.Prove(r.path, r.hash); !hmac.Equal(want[:], m.Digests[i][:]) {
			problem := "differs from the server's"
			if m.Digests[i] == (wire.Digest{}) {
				problem = "is missing or cannot be read"
			}
			return refusal{reason: schema.ReasonResourceMismatch, detail: `the file "` + r.path + `" ` + problem}
		}
	}
	a.proved += len(m.Digests)
	return refusal{}
}

// SendAudits runs once a tick. A client gets at most one batch, so that its answers stay within the gate's rate.
// Clients are served round-robin, as one that heard nothing for long would time out.
func (ac *Controller) SendAudits() {
	au, connected := &ac.auditor, ac.roster.Connected()
	if !au.hasResources() {
		return
	}
	left := auditsPerTick
	for i := 0; i < len(connected) && left > 0; i++ {
		au.turn = (au.turn + 1) % len(connected)
		if c := connected[au.turn]; c.Stage == roster.Loading && au.ask(c, &ac.joins.Of(c).audit) {
			left--
		}
	}
}
