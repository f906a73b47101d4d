package client

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
)

// QueuePlace returns where the player is in the queue of a full server, and how many are in it. Place 1 is the next to
// be seated. Both are zero unless the player is waiting, which they do in the state Connecting.
func (s *Session) QueuePlace() (place, length int) {
	if s.welcome != nil || s.state == Closed {
		return 0, 0
	}
	return s.login.place.Place, s.login.place.Length
}

// Identity returns what the server knows the player by, which they can give to its host: "account:" and a lobby's id,
// or "key:" and 32 hex digits. It is empty until they have a seat.
func (s *Session) Identity() string {
	if s.welcome == nil {
		return ""
	}
	return s.welcome.Identity
}

func (s *Session) receiveQueuePlace(now time.Duration, m *wire.QueuePlace) bool {
	switch {
	case s.welcome != nil:
		return false
	case s.config.NoQueue:
		s.End(Ending{ServerFull, fmt.Sprintf("server full: this player would be number %d in its queue", m.Place)})
		return true
	}
	s.finishLogin(now)
	s.login.place = *m
	s.watchdog.feed(now)
	return true
}

// finishLogin measures the round trip by the server's first answer to the player's credentials. A Welcome that follows
// a wait in the queue says nothing of it.
func (s *Session) finishLogin(now time.Duration) {
	if !s.login.answered {
		s.rtt.addSample(s.login.finish(now))
	}
}
