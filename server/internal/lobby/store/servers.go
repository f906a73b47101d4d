package store

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/matchmaking"
)

const (
	// ServerTimeout is how long a server may send no heartbeat before it is delisted. Its next heartbeat lists it
	// again.
	ServerTimeout = 4 * lobbyclient.HeartbeatInterval
	// serverRetention is how long a server may be silent before it is deleted with its reservations. Their tickets have
	// long expired by then.
	serverRetention = 10 * time.Minute
)

const (
	kindColumns = `region, mode, protocol, simulation, game, game_hash`
	// isKind compares those with the first arguments of withKind.
	isKind = `(` + kindColumns + `) = ($1, $2, $3, $4, $5, $6)`
	// setKind stores them.
	setKind = `region = $1, mode = $2, protocol = $3, simulation = $4, game = $5, game_hash = $6`
	// seated counts a server's players, and teamSeats is matchmaking.TeamSeats.
	seated    = `team_a + team_b + later_players + joining`
	teamSeats = `CASE WHEN team_count = 0 THEN capacity WHEN team_count > 2 AND capacity < team_count THEN 1 ELSE capacity / team_count END`
	// One statement reads both a server's player counts and its reservations, so that no heartbeat can come
	// between the two.
	reservedTeams = `COALESCE((SELECT string_agg(CAST(team AS TEXT), ',') FROM seats WHERE server_id = s.id), '')`
	selectRoom    = `SELECT id, source, capacity, joining, state = 'standby', ` + reservedTeams + `, team_count, team_a, team_b, later_teams, ` +
		kindColumns + ` FROM servers s WHERE seen_ms >= $1 AND `
	// matchable servers get players from the queue, at once or when they have been allocated.
	matchable = `state IN ('open', 'standby') AND NOT locked`
)

func kindFields(k *lobby.Search) args {
	return args{&k.Region, &k.Mode, &k.Version.Protocol, &k.Version.Simulation, &k.Version.Game, &k.Version.GameHash}
}

// withKind returns a query's arguments: the values of kindColumns as $1 to $6, then the others.
func withKind(k lobby.Search, others ...any) args {
	return append(args{k.Region, k.Mode, k.Version.Protocol, k.Version.Simulation, k.Version.Game, k.Version.GameHash}, others...)
}

// A roomRow is a row of selectRoom.
type roomRow struct {
	room  matchmaking.Server
	teams byTeam
	// reserved has the team of each reservation, with commas between.
	reserved string
}

func (row *roomRow) fields() args {
	s := &row.room
	return slices.Concat(args{&s.ID, &s.Source, &s.Capacity, &s.Joining, &s.Standby, &row.reserved}, row.teams.fields(), kindFields(&s.Kind))
}

func (row *roomRow) server() *matchmaking.Server {
	s := new(row.room)
	s.Teams = row.teams.numbers()
	for _, team := range parseNumbers(row.reserved) {
		s.Add(sim.Team(team), 1)
	}
	return s
}

func listedSince(now int64) int64 { return now - ServerTimeout.Milliseconds() }

