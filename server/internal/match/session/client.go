package session

import (
	"net/netip"
	"slices"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/interest"
)

// How long a client may hold a connection without getting further.
const (
	greetingLimit = 5 * time.Second
	// loadingLimit starts again with each step of a download.
	loadingLimit = 30 * time.Second
)

// A real client sends one heartbeat a second. Echoing all that another sends would overdraw its allowance.
const echoesPerSecond, burstEchoes = 2, 8

type stage uint8

const (
	greeting stage = iota
	// loading has a seat, fetches the map, and proves its resources.
	loading
	playing
)

// A client is a connection, or one of the server's own bots.
type client struct {
	peer     transport.Peer
	addr     netip.AddrPort
	bot      *bot.Bot
	stage    stage
	deadline time.Duration // until playing
	identity
	login    login
	audit    audit
	mailbox  mailbox
	standing standing

	// loadingID is what an admin knows it by while it loads. It is zero until it is first listed.
	loadingID sim.ID
	// id is the last that it had, until it enters the next match.
	id      sim.ID
	team    sim.Team
	loadout uint8
	// While issued, loadout is the ticket's, and asked is for the lives after the first.
	issued bool
	asked  uint8
	seat

	events     []wire.Event
	eventsSent uint16
	allowance  allowance
	// creditBytes is what may still be sent within the bandwidth limit.
	creditBytes     int
	echoesPaidUntil time.Duration
}

// A seat is the part of a client that lasts for one match.
type seat struct {
	hasMap   bool
	download download

	// fresh is set until the player's first spawn has been ordered. recalled is set while the mode
	// wants them respawned, and kept once it has made them wait.
	fresh, recalled, kept bool
	// Where, when and as what the player will come back, once that is chosen.
	spawnChosen bool
	spawn       level.Spawn
	spawnAt     sim.Tick
	role        uint8
	// life is that of the last snapshot, and spawnLife that which the last spawn began.
	life, spawnLife uint8
	// scoresAt is the age of the frame from which scores may be sent again.
	scoresAt uint32
	// enteredAt is the age of the frame at which the player came in.
	enteredAt uint32
	attack    attack

	inputs    inputBuffer
	observer  interest.Observer
	snapshots snapshot.Encoder
	relay     relay
}

func (s *Session) enter(c *client) {
	slot := slices.Index(s.bySlot, nil)
	s.generations[slot] = max(s.generations[slot]+1, 1)
	if c.team == sim.NoTeam {
		c.team = s.smallerTeam()
	}
	c.stage = playing
	c.id = sim.NewID(slot, s.generations[slot])
	c.fresh = true
	s.bySlot[slot], c.enteredAt = c, s.history.Newest().Age
	c.inputs.rewind.ack = s.history.Newest().Tick
	s.commands = append(s.commands, sim.Command{Kind: sim.Join, Player: c.id, Team: c.team, Entity: c.standing.penalty.formerID})
	s.announceTeam(c)
	if c.standing.score != (scoring.Score{}) {
		s.announceScores(c)
		s.journal.note(Note{Kind: NoteScore, Player: c.id, Amount: c.standing.score.Points})
	}
	if c.bot != nil {
		s.counters.Bots++
		return
	}
	s.counters.Players++
	s.config.Log.Info("player joined", "name", c.name, "slot", slot, "team", c.team, "address", c.addr, "players", s.counters.Players, c.accountAttr())
}

func (s *Session) announceTeam(c *client) {
	s.broadcast(s.joinEvent(c))
	s.journal.note(Note{Kind: NoteJoined, Player: c.id, Team: c.team, Name: c.name, Data: []byte(c.cosmetics)})
}

func (s *Session) joinEvent(c *client) wire.Event {
	return wire.Event{
		Kind: schema.EventKindJoined, Tick: s.history.Newest().Tick, Actor: c.id, Amount: uint16(c.team), Name: c.name, Cosmetics: c.cosmetics,
	}
}

// teamSizes also counts those who are loading and have a team already.
func (s *Session) teamSizes() (sizes [sim.TeamB + 1]int) {
	for _, c := range s.clients {
		sizes[c.team]++
	}
	for _, c := range s.bySlot {
		if c != nil && c.bot != nil {
			sizes[c.team]++
		}
	}
	return sizes
}

func (s *Session) smallerTeam() sim.Team {
	sizes := s.teamSizes()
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
	s.counters.Dismissals[reason]++
	s.out.Disconnect(c.peer)
	s.remove(c, detail)
}

func (s *Session) remove(c *client, why string) {
	if s.byPeer[c.peer] != c { // it is among the departures
		return
	}
	delete(s.byPeer, c.peer)
	same := func(other *client) bool { return other == c }
	s.clients = slices.DeleteFunc(s.clients, same)
	s.door.queue = slices.DeleteFunc(s.door.queue, same)
	killer := s.penalize(c)
	s.remember(c)
	switch {
	case killer != 0:
		s.leaveKilled(c, killer, why)
	case c.stage == playing:
		s.leave(c, why)
	case c.id != 0: // between two matches
		s.logLeaving(c, why)
	default:
		s.config.Log.Debug("join abandoned", "name", c.name, "reason", why)
	}
}

func (s *Session) leave(c *client, why string) {
	s.tally(c)
	s.bySlot[c.id.Slot()] = nil
	s.commands = append(s.commands, sim.Command{Kind: sim.Leave, Player: c.id})
	s.broadcast(wire.Event{Kind: schema.EventKindLeft, Tick: s.history.Newest().Tick, Actor: c.id})
	s.journal.note(Note{Kind: NoteLeft, Player: c.id})
	if c.bot != nil {
		s.counters.Bots--
		return
	}
	s.counters.Players--
	s.logLeaving(c, why)
}

func (s *Session) logLeaving(c *client, why string) {
	s.config.Log.Info("player left", "name", c.name, "slot", c.id.Slot(), "reason", why, "players", s.counters.Players)
}
