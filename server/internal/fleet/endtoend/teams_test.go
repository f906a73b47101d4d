//go:build cgo && unix

package endtoend

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
)

const playersOfAMatch = 12

// playThroughLobby has bots play one match to its score limit, and returns it as the lobby has stored it.
func playThroughLobby(t *testing.T, database string, flags ...string) (lobby.Match, *lobby.Client) {
	t.Helper()
	s := newSite(t, database)
	server := s.startServer(append(flags, fmt.Sprint("--match-min-players=", playersOfAMatch), "--match-length-s=40", "--match-results-s=30")...)
	r := runBots(t, "--until-end", fmt.Sprint("--count=", playersOfAMatch), "--party=2", "--lobby", s.proxy.URL)
	id := server.log.await(t, `acknowledged" match=(\w+)\s`)
	c := clientOf(t, s.proxy.URL)
	checkPlayers(t, r, c)
	checkTotals(t, s.database, c, server.log)
	stored, err := c.Match(t.Context(), id)
	if err != nil || len(stored.Lines) != playersOfAMatch || len(r.Lobby.Players) != playersOfAMatch || r.Lobby.SplitParties != 0 {
		t.Fatalf("the bots saw %+v, and the lobby has %+v (%v)", r, stored, err)
	}
	return stored, c
}

func checkWins(t *testing.T, c *lobby.Client, m lobby.Match, won func(lobby.Line) bool) {
	t.Helper()
	for _, line := range m.Lines {
		if stats, err := c.Stats(t.Context(), line.PlayerID); err != nil || (stats.Wins == 1) != won(line) {
			t.Errorf("%+v has %d wins (%v)", line, stats.Wins, err)
		}
	}
}

func TestTheLobbyStoresAFreeForAll(t *testing.T) {
	t.Parallel()
	const limit = 2
	m, c := playThroughLobby(t, sqlite, "--mode=free_for_all", fmt.Sprint("--match-score-limit=", limit))
	// In real time two may reach the limit in the same tick, which is a draw.
	best := slices.MaxFunc(m.Lines, func(a, b lobby.Line) int { return int(a.Score - b.Score) })
	tied := slices.ContainsFunc(m.Lines, func(l lobby.Line) bool { return l.Score == best.Score && l != best })
	if best.Score < limit || best.Team != sim.Solo || best.Winner == tied || (m.WinnerName == best.Name) == tied || m.Winner != sim.NoTeam || len(m.Scores) != 0 {
		t.Errorf("%+v", m)
	}
	checkWins(t, c, m, func(l lobby.Line) bool { return l == best && !tied })
}

func TestTheLobbyStoresAMatchOfFourTeams(t *testing.T) {
	t.Parallel()
	const limit = 3
	// A player who is moved for balance would leave their kills with another team than their line names.
	m, c := playThroughLobby(t, postgres, "--map-teams=courtyard=4", "--match-team-balance=false", fmt.Sprint("--match-score-limit=", limit))
	kills := make([]int, 4)
	sizes := make([]int, 4)
	for _, line := range m.Lines {
		kills[line.Team-sim.TeamA] += int(line.Kills)
		sizes[line.Team-sim.TeamA]++
	}
	if !slices.Equal(m.Scores, kills) || slices.Max(kills) < limit || slices.Max(sizes)-slices.Min(sizes) > 2 {
		t.Errorf("teams of %v players played %+v", sizes, m)
	}
	checkWins(t, c, m, func(l lobby.Line) bool { return l.Team == m.Winner })
}
