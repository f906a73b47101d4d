package store

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/server/internal/fleet/ticket"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

const (
	// QueueTimeout drops a party from the queue if no member has polled the status for this long.
	QueueTimeout = 45 * time.Second
	// touchInterval is how often a poll updates the entry's last-seen time, so that most polls write nothing.
	touchInterval = 15 * time.Second
	// A new entry is usually placed by the next pass, so polls start fast and then slow down.
	firstPoll, idlePoll, slowestPoll = 300 * time.Millisecond, time.Second, 5 * time.Second
	// MaxUnusedTickets keeps one player from reserving slots all over a fleet.
	MaxUnusedTickets = 4
)

// suitable ends a query for the servers that suit a search. Its arguments are withKind's, then listedSince.
const suitable = ` FROM servers WHERE $1 IN ('', region) AND $2 IN ('', mode) AND (protocol, simulation, game, game_hash) = ($3, $4, $5, $6)
	AND seen_ms >= $7 AND ` + matchable

// beginPlacement checks that a leader may ask for slots, and withdraws the party's earlier offers. It returns
// the party's key in the queue, and its players.
func beginPlacement(t *tx, leader string, party lobby.Party, now int64) (entry string, players []string, err error) {
	entry = party.Code
	if entry == "" {
		entry = leader
		party.Members = []lobby.Member{{ID: leader}}
	}
	if party.Members[0].ID != leader {
		return "", nil, refuse("forbidden", "", "only the party's leader may choose where it plays")
	}
	for _, m := range party.Members {
		players = append(players, m.ID)
	}
	var unused int
	if t.row(`SELECT count(*) FROM seats WHERE player_id `+t.in("$1")+` AND expires_ms > $2 GROUP BY player_id ORDER BY 1 DESC LIMIT 1`,
		args{asJSON(players), now}, &unused) {
		withdrawOffers(t, players)
	}
	if unused >= MaxUnusedTickets {
		return "", nil, refuse("too_often", "", "you or a member of your party have %d unused tickets: wait for one to expire", unused)
	}
	return entry, players, nil
}

// withdrawOffers stops offering the players their reserved slots. It skips rows that a heartbeat is deleting,
// so the two cannot deadlock.
func withdrawOffers(t *tx, players []string) {
	t.exec(`UPDATE seats SET offered = FALSE WHERE player_id `+t.in("$1")+` AND ticket_id IN
		(SELECT ticket_id FROM seats WHERE offered AND player_id `+t.in("$1")+t.skipLocked+`)`, asJSON(players))
}

func waiting(waitedMs int64) lobby.Status {
	pollMs := min(max(waitedMs/4, firstPoll.Milliseconds()), slowestPoll.Milliseconds())
	return lobby.Status{State: lobby.Waiting, WaitedS: int(max(waitedMs, 0) / 1000), PollAfterMs: int(pollMs)}
}

func tooLarge(size, largest int) error {
	return refuse("party_too_large", "", "a party of %d fits no team there: the largest has %d seats", size, largest)
}

// Queue starts a search. Repeating the same search keeps its position in the queue.
func (s *Store) Queue(ctx context.Context, leader string, search lobby.Search) (status lobby.Status, err error) {
	err = s.writeParty(ctx, leader, "", func(t *tx, party lobby.Party) error {
		now := s.NowMs()
		entry, players, err := beginPlacement(t, leader, party, now)
		if err != nil {
			return err
		}
		banned := s.sanctionsOn(t, bans.Ban, players...)
		if len(banned) > 0 {
			sources := t.texts(`SELECT DISTINCT source`+suitable, withKind(search, listedSince(now))...)
			if err := cmp.Or(s.checkNotBanned(t, leader), refuseParty(t, leader, banned, "these servers", sources...)); err != nil {
				return err
			}
		}
		if err := checkNotBarred(t, search, players, banned, now); err != nil {
			return err
		}
		if size := len(players); size > 1 {
			var largest int
			if !t.row(`SELECT 1`+suitable+` AND `+teamSeats+` >= $8 LIMIT 1`, withKind(search, listedSince(now), size), new(int)) &&
				t.row(`SELECT `+teamSeats+suitable+` ORDER BY 1 DESC LIMIT 1`, withKind(search, listedSince(now)), &largest) {
				return tooLarge(size, largest)
			}
		}
		var sinceMs int64
		t.row(`INSERT INTO queue (`+kindColumns+`, entry, players, since_ms, seen_ms, has_bans) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $9, $10)
			ON CONFLICT (entry) DO UPDATE SET `+setKind+`, seen_ms = $9, has_bans = $10, since_ms =
			CASE WHEN (queue.region, queue.mode, queue.protocol, queue.simulation, queue.game, queue.game_hash) = ($1, $2, $3, $4, $5, $6)
			THEN queue.since_ms ELSE $9 END
			RETURNING since_ms`, withKind(search, entry, strings.Join(players, ","), now, len(banned) > 0), &sinceMs)
		status = waiting(now - sinceMs)
		return nil
	})
	return status, err
}

