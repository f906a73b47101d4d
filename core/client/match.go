package client

import (
	"encoding/json"
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// readMatchState updates state from those game messages that carry one. It reports false at one that is malformed.
func readMatchState(m *wire.Notes, state *match.State) (ok bool) {
	for _, note := range m.Notes {
		if note.Kind != schema.NoteKindGame || note.Name != match.StateMessage {
			continue
		}
		var next match.State
		noSuchTeam := func(h match.Hold) bool { return max(h.Owner, h.Taker) > sim.TeamB }
		if json.Unmarshal(note.Data, &next) != nil || next.Winner > sim.TeamB || slices.ContainsFunc(next.Holds, noSuchTeam) {
			return false
		}
		next.Mode = wire.Printable(next.Mode)
		next.Phase = match.Phase(wire.Printable(string(next.Phase)))
		*state = next
	}
	return true
}
