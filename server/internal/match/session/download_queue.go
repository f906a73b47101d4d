package session

import "slices"

// A downloadQueue orders downloads by arrival, except that addresses take turns: the second download of one
// address comes after the first of every other. So many connections from one machine delay others no more than one.
type downloadQueue struct {
	// entries is sorted by round, and within a round by arrival.
	entries []queuedDownload
	// servedRound is the latest round that has been sent anything. Newcomers come after it, so no one waits for ever.
	servedRound uint64
	serials     uint64
}

type queuedDownload struct {
	client *client
	round  uint64
	// serial differs from that of the client's download once that has been replaced, or queued again.
	serial uint64
}

// add puts a client's download in the next round in which its address has none.
func (q *downloadQueue) add(c *client) {
	round := q.servedRound + 1
	for _, e := range q.entries {
		if e.client != c && e.client.addr.Addr() == c.addr.Addr() {
			round = max(round, e.round+1)
		}
	}
	at := len(q.entries)
	for at > 0 && q.entries[at-1].round > round {
		at--
	}
	q.serials++
	c.download.serial = q.serials
	q.entries = slices.Insert(q.entries, at, queuedDownload{c, round, q.serials})
}

// prune drops the downloads that are wholly sent or replaced, and those of clients that have gone.
func (q *downloadQueue) prune(connected func(*client) bool) {
	q.entries = slices.DeleteFunc(q.entries, func(e queuedDownload) bool {
		d := &e.client.download
		return d.serial != e.serial || d.sent == len(d.data) || !connected(e.client)
	})
}
