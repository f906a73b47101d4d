// Package matchmaking decides which party goes to which server and team. It does no I/O and reads no clock.
package matchmaking

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
)

// HoldAfter is how long a party waits before a server's free slots are held for it, so that smaller parties
// stop taking them. Shorter leaves slots empty more often; longer makes large parties wait on busy servers.
const HoldAfter = 15 * time.Second

// A Server is one game server's capacity and occupancy.
type Server struct {
	ID string
	// Source is whose bans hold on it, besides those that hold everywhere.
	Source   string
	Kind     lobby.Search
	Capacity int
	// Teams counts each team's players and reserved slots, and is empty in a free-for-all. Joining counts the rest.
	Teams   []int
	Joining int
	// Standby servers take nobody until they are allocated.
	Standby bool

	held, requested bool
}

// TeamSeats returns how many players the lobby puts on each team of a server. A free-for-all, with no teams, takes a
// party of any size that fits the server.
func TeamSeats(capacity, teams int) int {
	if teams > 2 {
		return max(capacity/teams, 1)
	}
	return capacity / max(teams, 1)
}

// TeamSeats is that function for the server.
func (s *Server) TeamSeats() int { return TeamSeats(s.Capacity, len(s.Teams)) }

func (s *Server) taken() int {
	count := s.Joining
	for _, players := range s.Teams {
		count += players
	}
	return count
}

// room returns the smallest team and its free slots. Joining players count against it, as they could end up on it: all
// of them with two teams, and a share of them with more.
func (s *Server) room() (team sim.Team, slots int) {
	free := s.Capacity - s.taken()
	if len(s.Teams) == 0 {
		return sim.Solo, free
	}
	least := slices.Min(s.Teams)
	others := len(s.Teams) - 1
	joining := (s.Joining + others - 1) / others
	return sim.TeamA + sim.Team(slices.Index(s.Teams, least)), min(s.TeamSeats()-least-joining, free)
}

// Add counts some players on a team. Those of a team that the match lacks count as Joining.
func (s *Server) Add(team sim.Team, players int) {
	if index := int(team) - 1; index >= 0 && index < len(s.Teams) {
		s.Teams[index] += players
	} else {
		s.Joining += players
	}
}

// Reserve adds a party to the smallest team and returns that team, or sim.NoTeam if the party does not fit.
func (s *Server) Reserve(size int) sim.Team {
	team, slots := s.room()
	if size > slots {
		return sim.NoTeam
	}
	s.Add(team, size)
	return team
}

// A pool is the servers that match one search, in the order to fill them.
type pool struct {
	servers []*Server
	// full counts the servers at the front that have no free slot.
	full int
	// tooMany is the size of the smallest party that found no room, or 0. Larger ones need not look, as room
	// only shrinks during a pass.
	tooMany     int
	largestTeam int
}

func (p *pool) add(server *Server) {
	p.servers = append(p.servers, server)
	p.largestTeam = max(p.largestTeam, server.TeamSeats())
}

func (p *pool) reserve(size int) (*Server, sim.Team) {
	if p.tooMany != 0 && size >= p.tooMany {
		return nil, sim.NoTeam
	}
	for i := p.full; i < len(p.servers); i++ {
		server := p.servers[i]
		if _, slots := server.room(); !server.held && slots >= size {
			return server, server.Reserve(size)
		} else if i == p.full && (server.held || slots <= 0) {
			p.full++
		}
	}
	p.tooMany = size
	return nil, sim.NoTeam
}

// nearest returns the server that is closest to having room for a party. A held server only gets emptier, so
// the next pass picks it again, or a better one, with no state kept between passes.
func (p *pool) nearest(size int) (best *Server) {
	var most int
	for _, server := range p.servers[p.full:] {
		if _, slots := server.room(); !server.held && server.TeamSeats() >= size && slots > most {
			best, most = server, slots
		}
	}
	return best
}

