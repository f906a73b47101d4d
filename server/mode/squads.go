package mode

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
)

// transferTicks is the least time between two rounds of transfers. Each round sends everyone the squads again.
const transferTicks = sim.TickRate / 4

// squads puts each team's players into groups. A squad keeps its number while it is empty.
type squads struct {
	teams   [2][][]soldier
	changed bool
	// pages is what was last published.
	pages []match.Squads
	// requests has each player's latest that waits for the next round of transfers, which is in untilTransfers ticks.
	requests       []squadRequest
	untilTransfers int
}

// A squadRequest has a squad's number as a player sent it.
type squadRequest struct {
	from   sim.ID
	team   sim.Team
	number string
}

type soldier struct {
	id sim.ID
	// role is the loadout that they last spawned with, or -1.
	role int
}

func (s *squads) find(id sim.ID) (squad []soldier, index int) {
	for _, team := range s.teams {
		for _, squad := range team {
			if i := slices.IndexFunc(squad, func(other soldier) bool { return other.id == id }); i >= 0 {
				return squad, i
			}
		}
	}
	return nil, -1
}

// update follows who has come and gone, once a second. A transfer is published in the tick that makes it, as a squad's
// voice and chat go by what is published.
func (s *squads) update(m *Match, size int) {
	transferred := s.grantRequests(m, size)
	if !transferred && m.Frame.Age%sim.TickRate != 1 && !m.Began {
		return
	}
	s.remove(func(id sim.ID) bool { return m.Frame.Player(id) == nil })
	for _, p := range m.Players {
		s.ensureSquad(m, &p, size)
	}
	if s.changed {
		s.changed = false
		s.publishPages(m)
	}
}

// grantRequests takes the players' new requests, and reports whether it has run a round of transfers.
func (s *squads) grantRequests(m *Match, size int) bool {
	for _, message := range m.Messages {
		if p := m.Player(message.From); p != nil && message.Name == match.JoinSquadMessage {
			s.requests = slices.DeleteFunc(s.requests, func(r squadRequest) bool { return r.from == p.ID })
			s.requests = append(s.requests, squadRequest{p.ID, p.Team, string(message.Data)})
		}
	}
	s.untilTransfers = max(s.untilTransfers-1, 0)
	if len(s.requests) == 0 || s.untilTransfers > 0 {
		return false
	}
	for _, r := range s.requests {
		if p := m.Player(r.from); p != nil && p.Team == r.team {
			s.transfer(m, p, r.number, size)
		}
	}
	s.requests = s.requests[:0]
	s.untilTransfers = transferTicks
	return true
}

func (s *squads) remove(gone func(sim.ID) bool) {
	for _, team := range s.teams {
		for i, squad := range team {
			team[i] = slices.DeleteFunc(squad, func(other soldier) bool { return gone(other.id) })
			s.changed = s.changed || len(team[i]) != len(squad)
		}
	}
}

// ensureSquad puts a player in their team's first squad that has room, unless they are in one of its squads.
func (s *squads) ensureSquad(m *Match, p *Player, size int) {
	all := s.teams[p.Team-sim.TeamA]
	for _, squad := range all {
		if slices.ContainsFunc(squad, func(other soldier) bool { return other.id == p.ID }) {
			return
		}
	}
	s.enrol(m, p, slices.IndexFunc(all, func(squad []soldier) bool { return len(squad) < size }))
}

// enrol moves a player to a squad, and creates the squad if no squad has that number.
func (s *squads) enrol(m *Match, p *Player, number int) {
	all, who := &s.teams[p.Team-sim.TeamA], soldier{p.ID, -1}
	if body := m.Frame.Player(p.ID); body != nil {
		who.role = int(body.Loadout)
	}
	s.remove(func(id sim.ID) bool { return id == p.ID })
	if number < 0 || number >= len(*all) {
		number = len(*all)
		*all = append(*all, nil)
	}
	(*all)[number] = append((*all)[number], who)
	s.changed = true
}

// transfer moves a player to the squad whose number they sent. Numbers start at 1, and one more than the last starts a
// new squad.
func (s *squads) transfer(m *Match, p *Player, text string, size int) {
	const maxSquads = sim.MaxPlayers / 2
	all := s.teams[p.Team-sim.TeamA]
	switch number, err := strconv.Atoi(text); {
	case err != nil || number < 1 || number > min(len(all)+1, maxSquads):
		m.Say(Audience{Player: p.ID}, "There is no such squad")
	case number <= len(all) && len(all[number-1]) >= size:
		m.Say(Audience{Player: p.ID}, "That squad is full")
	default:
		s.enrol(m, p, number-1)
	}
}

// publishPages publishes the pages that have changed. One that is no longer needed is left empty.
func (s *squads) publishPages(m *Match) {
	// pageItems is how many squads and players of one team fit half a message, at 4 bytes each.
	const pageItems = 124
	rest := s.teams
	for number := 0; number < max(len(s.pages), 1) || len(rest[0])+len(rest[1]) > 0; number++ {
		page := match.Squads{{}, {}}
		for side := range rest {
			for room := pageItems; len(rest[side]) > 0 && len(rest[side][0]) < room; rest[side] = rest[side][1:] {
				slots := []int{}
				for _, who := range rest[side][0] {
					slots = append(slots, who.id.Slot())
				}
				page[side] = append(page[side], slots)
				room = room - len(slots) - 1
			}
		}
		if number == len(s.pages) {
			s.pages = append(s.pages, match.Squads{})
		}
		if !reflect.DeepEqual(page, s.pages[number]) {
			s.pages[number] = page
			publish(m, match.SquadsPage(number), page)
		}
	}
}

// count returns how many others in a player's squad have a role.
func (s *squads) count(id sim.ID, role int) (count int) {
	squad, _ := s.find(id)
	for _, other := range squad {
		if other.id != id && other.role == role {
			count++
		}
	}
	return count
}

func (s *squads) assign(id sim.ID, role int) {
	if squad, i := s.find(id); i >= 0 {
		squad[i].role = role
	}
}
