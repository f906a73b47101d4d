package server

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
)

// A Presence is a Member, their LastingID and Account, and whether they are one of the server's Bots or else their
// Addr, RoundTrip and Loss.
type Presence = roster.Presence

// ErrNoPlayer is the error for an id that no current player has.
var ErrNoPlayer = session.ErrNoPlayer

// A Status is a server's state at one moment.
type Status struct {
	Name, Map string
	match.State
	// Players leaves out the server's own Bots, and those who have a seat and are Loading the map.
	Players, Bots, Loading, Slots int
	// Queued counts those who wait for a seat, of QueueLength who may. ReservedSlots of the Slots are for VIPs.
	Queued, QueueLength, ReservedSlots int
	// Locked means that it asks for a password.
	Locked, Draining bool
}

// Occupied returns how many of the slots are taken, by players, bots and those who are loading.
func (s Status) Occupied() int {
	// The sum is too high until a bot has left to make room, and after Slots is lowered.
	return min(s.Players+s.Bots+s.Loading, s.Slots)
}

// Status returns the server's current state.
func (s *Server) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status, counters := s.status, s.session.Counters()
	status.Map = s.rotation.current.World().Level().Name()
	status.State = s.session.State()
	status.Draining = s.rotation.draining
	status.Players = counters.Players
	status.Bots = counters.Bots
	status.Queued = s.session.Queued()
	status.Loading = len(s.session.Loading())
	return status
}

// Players returns everyone in the match, in the order of their slots.
func (s *Server) Players() []Presence {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Players()
}

// Loading returns those who have a seat and are not yet in the match, as after a change of map. Each has
// an id that only Kick takes, and gets another on entering.
func (s *Server) Loading() []Presence {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Loading()
}

// Kick ends the connection of one of Players or Loading, and tells them why in up to 256 bytes.
func (s *Server) Kick(id sim.ID, reason string) error {
	return s.whileOpen(func() error { return s.session.Kick(id, reason) })
}

// Teleport moves a living player to a place in the map.
func (s *Server) Teleport(id sim.ID, feet geom.Vec3) error {
	return s.whileOpen(func() error { return s.session.Teleport(id, feet) })
}

// SetTeam moves a player to a team, which ends any life that they have.
func (s *Server) SetTeam(id sim.ID, team sim.Team) error {
	return s.whileOpen(func() error { return s.session.SetTeam(id, team) })
}

// Drain refuses newcomers, and starts no further match.
func (s *Server) Drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drain()
}

func (s *Server) drain() {
	s.rotation.draining = true
	s.session.Drain()
	s.rotate()
}

// Drained is closed once a draining server is empty, or has shown the results of its match. It is also closed
// after an admin's command "stop", which closes the server.
func (s *Server) Drained() <-chan struct{} { return s.rotation.drained }
