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
	// MaxParty is the most members.
	MaxParty = 32
	// PartySilence takes a member out, if they have asked for neither the party nor the status.
	PartySilence = 2 * time.Minute
	// CodeLength gives 50 bits: few enough to read out, and too many to guess.
	CodeLength = 10
	// entryOf is the key in the queue of player $1.
	entryOf = `COALESCE((SELECT code FROM members WHERE player_id = $1), $1)`
)

// partyOf has no code for a player who is alone.
func partyOf(t *tx, player string) (party lobby.Party) {
	var m lobby.Member
	for range t.each(`SELECT m.code, p.id, p.name FROM members me JOIN members m ON m.code = me.code JOIN players p ON p.id = m.player_id
		WHERE me.player_id = $1 ORDER BY m.position`, args{player}, &party.Code, &m.ID, (*storedName)(&m.Name)) {
		party.Members = append(party.Members, m)
	}
	return party
}

var errMoved = errors.New("the player's party changed while it was being locked")

// writeParty is a transaction during which no round runs, and nobody else changes the player's party,
// or the other party or server that is named. Parties do not wait for each other.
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
			return work(t, party)
		})
		if !errors.Is(err, errMoved) {
			return err
		}
	}
}

// leave also ends the search of the player or their party, since its size has changed.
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

// NewParty makes one of the player alone, who leaves any other.
func (s *Store) NewParty(ctx context.Context, player string) (party lobby.Party, err error) {
	err = s.writeParty(ctx, player, "", func(t *tx, _ lobby.Party) error {
		party = enter(t, player, rand.Text()[:CodeLength], s.NowMs())
		return nil
	})
	return party, err
}

// JoinParty changes nothing for one who is a member already.
func (s *Store) JoinParty(ctx context.Context, player, code string) (party lobby.Party, err error) {
	err = s.writeParty(ctx, player, code, func(t *tx, own lobby.Party) error {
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

// Party returns the player's.
func (s *Store) Party(ctx context.Context, player string) (party lobby.Party, err error) {
	var unnoted bool
	err = s.read(ctx, func(t *tx) error {
		party = partyOf(t, player)
		if party.Code == "" {
			return refuse("not_found", "", "you are in no party")
		}
		unnoted = s.unnoted(t, player)
		return nil
	})
	if err == nil && unnoted {
		err = s.noteMember(ctx, player)
	}
	return party, err
}

// unnoted reports whether a player is a member whose presence is due to be noted again.
func (s *Store) unnoted(t *tx, player string) bool {
	return t.row(`SELECT 1 FROM members WHERE player_id = $1 AND seen_ms <= $2`, args{player, s.NowMs() - (PartySilence / 4).Milliseconds()}, new(int))
}

func (s *Store) noteMember(ctx context.Context, player string) error {
	return s.write(ctx, unlocked, func(t *tx) error {
		t.exec(`UPDATE members SET seen_ms = $2 WHERE player_id = $1`, player, s.NowMs())
		return nil
	})
}

// dropSilentMembers keeps someone who has quit from leading a party, or having seats reserved.
func dropSilentMembers(t *tx, now int64) {
	codes := t.texts(`DELETE FROM members WHERE seen_ms < $1 RETURNING code`, now-PartySilence.Milliseconds())
	t.exec(`DELETE FROM queue WHERE entry `+t.in("$1"), asJSON(codes))
}

// RemoveFromParty lets anyone remove themselves, and a leader anyone. The longest member leads.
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
			// With the old code they could walk back in.
			t.exec(`UPDATE members SET code = $2 WHERE code = $1`, party.Code, rand.Text()[:CodeLength])
		}
		return nil
	})
}
