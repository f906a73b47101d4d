package store

import (
	"slices"
	"strings"

	"github.com/salient-net/salient/core/lobby"
)

// barred has, for each player, the ids of the servers whose heartbeats say that they keep that player out.
type barred map[string][]string

func readBarred(t *tx, now int64) barred {
	found := barred{}
	var server, players string
	for range t.each(`SELECT id, barred FROM servers WHERE barred <> '' AND seen_ms >= $1`, args{listedSince(now)}, &server, &players) {
		for player := range strings.SplitSeq(players, ",") {
			found[player] = append(found[player], server)
		}
	}
	return found
}

// serversOf returns the servers that keep out any of some players.
func (b barred) serversOf(players []string) (servers []string) {
	for _, player := range players {
		servers = append(servers, b[player]...)
	}
	return servers
}

// checkNotBarred fails if servers suit a search, but each keeps out one of the players, by itself or by one of their
// bans.
func checkNotBarred(t *tx, search lobby.Search, players []string, banned []Sanction, now int64) error {
	isBarred := func(player string) bool {
		return t.row(`SELECT 1 FROM servers WHERE barred <> '' AND barred LIKE $1 LIMIT 1`, args{"%" + player + "%"}, new(int))
	}
	if !slices.ContainsFunc(players, isBarred) {
		return nil
	}
	closed := readBarred(t, now).serversOf(players)
	suiting, open := 0, 0
	var server, source string
	for range t.each(`SELECT id, source`+suitable, withKind(search, listedSince(now)), &server, &source) {
		suiting++
		if !slices.Contains(closed, server) && covering(banned, source) == nil {
			open++
		}
	}
	switch {
	case suiting == 0 || open > 0:
		return nil
	case len(players) > 1:
		return refuse("forbidden", "", "each server that suits this search has banned you or a member of your party")
	}
	return refuse("forbidden", "", "each server that suits this search has banned you")
}
