package client

import (
	"encoding/json"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// Match returns how the match stood at the server's last word, which also comes as a GameMessage. It is
// zero until then.
func (s *Session) Match() *match.State { return &s.standing }

func (s *Session) receiveNotes(m *wire.Notes) (ok bool) {
	s.post.receive(m)
	for _, note := range m.Notes {
		if note.Kind == schema.NoteKindGame && note.Name == match.StateMessage {
			var state match.State
			noSuchTeam := func(h match.Hold) bool { return max(h.Owner, h.Taker) > sim.TeamB }
			if json.Unmarshal(note.Data, &state) != nil || state.Winner > sim.TeamB || slices.ContainsFunc(state.Holds, noSuchTeam) {
				return false
			}
			state.Mode, state.Phase = wire.Printable(state.Mode), match.Phase(wire.Printable(string(state.Phase)))
			s.standing = state
		}
	}
	return true
}

// leaveMatch forgets a match when the server goes on to the next.
func (s *Session) leaveMatch() {
	s.cancelAll()
	s.leaveTriggers()
	for _, member := range s.Roster() {
		s.events.add(Event{Kind: PlayerLeft, Actor: member.ID, Name: member.Name})
	}
	s.events.add(Event{Kind: MapChanged})
	s.storePart()
	if s.download.active && s.download.stream != wire.MapStream {
		b := s.blobs.queue[0]
		b.waiting = true
		b.part = s.download.held
	}
	s.download = download{}
	s.world = nil
	s.roster = roster{}
	s.standing = match.State{}
	s.snapshots = snapshot.Decoder{}
	s.predictor = predictor{}
	s.viewer = viewer{}
	s.ledger = ledger{issued: s.ledger.issued, events: s.ledger.events}
}
