//go:build cgo && unix

package endtoend

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
)

var full = flag.Bool("full", false, "play with 300 bots on servers of 128, which takes two free cores")

// A fleet is salient fleet, and what it printed.
type fleet struct {
	*process
	Lobbies, Servers []struct {
		Address string
		Log     file
		PID     int
	}
}

func startFleet(t *testing.T, args ...string) *fleet {
	t.Helper()
	f := &fleet{process: start(t, "salient", append([]string{"fleet", "--json", "--listen=127.0.0.1:0"}, args...)...)}
	check(t, json.Unmarshal([]byte(f.out.await(t, `.*\n`)), f))
	return f
}

// ends checks that no part outlives the command, and that each that was running stopped in good order.
func (f *fleet) ends(t *testing.T, status, killed int) {
	t.Helper()
	if got := f.status(t, testTimeout); got != status {
		t.Errorf("the fleet ended with %d", got)
	}
	for _, part := range append(f.Servers, f.Lobbies...) {
		log := part.Log.text()
		if !errors.Is(syscall.Kill(part.PID, 0), syscall.ESRCH) || part.PID != killed && !strings.Contains(log, "msg=stopping") ||
			strings.Contains(log, "the lobby was not told") {
			t.Errorf("%s did not stop as it should:\n%s", part.Address, log)
		}
	}
}

// A report is what salient bots prints.
type report struct {
	Finished     int
	MapDownloads int `json:"map_downloads"`
	Lobby        struct {
		Placed, Parties int
		SplitParties    int     `json:"split_parties"`
		WaitMaxS        float64 `json:"wait_s_max"`
		Refusals        map[string]int
		Servers         []struct {
			Teams [2]int
			Most  int `json:"most_players"`
		}
		Players []struct {
			ID, Name             string
			Party                int
			Team, Winner         sim.Team
			Kills, Deaths, Score int64
			Scores               []int
			WinnerName           string `json:"winner_name"`
		}
	}
}

func runBots(t *testing.T, args ...string) (r report) {
	t.Helper()
	bots := start(t, "salient", append([]string{"bots", "--json"}, args...)...)
	if status := bots.status(t, 2*testTimeout); status != 0 {
		t.Fatalf("the bots ended with %d", status)
	}
	check(t, json.Unmarshal([]byte(bots.out.text()), &r))
	return r
}

func TestBotsArePlacedAndTheDatabaseCountsWhatTheyPlayed(t *testing.T) {
	// There are more bots than seats, so the last wait for a second match.
	count := 34
	capacity := 10
	party := 3
	level := "courtyard"
	length := "5s"
	warmup := 1
	if *full {
		count = 300
		capacity = 128
		party = 6
		level = "valley"
		length = "60s"
		warmup = 15
	} else {
		t.Parallel()
	}
	for kind, lobbies := range map[string]int{sqlite: 1, postgres: 2} {
		t.Run(kind, func(t *testing.T) {
			if !*full {
				t.Parallel()
			}
			d := newDatabase(t, kind)
			f := startFleet(t, "--database", d.address, fmt.Sprint("--lobbies=", lobbies), "--map", level, "--match-length", length, "--",
				fmt.Sprint("--max-players=", capacity), fmt.Sprint("--match-warmup-s=", warmup),
				"--match-min-players=1", "--match-results-s=3", "--region=eu")
			args := []string{"--until-end", fmt.Sprint("--count=", count), fmt.Sprint("--party=", party), "--region=eu", "--mode=deathmatch"}
			for _, part := range f.Lobbies {
				args = append(args, "--lobby", part.Address)
			}
			r := runBots(t, args...)
			checkPlacements(t, r, count, capacity)

			var logs []file
			for _, server := range f.Servers {
				for id := range finished(server.Log) {
					server.Log.await(t, `acknowledged" match=`+id)
				}
				logs = append(logs, server.Log)
			}
			for _, part := range f.Lobbies {
				totals := checkTotals(t, d, clientOf(t, part.Address), logs...)
				t.Logf("%+v", totals)
				if totals.Matches < 3 || totals.Lines < int64(count) || totals.Kills == 0 {
					t.Error("too little was played")
				}
			}
			checkPlayers(t, r, clientOf(t, f.Lobbies[0].Address))
			if bare := d.count(t, `SELECT count(*) FROM players WHERE cosmetics = ''`); bare != 0 {
				t.Errorf("%d bots set no profile", bare)
			}
			f.interrupt(t)
			f.ends(t, 0, 0)
		})
	}
}

