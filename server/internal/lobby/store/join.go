package store

import (
	"context"
	"slices"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/lobby/matchmaking"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// Join reserves slots on a listed server for a leader and their party, and ends any search. With alone it
// reserves one for the caller only, who may be any member, and leaves the party as it is. A ticket for a server that
// is full names no team: the server gives its holder a VIP's seat, or a place in its queue.
func (s *Store) Join(ctx context.Context, leader, serverID string, alone bool) (placement *lobby.Placement, err error) {
	unlisted := refuse("not_found", "id", "no server with that id is on the list")
	err = s.writeParty(ctx, leader, serverID, func(t *tx, party lobby.Party) error {
		if alone {
			party = lobby.Party{}
		}
		now := s.NowMs()
		entry, players, err := beginPlacement(t, leader, party, now)
		if err != nil {
			return err
		}
		var row roomRow
		if !t.row(selectRoom+`id = $2 AND state = 'open'`, args{listedSince(now), serverID}, row.fields()...) {
			return unlisted
		}
		server := row.server()
		if err := refuseParty(t, leader, s.sanctionsOn(t, bans.Ban, players...), "that server", server.Source); err != nil {
			return err
		}
		team, err := s.chooseTeam(t, server, players)
		if err != nil {
			return err
		}
		var reserved reservations
		reserved.add(serverID, team, players)
		reserved.insert(t, now)
		t.exec(`DELETE FROM queue WHERE entry = $1`, entry)
		placement, err = s.offer(t, leader, now)
		if placement == nil {
			return unlisted
		}
		return err
	})
	return placement, err
}

// chooseTeam returns sim.NoTeam for players who get in only through the server's queue or its seats for VIPs.
func (s *Store) chooseTeam(t *tx, server *matchmaking.Server, players []string) (sim.Team, error) {
	size := len(players)
	if size > max(server.TeamSeats(), 1) {
		return sim.NoTeam, tooLarge(size, server.TeamSeats())
	}
	full := server.IsFullFor(size)
	team := server.Reserve(size)
	held := t.row(`SELECT 1 FROM holds WHERE server_id = $1 AND until_ms > $2`, args{server.ID, s.NowMs()}, new(int))
	if team != sim.NoTeam && !held {
		return team, nil
	}
	var o matchmaking.Overflow
	t.row(`SELECT vip_seats, own_vips, queued, queue_length, (SELECT count(*) FROM seats WHERE server_id = $1 AND team = 0) FROM servers WHERE id = $1`,
		args{server.ID}, &o.VIPSeats, &o.OwnVIPs, &o.Queued, &o.QueueLength, &o.Arriving)
	listed := s.sanctionsOn(t, bans.VIP, players...)
	vips := 0
	for _, player := range players {
		if slices.ContainsFunc(listed, func(e Sanction) bool {
			return e.Identity == credential.AccountIdentity(player) && e.holdsOn(server.Source)
		}) {
			vips++
		}
	}
	switch {
	case o.Takes(size, vips) && (vips == size || full && !held):
		return sim.NoTeam, nil
	case held:
		return sim.NoTeam, refuse("full", "id", "the server with that id keeps its free seats for a party that has waited long")
	case full && o.QueueLength > 0:
		return sim.NoTeam, refuse("full", "id", "the server with that id is full, and its queue has no room for %d more", size)
	}
	return sim.NoTeam, refuse("full", "id", "the server with that id has no room for %d more on one team", size)
}
