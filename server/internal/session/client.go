package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/snapshot"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/interest"
)

// How long a client may hold a connection without getting further.
const (
	greetingLimit = 5 * time.Second
	// loadingLimit starts again with each step of a download.
	loadingLimit = 30 * time.Second
)

type stage uint8

const (
	greeting stage = iota
	// loading has a seat, fetches the map, and proves its resources.
	loading
	playing
)

type client struct {
	peer      transport.Peer
	stage     stage
	deadline  time.Duration // until playing
	hasMap    bool
	name      string
	cosmetics string
	download  download
	audit     audit
	mailbox   mailbox
	standing  standing

	id      sim.ID
	team    sim.Team
	loadout uint8
	// fresh is set until the player's first spawn has been ordered.
	fresh bool
	// spawn is where the player will come back, once that is chosen.
	spawn       level.Spawn
	spawnChosen bool
	// life is that of the last snapshot, and spawnLife that which the last spawn began.
	life, spawnLife uint8
	inputs          inputBuffer

	observer   interest.Observer
	snapshots  snapshot.Encoder
	relay      relay
	events     []wire.Event
	eventsSent uint16
	allowance  allowance
	// creditBytes is what may still be sent within the bandwidth limit.
	creditBytes int
}

func (s *Session) receiveHello(at time.Duration, c *client, m *wire.Hello) bool {
	if c.stage != greeting {
		return false
	}
	previous, seated := s.holderOf(m.Ticket), 0
	for _, other := range s.clients {
		if other.stage != greeting && other != previous {
			seated++
		}
	}
	switch err := wire.CheckName(m.Name); {
	case m.Protocol != wire.Protocol:
		s.dismiss(c, schema.ReasonProtocolMismatch, versionMismatch("protocol", uint32(wire.Protocol), uint32(m.Protocol)))
	case m.Simulation != sim.Version:
		s.dismiss(c, schema.ReasonSimulationMismatch, versionMismatch("simulation", sim.Version, m.Simulation))
	case err != nil:
		s.dismiss(c, schema.ReasonBadName, err.Error())
	case seated >= s.config.MaxPlayers:
		s.dismiss(c, schema.ReasonServerFull, fmt.Sprintf("server full: all %d slots are taken", s.config.MaxPlayers))
	default:
		if previous != nil {
			s.dismiss(previous, schema.ReasonReplaced, "the player came back on another connection")
		}
		s.recognise(c, m.Ticket)
		c.stage, c.name, c.cosmetics, c.deadline = loading, m.Name, m.Cosmetics, at+loadingLimit
		s.welcome.Ticket = c.standing.ticket
		s.send(c, &s.welcome)
		s.sendOffers(c)
		s.beginAudit(at, c)
		for _, other := range s.bySlot {
			if other != nil {
				c.events = append(c.events, s.joinEvent(other))
				c.oweScore(other)
			}
		}
		s.sendEvents(c)
		s.sendScores(c)
	}
	return true
}

func versionMismatch(what string, server, client uint32) string {
	return fmt.Sprintf("the server has %s version %d and this client has %d: use the same release on both", what, server, client)
}

func (s *Session) receiveReady(c *client, m *wire.Ready) bool {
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

// admitIfDone lets a loading client into the match, if it has the map and has proved its resources.
func (s *Session) admitIfDone(c *client) {
	if !c.hasMap || c.audit.proved < len(s.audited) {
		return
	}
	slot := slices.Index(s.bySlot[:], nil)
	s.generations[slot] = max(s.generations[slot]+1, 1)
	if c.team == sim.NoTeam {
		c.team = s.smallerTeam()
	}
	c.stage, c.id, c.fresh = playing, sim.NewID(slot, s.generations[slot]), true
	c.download, c.mailbox, c.creditBytes = download{}, newMailbox(), maxCreditBytes
	s.bySlot[slot] = c
	s.counters.Players++
	s.commands = append(s.commands, sim.Command{Kind: sim.Join, Player: c.id, Team: c.team})
	s.broadcast(s.joinEvent(c))
	for _, other := range s.clients {
		if other.stage != greeting {
			other.oweScore(c)
		}
	}
	s.config.Log.Info("player joined", "name", c.name, "slot", slot, "team", c.team, "players", s.counters.Players)
}

func (s *Session) joinEvent(c *client) wire.Event {
	return wire.Event{
		Kind: schema.EventKindJoined, Tick: s.history.Newest().Tick, Actor: c.id, Amount: uint16(c.team), Name: c.name, Cosmetics: c.cosmetics,
	}
}

func (s *Session) smallerTeam() sim.Team {
	var sizes [sim.TeamB + 1]int
	for _, c := range s.clients {
		sizes[c.team]++
	}
	if sizes[sim.TeamB] < sizes[sim.TeamA] {
		return sim.TeamB
	}
	return sim.TeamA
}

func (s *Session) dismissOverdue(now time.Duration) {
	for i := len(s.clients) - 1; i >= 0; i-- { // backwards, as dismissing removes
		if c := s.clients[i]; c.stage != playing && now > max(c.deadline, c.audit.deadline) {
			s.dismiss(c, schema.ReasonJoinTimedOut, "joining took too long")
		}
	}
}

func (s *Session) dismiss(c *client, reason schema.Reason, detail string) {
	s.send(c, &wire.Goodbye{Reason: reason, Detail: detail})
	s.out.Disconnect(c.peer)
	s.remove(c, detail)
}

func (s *Session) remove(c *client, why string) {
	delete(s.byPeer, c.peer)
	s.clients = slices.DeleteFunc(s.clients, func(other *client) bool { return other == c })
	s.remember(c)
	if c.stage != playing {
		s.config.Log.Debug("join abandoned", "name", c.name, "reason", why)
		return
	}
	s.bySlot[c.id.Slot()] = nil
	s.counters.Players--
	s.commands = append(s.commands, sim.Command{Kind: sim.Leave, Player: c.id})
	s.broadcast(wire.Event{Kind: schema.EventKindLeft, Tick: s.history.Newest().Tick, Actor: c.id})
	s.config.Log.Info("player left", "name", c.name, "slot", c.id.Slot(), "reason", why, "players", s.counters.Players)
}