func checkPlacements(t *testing.T, r report, count, capacity int) {
	t.Helper()
	p := r.Lobby
	t.Logf("%d placed within %.1f s, with %d parties, on %+v", p.Placed, p.WaitMaxS, p.Parties, p.Servers)
	// A server refuses players beyond its capacity, so an overfilling lobby would show as refusals.
	if p.Placed != count || r.Finished != count || len(p.Players) != count || len(p.Refusals) != 0 {
		t.Errorf("of %d bots, %d were placed and %d finished; refused: %v", count, p.Placed, r.Finished, p.Refusals)
	}
	if p.Parties == 0 || p.SplitParties != 0 || len(p.Servers) != 3 || r.MapDownloads != 0 {
		t.Errorf("%d of %d parties were split, on %d servers, with %d downloads", p.SplitParties, p.Parties, len(p.Servers), r.MapDownloads)
	}
	most, seated := 0, 0
	for _, server := range p.Servers {
		most = max(most, server.Most)
		seated = seated + server.Teams[0] + server.Teams[1]
	}
	if most > capacity || most <= capacity/2 || seated != count {
		t.Errorf("%d were seated, and the fullest server had %d of %d", seated, most, capacity)
	}
}

// checkPlayers compares the results that each bot was shown with its last match in the database.
func checkPlayers(t *testing.T, r report, c *lobby.Client) {
	t.Helper()
	teams := map[int]sim.Team{}
	for _, saw := range r.Lobby.Players {
		page, err := c.Matches(t.Context(), saw.ID, nil)
		if err != nil || len(page.Items) == 0 {
			t.Fatalf("%+v has no match (%v)", saw, err)
		}
		stored := page.Items[0]
		line := stored.Lines[0]
		want := lobby.Line{PlayerID: saw.ID, Name: saw.Name, Team: saw.Team, Tally: lobby.Tally{Kills: saw.Kills, Deaths: saw.Deaths, Score: saw.Score, PlayedS: line.PlayedS}}
		want.Winner = saw.WinnerName == saw.Name
		if line != want || stored.Winner != saw.Winner || stored.WinnerName != saw.WinnerName || !slices.Equal(stored.Scores, saw.Scores) {
			t.Errorf("a bot saw %+v, and the database has %+v", saw, stored)
		}
		if team, known := teams[saw.Party]; known && saw.Party != 0 && team != line.Team {
			t.Errorf("party %d is on two teams in the database", saw.Party)
		}
		teams[saw.Party] = line.Team
	}
}

func TestAFleetStopsWhenAPartDies(t *testing.T) {
	t.Parallel()
	f := startFleet(t, "--servers=2", "--map=courtyard", "--bots=2", "--", "--game-version=1.2")
	f.log.await(t, "2 of 2 bots joined")
	victim := f.Servers[1].PID
	check(t, syscall.Kill(victim, syscall.SIGKILL))
	f.ends(t, 1, victim)
	f.log.await(t, "salient: server 2 has ended; its log is ")
}

func TestBotsSayWhyTheyWereNotPlaced(t *testing.T) {
	t.Parallel()
	f := startFleet(t, "--servers=1", "--map=courtyard", "--", "--max-players=2", "--region=eu")
	url := "--lobby=" + f.Lobbies[0].Address
	failsWith(t, "not placed within 10s", "bots", url, "--count=1", "--region=us", "--wait=10s")
	failsWith(t, "region", "bots", url, "--count=1", "--region="+strings.Repeat("x", 33))
	// This seed makes a party of two and a lone bot.
	r := runBots(t, url, "--count=3", "--party=2", "--seed=1", "--duration=100ms")
	if refusals := fmt.Sprint(r.Lobby.Refusals); r.Lobby.Placed != 1 || refusals != "map[a party of 2 fits no team there: the largest has 1 seats:2]" {
		t.Errorf("%+v", r)
	}
}

func failsWith(t *testing.T, want string, args ...string) {
	t.Helper()
	p := start(t, "salient", args...)
	if status, log := p.status(t, testTimeout), p.log.text(); status == 0 || !strings.Contains(log, want) || strings.Count(log, "\n") != 1 || p.out.text() != "" {
		t.Errorf("%v gave status %d, and:\n%s%s", args, status, p.out.text(), log)
	}
}

func TestBadInputIsRefusedInOneLine(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer taken.Close()
	go func() {
		for conn, err := taken.Accept(); err == nil; conn, err = taken.Accept() {
			conn.Close()
		}
	}()
	folder := t.TempDir()
	url := " --lobby=http://" + taken.Addr().String()
	startFleet(t, "--servers=1", "--map=courtyard", "--folder", folder)
	const fleet = "fleet --listen=127.0.0.1:0 "
	for args, want := range map[string]string{
		fleet + "--servers=0":                     "--servers is 0",
		fleet + "--match-length=1500ms":           "whole seconds",
		fleet + "--map=vally":                     "server 1 has ended: --map",
		fleet + "--database=" + folder:            "lobby 1 has ended: --database",
		fleet + "--folder=" + folder:              "another fleet is running",
		"fleet --listen=192.0.2.1:0":              "add --insecure-http",
		"fleet --listen=0.0.0.0:0":                "IP address",
		"fleet --listen=" + taken.Addr().String(): "lobby 1 has ended: --listen",
		"bots":                                "either --server or --lobby",
		"bots --server=127.0.0.1:1 --party=2": "need --lobby",
		"bots --party=33" + url:               "--party is 33",
		"bots --lobby=127.0.0.1":              "http://HOST:PORT",
		"bots" + url:                          "no lobby answers",
	} {
		failsWith(t, want, strings.Fields(args)...)
	}
}
