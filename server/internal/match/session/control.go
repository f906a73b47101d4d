package session

import (
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// ErrNoPlayer is the error for an id that no current player has.
var ErrNoPlayer = errors.New("no such player in the match")

// Send is as in messaging.Post.
func (s *Session) Send(to roster.Audience, name string, data []byte) error {
	return s.messaging.Send(to, name, data)
}

// Say is as in messaging.Post.
func (s *Session) Say(to roster.Audience, text string) error { return s.messaging.Say(to, text) }

// Order has the next tick carry out some commands. It drops Join, Leave, Enlist and Verdict.
func (s *Session) Order(commands ...sim.Command) {
	for _, c := range commands {
		s.referee.Order(c)
	}
}

// Kick ends the connection of one of Players or Loading, and tells them why. A bot that is kicked is soon replaced.
func (s *Session) Kick(id sim.ID, reason string) error {
	c := s.roster.Find(id)
	switch {
	case c == nil:
		return ErrNoPlayer
	case len(reason) > wire.MaxDetailBytes:
		return fmt.Errorf("the reason is %d bytes long; the limit is %d", len(reason), wire.MaxDetailBytes)
	case c.Bot:
		s.lifecycle.leave(c, reason)
	default:
		s.lifecycle.dismiss(c, schema.ReasonKicked, reason)
	}
	return nil
}

// Teleport moves a living player on the next tick.
func (s *Session) Teleport(id sim.ID, feet geom.Vec3) error {
	p := s.history.Newest().Player(id)
	room := s.world.Level().Bounds().Grown(100)
	switch {
	case p == nil:
		return ErrNoPlayer
	case !p.Alive():
		return errors.New("the player is dead")
	case room.Nearest(feet) != feet:
		return fmt.Errorf("%v is outside the map, which reaches from %v to %v", feet, room.Min, room.Max)
	}
	s.Order(sim.Command{Kind: sim.Teleport, Player: id, Feet: feet, Yaw: p.Yaw})
	return nil
}

// Drain refuses new players from now on, and ends a warm-up that is waiting for more. Players who lost their connection
// may still rejoin.
func (s *Session) Drain() {
	s.admission.Drain()
	s.referee.Drain()
}

// Trust replaces what tickets are checked against. Until the first call, no ticket is valid.
func (s *Session) Trust(trust admission.Trust) { s.admission.Trust(trust) }
