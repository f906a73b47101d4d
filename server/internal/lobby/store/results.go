package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

// PruneBatch is how many matches one call of Prune takes, so that no other write waits long for it.
const PruneBatch = 16

func add(sum *lobby.Tally, more lobby.Tally) {
	sum.Kills += more.Kills
	sum.Deaths += more.Deaths
	sum.Score += more.Score
	sum.PlayedS += more.PlayedS
}

// rowsOf returns a match's rows for the table lines, what to add to each player's statistics, and the sum of the lines.
func rowsOf(m *lobby.Match) (lines, increments []args, total lobby.Tally) {
	players := map[string]lobby.Line{}
	for i, l := range m.Lines {
		lines = append(lines, args{i, l.PlayerID, l.Name, int(l.Team), l.Kills, l.Deaths, l.Score, l.PlayedS, l.Winner})
		add(&total, l.Tally)
		add(&l.Tally, players[l.PlayerID].Tally)
		l.Winner = l.Winner || players[l.PlayerID].Winner
		players[l.PlayerID] = l
	}
	for _, id := range slices.Sorted(maps.Keys(players)) {
		l := players[id]
		wins := 0
		unfinished := 0
		if m.Unfinished {
			unfinished = 1
		} else if l.Winner || m.Winner != sim.NoTeam && l.Team == m.Winner {
			wins = 1
		}
		increments = append(increments, args{id, wins, l.Kills, l.Deaths, l.Score, l.PlayedS, unfinished})
	}
	return lines, increments, total
}

func winnerOf(m *lobby.Match) string {
	if i := slices.IndexFunc(m.Lines, func(l lobby.Line) bool { return l.Winner }); i >= 0 {
		return m.Lines[i].PlayerID
	}
	return ""
}

// Report stores a match and adds it to the statistics. It does neither if a match with that id is already stored.
func (s *Store) Report(ctx context.Context, credential string, m lobby.Match) (lobbyclient.Receipt, error) {
	scores := byTeamOf(m.Scores)
	receipt := lobbyclient.Receipt{ID: m.ID}
	err := s.write(ctx, shared, func(t *tx) error {
		m := withoutDeleted(t, m)
		lines, increments, total := rowsOf(&m)
		// If two lobbies get the same match, the second waits here until the first has committed.
		receipt.Repeat = t.exec(`INSERT INTO matches (id, credential, server_name, region, mode, map, ended_ms, duration_s, winner, unfinished,
			winner_name, game_name, game_hash, team_count, score_a, score_b, later_scores, winner_id)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,
			(SELECT id FROM players WHERE id = $18)) ON CONFLICT DO NOTHING`,
			m.ID, credential, m.ServerName, m.Region, m.Mode, m.Map, m.EndedAt.UnixMilli(), m.DurationS, int(m.Winner), m.Unfinished,
			m.WinnerName, m.GameName, m.GameHash, scores.count, scores.a, scores.b, scores.later, winnerOf(&m)) == 0
		if receipt.Repeat {
			return nil
		}
		// The line of an unknown player is stored with no player id.
		t.exec(`INSERT INTO lines SELECT $1, CAST(value->>0 AS INTEGER), (SELECT p.id FROM players p WHERE p.id = value->>1), $2, value->>2, CAST(value->>3 AS INTEGER),
			CAST(value->>4 AS BIGINT), CAST(value->>5 AS BIGINT), CAST(value->>6 AS BIGINT), CAST(value->>7 AS BIGINT),
			CAST(value->>8 AS BOOLEAN) FROM `+t.rows("$3"),
			m.ID, m.EndedAt.UnixMilli(), asJSON(lines))
		// Every result locks its players in the same order, and the totals last, so that no two deadlock.
		t.exec(`INSERT INTO stats SELECT value->>0, 1, CAST(value->>1 AS BIGINT), CAST(value->>2 AS BIGINT), CAST(value->>3 AS BIGINT),
			CAST(value->>4 AS BIGINT), CAST(value->>5 AS BIGINT), CAST(value->>6 AS BIGINT) FROM `+t.rows("$1")+`
			WHERE (SELECT p.id FROM players p WHERE p.id = value->>0) IS NOT NULL ORDER BY 1
			ON CONFLICT (player_id) DO UPDATE SET matches = stats.matches + 1, wins = stats.wins + excluded.wins, kills = stats.kills + excluded.kills,
			deaths = stats.deaths + excluded.deaths, score = stats.score + excluded.score, played_s = stats.played_s + excluded.played_s,
			unfinished = stats.unfinished + excluded.unfinished`, asJSON(increments))
		t.exec(`UPDATE totals SET matches = matches + 1, lines = lines + $1, kills = kills + $2, deaths = deaths + $3, score = score + $4, played_s = played_s + $5`,
			len(lines), total.Kills, total.Deaths, total.Score, total.PlayedS)
		return nil
	})
	return receipt, err
}

// Prune deletes the lines of some matches that are older than kept, and reports whether more may remain. It
// changes no statistics, and keeps the matches' ids, so a repeated result is still ignored.
func (s *Store) Prune(ctx context.Context, kept time.Duration) (more bool, err error) {
	// The lock keeps out the deletion of an account, which takes the same rows in another order.
	err = s.write(ctx, shared, func(t *tx) error {
		s.syncClock(t) // a lobby that has just started has not yet checked for a jump of the clock
		if !s.dateIsSettled(t) {
			return nil
		}
		ids := t.texts(`SELECT id FROM matches WHERE has_lines AND ended_ms < $1 ORDER BY ended_ms LIMIT $2`+t.skipLocked,
			s.dateMs()-kept.Milliseconds(), PruneBatch)
		t.exec(`UPDATE matches SET has_lines = FALSE WHERE id `+t.in("$1"), asJSON(ids))
		t.exec(`DELETE FROM lines WHERE match_id `+t.in("$1"), asJSON(ids))
		more = len(ids) == PruneBatch
		return nil
	})
	return more, err
}
