package server

import (
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport/secure"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Candidate is someone who asks to play: their Addr, the Name that they chose, and their identity, LastingID.
type Candidate = roster.Candidate

// Admission has the settings of the table [admission]: ReservedSlots and QueueLength.
type Admission = admission.Settings

// A Waiting is a player in the queue: their Place from 1, their Name, LastingID and Addr, whether they have a Reserved
// slot, and how long they have Waited.
type Waiting = admission.Waiting

// ErrNeedsRestart is the error for more slots than the server was started with.
var ErrNeedsRestart = errors.New("that needs a restart")

// Queue returns those who wait for a seat, in order.
func (s *Server) Queue() []Waiting {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Queue()
}

// SetPassword replaces the password, or with "" removes it, until a reload finds another in the settings. It takes
// about 0.2 s, in which the match goes on. No one who is playing or waiting is disconnected, or needs the new one to
// reconnect within 60 s.
func (s *Server) SetPassword(password string) error {
	if err := wire.CheckPassword(password); err != nil {
		return err
	}
	s.rotation.changing.Lock() // so that players and spectators get the same one, whatever else sets it meanwhile
	defer s.rotation.changing.Unlock()
	hashed := s.hashPassword(password)
	if err := s.followPassword(password); err != nil {
		return err
	}
	return s.whileOpen(func() error {
		s.usePassword(hashed)
		return nil
	})
}

func (s *Server) hashPassword(password string) admission.Password {
	key, _ := secure.ParsePublicKey(s.key) // it is the server's own
	return admission.HashPassword(password, key)
}

// usePassword is called with the lock held.
func (s *Server) usePassword(password admission.Password) {
	s.session.SetPassword(password)
	s.status.Locked = password.IsSet()
	s.private = password.IsSet() || s.process.tickets == admission.RequireTickets
}

func (p *process) reloadPassword(r *reloading) error {
	if !r.changed("password") {
		return nil
	}
	if err := wire.CheckPassword(r.next.Password); err != nil {
		return r.next.Fault("password", err)
	}
	hashed := p.server.hashPassword(r.next.Password)
	r.apply(func() { p.server.usePassword(hashed) })
	return nil
}

// Slots returns how many may play, and the reserved slots and the length of the queue.
func (s *Server) Slots() (maxPlayers int, a Admission) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status.Slots, Admission{ReservedSlots: s.status.ReservedSlots, QueueLength: s.status.QueueLength}
}

// SetSlots changes what Slots returns, until a reload finds one of them changed in the settings. No one loses their
// seat, nor their place in the queue unless its length becomes zero. maxPlayers may be at most what the server was
// started with, or the error is ErrNeedsRestart.
func (s *Server) SetSlots(maxPlayers int, a Admission) error {
	switch most := s.process.MaxPlayers; {
	case maxPlayers < 1:
		return fmt.Errorf("max_players is %d, and must be at least 1", maxPlayers)
	case maxPlayers > most:
		return fmt.Errorf("max_players is %d, which is more than the %d that the server was started with: %w", maxPlayers, most, ErrNeedsRestart)
	}
	if err := a.CheckFor(maxPlayers); err != nil {
		return err
	}
	return s.whileOpen(func() error {
		s.useSlots(maxPlayers, a)
		return nil
	})
}

// useSlots is called with the lock held.
func (s *Server) useSlots(maxPlayers int, a Admission) {
	s.session.SetSlots(maxPlayers, a)
	s.status.Slots = maxPlayers
	s.status.ReservedSlots = a.ReservedSlots
	s.status.QueueLength = a.QueueLength
}

func (p *process) reloadSlots(r *reloading) error {
	if r.next.MaxPlayers > p.MaxPlayers {
		if err := r.needsRestart("max_players"); err != nil {
			return err
		}
	}
	if r.changed("max_players", "admission") {
		r.apply(func() { p.server.useSlots(r.next.MaxPlayers, r.next.Admission) })
	}
	return nil
}

// admitCandidate asks the game's own hooks.
func (s *setup) admitCandidate(who Candidate) error {
	if s.admit != nil {
		if err := s.admit(who.Addr, who.Name); err != nil {
			return err
		}
	}
	if admit := s.source.config.AdmitPlayer; admit != nil {
		return admit(who)
	}
	return nil
}
