package store

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
)

// Rankings are what a leaderboard can be ordered by. Each is a column.
var Rankings = []string{"score", "kills", "wins"}

const tallyColumns = `kills, deaths, score, played_s`

func withTally(t *lobby.Tally, first ...any) args {
	return append(first, &t.Kills, &t.Deaths, &t.Score, &t.PlayedS)
}

// A Cursor marks the last item of a page, for keyset pagination, so that a late page costs no more than the first.
type Cursor struct {
	Value, Passed int64
	ID            string
}

// Start is the cursor before the first item.
var Start = Cursor{Value: math.MaxInt64}

func (c Cursor) String() string { return fmt.Sprintf("%d_%d_%s", c.Value, c.Passed, c.ID) }

// ParseCursor reads what String wrote.
func ParseCursor(text string) (c Cursor, ok bool) {
	var id []byte
	_, err := fmt.Sscanf(text, "%d_%d_%x", &c.Value, &c.Passed, &id)
	c.ID = fmt.Sprintf("%x", id)
	return c, err == nil && c.Passed >= 0 && c.Passed < math.MaxInt32 && c.String() == text
}

// Totals returns the sums over every match.
func (s *Store) Totals(ctx context.Context) (totals lobby.Totals, err error) {
	err = s.read(ctx, func(t *tx) error {
		t.row(`SELECT matches, lines, `+tallyColumns+` FROM totals`, nil, withTally(&totals.Tally, &totals.Matches, &totals.Lines)...)
		return nil
	})
	return totals, err
}

func findPlayer(t *tx, id string) (name string, err error) {
	if !t.row(`SELECT name FROM players WHERE id = $1`, args{id}, (*storedName)(&name)) {
		err = errNoPlayer
	}
	return name, err
}

// Stats is all zeros for a player who has played no match.
func (s *Store) Stats(ctx context.Context, player string) (stats lobby.Stats, err error) {
	stats.ID = player
	err = s.read(ctx, func(t *tx) (err error) {
		stats.Name, err = findPlayer(t, player)
		t.row(`SELECT matches, wins, unfinished, `+tallyColumns+` FROM stats WHERE player_id = $1`, args{player}, withTally(&stats.Tally, &stats.Matches, &stats.Wins, &stats.Unfinished)...)
		return err
	})
	return stats, err
}

// Leaderboard ranks players by one of Rankings, and breaks ties by id.
func (s *Store) Leaderboard(ctx context.Context, by string, after Cursor, limit int) (lobby.Page[lobby.Stats], error) {
	page := lobby.Page[lobby.Stats]{Items: []lobby.Stats{}}
	if !slices.Contains(Rankings, by) {
		return page, refuse("invalid", "by", "by must be one of %v", Rankings)
	}
	err := s.read(ctx, func(t *tx) error {
		var v lobby.Stats
		var value int64
		for range t.each(`SELECT `+by+`, player_id, (SELECT name FROM players WHERE id = player_id), matches, wins, unfinished, `+tallyColumns+` FROM stats
			WHERE (`+by+`, player_id) < ($1, $2) ORDER BY `+by+` DESC, player_id DESC LIMIT $3`, args{after.Value, after.ID, limit + 1},
			withTally(&v.Tally, &value, &v.ID, (*storedName)(&v.Name), &v.Matches, &v.Wins, &v.Unfinished)...) {
			if len(page.Items) == limit {
				page.Next = after.String()
				break
			}
			v.Rank = after.Passed + 1
			page.Items = append(page.Items, v)
			after = Cursor{value, v.Rank, v.ID}
		}
		return nil
	})
	return page, err
}

// matches returns some matches, newest first and without their lines.
func matches(t *tx, ids []string) []lobby.Match {
	list := []lobby.Match{}
	var m lobby.Match
	var endedMs int64
	var scores byTeam
	for range t.each(`SELECT id, server_name, region, mode, map, ended_ms, duration_s, winner, unfinished,
		winner_name, game_name, game_hash, team_count, score_a, score_b, later_scores FROM matches
		WHERE id `+t.in("$1")+` ORDER BY ended_ms DESC, id DESC`, args{asJSON(ids)},
		&m.ID, &m.ServerName, &m.Region, &m.Mode, &m.Map, &endedMs, &m.DurationS, &m.Winner, &m.Unfinished,
		&m.WinnerName, &m.GameName, &m.GameHash, &scores.count, &scores.a, &scores.b, &scores.later) {
		m.Scores = scores.numbers()
		m.EndedAt = time.UnixMilli(endedMs).UTC()
		m.Lines = []lobby.Line{}
		list = append(list, m)
	}
	return list
}

// addLines attaches to the matches their lines that meet a condition.
func addLines(t *tx, list []lobby.Match, where string, a ...any) {
	var id string
	var l lobby.Line
	for range t.each(`SELECT match_id, COALESCE(player_id, ''), name, team, winner, `+tallyColumns+` FROM lines WHERE `+where+` ORDER BY position`,
		a, withTally(&l.Tally, &id, &l.PlayerID, &l.Name, &l.Team, &l.Winner)...) {
		if i := slices.IndexFunc(list, func(m lobby.Match) bool { return m.ID == id }); i >= 0 {
			list[i].Lines = append(list[i].Lines, l)
		}
	}
}

// Match returns a result with all its lines.
func (s *Store) Match(ctx context.Context, id string) (match lobby.Match, err error) {
	err = s.read(ctx, func(t *tx) error {
		found := matches(t, []string{id})
		if len(found) == 0 {
			return refuse("not_found", "id", "no match has that id")
		}
		addLines(t, found, `match_id = $1`, id)
		match = found[0]
		return nil
	})
	return match, err
}

// Matches returns a page of a player's matches, newest first, each with only that player's lines.
func (s *Store) Matches(ctx context.Context, player string, after Cursor, limit int) (page lobby.Page[lobby.Match], err error) {
	err = s.read(ctx, func(t *tx) error {
		var ids []string
		var at Cursor
		for range t.each(`SELECT DISTINCT ended_ms, match_id FROM lines WHERE player_id = $1 AND (ended_ms, match_id) < ($2, $3)
			ORDER BY ended_ms DESC, match_id DESC LIMIT $4`, args{player, after.Value, after.ID, limit + 1}, &at.Value, &at.ID) {
			if len(ids) == limit {
				page.Next = after.String()
				break
			}
			ids, after = append(ids, at.ID), at
		}
		page.Items = matches(t, ids)
		if len(page.Items) > 0 {
			addLines(t, page.Items, `player_id = $1 AND ended_ms BETWEEN $2 AND $3`, player, after.Value, page.Items[0].EndedAt.UnixMilli())
		}
		_, err := findPlayer(t, player)
		return err
	})
	return page, err
}
