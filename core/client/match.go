package client

import (
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/schema"
)

// A matchState is what the server's own game messages have said of the match, and of the player's part in it.
type matchState struct {
	match.State
	goals  []match.Goal
	offers []match.SpawnOffer
	votes  []match.Vote
}

// read takes those game messages that carry a part of the state. It reports false at one that is malformed.
func (s *matchState) read(m *wire.Notes) (ok bool) {
	for _, note := range m.Notes {
		if note.Kind == schema.NoteKindGame && s.readMessage(note.Name, note.Data) != nil {
			return false
		}
	}
	return true
}

func (s *matchState) readMessage(name string, data []byte) (err error) {
	next := *s
	switch name {
	case match.StateMessage:
		next.State, err = match.ParseState(data)
		next.Mode = wire.Printable(next.Mode)
		next.Phase = match.Phase(wire.Printable(string(next.Phase)))
		next.WinnerName = wire.Printable(next.WinnerName)
		next.TeamNames = s.TeamNames
	case match.TeamsMessage:
		next.TeamNames, err = match.ParseTeamNames(data)
	case match.VoteMessage:
		next.votes, err = withVote(s.votes, data)
	case match.GoalsMessage:
		next.goals, err = match.ParseGoals(data)
	case match.SpawnsMessage:
		next.offers, err = match.ParseOffers(s.offers, data)
		for i := range next.offers {
			if name := next.offers[i].Name; name != wire.Printable(name) {
				next.offers[i].Name = "?" // replacement characters could take it past its limit
			}
		}
	}
	if err == nil {
		*s = next
	}
	return err
}
