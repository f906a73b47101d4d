//go:build cgo

package chaos

import (
	"time"

	"github.com/salient-net/salient/core/client"
)

// This file checks that clients that freeze past the time-out, or whose server restarts, are told why and reconnect.

// farewell is how long a server that stops goes on resending its goodbyes.
const farewell = 300 * ms

// A lifetime is how a server's process ends, and when the next one starts.
type lifetime struct {
	// A server that is stopped runs no more ticks. One that is gone, from exitAt on, has no socket either.
	stopped, gone bool
	exitAt        time.Duration
	// nextAt is zero if there is no next one.
	nextAt   time.Duration
	nextSeed uint64
}

func (s *server) restart(d dice, end func(*server)) {
	end(s)
	s.nextAt, s.nextSeed = max(s.exitAt+stepSize, s.lasting(brief(d))), d.Uint64()
}

// stop is what SIGTERM does.
func (s *server) stop() {
	s.stopped = true
	s.exitAt = s.now + farewell
	for _, v := range s.open() {
		v.stoppedAt = s.now
	}
	s.Stop()
}

// crash is what SIGKILL does.
func (s *server) crash() {
	s.stopped = true
	s.exitAt = s.now
	s.must(s.socket.Close())
	s.exit()
}

func (s *server) stepLifetime() {
	switch {
	case s.stopped && !s.gone && s.now >= s.exitAt:
		for _, v := range s.open() {
			v.stoppedAt = max(v.stoppedAt, s.exitAt-farewell)
			v.owedStop = v.server == s && v.droppedAt == 0 && !v.narrow && !v.astray() && s.now >= v.person.downCutUntil
		}
		s.exit()
	case s.gone && s.nextAt != 0 && s.now >= s.nextAt:
		s.tell("the server starts again")
		s.startServer(s.socket.Sibling(), s.nextSeed) // the address is free, so it gets the same
	}
}

func (s *server) exit() {
	s.gone = true
	s.must(s.host.Close())
	s.truth().world.Close()
	for _, v := range s.visits {
		v.seated = false
		v.orphaned = true
		if v.droppedAt == 0 {
			v.droppedAt = s.now
		}
	}
}

func (r *run) freeze(v *visit, d dice) {
	p := v.person
	p.stalledUntil, p.asleep = r.lasting(d.between(silence+time.Second, silence+4*time.Second)), d.oneIn(3)
	if p.stalledUntil >= r.now+silence+time.Second {
		v.frozen = true
		v.sleeping = p.asleep
	}
}

// A comeback is a disconnection after which a person has yet to reconnect.
type comeback struct {
	from string
	// match is set if their place in it is being kept, under rejoinKey.
	match     *truth
	rejoinKey client.RejoinKey
}

// recordComeback follows an ending, which has been checked.
func (v *visit) recordComeback(ending string) {
	p := v.person
	switch {
	case v.r.over || v != p.visit:
	case ending == "timed out" && v.frozen:
		p.comeback = comeback{from: "a freeze"}
		if v.dismissed == nil && len(v.matches) == 1 {
			p.comeback.match, p.comeback.rejoinKey = v.matches[0], v.RejoinKey()
		}
		v.r.counts["freezes timed out"]++
	case ending == "server stopped" || ending == "server gone":
		p.comeback = comeback{from: "a restart"}
		v.r.countIf(ending == "server stopped", "stops heard")
	default:
		p.comeback.match = nil
	}
}

// checkComeback follows an entry into a match. The check after the last fault shows that everyone does come back.
func (v *visit) checkComeback() {
	p := v.person
	if p.comeback.from == "" || v != p.visit {
		return
	}
	v.r.counts["returns after "+p.comeback.from]++
	if p.comeback.match == v.matches[0] {
		if v.RejoinKey() != p.comeback.rejoinKey {
			v.fail("came back from a freeze as a newcomer")
		}
		v.r.counts["places kept through a freeze"]++
	}
	p.comeback = comeback{}
}
