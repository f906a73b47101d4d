package query

import (
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/a2s"
)

// The limits on replies, in datagrams. Each kind has its own, so that forged queries, which can prove no address,
// cannot use up the limit of A2S's replies. One network's burst is enough for the longest roster.
var (
	pagesToEach      = transport.Rate{PerSecond: 10, Burst: 32}
	pagesInAll       = transport.Rate{PerSecond: 200, Burst: 64}
	challengesToEach = transport.Rate{PerSecond: 20, Burst: 64}
	challengesInAll  = transport.Rate{PerSecond: 1000, Burst: 256}
	a2sToEach        = transport.Rate{PerSecond: 20, Burst: 64}
	a2sInAll         = transport.Rate{PerSecond: 200, Burst: 256}
)

// The bursts of pages suit a server with this many slots, and scale up for a larger one.
const burstSlots = 128

// A request is a status query or one of A2S, as it arrived.
type request struct {
	// a2s has no Kind for a status query.
	a2s    a2s.Request
	header header
	bytes  int

	from       netip.AddrPort
	local      netip.Addr
	at, waited time.Duration
}

func (q request) isA2S() bool { return q.a2s.Kind != 0 }

func parseRequest(datagram []byte) (request, bool) {
	if h, ok := decodeHeader(datagram); ok {
		return request{header: h, bytes: len(datagram)}, h.kind == kindQuery
	}
	parsed, ok := a2s.Parse(datagram)
	return request{a2s: parsed, bytes: len(datagram)}, ok
}

// Counters count queries. A dropped one was too short or over a limit.
type Counters struct {
	Answered, Dropped uint64
	// A2SChallenged counts the requests that were told to ask again with a challenge.
	A2SAnswered, A2SChallenged, A2SDropped uint64
}

// An answerer decides the replies to queries. An address that has not answered a challenge gets no reply that is
// larger than its query, so a server cannot amplify an attack. It does no I/O and reads no clock.
type answerer struct {
	// burstScale is the factor on the bursts with which pages was made, or zero before that.
	burstScale                    int
	pages, challenges, a2sReplies *transport.ReplyLimiter
	challenger                    *a2s.Challenger

	// encoded has the A2S replies made so far from encodedFrom. splitID is the id of the last of them.
	encoded     map[a2s.Kind][][]byte
	encodedFrom *Status
	splitID     uint32

	answered, dropped, a2sAnswered, a2sChallenged, a2sDropped atomic.Uint64
}

func newAnswerer() *answerer {
	return &answerer{
		challenges: transport.NewReplyLimiter(challengesToEach, challengesInAll),
		a2sReplies: transport.NewReplyLimiter(a2sToEach, a2sInAll),
		challenger: a2s.NewChallenger(), encoded: map[a2s.Kind][][]byte{},
	}
}

// answer returns the datagrams of the reply, if there is one. status is nil before the first is published.
func (a *answerer) answer(q request, status *Status) (datagrams [][]byte) {
	switch {
	case status == nil:
	case q.isA2S():
		datagrams = a.answerA2S(q, status)
	default:
		datagrams = a.answerStatus(q, status)
	}
	if datagrams == nil {
		a.drop(q)
	}
	return datagrams
}

func (a *answerer) answerStatus(q request, status *Status) [][]byte {
	if scale := max((status.Slots+burstSlots-1)/burstSlots, 1); scale != a.burstScale {
		a.burstScale = scale
		each, all := pagesToEach, pagesInAll
		each.Burst *= scale
		all.Burst *= scale
		a.pages = transport.NewReplyLimiter(each, all)
	}
	if !a.pages.Allow(q.at, q.from.Addr(), 1) {
		return nil
	}
	datagram := reply(q.header, page{Status: *status, WaitedUs: q.waited.Microseconds()}, q.bytes)
	if datagram == nil {
		return nil
	}
	a.answered.Add(1)
	return [][]byte{datagram}
}

func (a *answerer) answerA2S(q request, status *Status) [][]byte {
	client := q.from.Addr()
	if q.a2s.Kind == a2s.KindChallenge || !a.challenger.Proves(q.at, client, q.a2s) {
		if !a.challenges.Allow(q.at, client, 1) {
			return nil
		}
		a.a2sChallenged.Add(1)
		return [][]byte{a.challenger.ChallengeReply(q.at, client)}
	}
	if status != a.encodedFrom {
		a.encodedFrom = status
		clear(a.encoded)
	}
	if a.encoded[q.a2s.Kind] == nil {
		a.splitID++
		a.encoded[q.a2s.Kind] = a2s.Split(status.a2sReply(q.a2s.Kind), a.splitID)
	}
	datagrams := a.encoded[q.a2s.Kind]
	if !a.a2sReplies.Allow(q.at, client, len(datagrams)) {
		return nil
	}
	a.a2sAnswered.Add(1)
	return datagrams
}

// drop counts a query that gets no reply. Any goroutine may call it, and counters.
func (a *answerer) drop(q request) {
	if q.isA2S() {
		a.a2sDropped.Add(1)
	} else {
		a.dropped.Add(1)
	}
}

func (a *answerer) counters() Counters {
	return Counters{
		Answered: a.answered.Load(), Dropped: a.dropped.Load(),
		A2SAnswered: a.a2sAnswered.Load(), A2SChallenged: a.a2sChallenged.Load(), A2SDropped: a.a2sDropped.Load(),
	}
}
