package admission

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// A client is told of a new place no more often than placeInterval. It is told its place again after
	// keepAliveInterval, which is a third of the time after which it gives up on a silent server.
	placeInterval     = time.Second / 4
	keepAliveInterval = 5 * time.Second
)

// A waitlist is the queue of a full server: the VIPs and then the others, each in order of arrival. It keeps the
// order and tells each client its place. Who may join it is for the Controller to say.
type waitlist struct {
	waiters []*waiter
	// lost has the turns of those who lost their connection while they waited, oldest first.
	lost []lostTurn
	// arrivals counts the turns given out.
	arrivals uint64
}

// A turn is a player's claim to a place, which outlasts their connection.
type turn struct {
	// arrival orders the turns. It is zero for none.
	arrival uint64
	since   time.Duration
	// passwordVersion is that of the password with which they were let in.
	passwordVersion uint64
	// clientKey is the identity of their client's own key, if they have an account and have proved one.
	clientKey string
}

type lostTurn struct {
	turn
	lastingID string
	until     time.Duration
}

// A waiter is a client that has passed every check, and lacks only a seat.
type waiter struct {
	turn
	client *roster.Client
	who    *Applicant
	vip    bool
	// network is the one that they came from. A later change of address frees no place for it.
	network netip.Prefix
	told    wire.QueuePlace
	toldAt  time.Duration
}

// add puts a waiter in their place. One who has no turn yet goes behind those of their kind.
func (l *waitlist) add(now time.Duration, w *waiter) {
	if w.arrival == 0 {
		l.arrivals++
		w.arrival = l.arrivals
		w.since = now
	}
	w.toldAt = now - keepAliveInterval
	l.waiters = append(l.waiters, w)
	l.sort()
}

func (l *waitlist) sort() {
	slices.SortFunc(l.waiters, func(a, b *waiter) int {
		switch {
		case a.vip == b.vip:
			return cmp.Compare(a.arrival, b.arrival)
		case a.vip:
			return -1
		default:
			return 1
		}
	})
}

func (l *waitlist) remove(w *waiter) {
	l.waiters = slices.DeleteFunc(l.waiters, func(other *waiter) bool { return other == w })
}

// keepTurn remembers the turn of a waiter who has lost their connection.
func (l *waitlist) keepTurn(now time.Duration, w *waiter) {
	if len(l.lost) == MaxWaiting {
		l.lost = slices.Delete(l.lost, 0, 1)
	}
	l.lost = append(l.lost, lostTurn{w.turn, w.who.identity.LastingID, now + rejoinLimit})
}

// turnOf returns a player's turn, if they have one, and their waiter if they are still connected.
func (l *waitlist) turnOf(now time.Duration, lastingID string) (turn, *waiter) {
	for _, w := range l.waiters {
		if w.who.identity.LastingID == lastingID {
			return w.turn, w
		}
	}
	for _, lost := range l.lost {
		if lost.lastingID == lastingID && now <= lost.until {
			return lost.turn, nil
		}
	}
	return turn{}, nil
}

// forgetTurn is for a player who has come back.
func (l *waitlist) forgetTurn(lastingID string) {
	l.lost = slices.DeleteFunc(l.lost, func(lost lostTurn) bool { return lost.lastingID == lastingID })
}

// isAnyoneAhead reports whether a newcomer would be behind someone.
func (l *waitlist) isAnyoneAhead(vip bool) bool {
	return len(l.waiters) > 0 && (!vip || l.waiters[0].vip)
}

// placesByNetwork counts those who are not VIPs: for each network, and in all.
func (l *waitlist) placesByNetwork() (places map[netip.Prefix]int, total int) {
	places = map[netip.Prefix]int{}
	for _, w := range l.waiters {
		if !w.vip {
			places[w.network]++
			total++
		}
	}
	return places, total
}

// tellPlaces sends the messages that are due.
func (l *waitlist) tellPlaces(now time.Duration) {
	for i, w := range l.waiters {
		place, silence := wire.QueuePlace{Place: i + 1, Length: len(l.waiters)}, now-w.toldAt
		if silence >= keepAliveInterval || silence >= placeInterval && place != w.told {
			w.told = place
			w.toldAt = now
			w.client.Send(&w.told)
		}
	}
}
