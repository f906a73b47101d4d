package session

import (
	"fmt"
	"time"

	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// seated counts the clients that have a seat, but for one.
func (s *Session) seated(but *client) (count int) {
	for _, c := range s.clients {
		if c.stage != greeting && c != but {
			count++
		}
	}
	return count
}

func (s *Session) receiveHello(at time.Duration, c *client, m *wire.Hello) bool {
	if c.stage != greeting || c.login.hello != nil {
		return false
	}
	switch {
	case m.Protocol != wire.Protocol:
		s.dismiss(c, schema.ReasonProtocolMismatch, versionMismatch("protocol", uint32(wire.Protocol), uint32(m.Protocol)))
	case m.Simulation != sim.Version:
		s.dismiss(c, schema.ReasonSimulationMismatch, versionMismatch("simulation", sim.Version, m.Simulation))
	case s.door.password != nil:
		s.challenge(at, c, m)
	default:
		s.seatOrRefuse(at, c, m)
	}
	return true
}

// seatOrRefuse decides on a client that has said all that the server asks.
func (s *Session) seatOrRefuse(at time.Duration, c *client, m *wire.Hello) {
	who, refused := s.screen(at, c, m)
	if refused.reason != schema.ReasonNone {
		s.dismiss(c, refused.reason, refused.detail)
		return
	}
	if who.previous != nil {
		s.dismiss(who.previous, schema.ReasonReplaced, "the player came back on another connection")
	}
	c.identity = who.identity
	if who.claims != nil {
		s.redeem(c, who.claims)
	} else {
		s.recognise(c, who.rejoinKey)
	}
	s.assignName(c, who.formerName)
	s.greet(at, c)
	s.welcome.Loadout = ""
	s.sendOffers(c)
	s.beginAudit(at, c)
}

// A refusal is why a client may not join. The zero one lets it.
type refusal struct {
	reason schema.Reason
	detail string
}

// screen returns who a newcomer is, or why they may not join. A refusal spends no ticket.
func (s *Session) screen(at time.Duration, c *client, m *wire.Hello) (who arrival, refused refusal) {
	who, refused = s.identify(at, c, m)
	if refused.reason != schema.ReasonNone {
		return who, refused
	}
	if err := s.checkName(who); err != nil {
		return who, refusal{schema.ReasonBadName, err.Error()}
	}
	refused = s.checkPassword(c)
	if refused.reason != schema.ReasonNone {
		return who, refused
	}
	if s.config.Admit != nil {
		if err := s.config.Admit(c.addr.Addr(), who.chosenName); err != nil {
			return who, refusal{schema.ReasonRefused, err.Error()[:min(len(err.Error()), wire.MaxDetailBytes)]}
		}
	}
	switch {
	case s.seated(who.previous) >= s.config.MaxPlayers:
		return who, refusal{schema.ReasonServerFull, fmt.Sprintf("server full: all %d slots are taken", s.config.MaxPlayers)}
	case s.draining && !who.returning:
		return who, refusal{schema.ReasonDraining, "the server is about to stop, and takes no new players"}
	}
	return who, refusal{}
}

// greet tells a client of the match and of who is in it, and has it load the map.
func (s *Session) greet(at time.Duration, c *client) {
	c.stage = loading
	c.deadline = at + loadingLimit
	s.welcome.RejoinKey = c.standing.rejoinKey
	s.send(c, &s.welcome)
	for _, other := range s.bySlot {
		if other != nil {
			c.events = append(c.events, s.joinEvent(other))
			if other.standing.score != (scoring.Score{}) {
				c.oweScore(other)
			}
		}
	}
	s.sendEvents(c)
	s.sendScores(c)
}

func versionMismatch(what string, server, client uint32) string {
	return fmt.Sprintf("the server has %s version %d and this client has %d: use the same release on both", what, server, client)
}

func (s *Session) receiveReady(c *client, m *wire.Ready) bool {
	if m.Match != s.welcome.Match {
		return true
	}
	if c.stage != loading || c.hasMap {
		return false
	}
	if m.MapHash != s.welcome.MapHash {
		s.dismiss(c, schema.ReasonMapMismatch, fmt.Sprintf("this client's copy of the map %q differs from the server's", s.welcome.MapName))
		return true
	}
	c.hasMap = true
	s.admitIfDone(c)
	return true
}

func (s *Session) admit(c *client) {
	if s.counters.Players+s.counters.Bots >= s.config.MaxPlayers {
		s.removeBot()
	}
	c.download = (download{})
	c.creditBytes = maxCreditBytes
	if c.mailbox.chat == nil {
		c.mailbox = newMailbox()
	}
	for _, note := range s.referee.board.notes {
		c.mailbox.add(note)
	}
	s.enter(c)
}
