package replication

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// scoresPerTick keeps a mode that scores all the time from crowding out the snapshots.
	scoresPerTick = 2
	// scoresAtOnce is the most scores in one message. At 16 bytes each, they fit within the overdraft that a client's
	// budget allows.
	scoresAtOnce = 128
)

// A scoreQueue lists the players whose scores one client must be sent. Most scores are never in it, as
// clients count the kills themselves.
type scoreQueue struct {
	// slots is in order of queueing, and queued says which are among them.
	slots  []uint16
	queued [sim.MaxPlayers]bool
	// nextAt is the age of the frame from which scores may be sent again.
	nextAt uint32
}

func (q *scoreQueue) add(slot int) {
	if !q.queued[slot] {
		q.slots = append(q.slots, uint16(slot))
		q.queued[slot] = true
	}
}

// AnnounceScore queues a player's score for every client. The value is read when it is sent.
func (r *Replicator) AnnounceScore(whose *roster.Client) {
	for _, c := range r.roster.Connected() {
		if c.HasSeat() {
			r.replicas.Of(c).scores.add(whose.ID.Slot())
		}
	}
}

func (r *Replicator) sendScores(c *roster.Client, rep *replica) {
	q, age := &rep.scores, r.history.Newest().Age
	// Scores wait for the events. The client would count a kill twice if its event came after a score that includes it.
	if len(q.slots) == 0 || len(rep.events.waiting) > 0 || age < q.nextAt {
		return
	}
	scores := &r.scoresMessage
	scores.Standings = scores.Standings[:0]
	count := min(len(q.slots), scoresAtOnce)
	for _, slot := range q.slots[:count] {
		q.queued[slot] = false
		if who := r.roster.Slots()[slot]; who != nil {
			scores.Standings = append(scores.Standings, wire.Standing{Player: who.ID, Score: who.Score})
		}
	}
	q.slots = slices.Delete(q.slots, 0, count)
	q.nextAt = age + uint32(len(scores.Standings)/scoresPerTick)
	c.Send(scores)
}
