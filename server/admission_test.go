//go:build cgo

package server

import (
	"errors"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
)

// knock connects a newcomer, and returns once they play, wait or have been refused.
func (l *liveServer) knock(password string) *dial.Conn {
	l.t.Helper()
	conn, err := dial.Open(l.t.Context(), l.Addr().String(), dial.Options{Name: "newcomer", Password: password})
	l.check(err)
	l.t.Cleanup(func() { conn.Close() })
	l.until("the server has answered", func() bool {
		conn.Step(time.Since(l.began))
		place, _ := conn.Session().QueuePlace()
		return place > 0 || conn.Session().State() >= client.Playing
	})
	return conn
}

func (l *liveServer) refuses(password string, reason client.Reason) {
	l.t.Helper()
	if ending := l.knock(password).Session().Ending(); ending == nil || ending.Reason != reason {
		l.t.Fatalf("got %+v, want reason %d", ending, reason)
	}
}

func TestThePasswordAndTheSlotsChangeWhileAPlayerStays(t *testing.T) {
	s := startLive(t, "map = 'a.smap'\nmax_players = 3")
	s.mustReload("map = 'a.smap'\nmax_players = 2\npassword = 'one'\n[admission]\nreserved_slots = 1\nqueue_length = 1", false,
		"password", "max_players", "admission.queue_length")
	s.refuses("", client.BadPassword)
	waiter := s.knock("one")
	s.refuses("one", client.ServerFull)
	identity := waiter.ReconnectOptions().Key.Identity()
	if status, queue := s.Status(), s.Queue(); !status.Locked || status.Slots != 2 || status.Queued != 1 || queue[0].LastingID != identity {
		t.Fatalf("the status is %+v, and the queue %+v", status, queue)
	}

	s.mustReload("map = 'a.smap'\nmax_players = 4\npassword = 'one'\n[admission]\nreserved_slots = 1\nqueue_length = 1", false, "restart")
	if _, err := s.reloadWith("map = 'a.smap'\nmax_players = 2\n[admission]\nreserved_slots = 3"); err == nil {
		t.Error("more slots are reserved than there are")
	}
	tooMany, tooLong := s.SetSlots(4, Admission{}), s.SetSlots(3, Admission{QueueLength: 129})
	if slots, admission := s.Slots(); !errors.Is(tooMany, ErrNeedsRestart) || tooLong == nil || slots != 2 || admission.QueueLength != 1 {
		t.Fatalf("there are %d slots and %+v, after %v and %v", slots, admission, tooMany, tooLong)
	}

	s.check(s.SetPassword("two"))
	s.check(s.SetSlots(3, Admission{QueueLength: 1}))
	s.until("the waiter is in", func() bool {
		waiter.Step(time.Since(s.began))
		return waiter.Session().State() == client.Playing
	})
	s.refuses("one", client.BadPassword)
	s.check(s.SetPassword(""))
	if s.knock("").Session().State() != client.Playing || s.Status().Locked {
		t.Error("the password is still asked for")
	}
}

func TestAGameAdmitsPlayersByTheirIdentity(t *testing.T) {
	invited := dial.NewKey()
	s, err := Start(Config{Listen: "127.0.0.1:0", Map: "courtyard", AdmitPlayer: func(who Candidate) error {
		if who.LastingID != invited.Identity() {
			return errors.New("by invitation only")
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for key, want := range map[client.Key]client.State{invited: client.Playing, {}: client.Closed} {
		conn, err := dial.Open(t.Context(), s.Addr().String(), dial.Options{Name: "Ann", Key: key})
		if err != nil {
			t.Fatal(err)
		}
		for began := time.Now(); conn.Session().State() < client.Playing; time.Sleep(2 * time.Millisecond) {
			conn.Step(time.Since(began))
		}
		if got := conn.Session().State(); got != want {
			t.Errorf("%q is in the state %d; ending: %v", key, got, conn.Session().Ending())
		}
		conn.Close()
	}
}
