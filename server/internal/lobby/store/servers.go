package store

import (
	"context"
	"math"
	"time"

	"github.com/salient-net/salient/core/lobby"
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
	kindColumns = `region, mode, protocol, simulation, game`
	// One statement reads both a server's player counts and its reservations, so that no heartbeat can come
	// between the two.
	reservedA  = `(SELECT count(*) FROM seats WHERE server_id = s.id AND team = 1)`
	reservedB  = `(SELECT count(*) FROM seats WHERE server_id = s.id AND team = 2)`
	selectRoom = `SELECT id, capacity, team_a + ` + reservedA + `, team_b + ` + reservedB + `, joining, state = 'standby', ` +
		kindColumns + ` FROM servers s WHERE seen_ms >= $1 AND `
	// matchable servers get players from the queue, at once or when they have been allocated.
	matchable = `state IN ('open', 'standby') AND NOT locked`
)

func kindFields(k *lobby.Search) args {
	return args{&k.Region, &k.Mode, &k.Version.Protocol, &k.Version.Simulation, &k.Version.Game}
}

// withKind returns a query's arguments: the values of kindColumns as $1 to $5, then the others.
func withKind(k lobby.Search, others ...any) args {
	return append(args{k.Region, k.Mode, k.Version.Protocol, k.Version.Simulation, k.Version.Game}, others...)
}

func roomFields(s *matchmaking.Server) args {
	return append(args{&s.ID, &s.Capacity, &s.Teams[0], &s.Teams[1], &s.Joining, &s.Standby}, kindFields(&s.Kind)...)
}

func listedSince(now int64) int64 { return now - ServerTimeout.Milliseconds() }

// Heartbeat records a server's state, and deletes the reservations that it reports as used or that have
// expired. A new server delists any other with the same credential and address, which must have crashed.
func (s *Store) Heartbeat(ctx context.Context, credential string, b lobbyclient.Heartbeat) (lobbyclient.Reply, error) {
	id := lobbyclient.ServerID(credential, b.Instance)
	addressKey := lobbyclient.ServerID(credential, b.Address)
	kind := lobby.Search{Region: b.Region, Mode: b.Mode, Version: b.Version}
	err := s.write(ctx, unlocked, func(t *tx) error {
		now := s.NowMs()
		var was string
		if !t.row(`SELECT state FROM servers WHERE id = $1`, args{id}, &was) {
			t.exec(`UPDATE servers SET seen_ms = $3 WHERE id IN (SELECT id FROM servers WHERE post = $1 AND seen_ms >= $2`+t.skipLocked+`)`, addressKey, listedSince(now), listedSince(now)-1)
		}
		if t.exec(`INSERT INTO servers (`+kindColumns+`, id, sequence, seen_ms, state, name, address, public_key, map, locked, capacity, team_a, team_b, joining, post)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)
			ON CONFLICT (id) DO UPDATE SET region = $1, mode = $2, protocol = $3, simulation = $4, game = $5, sequence = $7, seen_ms = $8,
			state = $9, name = $10, address = $11, public_key = $12, map = $13, locked = $14, capacity = $15, team_a = $16, team_b = $17, joining = $18, post = $19
			WHERE servers.sequence < $7`,
			withKind(kind, id, b.Sequence, now, string(b.State), b.Name, b.Address, b.Key, b.Map, b.Locked, b.Capacity, b.Teams[0], b.Teams[1], b.Joining, addressKey)...) == 0 {
			return nil
		}
		t.exec(`DELETE FROM seats WHERE server_id = $1 AND (expires_ms < $2 OR ticket_id `+t.in("$3")+`)`, id, min(now, b.ClockMs), asJSON(b.Redeemed))
		if b.State == lobbyclient.Open && was == string(lobbyclient.Standby) {
			t.exec(`DELETE FROM allocations WHERE id IN (SELECT id FROM allocations WHERE (`+kindColumns+`) = ($1, $2, $3, $4, $5)
				AND asked_ms >= $6 ORDER BY asked_ms LIMIT 1`+t.skipLocked+`)`, withKind(kind, now-AllocationWait.Milliseconds())...)
		}
		return nil
	})
	return lobbyclient.Reply{ServerID: id, Keys: s.publicKeys(), NowMs: s.NowMs(), DateMs: s.dateMs()}, err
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
		for range t.each(`SELECT id, name, address, public_key, map, team_a + team_b + joining, (SELECT count(*) FROM seats WHERE server_id = s.id),
			capacity, locked, `+kindColumns+` FROM servers s WHERE state = 'open' AND seen_ms >= $1 ORDER BY id`, args{listedSince(s.NowMs())},
			&v.ID, &v.Name, &v.Address, &v.Key, &v.Map, &v.Players, &v.Reserved, &v.Capacity, &v.Locked,
			&v.Region, &v.Mode, &v.Version.Protocol, &v.Version.Simulation, &v.Version.Game) {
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
		t.row(`SELECT count(*) FILTER (WHERE state = 'open'), COALESCE(sum(team_a + team_b + joining), 0), (SELECT count(*) FROM queue),
			(SELECT count(*) FROM seats) FROM servers WHERE state <> 'gone' AND seen_ms >= $1`,
			args{listedSince(s.NowMs())}, &c.Servers, &c.Playing, &c.Waiting, &c.Reserved)
		return nil
	})
	return c, err
}
