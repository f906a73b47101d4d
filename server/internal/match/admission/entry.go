package admission

import (
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// Each player's entry is announced to every client. entryBytesPerTick is how much of a client's bandwidth budget
	// that may use: about a quarter. With much less, the last of 512 players with the longest names would miss
	// loadingLimit.
	entryBytesPerTick = 6000 / sim.TickRate
	entryBurstBytes   = 12000
	// entryOverheadBytes is the most that a Joined event adds to the name and the cosmetics.
	entryOverheadBytes = 44
)

// An entryQueue rate-limits players entering the match, as announcing each one uses every client's bandwidth.
type entryQueue struct {
	// waiting holds the clients that have finished loading, in order.
	waiting []*roster.Client
	// bucketBytes is the level of a leaky bucket: each entry fills it, and each tick drains entryBytesPerTick.
	bucketBytes int
}

func (q *entryQueue) tick() { q.bucketBytes = max(q.bucketBytes-entryBytesPerTick, 0) }

func (q *entryQueue) remove(c *roster.Client) {
	q.waiting = slices.DeleteFunc(q.waiting, func(other *roster.Client) bool { return other == c })
}

// NextToEnter takes the first client off the queue, for the caller to put in the match. It returns nil if there is
// none, or if it must wait for a later tick.
func (ac *Controller) NextToEnter() *roster.Client {
	q := &ac.entries
	if len(q.waiting) == 0 || q.bucketBytes >= entryBurstBytes && !ac.config.EnterAtOnce {
		return nil
	}
	c := q.waiting[0]
	q.waiting = slices.Delete(q.waiting, 0, 1)
	q.bucketBytes += entryOverheadBytes + len(c.Name) + len(c.Cosmetics)
	return c
}

func (ac *Controller) receiveReady(at time.Duration, c *roster.Client, m *wire.Ready) Verdict {
	j := ac.joins.Of(c)
	switch {
	case m.Match != ac.welcome.Match: // it was sent before the map changed
		return Verdict{}
	case c.Stage != roster.Loading || j.hasMap:
		return Verdict{Malformed: true}
	case m.MapHash != ac.welcome.MapHash:
		return ac.refuse(at, c, &c.Identity, refusal{reason: schema.ReasonMapMismatch, detail: fmt.Sprintf("this client's copy of the map %q differs from the server's", ac.welcome.MapName)})
	}
	j.hasMap = true
	return ac.queueIfLoaded(c)
}

func (ac *Controller) receiveProof(at time.Duration, c *roster.Client, m *wire.Proof) Verdict {
	a := &ac.joins.Of(c).audit
	if !ac.auditor.expects(a, m) {
		return Verdict{Malformed: true}
	}
	if refused := ac.auditor.verify(a, m); refused.isSet() {
		return ac.refuse(at, c, &c.Identity, refused)
	}
	if !ac.auditor.isDone(a) {
		return Verdict{}
	}
	a.deadline = 0
	ac.RenewDeadline(at, c)
	return ac.queueIfLoaded(c)
}

// queueIfLoaded queues a client to enter, if it has the map and has proved its resources.
func (ac *Controller) queueIfLoaded(c *roster.Client) Verdict {
	if j := ac.joins.Of(c); !j.hasMap || !ac.auditor.isDone(&j.audit) {
		return Verdict{}
	}
	ac.RenewDeadline(ac.tickAt, c)
	ac.entries.waiting = append(ac.entries.waiting, c)
	return Verdict{Queued: true}
}
