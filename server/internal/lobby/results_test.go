package lobby_test

import (
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/service"
	"github.com/salient-net/salient/server/internal/lobby/store"
)

func line(player string, team sim.Team, kills int64) lobby.Line {
	return lobby.Line{PlayerID: player, Name: `Zoë "\ <b>`, Team: team, Tally: lobby.Tally{Kills: kills, Deaths: 2, Score: kills - 3, PlayedS: 600}}
}

func match(lines ...lobby.Line) lobby.Match {
	return lobby.Match{
		ID: lobbyclient.NewID(), ServerName: "Night shift", Region: "eu", Mode: "warfare", Map: "valley",
		EndedAt: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), DurationS: 600, Winner: sim.TeamA, Scores: []int{4, 1}, Lines: lines,
	}
}

func TestAMatchCountsOnceWithEveryKindOfPlayer(t *testing.T) {
	onBoth(t, func(s *scene) {
		winner, mover := s.player(), s.player()
		m := match(line(winner.ID, 1, 10), line(mover.ID, 1, 1), line("", 2, 100), line(lobbyclient.NewID(), 2, 1000), line("\x00", 2, 0), line(mover.ID, 2, 2))
		same(s, "receipt", must(s.server(8).Report(ctx, m)), lobbyclient.Receipt{ID: m.ID})
		// The server has restarted, with another credential, and has not registered.
		restarted := lobbyclient.NewClient(s.endpoint, must(s.store().NewCredential(ctx, store.ServerRole, "new")))
		same(s, "receipt", must(restarted.Report(ctx, m)), lobbyclient.Receipt{ID: m.ID, Repeat: true})
		must(restarted.Report(ctx, match()))

		same(s, "totals", must(s.public.Totals(ctx)), lobby.Totals{Matches: 2, Lines: 6, Tally: lobby.Tally{Kills: 1113, Deaths: 12, Score: 1095, PlayedS: 3600}})
		same(s, "leaderboard", must(s.public.Leaderboard(ctx, nil)).Items, []lobby.Stats{
			{ID: winner.ID, Name: "Zoë", Matches: 1, Wins: 1, Tally: m.Lines[0].Tally, Rank: 1},
			{ID: mover.ID, Name: "Zoë", Matches: 1, Tally: lobby.Tally{Kills: 3, Deaths: 4, Score: -3, PlayedS: 1200}, Rank: 2},
		})
		m.Lines[3].PlayerID = ""
		m.Lines[4].PlayerID = ""
		same(s, "match", must(s.public.Match(ctx, m.ID)), m)
		newcomer := s.player().ID
		same(s, "a newcomer", must(s.public.Stats(ctx, newcomer)), lobby.Stats{ID: newcomer, Name: "Zoë"})
	})
}

func TestAnUnfinishedMatchCountsItsStatisticsAndHasNoWinner(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, p := s.server(8), s.player()
		must(v.Report(ctx, match(line(p.ID, 1, 10))))
		cut := match(line(p.ID, 1, 5))
		cut.Unfinished = true
		cut.EndedAt = cut.EndedAt.Add(time.Hour)
		refused(s, errorOf(v.Report(ctx, cut)), "invalid")
		cut.Winner = sim.NoTeam
		must(v.Report(ctx, cut))

		want := lobby.Stats{ID: p.ID, Name: "Zoë", Matches: 2, Wins: 1, Unfinished: 1, Tally: lobby.Tally{Kills: 15, Deaths: 4, Score: 9, PlayedS: 1200}}
		same(s, "the player's sums", must(s.public.Stats(ctx, p.ID)), want)
		want.Rank = 1
		same(s, "the leaderboard", must(s.public.Leaderboard(ctx, nil)).Items, []lobby.Stats{want})
		history := must(s.public.Matches(ctx, p.ID, nil)).Items
		same(s, "the match", history[0], cut)
		same(s, "the other is marked", history[1].Unfinished, false)
	})
}

func TestAResultThatFailsHalfWayLeavesNothing(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, db := s.server(8), rawSQL(s, s.location)
		m, before := match(line(s.player().ID, 1, 1)), s.dump()
		must(db.Exec(`ALTER TABLE totals RENAME TO hidden`))
		_, err := v.Report(ctx, m)
		refused(s, err, "unavailable")
		same(s, "the server gives up", lobbyclient.Unacceptable(err), false)
		must(db.Exec(`ALTER TABLE hidden RENAME TO totals`))
		same(s, "the database", s.dump(), before)
		same(s, "receipt", must(v.Report(ctx, m)), lobbyclient.Receipt{ID: m.ID})
		m.Winner = 3
		same(s, "the server gives up on a bad result", lobbyclient.Unacceptable(errorOf(v.Report(ctx, m))), true)
	})
}

