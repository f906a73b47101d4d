package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/credential"
	"github.com/salient-net/salient/server/internal/lobby/matchmaking"
	"github.com/salient-net/salient/server/internal/ops/bans"
)

// sanctionsOn returns those of a kind that are in force for any of some players, the longest first.
func (s *Store) sanctionsOn(t *tx, kind bans.Kind, players ...string) []Sanction {
	identities := make([]string, len(players))
	for i, player := range players {
		identities[i] = credential.AccountIdentity(player)
	}
	return selectSanctions(t, inForce+` AND kind = $2 AND identity `+t.in("$3")+` ORDER BY until_ms DESC, identity, source`,
		s.dateMs(), string(kind), asJSON(identities))
}

func (e *Sanction) holdsOn(source string) bool { return e.FleetWide || e.Source == source }

func (e *Sanction) forPlayer() lobby.Sanction {
	return lobby.Sanction{Kind: string(e.Kind), Reason: e.Reason, Since: e.Since, Until: e.Until, FleetWide: e.FleetWide}
}

// covering returns one of the sanctions if together they hold on the servers of all the sources, and otherwise nil.
// With no sources, only one that is fleet-wide counts.
func covering(list []Sanction, sources ...string) (found *Sanction) {
	if i := slices.IndexFunc(list, func(e Sanction) bool { return e.FleetWide }); i >= 0 && len(sources) == 0 {
		return &list[i]
	}
	for _, source := range sources {
		i := slices.IndexFunc(list, func(e Sanction) bool { return e.holdsOn(source) })
		if i < 0 {
			return nil
		}
		if found == nil || endMs(list[i].Until) < endMs(found.Until) {
			found = &list[i]
		}
	}
	return found
}

// refuseBanned tells a player of their ban. place is where it holds, unless that is everywhere.
func refuseBanned(ban *Sanction, place string) error {
	text := "you are banned"
	if !ban.FleetWide {
		text += " from " + place
	}
	if !ban.Until.IsZero() {
		text += ban.Until.Format(" until 2006-01-02 15:04 UTC")
	}
	if ban.Reason != "" {
		text += ": " + ban.Reason
	}
	return &lobby.Error{Code: "banned", Message: text, Ban: new(ban.forPlayer())}
}

// refuseParty fails if a party's bans keep it off the servers of all the sources. The leader learns who is banned, but
// not why.
func refuseParty(t *tx, leader string, list []Sanction, place string, sources ...string) error {
	own := slices.DeleteFunc(slices.Clone(list), func(e Sanction) bool { return e.Identity != credential.AccountIdentity(leader) })
	if ban := covering(own, sources...); ban != nil {
		return refuseBanned(ban, place)
	}
	ban := covering(list, sources...)
	if ban == nil {
		return nil
	}
	member, _ := credential.AccountOf(ban.Identity)
	name, _ := findPlayer(t, member)
	return refuse("forbidden", "", "%s, of your party, is banned from %s", cmp.Or(name, "someone"), place)
}

// checkNotBanned fails for a player who is banned from every server that is running, or from the whole fleet.
func (s *Store) checkNotBanned(t *tx, player string) error {
	list := s.sanctionsOn(t, bans.Ban, player)
	if len(list) == 0 {
		return nil
	}
	sources := t.texts(`SELECT DISTINCT source FROM servers WHERE state IN ('open', 'standby') AND seen_ms >= $1`, listedSince(s.NowMs()))
	if ban := covering(list, sources...); ban != nil {
		return refuseBanned(ban, "these servers")
	}
	return nil
}

// enforceBans follows a new ban. A player who has somewhere left to play keeps their party and their search.
func (s *Store) enforceBans(t *tx, player string) {
	if s.checkNotBanned(t, player) != nil {
		evict(t, player)
		return
	}
	t.exec(`UPDATE queue SET has_bans = TRUE WHERE entry = `+entryOf, player)
}

// evict takes a player out of their party and their search, and leaves the others their place in the queue. The seats
// of the player's tickets stay reserved, since the tickets are still good. It needs the exclusive lock.
func evict(t *tx, player string) {
	var entry string
	t.row(`SELECT `+entryOf, args{player}, &entry)
	t.exec(`DELETE FROM members WHERE player_id = $1`, player)
	if rest := t.texts(`SELECT player_id FROM members WHERE code = $1 ORDER BY position`, entry); len(rest) > 0 {
		t.exec(`UPDATE queue SET players = $2 WHERE entry = $1`, entry, strings.Join(rest, ","))
	} else {
		t.exec(`DELETE FROM queue WHERE entry = $1`, entry)
	}
	withdrawOffers(t, []string{player})
}

// queueBans returns where each entry of the queue may not play. Most entries are left out, as they have no ban.
func (s *Store) queueBans(t *tx) map[string]matchmaking.Bans {
	entries := map[string]string{}
	var entry, ids string
	var players []string
	for range t.each(`SELECT entry, players FROM queue WHERE has_bans`, nil, &entry, &ids) {
		for player := range strings.SplitSeq(ids, ",") {
			entries[credential.AccountIdentity(player)] = entry
			players = append(players, player)
		}
	}
	if len(players) == 0 {
		return nil
	}
	found := map[string]matchmaking.Bans{}
	for _, ban := range s.sanctionsOn(t, bans.Ban, players...) {
		entry := entries[ban.Identity]
		found[entry] = matchmaking.Bans{Everywhere: found[entry].Everywhere || ban.FleetWide, Sources: append(found[entry].Sources, ban.Source)}
	}
	return found
}
