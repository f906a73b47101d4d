//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/session"
)

// These tests check that nothing starves on the lowest bandwidth budget.

func TestANewcomerIsShownWhileACrowdOfEntitiesIsOnItsWay(t *testing.T) {
	for _, rides := range []bool{false, true} {
		m := newMatch(t, setup{level: field(t, 20), configure: func(c *session.Config) { c.DownKbps = budget.MinKbps }})
		p := m.join(netsim.Conditions{Latency: 250 * ms})
		const crowd = 300
		for i := range crowd {
			m.server.Order(sim.Command{Kind: sim.Place, What: sim.Buildable, Team: sim.TeamA, Feet: geom.V(float32(5+i%10*3), 0, float32(i/10))})
		}
		m.run(2 * time.Second)
		newcomer := m.join(delayed)
		if rides {
			m.server.Order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(1.8, 0, -20)})
			m.run(200 * ms)
			newcomer.hold(client.Controls{Buttons: sim.Use, Yaw: 3 * geom.QuarterTurn})
		}
		m.run(900 * ms)
		view := p.View(m.now)
		if len(view.Others) != 1 || (view.Others[0].Vehicle != 0) != rides || len(view.Entities) == 0 || len(view.Entities) >= crowd {
			t.Errorf("beside %d of the %d entities, the players are %+v", len(view.Entities), crowd, view.Others)
		}
	}
}

func TestABlobArrivesOnTheLowestBudget(t *testing.T) {
	configure := func(c *session.Config) {
		c.DownKbps = budget.MinKbps
		c.FillBots = 16
		c.Blobs = map[string][]byte{"file": noise(2000)}
	}
	withBackgroundJobs(t, setup{level: field(t, 200), configure: configure}, func(t *testing.T, m *match) {
		p := m.join(delayed)
		p.playAsBot(1)
		m.run(time.Second)
		check(t, p.Fetch("file"))
		m.until("the blob is there", 3*time.Second, func() bool { return p.Blobs()[0].State == client.BlobFetched })
	})
}