// Heartbeat records a server's state, and deletes the reservations that it reports as used or that have
// expired. A new server delists any other with the same credential and address, which must have crashed.
func (s *Store) Heartbeat(ctx context.Context, credential string, b Beat) (lobbyclient.Reply, error) {
	id := lobbyclient.ServerID(credential, b.Instance)
	kind := lobby.Search{Region: b.Region, Mode: b.Mode, Version: b.Version}
	teams := byTeamOf(b.Teams)
	laterPlayers := 0
	for _, players := range b.Teams[min(len(b.Teams), 2):] {
		laterPlayers += players
	}
	var sanctions sanctionsVersion
	err := s.write(ctx, unlocked, func(t *tx) error {
		now := s.NowMs()
		sanctions = readSanctionsVersion(t)
		var was, hadAddress, hadOther string
		t.row(`SELECT state, address, other_address FROM servers WHERE id = $1`, args{id}, &was, &hadAddress, &hadOther)
		address, other := b.mergeAddresses(hadAddress, hadOther)
		if address == "" && b.Detected {
			return errNoAddress
		}
		addressKey := lobbyclient.ServerID(credential, address)
		if address != hadAddress {
			t.exec(`UPDATE servers SET seen_ms = $3 WHERE id IN (SELECT id FROM servers WHERE post = $1 AND seen_ms >= $2`+t.skipLocked+`)`, addressKey, listedSince(now), listedSince(now)-1)
		}
		if t.exec(`INSERT INTO servers (`+kindColumns+`, id, sequence, seen_ms, state, name, address, public_key, map, locked, capacity, joining, post,
			game_name, team_count, team_a, team_b, later_teams, later_players,
			other_address, voice, vip_seats, own_vips, queued, queue_length, source, barred)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24,
			$25, $26, $27, $28, $29, $30, COALESCE((SELECT `+sourceOf+` FROM credentials WHERE secret_hash = $31), ''), $32)
			ON CONFLICT (id) DO UPDATE SET `+setKind+`, sequence = $8, seen_ms = $9, state = $10, name = $11, address = $12, public_key = $13,
			map = $14, locked = $15, capacity = $16, joining = $17, post = $18,
			game_name = $19, team_count = $20, team_a = $21, team_b = $22, later_teams = $23, later_players = $24,
			other_address = $25, voice = $26, vip_seats = $27, own_vips = $28, queued = $29, queue_length = $30, source = excluded.source,
			barred = $32
			WHERE servers.sequence < $8`,
			withKind(kind, id, b.Sequence, now, string(b.State), b.Name, address, b.Key, b.Map, b.Locked, b.Capacity, b.Joining, addressKey,
				b.GameName, teams.count, teams.a, teams.b, teams.later, laterPlayers,
				other, b.Voice, b.VIPSeats, b.OwnVIPs, b.Queued, b.QueueLength, hash(credential), strings.Join(b.Barred, ","))...) == 0 {
			return nil
		}
		t.exec(`DELETE FROM seats WHERE server_id = $1 AND (expires_ms < $2 OR ticket_id `+t.in("$3")+`)`, id, min(now, b.ClockMs), asJSON(b.Redeemed))
		if b.State == lobbyclient.Open && was == string(lobbyclient.Standby) {
			t.exec(`DELETE FROM allocations WHERE id IN (SELECT id FROM allocations WHERE `+isKind+`
				AND asked_ms >= $7 ORDER BY asked_ms LIMIT 1`+t.skipLocked+`)`, withKind(kind, now-AllocationWait.Milliseconds())...)
		}
		return nil
	})
	return lobbyclient.Reply{ServerID: id, Keys: s.publicKeys(), NowMs: s.NowMs(), DateMs: s.dateMs(), Sanctions: sanctions.String()}, err
}

// Deregister takes a server off the list. It sets the highest sequence number, so that a delayed heartbeat
// cannot list it again.
func (s *Store) Deregister(ctx context.Context, id string) error {
	return s.write(ctx, unlocked, func(t *tx) error {
		t.exec(`UPDATE servers SET state = 'gone', sequence = $2 WHERE id = $1`, id, int64(math.MaxInt64))
		return nil
	})
}

// Servers returns every listed server, in the order of their ids.
func (s *Store) Servers(ctx context.Context) (list []lobby.Server, err error) {
	err = s.read(ctx, func(t *tx) error {
		var v lobby.Server
		for range t.each(`SELECT id, name, address, public_key, map, `+seated+`, (SELECT count(*) FROM seats WHERE server_id = s.id),
			capacity, locked, game_name, team_count, other_address, vip_seats, queued, queue_length, voice, `+kindColumns+`
			FROM servers s WHERE state = 'open' AND seen_ms >= $1 ORDER BY id`, args{listedSince(s.NowMs())},
			&v.ID, &v.Name, &v.Address, &v.Key, &v.Map, &v.Players, &v.Reserved, &v.Capacity, &v.Locked, &v.GameName, &v.Teams,
			&v.OtherAddress, &v.VIPSeats, &v.Queued, &v.QueueLength, &v.Voice,
			&v.Region, &v.Mode, &v.Version.Protocol, &v.Version.Simulation, &v.Version.Game, &v.Version.GameHash) {
			list = append(list, v)
		}
		return nil
	})
	return list, err
}

// Counts are the current numbers of listed servers, playing players, queue entries and reserved slots.
type Counts struct{ Servers, Playing, Waiting, Reserved int }

// Counts gives the same result on every lobby that shares the database.
func (s *Store) Counts(ctx context.Context) (c Counts, err error) {
	err = s.read(ctx, func(t *tx) error {
		t.row(`SELECT count(*) FILTER (WHERE state = 'open'), COALESCE(sum(`+seated+`), 0), (SELECT count(*) FROM queue),
			(SELECT count(*) FROM seats) FROM servers WHERE state <> 'gone' AND seen_ms >= $1`,
			args{listedSince(s.NowMs())}, &c.Servers, &c.Playing, &c.Waiting, &c.Reserved)
		return nil
	})
	return c, err
}
