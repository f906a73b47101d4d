package session

import (
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/messaging"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/mode"
)

// Tick runs the tick that was due at a time, and tells the clients.
func (s *Session) Tick(due time.Duration) {
	s.tickAt = due

	// Update who is in the match, and collect their inputs.
	s.carryOutKicks()
	s.lifecycle.tick(due)
	s.inputs.Advance(s.history.Newest())
	s.bots.SetInputs(s.inputs.Current(), s.history.Newest(), s.referee.Goals)
	s.referee.Respawn(due)
	s.passOn(s.referee.TakeNews())
	s.lap("inputs")

	// Run the simulation. Players who left in a fight keep their slots until the end of the tick.
	departing := len(s.lifecycle.departures)
	events := s.simulate()
	s.lap("replay")

	// Update the scores from the events, and queue the events for the clients.
	s.referee.Observe(events)
	s.passOn(s.referee.TakeNews())
	s.replication.Observe(events)
	s.lap("events")

	// Send the clients their updates.
	s.replicate()
	s.lap("snapshots")
	for _, c := range s.downloads.Send(due, s.history.Newest().Age) {
		s.admission.RenewDeadline(due, c)
	}
	s.admission.SendAudits()
	s.lap("streams")
	s.reportKills(events)
	s.aimReview.Observe(s.inputs.Current(), events)
	s.moderation.Tick(due, s.inputs.Current(), events)
	s.lap("evidence")

	// The game's own code comes last, so that no snapshot waits for it. What it orders is for the next tick.
	s.runGame(events)
	s.passOn(s.referee.TakeNews())
	s.lifecycle.finishDepartures(departing)
	s.scripts.drain()
	s.lap("mode")
	s.routeVoice()
}

// simulate advances the world by one frame, and records the tick in the journal.
func (s *Session) simulate() []sim.Event {
	next, current := s.history.Push()
	events := s.world.Advance(next, current, s.inputs.Current(), s.referee.Commands())
	s.journal.Tick(next, s.inputs.Current(), s.referee.Simulated(), events)
	s.referee.ClearCommands()
	return events
}

// replicate spends each client's bandwidth budget, in order of priority: events, messages, a kill cam, the snapshot,
// and relayed inputs. A download then gets what is left.
func (s *Session) replicate() {
	for _, c := range s.roster.Connected() {
		downloading := s.downloads.InProgress(c)
		if !s.replication.IsDue(c) {
			s.replication.SendRelay(c, downloading)
			continue
		}
		c.Budget.SetAddress(c.Addr.Addr())
		c.Budget.Refill(s.limitKbps(c))
		s.replication.SendEvents(c)
		s.messaging.SendWaiting(c)
		s.replication.SendKillCam(c)
		s.replication.QueueSnapshot(c, downloading)
	}
	s.replication.SendSnapshots()
}

// runGame starts the kill cams that the mode approves, delivers the players' messages, and runs the mode.
func (s *Session) runGame(events []sim.Event) {
	for i := range events {
		if usual, ok := s.replication.CanShowKill(&events[i]); ok && s.referee.ApproveKillCam(&events[i], usual) {
			s.replication.ShowKill(&events[i])
		}
	}
	for _, m := range s.messaging.Deliver(s.tickAt) {
		if m.Kind == messaging.GameMessage {
			s.modeMessages = append(s.modeMessages, mode.Message{From: m.From, Name: m.Name, Data: m.Data})
		}
	}
	s.referee.RunMode(events, s.modeMessages)
	clear(s.modeMessages)
	s.modeMessages = s.modeMessages[:0]
}

// filterChat gives the mode its say over a player's line.
func (s *Session) filterChat(m *messaging.Message) {
	line := s.referee.FilterChat(mode.Chat{From: m.From, ToTeam: m.Kind != messaging.AllChat, ToSquad: m.Kind == messaging.SquadChat, Text: m.Text})
	m.Text = line.Text
	m.Withhold = line.Withhold
}

// filterPlayerMessage gives the mode its say over a message between players.
func (s *Session) filterPlayerMessage(m *messaging.Message, recipients []sim.ID) []sim.ID {
	passed := s.referee.FilterPlayerMessage(mode.PlayerMessage{
		From: m.From, Audience: m.Audience, Name: m.Name, Data: m.Data, Recipients: recipients, Withhold: m.Withhold,
	})
	m.Data = passed.Data
	m.Withhold = passed.Withhold
	return passed.Recipients
}

// passOn hands the referee's news to the parts that act on it.
func (p *parts) passOn(news referee.News) {
	if news.Began {
		p.admission.ClearStandings()
	}
	if news.Ended { // the results show the deciding kill, which would otherwise wait to be batched
		p.replication.FlushEvents()
	}
	for _, c := range news.Teams {
		p.replication.AnnounceTeam(c)
	}
	for _, c := range news.Scores {
		p.replication.AnnounceScore(c)
	}
	for _, spawn := range news.PlannedSpawns {
		p.replication.ExpectSpawnAt(spawn.Player, spawn.Feet)
	}
	for _, spawn := range news.FirstSpawns {
		p.inputs.Face(spawn.Player, spawn.Yaw)
	}
	for _, spawn := range news.Respawns {
		p.replication.ExpectRespawn(spawn.Player)
	}
}
