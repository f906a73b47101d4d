package session

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/salient-net/salient/core/sim"
)

func TestThoseWhoHaveGoneLeaveOnlySoManyMessagesWaiting(t *testing.T) {
	stayer := &client{id: sim.NewID(0, 1)}
	s := Session{config: Config{Log: slog.New(slog.DiscardHandler)}, bySlot: []*client{stayer}}
	s.addLane(&lane{waiting: []Message{{From: stayer.id}}})
	for i := range maxLanes {
		s.addLane(&lane{waiting: []Message{{From: sim.NewID(1, 1), Text: fmt.Sprint(i)}}})
	}
	if lanes := s.mail.lanes; len(lanes) != maxLanes || lanes[0].waiting[0].From != stayer.id || lanes[1].waiting[0].Text != "1" {
		t.Errorf("%d lanes wait, and the first two have %v and %v", len(lanes), lanes[0].waiting, lanes[1].waiting)
	}
}

func TestAResultStopsAtItsLimitAndKeepsHalfForAccounts(t *testing.T) {
	s := Session{config: Config{Log: slog.New(slog.DiscardHandler), Tickets: AllowTickets}}
	s.history.Reset(&sim.Frame{})
	for range MaxTallies {
		s.tally(&client{standing: standing{rejoinKey: s.newSecret()}})
	}
	if count := len(s.referee.ledger.tallies); count != MaxTallies/2 {
		t.Errorf("%d with no account are counted", count)
	}
	for i := range MaxTallies {
		s.tally(&client{identity: identity{account: fmt.Sprint(i)}})
	}
	if count := len(s.referee.ledger.tallies); count != MaxTallies {
		t.Errorf("%d are counted", count)
	}
}