// A Pass is one run of the matchmaker over the queue. Parties must be placed in the order in which they queued.
type Pass struct {
	pools map[lobby.Search]*[2]pool // for each search: the open servers, then the standby ones
	// Allocations has an entry for each server that should be allocated.
	Allocations []lobby.Search
	// Held has the ids of the servers whose free slots are held for a party that has waited for HoldAfter.
	Held []string
}

// NewPass starts a pass, which changes servers in place. requested lists the allocations that are still in progress.
func NewPass(servers []*Server, requested []lobby.Search) *Pass {
	for _, kind := range requested {
		if i := slices.IndexFunc(servers, func(s *Server) bool { return s.Standby && !s.requested && s.Kind == kind }); i >= 0 {
			servers[i].requested = true
		}
	}
	// The fullest come first, so running matches fill before an empty server gets anyone.
	rank := func(s *Server) int {
		if s.requested {
			return sim.MaxPlayers
		}
		return s.taken()
	}
	slices.SortFunc(servers, func(a, b *Server) int { return cmp.Or(rank(b)-rank(a), cmp.Compare(a.ID, b.ID)) })
	r := &Pass{pools: map[lobby.Search]*[2]pool{}}
	for _, server := range servers {
		for _, region := range slices.Compact([]string{server.Kind.Region, ""}) {
			for _, mode := range slices.Compact([]string{server.Kind.Mode, ""}) {
				r.add(lobby.Search{Region: region, Mode: mode, Version: server.Kind.Version}, server)
			}
		}
	}
	return r
}

func (r *Pass) add(search lobby.Search, server *Server) {
	if r.pools[search] == nil {
		r.pools[search] = &[2]pool{}
	}
	p := &r.pools[search][0]
	if server.Standby {
		p = &r.pools[search][1]
	}
	p.add(server)
}

// Bans say where a party may not play: on some servers, on those of some sources, or on all.
type Bans struct {
	Everywhere bool
	Sources    []string
	// Servers has ids.
	Servers []string
}

// poolsFor returns the servers that match a search, without those that the party is banned from. It is nil if none
// match.
func (r *Pass) poolsFor(search lobby.Search, bans Bans) *[2]pool {
	all := r.pools[search]
	if all == nil || !bans.Everywhere && len(bans.Sources)+len(bans.Servers) == 0 {
		return all
	}
	var allowed [2]pool
	for i := range all {
		for _, server := range all[i].servers {
			if !bans.Everywhere && !slices.Contains(bans.Sources, server.Source) && !slices.Contains(bans.Servers, server.ID) {
				allowed[i].add(server)
			}
		}
	}
	return &allowed
}

// Refuses reports whether servers match the search, but the party is banned from each or too large for its teams.
func (r *Pass) Refuses(search lobby.Search, size int, bans Bans) bool {
	pools := r.poolsFor(search, bans)
	if pools != nil && len(pools[0].servers)+len(pools[1].servers) == 0 {
		return true
	}
	return pools != nil && size > max(pools[0].largestTeam, pools[1].largestTeam, 1)
}

// Place returns a party's server and team, or nil if it must wait.
func (r *Pass) Place(search lobby.Search, size int, bans Bans, waited time.Duration) (*Server, sim.Team) {
	pools := r.poolsFor(search, bans)
	if pools == nil {
		return nil, sim.NoTeam
	}
	open, standby := &pools[0], &pools[1]
	if server, team := open.reserve(size); server != nil {
		return server, team
	}
	if size > 1 && waited >= HoldAfter {
		if server := open.nearest(size); server != nil {
			server.held = true
			r.Held = append(r.Held, server.ID)
		}
	}
	// Trying the waiting parties on the standby servers shows how many of those must be allocated.
	if server, _ := standby.reserve(size); server != nil && !server.requested {
		server.requested = true
		r.Allocations = append(r.Allocations, server.Kind)
	}
	return nil, sim.NoTeam
}
