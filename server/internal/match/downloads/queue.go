package downloads

import (
	"slices"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A queue orders downloads by arrival, except that each transport.Network takes turns: the second download of one
// network comes after the first of every other. So many connections from one machine delay others no more than one.
type queue struct {
	// entries is sorted by turn, and within a turn by arrival.
	entries []entry
	// servedTurn is the latest turn that has been sent anything. Newcomers come after it, so no download starves.
	servedTurn uint64
	serials    uint64
}

type entry struct {
	client   *roster.Client
	download *download
	turn     uint64
	// serial differs from the download's once that has been replaced, or queued again.
	serial uint64
}

// add puts a client's download in the next turn in which its network has none.
func (q *queue) add(c *roster.Client, d *download) {
	turn := q.servedTurn + 1
	network := transport.Network(c.Addr.Addr())
	for _, e := range q.entries {
		if e.client != c && transport.Network(e.client.Addr.Addr()) == network {
			turn = max(turn, e.turn+1)
		}
	}
	at := len(q.entries)
	for at > 0 && q.entries[at-1].turn > turn {
		at--
	}
	q.serials++
	d.serial = q.serials
	q.entries = slices.Insert(q.entries, at, entry{c, d, turn, q.serials})
}

// prune drops the downloads that are wholly sent or replaced, and those of clients that have gone.
func (q *queue) prune() {
	q.entries = slices.DeleteFunc(q.entries, func(e entry) bool {
		return e.download.serial != e.serial || !e.download.inProgress() || !e.client.IsConnected()
	})
}
