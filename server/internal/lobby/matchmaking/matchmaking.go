// Package matchmaking decides which party goes to which server and team. It does no I/O and reads no clock.
package matchmaking

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/sim"
)

// Patience is how long a party lets smaller ones pass. Shorter leaves seats empty more often; longer
// makes large parties wait on busy servers.
const Patience = 15 * time.Second

// A Server is the room on one server.
type Server struct {
	ID       string
	Kind     lobby.Search
	Capacity int
	// Teams counts players and reserved seats. Joining counts players who have no team yet.
	Teams   [2]int
	Joining int
	// Standby servers take nobody until they are allocated.
	Standby bool

	held, asked bool
}

func (s *Server) taken() int { return s.Teams[0] + s.Teams[1] + s.Joining }

// room returns the smaller team and its free seats. Those who are joining could end up on either.
func (s *Server) room() (team, seats int) {
	if s.Teams[1] < s.Teams[0] {
		team = 1
	}
	return team, min(s.Capacity/2-s.Teams[team]-s.Joining, s.Capacity-s.taken())
}

// Seat puts a party on the smaller team, or returns sim.NoTeam.
func (s *Server) Seat(size int) sim.Team {
	team, seats := s.room()
	if size > seats {
		return sim.NoTeam
	}
	s.Teams[team] += size
	return sim.TeamA + sim.Team(team)
}

// A pool is the servers that suit one search, in the order to fill them.
type pool struct {
	servers []*Server
	// full counts those at the front that have no seat left.
	full int
	// tooMany is the smallest party that found no room, or 0. Room only shrinks in a round.
	tooMany     int
	largestTeam int
}

func (p *pool) seat(size int) (*Server, sim.Team) {
	if p.tooMany != 0 && size >= p.tooMany {
		return nil, sim.NoTeam
	}
	for i := p.full; i < len(p.servers); i++ {
		server := p.servers[i]
		if _, seats := server.room(); !server.held && seats >= size {
			return server, server.Seat(size)
		} else if i == p.full && (server.held || seats <= 0) {
			p.full++
		}
	}
	p.tooMany = size
	return nil, sim.NoTeam
}

// nearest returns the server that is closest to having room for a party. While it is held it only
// empties, so the next round picks it again, or a better one, with nothing remembered.
func (p *pool) nearest(size int) (best *Server) {
	var most int
	for _, server := range p.servers[p.full:] {
		if _, seats := server.room(); !server.held && server.Capacity/2 >= size && seats > most {
			best, most = server, seats
		}
	}
	return best
}

// A Round seats parties, which must come in the order that they queued.
type Round struct {
	pools map[lobby.Search]*[2]pool // open, and standby
	// Asks has an entry for each server that should be allocated.
	Asks []lobby.Search
	// Held has the ids of the servers whose free seats are kept for a party that is out of Patience.
	Held []string
}

// NewRound takes over the servers. Asked has the allocations that are still on their way.
func NewRound(servers []*Server, asked []lobby.Search) *Round {
	for _, kind := range asked {
		if i := slices.IndexFunc(servers, func(s *Server) bool { return s.Standby && !s.asked && s.Kind == kind }); i >= 0 {
			servers[i].asked = true
		}
	}
	// The fullest come first, so running matches fill before an empty server gets anyone.
	rank := func(s *Server) int {
		if s.asked {
			return sim.MaxPlayers
		}
		return s.taken()
	}
	slices.SortFunc(servers, func(a, b *Server) int { return cmp.Or(rank(b)-rank(a), cmp.Compare(a.ID, b.ID)) })
	r := &Round{pools: map[lobby.Search]*[2]pool{}}
	for _, server := range servers {
		for _, region := range slices.Compact([]string{server.Kind.Region, ""}) {
			for _, mode := range slices.Compact([]string{server.Kind.Mode, ""}) {
				r.add(lobby.Search{Region: region, Mode: mode, Version: server.Kind.Version}, server)
			}
		}
	}
	return r
}

func (r *Round) add(search lobby.Search, server *Server) {
	if r.pools[search] == nil {
		r.pools[search] = &[2]pool{}
	}
	p := &r.pools[search][0]
	if server.Standby {
		p = &r.pools[search][1]
	}
	p.servers = append(p.servers, server)
	p.largestTeam = max(p.largestTeam, server.Capacity/2)
}

// TooLarge reports whether servers suit the search, and none has a team that could hold the party.
func (r *Round) TooLarge(search lobby.Search, size int) bool {
	pools := r.pools[search]
	return pools != nil && size > max(pools[0].largestTeam, pools[1].largestTeam, 1)
}

// Place returns a party's server and team, or nil if it must wait.
func (r *Round) Place(search lobby.Search, size int, waited time.Duration) (*Server, sim.Team) {
	pools := r.pools[search]
	if pools == nil {
		return nil, sim.NoTeam
	}
	open, standby := &pools[0], &pools[1]
	if server, team := open.seat(size); server != nil {
		return server, team
	}
	if size > 1 && waited >= Patience {
		if server := open.nearest(size); server != nil {
			server.held = true
			r.Held = append(r.Held, server.ID)
		}
	}
	// Seating them in thought shows how many servers the queue needs.
	if server, _ := standby.seat(size); server != nil && !server.asked {
		server.asked = true
		r.Asks = append(r.Asks, server.Kind)
	}
	return nil, sim.NoTeam
}
