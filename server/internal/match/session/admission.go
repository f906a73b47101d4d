package session

import "github.com/salient-net/salient/server/internal/match/admission"

// SetPassword is as in admission.Controller.
func (s *Session) SetPassword(p admission.Password) { s.admission.SetPassword(p) }

// SetSlots is as in admission.Controller.
func (s *Session) SetSlots(maxPlayers int, settings admission.Settings) {
	s.admission.SetSlots(maxPlayers, settings)
}

// Queue returns those who wait for a seat, in order.
func (s *Session) Queue() []admission.Waiting { return s.admission.Queue() }

// Queued counts those who wait for a seat.
func (s *Session) Queued() int { return s.admission.Queued() }

// seatWaiting gives the free seats to those at the front of the queue.
func (l *lifecycle) seatWaiting() {
	for c, verdict := l.admission.NextToSeat(); c != nil; c, verdict = l.admission.NextToSeat() {
		l.carryOut(l.tickAt, c, verdict)
	}
}