// Cancel ends the search of the player's party, and withdraws the player's own offer.
func (s *Store) Cancel(ctx context.Context, player string) error {
	return s.write(ctx, shared, func(t *tx) error {
		t.exec(`DELETE FROM queue WHERE entry = `+entryOf, player)
		withdrawOffers(t, []string{player})
		return nil
	})
}

// Status returns a player's matchmaking state, and keeps their queue entry from timing out.
func (s *Store) Status(ctx context.Context, player string) (status lobby.Status, err error) {
	now := s.NowMs()
	var sinceMs, seenMs int64
	var presenceStale bool
	err = s.read(ctx, func(t *tx) (err error) {
		presenceStale = s.presenceStale(t, player)
		// A pass moves a player from the queue to a reservation, so looking in that order cannot miss both.
		if t.row(`SELECT since_ms, seen_ms FROM queue WHERE entry = `+entryOf, args{player}, &sinceMs, &seenMs) {
			status = waiting(now - sinceMs)
			return nil
		}
		status = lobby.Status{State: lobby.Idle, PollAfterMs: int(idlePoll.Milliseconds())}
		status.Placement, err = s.offer(t, player, now)
		if status.Placement != nil {
			status.State = lobby.Placed
		} else if err == nil {
			err = s.checkNotBanned(t, player)
		}
		return err
	})
	if err == nil && presenceStale {
		err = s.touchMember(ctx, player)
	}
	if err == nil && status.State == lobby.Waiting && now-seenMs >= touchInterval.Milliseconds() {
		err = s.write(ctx, unlocked, func(t *tx) error {
			t.exec(`UPDATE queue SET seen_ms = $2 WHERE entry = `+entryOf, player, now)
			return nil
		})
	}
	return status, err
}

// offer signs the ticket for a player's reserved slot, if they have one. Signing on demand keeps tickets out
// of the database, and keeps the work out of the matchmaking pass, which blocks all lobbies.
func (s *Store) offer(t *tx, player string, now int64) (_ *lobby.Placement, err error) {
	var p lobby.Placement
	var expiresMs int64
	claims := ticket.Claims{Player: player}
	if !t.row(`SELECT s.id, s.address, s.other_address, s.public_key, team, ticket_id, party_id, expires_ms, p.name, p.loadout, p.cosmetics
		FROM seats JOIN servers s ON s.id = server_id JOIN players p ON p.id = player_id
		WHERE player_id = $1 AND offered AND expires_ms > $2 AND s.state = 'open' AND s.seen_ms >= $3 AND NOT EXISTS
		(SELECT 1 FROM sanctions b WHERE identity = $4 AND kind = 'ban' AND NOT lifted AND until_ms > $5 AND (b.source = s.source OR b.`+isTrusted+`))
		ORDER BY expires_ms`,
		args{player, now, listedSince(now), credential.AccountIdentity(player), s.dateMs()},
		&p.ServerID, &p.Address, &p.OtherAddress, &p.Key, &p.Team, &claims.ID, &claims.Party, &expiresMs, (*storedName)(&claims.Name), &claims.Loadout, &claims.Cosmetics) {
		return nil, nil
	}
	claims.Server = p.ServerID
	claims.Team = p.Team
	claims.Expires = time.UnixMilli(expiresMs)
	p.ExpiresInS = int((expiresMs - now) / 1000)
	claims.ServerKey, err = secure.ParsePublicKey(p.Key)
	if err != nil {
		return nil, err
	}
	p.Ticket, err = ticket.Sign(s.signer(now), claims)
	return &p, err
}
