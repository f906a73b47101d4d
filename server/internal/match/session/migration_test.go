//go:build cgo

package session_test

import (
	"errors"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
)

func TestANewAddressIsAdmittedByTheNameThatThePlayerChose(t *testing.T) {
	asked := 0
	onlyAnn := func(who roster.Candidate) error {
		asked++
		if who.Name != "Ann" {
			return errors.New("not on the list")
		}
		return nil
	}
	m := newMatch(t, setup{level: field(t, 10), configure: func(c *session.Config) { c.Admit = onlyAnn }})
	asAnn := func(o *dial.Options) { o.Name = "Ann" }
	m.join(delayed, asAnn)
	socket := m.network.Listen()
	second := m.connectFrom(socket, delayed, asAnn)
	m.untilAlive(second)

	socket.Rebind(true)
	m.run(2 * time.Second)
	if asked != 3 || second.State() != client.Playing {
		t.Errorf("Admit was asked %d times, and the second Ann's ending is %v", asked, second.Ending())
	}
}
