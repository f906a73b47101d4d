//go:build cgo

package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func TestTheScoreboardOfTheResultsIsTheOneThatWasReported(t *testing.T) {
	var reported []roster.Member
	var m *match
	settings := brief(func(s *mode.Settings) {
		s.LengthS = 6
		s.ResultsS = 30
	})
	m = newMatch(t, setup{level: courtyard(t), mode: mode.Builtin()[0], settings: settings, configure: func(c *session.Config) {
		// The disk hangs, so the players fight on for a while before they hear of the end.
		c.Finished = func(referee.Result) <-chan struct{} {
			reported = m.server.Roster()
			return nil
		}
	}})
	m.joinBots(16, typical)
	watcher := m.players[0]
	m.until("the results", 15*time.Second, func() bool { return watcher.Match().Phase == state.Results })
	// With their enemies gone, those who respawn would be moved to balance the teams.
	own, _ := watcher.Member(watcher.ID())
	m.run(time.Second)
	for _, p := range m.players {
		if other, _ := p.Member(p.ID()); other.Team != own.Team {
			p.conn.Close()
		}
	}
	reported = slices.DeleteFunc(reported, func(member roster.Member) bool { return member.Team != own.Team })
	before := watcher.count(client.Killed)
	for _, member := range reported {
		m.fall(m.players[slices.IndexFunc(m.players, func(p *player) bool { return p.ID() == member.ID })])
		if shown, _ := watcher.Member(member.ID); roster.Member(shown) != member {
			t.Errorf("%+v was reported, and %+v is shown", member, shown)
		}
	}
	if got := m.server.Roster(); !slices.Equal(got, reported) || watcher.count(client.Killed) == before {
		t.Errorf("%+v was reported, and the server has %+v", reported, got)
	}
}
