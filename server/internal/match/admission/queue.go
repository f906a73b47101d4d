package admission

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// MaxWaiting is the most clients that wait at once. VIPs, and players who come back to their place, may join a queue
	// that is otherwise full.
	MaxWaiting = MaxQueueLength + 16
	// maxPlacesPerNetwork limits the places that one network holds. Those beyond fairPlacesPerNetwork go to other
	// networks' newcomers once the queue is full, so that one machine cannot keep everyone out of a short queue.
	maxPlacesPerNetwork, fairPlacesPerNetwork = 16, 4
	// reviewInterval is how often the bans and the VIPs are looked up for those who wait.
	reviewInterval = time.Second
)

var tooManyWaiting = refusal{reason: schema.ReasonServerFull, detail: "server full: too many players from this address are in the queue"}

// A Waiting is a player in the queue.
type Waiting struct {
	// Place is 1 for the next to be seated.
	Place int
	// Name is a user's text. LastingID is their identity.
	Name, LastingID string
	Addr            netip.AddrPort
	// Reserved is set for a VIP.
	Reserved bool
	Waited   time.Duration
}

// Queue returns those who wait for a seat, in order.
func (ac *Controller) Queue() []Waiting {
	var all []Waiting
	for i, w := range ac.waitlist.waiters {
		who := &w.who.identity
		all = append(all, Waiting{i + 1, who.ChosenName, who.LastingID, w.client.Addr, w.vip, max(ac.tickAt-w.since, 0)})
	}
	return all
}

// Queued counts those who wait for a seat.
func (ac *Controller) Queued() int { return len(ac.waitlist.waiters) }

// findPlace says whether an applicant may wait, and who must leave the queue for that, if anyone.
func (ac *Controller) findPlace(c *roster.Client, who *Applicant, vip bool) (displaced *waiter, refused refusal) {
	length := ac.config.Settings.QueueLength
	switch {
	case length == 0:
		return nil, ac.full()
	case who.waiter != nil:
		return nil, refusal{}
	case len(ac.waitlist.waiters) >= MaxWaiting:
		return nil, ac.full()
	case vip:
		return nil, refusal{}
	}
	places, total := ac.waitlist.placesByNetwork()
	own := places[transport.Network(c.Addr.Addr())]
	switch {
	case own >= maxPlacesPerNetwork:
		return nil, tooManyWaiting
	case total < length || who.turn.arrival != 0:
		return nil, refusal{}
	case own >= fairPlacesPerNetwork:
		return nil, ac.full()
	}
	for _, w := range slices.Backward(ac.waitlist.waiters) {
		if !w.vip && places[w.network] > fairPlacesPerNetwork {
			return w, refusal{}
		}
	}
	return nil, ac.full()
}

// enqueue has an applicant wait. They are told their place in the next tick.
func (ac *Controller) enqueue(at time.Duration, c *roster.Client, who *Applicant, vip bool) {
	j := ac.joins.Of(c)
	j.waiter = &waiter{turn: who.turn, client: c, who: who, vip: vip, network: transport.Network(c.Addr.Addr())}
	j.waiter.passwordVersion = j.passwordVersion
	ac.waitlist.add(at, j.waiter)
	ac.config.Log.Debug("player queued", "name", who.identity.ChosenName, "address", c.Addr, "queued", ac.Queued())
}

// dequeue takes a client out of the queue, if it is in it.
func (ac *Controller) dequeue(c *roster.Client, dropped bool) {
	j := ac.joins.Of(c)
	if j.waiter == nil {
		return
	}
	ac.waitlist.remove(j.waiter)
	if dropped {
		ac.waitlist.keepTurn(ac.tickAt, j.waiter)
	}
	j.waiter = nil
}

// reviewQueue returns those who may wait no longer, and moves those who have become VIPs or ceased to be.
func (ac *Controller) reviewQueue(now time.Duration) (unwanted []Dismissal) {
	if ac.Queued() == 0 || now-ac.reviewedAt < reviewInterval {
		return nil
	}
	ac.reviewedAt = now
	for _, w := range ac.waitlist.waiters {
		w.vip = ac.isVIP(w.who)
		if refused := ac.checkWaiter(w); refused.isSet() {
			unwanted = append(unwanted, ac.refuse(now, w.client, &w.who.identity, refused).Dismissals...)
		}
	}
	ac.waitlist.sort()
	return unwanted
}

// checkWaiter returns what has happened, since a client began to wait, that keeps it out.
func (ac *Controller) checkWaiter(w *waiter) refusal {
	switch {
	case ac.draining && !w.who.returning:
		return draining
	case ac.config.Settings.QueueLength == 0:
		return refusal{reason: schema.ReasonServerFull, detail: fmt.Sprintf("server full: its %d slots no longer have a queue", ac.roster.Capacity())}
	}
	return ac.checkBans(w.client, &w.who.identity)
}

// NextToSeat takes the first client off the queue if there is a seat for it, and returns it with a Verdict that accepts
// or refuses it. Call it in each tick, until it returns nil: then it tells the others their places.
func (ac *Controller) NextToSeat() (*roster.Client, Verdict) {
	if ac.Queued() == 0 || !ac.hasFreeSeat(ac.tickAt, ac.waitlist.waiters[0].vip) {
		ac.waitlist.tellPlaces(ac.tickAt)
		return nil, Verdict{}
	}
	w := ac.waitlist.waiters[0]
	c, who := w.client, &w.who.identity
	ac.dequeue(c, false)
	refused := ac.checkWaiter(w)
	if !refused.isSet() {
		refused = ac.askGame(c, who)
	}
	if refused.isSet() {
		return c, ac.refuse(ac.tickAt, c, who, refused)
	}
	c.Budget.Fill() // it was charged for all that it was sent while it waited
	return c, Verdict{Accepted: w.who}
}