func TestLobbiesThatRaceOverTheSamePlayersCountEachMatchOnce(t *testing.T) {
	onBoth(t, func(s *scene) {
		var lines []lobby.Line
		for range 40 {
			lines = append(lines, line(s.player().ID, 1, 1))
		}
		var counted atomic.Int64
		var senders sync.WaitGroup
		for range 20 {
			slices.Reverse(lines)
			m := match(slices.Clone(lines)...)
			for _, each := range s.stores {
				senders.Go(func() {
					if !must(each.Report(ctx, "fleet", m)).Repeat {
						counted.Add(1)
					}
				})
			}
		}
		senders.Wait()
		same(s, "receipts that were no repeat", counted.Load(), 20)
		same(s, "kills", must(s.public.Totals(ctx)).Kills, 800)
		for _, stats := range must(s.public.Leaderboard(ctx, nil)).Items {
			same(s, "a player's matches and kills", [2]int64{stats.Matches, stats.Kills}, [2]int64{20, 20})
		}
	})
}

func pages[T any](query url.Values, get func(url.Values) (lobby.Page[T], error)) (all []T) {
	for query.Set("limit", "2"); ; {
		page := must(get(query))
		all = append(all, page.Items...)
		if page.Next == "" {
			return all
		}
		query.Set("cursor", page.Next)
	}
}

func TestLeaderboardsAndHistoriesArePagedAcrossTies(t *testing.T) {
	onBoth(t, func(s *scene) {
		v, regular := s.server(8), s.player().ID
		for i := range 7 {
			m := match(line(regular, 1, 1), line(s.player().ID, 2, int64(i/3)), line(regular, 1, 1))
			m.EndedAt = m.EndedAt.Add(time.Duration(i/3) * time.Hour)
			must(v.Report(ctx, m))
		}
		for by, want := range map[string][]int64{"score": {-1, -2, -2, -2, -3, -3, -3, -28}, "kills": {14, 2, 1, 1, 1, 0, 0, 0}, "wins": {7, 0, 0, 0, 0, 0, 0, 0}} {
			var got []int64
			seen := map[string]bool{}
			for i, stats := range pages(url.Values{"by": {by}}, func(q url.Values) (lobby.Page[lobby.Stats], error) { return s.public.Leaderboard(ctx, q) }) {
				got = append(got, map[string]int64{"score": stats.Score, "kills": stats.Kills, "wins": stats.Wins}[by])
				seen[stats.ID] = true
				same(s, "rank", stats.Rank, int64(i+1))
			}
			same(s, by, got, want)
			same(s, "players", len(seen), 8)
		}
		var hours []int
		for _, m := range pages(url.Values{}, func(q url.Values) (lobby.Page[lobby.Match], error) { return s.public.Matches(ctx, regular, q) }) {
			hours = append(hours, m.EndedAt.Hour())
			same(s, "lines", m.Lines, []lobby.Line{line(regular, 1, 1), line(regular, 1, 1)})
		}
		same(s, "the history", hours, []int{2, 1, 1, 1, 0, 0, 0})
	})
}

func TestOldLinesGoAndEverySumStays(t *testing.T) {
	onBoth(t, func(s *scene) {
		const kept = time.Hour
		v, p := s.server(8), s.player()
		var old lobby.Match
		for range 2*store.PruneBatch + 1 {
			old = match(line(p.ID, 1, 1), line("", 2, 2))
			must(v.Report(ctx, old))
		}
		recent := match(line(p.ID, 1, 5))
		recent.EndedAt = recent.EndedAt.Add(time.Millisecond)
		must(v.Report(ctx, recent))
		totals := must(s.public.Totals(ctx))
		stats := must(s.public.Stats(ctx, p.ID))

		s.pass(kept + time.Millisecond)
		for _, each := range s.stores {
			defer must(service.Start(each, service.Config{Listen: "127.0.0.1:0", MaxConnections: 1, History: kept, Log: quiet})).Stop()
		}
		for deadline := time.Now().Add(30 * time.Second); s.count("lines") > 1 && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
		same(s, "more to delete", must(s.store().Prune(ctx, kept)), false)
		same(s, "an old match is a repeat", must(v.Report(ctx, old)).Repeat, true)
		same(s, "the history", must(s.public.Matches(ctx, p.ID, nil)).Items, []lobby.Match{recent})
		same(s, "totals", must(s.public.Totals(ctx)), totals)
		same(s, "the player's sums", must(s.public.Stats(ctx, p.ID)), stats)
		old.Lines = []lobby.Line{}
		same(s, "an old match", must(s.public.Match(ctx, old.ID)), old)
	})
}
