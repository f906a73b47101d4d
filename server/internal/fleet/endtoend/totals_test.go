//go:build cgo && unix

package endtoend

import (
	"regexp"
	"strconv"
	"testing"

	"github.com/salient-net/salient/core/lobby"
)

var finishedLine = regexp.MustCompile(`msg="match finished" match=(\w+) lines=(\d+) kills=(\d+) deaths=(\d+) score=(-?\d+) played_s=(\d+) .*\n`)

func plus(a, b lobby.Totals) lobby.Totals {
	return lobby.Totals{Matches: a.Matches + b.Matches, Lines: a.Lines + b.Lines, Tally: lobby.Tally{
		Kills: a.Kills + b.Kills, Deaths: a.Deaths + b.Deaths, Score: a.Score + b.Score, PlayedS: a.PlayedS + b.PlayedS,
	}}
}

// finished returns what the servers logged of each match, by its id.
func finished(logs ...file) map[string]lobby.Totals {
	matches := map[string]lobby.Totals{}
	for _, log := range logs {
		for _, found := range finishedLine.FindAllStringSubmatch(log.text(), -1) {
			number := func(group int) int64 {
				value, _ := strconv.ParseInt(found[group], 10, 64) // the pattern has digits alone
				return value
			}
			matches[found[1]] = lobby.Totals{Matches: 1, Lines: number(2), Tally: lobby.Tally{Kills: number(3), Deaths: number(4), Score: number(5), PlayedS: number(6)}}
		}
	}
	return matches
}

func clientOf(t *testing.T, url string) *lobby.Client {
	t.Helper()
	endpoint, err := lobby.NewEndpoint(url, nil)
	check(t, err)
	return &lobby.Client{Endpoint: endpoint}
}

// checkTotals compares the servers' logs with each of the three ways in which the database counts.
func checkTotals(t *testing.T, d database, c *lobby.Client, logs ...file) (want lobby.Totals) {
	t.Helper()
	for id, logged := range finished(logs...) {
		stored, err := c.Match(t.Context(), id)
		got := lobby.Totals{Matches: 1}
		for _, line := range stored.Lines {
			got = plus(got, lobby.Totals{Lines: 1, Tally: line.Tally})
		}
		want = plus(want, logged)
		if err != nil || got != logged {
			t.Errorf("match %s is %+v on its server, and %+v in the database (%v)", id, logged, got, err)
		}
	}
	if got, err := c.Totals(t.Context()); err != nil || got != want {
		t.Errorf("the totals are %+v on the servers, and %+v in the database (%v)", want, got, err)
	}
	var got lobby.Totals
	check(t, d.QueryRowContext(t.Context(), `SELECT (SELECT count(*) FROM matches), sum(matches), sum(kills), sum(deaths), sum(score), sum(played_s) FROM stats`).
		Scan(&got.Matches, &got.Lines, &got.Kills, &got.Deaths, &got.Score, &got.PlayedS))
	if got != want {
		t.Errorf("the totals are %+v on the servers, and the players' records add up to %+v", want, got)
	}
	return want
}
