package session

import (
	"errors"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/inputs"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// Handle takes one event from the transport, with the time when it arrived.
func (s *Session) Handle(at time.Duration, event transport.Event) {
	c := s.roster.ByPeer(event.Peer)
	switch {
	case event.Kind == transport.Connected:
		s.lifecycle.connect(at, event)
	case c == nil: // already dismissed
	case event.Kind == transport.Disconnected:
		dropped := event.Cause != transport.Closed && event.Cause != transport.Flooded
		s.lifecycle.disconnect(c, event.Cause.String(), dropped)
	case event.Kind == transport.Moved:
		s.lifecycle.carryOut(at, c, s.admission.Migrate(at, c, event.Addr))
	default:
		c.Budget.ChargeResent(int(event.ResentBytes))
		message, err := s.decoder.Decode(event.Channel, event.Data)
		if err != nil || !s.receive(at, c, message, event.RoundTrip) {
			s.malformed++
		}
	}
}

// receive routes a message to the part that handles it, and reports whether it was valid.
func (s *Session) receive(at time.Duration, c *roster.Client, message wire.Message, rtt time.Duration) bool {
	switch m := message.(type) {
	case *wire.Hello, *wire.Response, *wire.Ready, *wire.Proof:
		verdict := s.admission.Receive(at, c, m)
		s.lifecycle.carryOut(at, c, verdict)
		return !verdict.Malformed
	case *wire.StreamRequest:
		progressed, ok := s.downloads.Receive(c, m)
		if progressed {
			s.admission.RenewDeadline(at, c)
		}
		return ok
	case *wire.Inputs:
		if c.Stage != roster.Playing {
			return c.ID != 0 // the client has not heard yet that the match is over
		}
		if newest := s.history.Newest(); !inputs.IsForEarlierMatch(m, newest) {
			s.inputs.Receive(c, m, inputs.Arrival{Newest: newest.Tick, SinceTick: at - s.tickAt, RTT: rtt})
			s.replication.Receive(c, m, at-s.tickAt)
		}
	case *wire.Loadout:
		if int(m.Index) >= len(s.world.Rules().Loadouts) {
			return false
		}
		c.Loadout.Choose(m.Index)
	case *wire.TeamRequest:
		s.moderation.NoteActivity(c)
		s.referee.RequestTeam(c, m.Team)
	case *wire.SpawnRequest:
		s.moderation.NoteActivity(c)
		s.referee.RequestSpawn(c, match.SpawnChoice{Name: m.Name, Near: m.Near})
	case *wire.Note:
		err := s.messaging.Receive(c, m)
		if flood, ok := errors.AsType[*messaging.FloodError](err); ok {
			s.lifecycle.dismiss(c, schema.ReasonFlooding, flood.Error())
		}
		return err == nil
	case *wire.Heartbeat:
		s.messaging.Echo(at, c, m)
	}
	return true
}
