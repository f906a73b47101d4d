package messaging

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// This file passes on what a player sends to other players.

// recipientsOf returns the players in the match whom a message is meant for, valid until the next call.
func (h *Hub) recipientsOf(m *Message, audience match.Audience) []sim.ID {
	h.recipients = h.recipients[:0]
	for _, c := range h.config.Roster.Slots() {
		if c == nil {
			continue
		}
		included := true
		switch allied := c.Team.Allied(m.Team); audience {
		case match.ToTeam:
			included = c.ID == m.From || allied
		case match.ToSquad:
			included = c.ID == m.From || allied && h.inSameSquad(m.From, c.ID)
		case match.ToPlayer:
			included = c.ID == m.To
		case match.ToAll:
		}
		if included {
			h.recipients = append(h.recipients, c.ID)
		}
	}
	return h.recipients
}

// staysInTeam reports whether a message to players can reach none of the sender's enemies. Any other is withheld unless
// the game's code passes it.
func (h *Hub) staysInTeam(m *Message) bool {
	if m.Audience != match.ToPlayer {
		return m.Audience != match.ToAll
	}
	to := h.config.Roster.Player(m.To)
	return to != nil && (to.ID == m.From || to.Team.Allied(m.Team))
}

// forwardToPlayers gives the mode its say over a message to players, and queues it for them.
func (h *Hub) forwardToPlayers(m *Message) {
	// One that Mail has withheld is not for the mode to pass.
	if m.Withhold && h.staysInTeam(m) || h.config.Roster.Player(m.From) == nil {
		return
	}
	recipients := h.recipientsOf(m, m.Audience)
	if h.config.FilterPlayerMessage != nil {
		recipients = h.config.FilterPlayerMessage(m, recipients)
	}
	if m.Withhold {
		return
	}
	note := &wire.Note{Kind: wire.NoteKindOf(m.Audience), From: m.From, Name: m.Name, Data: m.Data}
	if err := note.Check(); err != nil { // the game's code may have made it invalid
		h.config.Log.Warn("a message to players was not passed on", "error", err)
		return
	}
	h.queueForEach(recipients, note)
}

// queueForEach queues a player's note once for each of some players who has a connection.
func (h *Hub) queueForEach(players []sim.ID, note *wire.Note) {
	var queued [sim.MaxPlayers]bool
	for _, id := range players {
		c := h.config.Roster.Player(id)
		if c == nil || !c.IsConnected() || queued[id.Slot()] {
			continue
		}
		queued[id.Slot()] = true
		if out := &h.mailboxes.Of(c).outbox; !out.add(note) {
			out.missed++
		}
	}
}
