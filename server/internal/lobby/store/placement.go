package store

import (
	"context"
	"strings"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/lobby/matchmaking"
)

const (
	// TicketLife is how long a ticket is valid. It covers the slowest poll and the time to connect. The map is loaded
	// after the ticket is used.
	TicketLife = time.Minute
	// AllocationWait is how long an allocation may take before another server is requested.
	AllocationWait = 15 * time.Second
	// MaxBatch is the most players that one pass places, which limits how long it holds the lock.
	MaxBatch = 1000
	// holdLife is how long a server stays held for a party. It exceeds the longest wait between two passes.
	holdLife = 5 * time.Second
)

// reservations are new rows for the table seats, one for each reserved slot, to be inserted in one statement.
type reservations []args

func (s *reservations) add(server string, team sim.Team, players []string) {
	var party string
	if len(players) > 1 {
		party = lobbyclient.NewID()
	}
	for _, player := range players {
		*s = append(*s, args{server, int(team), lobbyclient.NewID(), player, party})
	}
}

func (s reservations) insert(t *tx, now int64) {
	t.exec(`INSERT INTO seats (server_id, team, ticket_id, player_id, party_id, expires_ms)
		SELECT value->>0, CAST(value->>1 AS INTEGER), value->>2, value->>3, value->>4, $2 FROM `+t.rows("$1"), asJSON(s), now+TicketLife.Milliseconds())
}

// An Outcome is what a matchmaking pass did.
type Outcome struct {
	// Waits has how long each player who was placed had waited.
	Waits []time.Duration
	// Allocations are the servers to request from the allocator. No pass repeats one within AllocationWait.
	Allocations []lobby.Search
}

// Place runs one matchmaking pass. It plans allocations only if the caller can make them.
func (s *Store) Place(ctx context.Context, canAllocate bool) (outcome Outcome, err error) {
	var needed bool
	err = s.read(ctx, func(t *tx) error {
		needed = t.row(`SELECT 1 FROM queue LIMIT 1`, nil, new(int))
		return nil
	})
	if err != nil || !needed {
		return outcome, err
	}
	err = s.write(ctx, exclusive, func(t *tx) error {
		now := s.NowMs()
		pass := newPass(t, now)
		outcome.Waits = placeQueue(t, pass, s.queueBans(t), now)
		if canAllocate {
			outcome.Allocations = pass.Allocations
		}
		t.exec(`DELETE FROM holds`)
		for _, id := range pass.Held {
			t.exec(`INSERT INTO holds VALUES ($1, $2)`, id, now+holdLife.Milliseconds())
		}
		for _, kind := range outcome.Allocations {
			t.exec(`INSERT INTO allocations (`+kindColumns+`, id, asked_ms) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, withKind(kind, lobbyclient.NewID(), now)...)
		}
		return nil
	})
	if err != nil {
		return Outcome{}, err
	}
	return outcome, nil
}

func newPass(t *tx, now int64) *matchmaking.Pass {
	// Allocations are read before servers, so a server that opens in between is counted twice rather than missed.
	var requested []lobby.Search
	var kind lobby.Search
	for range t.each(`SELECT `+kindColumns+` FROM allocations WHERE asked_ms >= $1`, args{now - AllocationWait.Milliseconds()}, kindFields(&kind)...) {
		requested = append(requested, kind)
	}
	var servers []*matchmaking.Server
	var row roomRow
	for range t.each(selectRoom+matchable, args{listedSince(now)}, row.fields()...) {
		servers = append(servers, row.server())
	}
	return matchmaking.NewPass(servers, requested)
}

func placeQueue(t *tx, pass *matchmaking.Pass, bans map[string]matchmaking.Bans, now int64) (waits []time.Duration) {
	var reserved reservations
	var done []string
	var entry, ids string
	var sinceMs int64
	var search lobby.Search
	barred := readBarred(t, now)
	// The queue is read in growing pages, so that a pass which finds room reads little more than it places.
	for limit, more := MaxBatch, true; more && len(reserved) < MaxBatch; limit *= 4 {
		read := 0
		for range t.each(`SELECT entry, players, since_ms, `+kindColumns+` FROM queue WHERE (since_ms, entry) > ($1, $2) AND seen_ms >= $3
			ORDER BY since_ms, entry LIMIT $4`, args{sinceMs, entry, now - QueueTimeout.Milliseconds(), limit},
			append(args{&entry, &ids, &sinceMs}, kindFields(&search)...)...) {
			players := strings.Split(ids, ",")
			waited := time.Duration(now-sinceMs) * time.Millisecond
			closed := bans[entry]
			closed.Servers = barred.serversOf(players)
			if pass.Refuses(search, len(players), closed) {
				done = append(done, entry) // the party is told why when it queues again
			} else if server, team := pass.Place(search, len(players), closed, waited); server != nil {
				reserved.add(server.ID, team, players)
				done = append(done, entry)
				for range players {
					waits = append(waits, waited)
				}
			}
			read++
			if len(reserved) >= MaxBatch {
				break
			}
		}
		more = read == limit
	}
	if len(done) > 0 {
		t.exec(`DELETE FROM queue WHERE entry `+t.in("$1"), asJSON(done))
		reserved.insert(t, now)
	}
	return waits
}
