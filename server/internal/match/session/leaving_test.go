//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/mode"
)

// hurt takes most of a player's health, with or without an attacker.
func (m *match) hurt(p *player, by sim.ID) {
	m.server.Order(sim.Command{Kind: sim.Damage, Entity: p.ID(), Player: by, Amount: 90})
	m.run(200 * ms)
}

// untilAlive runs until a player is alive, and returns how long that took.
func (m *match) untilAlive(p *player) time.Duration {
	m.t.Helper()
	from := m.now
	m.until("the player is alive", 20*time.Second, func() bool {
		body := m.frame().Player(p.ID())
		return body != nil && body.Alive()
	})
	return m.now - from
}

func TestLeavingGainsNothingOverDying(t *testing.T) {
	for name, c := range map[string]struct {
		before func(m *match, p *player)
		deaths int
	}{
		"untouched": {func(*match, *player) {}, 0},
		"hurt":      {func(m *match, p *player) { m.hurt(p, 0) }, 1},
		"short of ammunition": {func(m *match, p *player) {
			p.hold(client.Controls{Buttons: sim.Fire, Yaw: geom.QuarterTurn})
			m.run(time.Second)
		}, 1},
		"falling": {func(m *match, p *player) {
			m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(0, 90, 0)})
			m.run(time.Second)
		}, 1},
		"dead": {func(m *match, p *player) {
			m.hurt(p, 0)
			m.hurt(p, 0)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{level: field(t, 10)})
			m.join(delayed)
			p := m.join(delayed)
			m.run(time.Second)
			c.before(m, p)
			p.Leave()
			back := m.connect(delayed, returning(p))
			if took := m.untilAlive(back); took < 2750*ms || took > 3600*ms {
				t.Errorf("was alive again after %v", took)
			}
			m.requireStanding(back, sim.TeamB, c.deaths)
		})
	}
}

func TestComingBackAsAStrangerSkipsNoWait(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	socket := m.network.Listen()
	p := m.connectFrom(socket, delayed)
	m.untilAlive(p)
	m.hurt(p, 0)
	p.Leave()
	m.run(100 * ms)
	if took := m.untilAlive(m.connectFrom(socket.Sibling(), delayed)); took < 2750*ms {
		t.Errorf("was alive again after %v", took)
	}
}

func TestLeavingAFightIsTheEnemysKill(t *testing.T) {
	for name, leave := range map[string]func(m *match, p *player){
		"by a goodbye":           func(_ *match, p *player) { p.Leave() },
		"by a second connection": func(*match, *player) {},
		"by pulling the cable": func(m *match, p *player) {
			p.link.SetConditions(netsim.Conditions{Loss: 1})
			m.run(13 * time.Second)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{level: field(t, 10), maxPlayers: 2, mode: mode.Builtin()[0], settings: brief(func(s *mode.Settings) { s.LengthS = 0 })})
			enemy, p := m.join(delayed), m.join(netsim.Conditions{})
			m.run(4 * time.Second)
			m.hurt(p, enemy.ID())
			leave(m, p)
			back := m.connect(netsim.Conditions{}, returning(p))
			m.untilAlive(back)
			m.requireStanding(back, sim.TeamB, 1)
			member, _ := enemy.Member(enemy.ID())
			if scores := m.server.State().Scores; member.Kills != 1 || m.server.Roster()[0].Kills != 1 || scores != [sim.MaxTeams]int{1, 0} || m.server.Counters().Players != 2 {
				t.Errorf("the enemy is %+v, and the teams have %v", member, scores)
			}
		})
	}
}

func TestLeavingLongAfterAFightIsNoOnesKill(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	enemy, p := m.join(delayed), m.join(delayed)
	m.hurt(p, enemy.ID())
	m.run(16 * time.Second)
	p.Leave()
	m.run(time.Second)
	if len(m.server.Roster()) != 1 || m.server.Roster()[0].Kills != 0 {
		t.Errorf("%+v", m.server.Roster())
	}
}

func TestOneWhoComesBackWaitsForWarfaresWave(t *testing.T) {
	m := newMatch(t, setup{level: strip(t), mode: mode.Builtin()[1], settings: brief(func(s *mode.Settings) {
		s.LengthS = 0
		s.Own = warfareWith(40, 15, 6)
	})})
	m.join(delayed)
	p := m.join(delayed)
	m.run(4 * time.Second)
	p.Leave()
	m.untilAlive(m.connect(delayed, returning(p)))
	if age := m.frame().Age; age < 15*sim.TickRate {
		t.Errorf("spawned %d ticks into the match, before the first wave", age)
	}
}

func TestOneWhoComesBackAsAStrangerAfterTheRespawnTimeStillWaitsForTheWave(t *testing.T) {
	m := newMatch(t, setup{level: strip(t), mode: mode.Builtin()[1], settings: brief(func(s *mode.Settings) {
		s.LengthS = 0
		s.Own = warfareWith(40, 15, 6)
	})})
	m.join(delayed)
	socket := m.network.Listen()
	p := m.connectFrom(socket, delayed)
	m.run(4 * time.Second)
	m.hurt(p, 0)
	p.Leave()
	m.run(4 * time.Second)
	m.untilAlive(m.connectFrom(socket.Sibling(), delayed))
	if age := m.frame().Age; age < 15*sim.TickRate {
		t.Errorf("spawned %d ticks into the match, before the first wave", age)
	}
}

func TestWhatAPlayerBuiltCountsTowardsTheirLimitAfterTheyComeBack(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), rules: func(r *rules.Rules) {
		r.Loadouts[0].Weapons = []string{"spawn_point"}
		for i := range r.Buildables {
			r.Buildables[i].Limit = 1
		}
	}})
	p := m.join(delayed)
	build := func(yaw geom.Angle) {
		p.hold(client.Controls{Buttons: sim.Fire, Yaw: yaw})
		m.until("it is built", 3*time.Second, func() bool { return p.count(client.Built) > 0 })
		m.run(time.Second)
	}
	build(0)
	first := m.frame().Entities[0].ID
	p.Leave()
	p = m.connect(delayed, returning(p))
	m.untilAlive(p)
	build(geom.HalfTurn)
	if built := m.frame().Entities; len(built) != 1 || built[0].ID == first {
		t.Errorf("%+v", built)
	}
}
