//go:build cgo

package chaos

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// This file checks that no client is disconnected, or left without updates, unless an injected fault explains it.

const (
	// A connection times out after silence with no ack. The last ack may be a ping's interval old when an outage
	// begins, and the next a resend and an RTT after it ends. So only an outage of at least fatalOutage can cause a time-out.
	silence, fatalOutage = 10 * time.Second, 7 * time.Second
	// Each step of a join has 5 s, of which a bad link takes some.
	fatalAtJoin = time.Second
	// recovery is how long after an outage a client may still be out of touch.
	recovery = 3 * time.Second
)

// outages are the times when a person and the server could not both hear each other.
type outages []span

type span struct{ from, to time.Duration }

func (o *outages) record(now time.Duration, out bool) {
	switch n := len(*o); {
	case !out:
	case n > 0 && (*o)[n-1].to == now-stepSize:
		(*o)[n-1].to = now
	default:
		*o = append(*o, span{now - stepSize, now})
	}
}

func (o outages) within(from, to time.Duration) (total time.Duration) {
	for _, s := range o {
		total += max(min(s.to, to)-max(s.from, from), 0)
	}
	return total
}

func (o outages) lastEnded() time.Duration {
	if len(o) == 0 {
		return 0
	}
	return o[len(o)-1].to
}

// injectedFaults are what the schedule did to a visit.
type injectedFaults struct {
	began                  time.Duration
	left, vanished, kicked bool
	// unheard is set if a partition dropped the client's disconnect message.
	unheard bool
	// narrow is set once the link has had a bandwidth limit, whose queue may stay full for a while.
	narrow bool
	// orphaned is set if the server's process has ended, and stoppedAt if it was shut down, to when that began.
	orphaned  bool
	stoppedAt time.Duration
	// owedStop is set if the client should hear of that shutdown, unless the packets are lost by chance.
	owedStop bool
	// droppedAt is when the server's side of the connection ended, or zero.
	droppedAt time.Duration
	// dismissed is the server's goodbye, which has been checked. It may never arrive.
	dismissed *wire.Goodbye
}

// cutOff reports whether outages explain a time-out now. One side may notice a whole silence after the other.
func (v *visit) cutOff() bool {
	now, o := v.r.now, v.person.outages
	if len(v.matches) == 0 || v.told == 0 && v.ID() == 0 {
		return o.within(v.began, now) >= fatalAtJoin
	}
	return slices.ContainsFunc(o, func(s span) bool {
		return s.to > now-2*silence && o.within(max(s.to-silence, v.began), s.to) >= fatalOutage
	})
}

func (s *server) checkGoodbye(v *visit, m *wire.Goodbye) {
	v.dismissed = new(*m)
	s.tell("the server dismisses %s: %s", v.name, m.Detail)
	var fair bool
	switch m.Reason {
	case schema.ReasonKicked:
		fair = m.Detail == kickReason
	case schema.ReasonShuttingDown:
		fair = s.stopped
	case schema.ReasonReplaced:
		fair = slices.ContainsFunc(s.visits, func(other *visit) bool {
			return other != v && other.person == v.person && other.RejoinKey() != client.RejoinKey{}
		})
	case schema.ReasonServerFull:
		fair = len(slices.DeleteFunc(slices.Clone(s.visits), func(other *visit) bool { return !other.seated })) >= s.maxPlayers
	case schema.ReasonJoinTimedOut:
		fair = v.closed || v.cutOff()
	default:
	}
	if !fair {
		v.fail("was dismissed with no cause: %s", m.Detail)
	}
}

// checkDropped judges the cause that the server's transport gives for an end.
func (v *visit) checkDropped(cause transport.Cause) {
	v.seated = false
	v.droppedAt = v.r.now
	v.r.tell("the server drops %s: %v", v.name, cause)
	var fair bool
	switch cause {
	case transport.Closed:
		fair = v.closed || v.dismissed != nil
	case transport.TimedOut:
		fair = v.vanished || v.cutOff() || v.closed && v.unheard
	default:
	}
	if !fair {
		v.fail("was dropped by the server with the wrong cause: %v", cause)
	}
}

// checkEnding compares the reason that a client gives with what really happened.
func (v *visit) checkEnding() {
	ending, name := v.Ending(), ""
	v.r.tell("%s ends: %s", v.name, ending.Text)
	silent := ending.Reason == client.TimedOut || ending.Reason == client.NoAnswer && !v.keyed
	switch goodbye := v.dismissed; {
	case v.left:
		name = "left"
	case ending.Reason == client.ServerStopped && v.stoppedAt != 0:
		name = "server stopped"
	case goodbye != nil && goodbye.Detail == ending.Text:
		name = map[client.Reason]string{
			client.Dismissed: "kicked", client.Replaced: "replaced", client.ServerFull: "server full", client.TimedOut: "timed out",
		}[ending.Reason]
	case silent && v.orphaned:
		name = "server gone"
	case silent && v.cutOff():
		name = "timed out"
	}
	if name == "" {
		v.fail("ended with no cause, or gave the wrong one: %s", ending.Text)
	}
	v.recordComeback(name)
	v.r.counts["ended: "+name]++
	if len(v.open) > 0 {
		v.fail("ended with no verdict on the effects %v", v.open)
	}
}

// checkNotLeftHanging bounds how long a client that runs may take to find that its connection has ended.
func (v *visit) checkNotLeftHanging() {
	now, p := v.r.now, v.person
	switch {
	case v.State() == client.Closed:
	case v.frozen && !v.sleeping && now > p.stalledUntil+100*ms:
		v.fail("has not noticed that it was frozen past the time-out")
	case v.owedStop && now > max(v.stoppedAt, p.stalledUntil)+time.Second:
		v.fail("has not heard that the server stopped")
	case v.droppedAt != 0 && now > max(v.droppedAt, p.stalledUntil)+silence+recovery:
		v.fail("goes on, though the server dropped it at %v", v.droppedAt)
	}
}

// checkInTouch requires a client that no fault hinders to be playing, and up to date with the server.
func (v *visit) checkInTouch() {
	t := v.r.server.truth()
	if v.State() != client.Playing || !v.seated || v.matches[0] != t || v.r.now < max(v.person.outages.lastEnded(), v.enteredAt)+recovery {
		return
	}
	_, confirmed := v.Confirmed()
	if behind := t.now() - t.age(confirmed); behind > int(recovery/time.Second)*60/2 {
		v.fail("has had no snapshot for %d ticks", behind)
	}
}
