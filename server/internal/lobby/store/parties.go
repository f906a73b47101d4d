package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
)

const (
	// MaxParty is the most members that a party may have.
	MaxParty = 32
	// PartyTimeout removes a member who has polled neither the party nor the status for this long.
	PartyTimeout = 2 * time.Minute
	// CodeLength gives a party's code 50 bits: short enough to read aloud, and too long to guess.
	CodeLength = 10
	// entryOf is the SQL for player $1's key in the queue: their party's code, or else their own id.
	entryOf = `COALESCE((SELECT code FROM members WHERE player_id = $1), $1)`
)

// partyOf returns a player's party. Its Code is empty if they are in none.
func partyOf(t *tx, player string) (party lobby.Party) {
	var m lobby.Member
	for range t.each(`SELECT m.code, p.id, p.name FROM members me JOIN members m ON m.code = me.code JOIN players p ON p.id = m.player_id
		WHERE me.player_id = $1 ORDER BY m.position`, args{player}, &party.Code, &m.ID, (*storedName)(&m.Name)) {
		party.Members = append(party.Members, m)
	}
	return party
}

var errMoved = errors.New("the player's party changed while it was being locked")

// writeParty runs a transaction that locks out matchmaking, and locks the player's party and one other party
// or server, if other names one. Transactions on different parties run in parallel.
func (s *Store) writeParty(ctx context.Context, player, other string, work func(*tx, lobby.Party) error) error {
	for {
		err := s.write(ctx, shared, func(t *tx) error {
			var locked string
			if t.lockEntry != "" {
				t.row(t.lockEntry, args{player, other}, &locked)
			}
			party := partyOf(t, player)
			if locked != "" && locked != cmp.Or(party.Code, player) {
				return errMoved
			}
			if party.Code == "" && !playerExists(t, player) { // the account was deleted after the request was admitted
				return errNoSession
			}
			return work(t, party)
		})
		if !errors.Is(err, errMoved) {
			return err
		}
	}
}

// leave removes a player from their party. It also ends the search of the player or the party, whose size has changed.
func leave(t *tx, player string) {
	t.exec(`DELETE FROM queue WHERE entry = `+entryOf, player)
	t.exec(`DELETE FROM members WHERE player_id = $1`, player)
}

func enter(t *tx, player, code string, now int64) lobby.Party {
	leave(t, player)
	withdrawOffers(t, []string{player})
	t.exec(`DELETE FROM queue WHERE entry = $1`, code)
	t.exec(`INSERT INTO members VALUES ($1, $2, (SELECT COALESCE(max(position), 0) + 1 FROM members WHERE code = $2), $3)`, player, code, now)
	return partyOf(t, player)
}

// NewParty creates a party with the player as its only member. They leave any other party.
func (s *Store) NewParty(ctx context.Context, player string) (party lobby.Party, err error) {
	err = s.writeParty(ctx, player, "", func(t *tx, _ lobby.Party) error {
		if err := s.checkNotBanned(t, player); err != nil {
			return err
		}
		party = enter(t, player, rand.Text()[:CodeLength], s.NowMs())
		return nil
	})
	return party, err
}

// JoinParty adds a player to a party. It changes nothing if they are already in it.
func (s *Store) JoinParty(ctx context.Context, player, code string) (party lobby.Party, err error) {
	err = s.writeParty(ctx, player, code, func(t *tx, own lobby.Party) error {
		if err := s.checkNotBanned(t, player); err != nil {
			return err
		}
		switch members := t.texts(`SELECT player_id FROM members WHERE code = $1`, code); {
		case len(members) == 0:
			return refuse("not_found", "code", "no party has that code")
		case own.Code == code:
			party = own
		case len(members) >= MaxParty:
			return refuse("full", "code", "the party with that code is full: the limit is %d players", MaxParty)
		default:
			party = enter(t, player, code, s.NowMs())
		}
		return nil
	})
	return party, err
}

// Party returns the player's party, and records that they are still present.
func (s *Store) Party(ctx context.Context, player string) (party lobby.Party, err error) {
	var presenceStale bool
	err = s.read(ctx, func(t *tx) error {
		party = partyOf(t, player)
		if party.Code == "" {
			return cmp.Or(s.checkNotBanned(t, player), refuse("not_found", "", "you are in no party"))
		}
		presenceStale = s.presenceStale(t, player)
		return nil
	})
	if err == nil && presenceStale {
		err = s.touchMember(ctx, player)
	}
	return party, err
}

// presenceStale reports whether a player is a party member whose last-seen time is due for an update.
func (s *Store) presenceStale(t *tx, player string) bool {
	return t.row(`SELECT 1 FROM members WHERE player_id = $1 AND seen_ms <= $2`, args{player, s.NowMs() - (PartyTimeout / 4).Milliseconds()}, new(int))
}

func (s *Store) touchMember(ctx context.Context, player string) error {
	return s.write(ctx, unlocked, func(t *tx) error {
		t.exec(`UPDATE members SET seen_ms = $2 WHERE player_id = $1`, player, s.NowMs())
		return nil
	})
}

// dropSilentMembers removes party members who have timed out, so that a player who has quit does not lead a
// party or have slots reserved.
func dropSilentMembers(t *tx, now int64) {
	codes := t.texts(`DELETE FROM members WHERE seen_ms < $1 RETURNING code`, now-PartyTimeout.Milliseconds())
	t.exec(`DELETE FROM queue WHERE entry `+t.in("$1"), asJSON(codes))
}

// RemoveFromParty lets any member remove themselves, and the leader remove anyone. The member who joined
// first is the leader.
func (s *Store) RemoveFromParty(ctx context.Context, player, whom string) error {
	return s.writeParty(ctx, player, "", func(t *tx, party lobby.Party) error {
		switch {
		case !slices.ContainsFunc(party.Members, func(m lobby.Member) bool { return m.ID == whom }):
			return refuse("not_found", "id", "nobody with that id is in a party with you")
		case whom == player:
			leave(t, whom)
		case party.Members[0].ID != player:
			return refuse("forbidden", "id", "only the party's leader may remove another id")
		default:
			leave(t, whom)
			// The code changes, or the removed player could rejoin with it.
			t.exec(`UPDATE members SET code = $2 WHERE code = $1`, party.Code, rand.Text()[:CodeLength])
		}
		return nil
	})
}
