//go:build cgo && unix

package endtoend

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/match"
)

func TestEachBadTicketIsRefusedWithItsOwnReason(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	here := s.startServer("--match-length-s=0")
	there := s.startServer("--match-length-s=0")
	refused := func(p lobby.Placement, want client.Reason) {
		t.Helper()
		ending := s.connect(p).until("the server has answered", func(c *client.Session) bool { return c.State() == client.Playing })
		t.Log(ending)
		if ending == nil || ending.Reason != want {
			t.Errorf("the reason is not %d", want)
		}
	}

	// To wait less than a minute, the seat is given a second to live. The lobby signs its ticket on each fetch.
	owner, _ := s.seat(there)
	var brief lobby.Status
	until(t, "a brief ticket is fetched", func() bool {
		s.database.run(t, `UPDATE seats SET expires_ms = $1`, time.Now().Add(time.Second).UnixMilli())
		var err error
		brief, err = owner.Status(t.Context())
		check(t, err)
		return brief.Placement != nil
	})

	_, good := s.seat(here)
	missing := good
	altered := good
	misplaced := good
	missing.Ticket = ""
	refused(missing, client.TicketMissing)
	text, middle := []byte(good.Ticket), len(good.Ticket)/2
	text[middle] = 'A'
	if string(text) == good.Ticket {
		text[middle] = 'B'
	}
	altered.Ticket = string(text)
	refused(altered, client.TicketInvalid)
	misplaced.Address = brief.Placement.Address
	misplaced.Key = brief.Placement.Key
	refused(misplaced, client.TicketWrongServer)

	holder := s.connect(good)
	holder.sees(match.Playing)
	refused(good, client.TicketUsed)
	holder.sees(match.Playing)

	// The lobby frees a seat only once the server reports that its ticket has expired.
	until(t, "the brief seat is free", func() bool {
		return s.database.count(t, `SELECT count(*) FROM seats WHERE server_id = $1`, there.id) == 0
	})
	refused(*brief.Placement, client.TicketExpired)
}

func TestATicketIsShownOnlyToTheServerWhoseKeyItNames(t *testing.T) {
	t.Parallel()
	s := newSite(t, sqlite)
	_, placement := s.seat(s.startServer("--match-length-s=0"))
	placement.Key = ""
	// The impostor has its own key and no lobby, so it would accept any ticket.
	impostor := start(t, "salient-server", "--listen=127.0.0.1:0", "--map=courtyard", "--admin=off")
	misled := placement
	misled.Address = impostor.log.await(t, `listening address=(\S+) `)
	ending := s.connect(misled).until("the server has answered", func(c *client.Session) bool { return c.State() == client.Playing })
	if ending == nil || ending.Reason != client.TicketWrongServer {
		t.Errorf("at another server: %v", ending)
	}
	s.connect(placement).sees(match.Playing)
}
