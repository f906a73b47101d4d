package replication

import (
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Knows reports whether a player or an entity was relevant to a client at its last snapshot.
func (r *Replicator) Knows(c *roster.Client, id sim.ID) bool {
	return r.replicas.Of(c).observer.Knows(id)
}

// Earshot is as for interest.Observer, at a client's last snapshot.
func (r *Replicator) Earshot(c *roster.Client, slots []uint64) {
	r.replicas.Of(c).observer.Earshot(slots)
}
