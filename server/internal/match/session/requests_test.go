//go:build cgo

package session_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// refusals returns the reasons that a player has been given since the last call.
func (p *player) refusals() string {
	var reasons []string
	for _, message := range p.Messages() {
		var refusal state.Refusal
		if message.Name == state.RefusedMessage && json.Unmarshal(message.Data, &refusal) == nil {
			reasons = append(reasons, string(refusal.Request)+": "+refusal.Reason)
		}
	}
	return strings.Join(reasons, "; ")
}

func (m *match) askTeam(p *player, team sim.Team, wantRefusal string) {
	m.t.Helper()
	check(m.t, p.RequestTeam(team))
	m.run(600 * ms)
	if got := p.refusals(); !strings.Contains(got, wantRefusal) || wantRefusal == "" && got != "" {
		m.t.Fatalf("asked for team %d, and was told %q; want %q", team, got, wantRefusal)
	}
}

// killAndWait returns where a player comes back, and after how long.
func (m *match) killAndWait(p *player) (feet geom.Vec3, waited time.Duration) {
	m.t.Helper()
	m.server.Order(sim.Command{Kind: sim.Damage, Entity: p.ID(), Amount: 1000})
	start := m.now
	m.run(50 * ms)
	m.until("they are back", 20*time.Second, func() bool { return m.frame().Player(p.ID()).Alive() })
	feet = m.frame().Player(p.ID()).Feet
	waited = m.now - start
	m.run(300 * ms)
	return feet, waited
}

func TestAChangeOfTeamKeepsTheBalanceAndSavesNoOneFromDeath(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 200), mode: mode.Builtin()[0], settings: withTeams(3)})
	a := m.join(delayed, func(o *dial.Options) { o.Team = 3 })
	b := m.join(delayed)
	c, d := m.join(delayed), m.join(delayed)
	m.run(6 * time.Second)
	if got := []sim.Team{m.teamOf(a), m.teamOf(b), m.teamOf(c), m.teamOf(d)}; !slices.Equal(got, []sim.Team{3, 1, 2, 1}) {
		t.Fatalf("the teams are %v", got)
	}
	m.askTeam(c, 4, "team: this match has 3 teams")
	m.askTeam(c, 1, "uneven")

	m.server.Order(sim.Command{Kind: sim.Damage, Entity: b.ID(), Player: c.ID(), Amount: 10})
	m.askTeam(b, 2, "")
	if m.teamOf(b) != 1 || !m.frame().Player(b.ID()).Alive() {
		t.Fatal("one who is under fire has left the fight")
	}
	_, waited := m.killAndWait(b)
	own, _ := b.Member(b.ID())
	if own.Team != 2 || own.Deaths != 1 || waited.Seconds() < float64(m.world.Rules().Match.RespawnS) {
		t.Errorf("after %v they are %+v", waited, own)
	}
	m.askTeam(b, 1, "again in")
	m.checkScoreboards()
}

func TestABotMakesRoomInATeam(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 800), mode: mode.Builtin()[0], settings: brief(), configure: func(c *session.Config) { c.FillBots = 4 }})
	p := m.join(delayed)
	m.run(3 * time.Second)
	m.askTeam(p, sim.TeamB, "")
	if sizes := m.sizes(); m.teamOf(p) != sim.TeamB || sizes[sim.TeamA] != 2 || sizes[sim.TeamB] != 2 {
		t.Errorf("the newcomer is in team %d, and the sizes are %v", m.teamOf(p), sizes)
	}
}

type onlyToB struct{ script }

func (onlyToB) ApproveTeam(_ *mode.Match, _ *mode.Player, team sim.Team, _ error) error {
	if team != sim.TeamB {
		return errors.New("there is no way back")
	}
	return nil
}

func kindOf(m mode.Mode) mode.Kind {
	return mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return m, nil }}
}

func TestAModeOverrulesTheBalance(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 200), mode: kindOf(onlyToB{func(*mode.Match) {}}), settings: brief()})
	a, b := m.join(delayed), m.join(delayed)
	m.askTeam(b, sim.TeamA, "team: there is no way back")
	m.askTeam(a, sim.TeamB, "")
	m.run(6 * time.Second)
	if m.teamOf(a) != sim.TeamB || !m.frame().Player(a.ID()).Alive() {
		t.Errorf("they are %+v", m.frame().Player(a.ID()))
	}
}

func TestAPlayerChoosesAmongTheSpawnsOnOffer(t *testing.T) {
	tower := geom.V(100, 0, 0)
	l, err := field(t, 200).WithSpawns([]level.Spawn{
		{Team: 1, Name: "gate"}, {Team: 1, Name: "tower", Feet: tower}, {Team: 2, Name: "camp", Feet: geom.V(0, 0, -200)},
	})
	check(t, err)
	m := newMatch(t, setup{level: l, rules: func(r *rules.Rules) { r.Match.RespawnS = 1 }})
	p := m.join(delayed, func(o *dial.Options) { o.Spawn = "tower" })
	enemy := m.join(delayed)
	if feet := m.frame().Player(p.ID()).Feet; feet.Sub(tower).Length() > 1 {
		t.Errorf("the first life began at %v", feet)
	}
	check(t, p.RequestSpawn(client.SpawnRequest{Name: "camp"}))
	m.run(time.Second)
	if got := p.refusals(); got != "spawn: that spawn is not on offer" {
		t.Errorf("for the enemy's spawn they were told %q", got)
	}

	variant := slices.IndexFunc(m.world.Rules().Buildables, func(b rules.Buildable) bool { return b.Spawns })
	for i, team := range []sim.Team{sim.TeamA, sim.TeamA, sim.TeamB} {
		m.server.Order(sim.Command{Kind: sim.Place, What: sim.Buildable, Variant: uint8(variant), Team: team, Feet: geom.V(-100*float32(i+1), 0, 0)})
	}
	if feet, _ := m.killAndWait(p); feet.Sub(tower).Length() > 1 {
		t.Errorf("their choice did not come before a built spawn point: %v", feet)
	}
	offers := p.SpawnOffers()
	if len(offers) != 4 || offers[0].Name != "gate" || offers[1].At != tower || offers[3].Near == 0 {
		t.Fatalf("on offer are %+v", offers)
	}
	built := offers[3]
	check(t, p.RequestSpawn(client.SpawnRequest(built.SpawnChoice)))
	for range 3 {
		if feet, _ := m.killAndWait(p); feet.Sub(built.At).Length() > 5 {
			t.Errorf("they chose %v, and got %v", built.At, feet)
		}
	}

	check(t, m.server.Teleport(enemy.ID(), built.At.Add(geom.V(5, 0, 0))))
	feet, _ := m.killAndWait(p)
	if got := p.refusals(); feet.Sub(built.At).Length() < 50 || !p.SpawnOffers()[3].Blocked || got != "spawn: your spawn is blocked" {
		t.Errorf("with an enemy there they got %v, and were told %q", feet, got)
	}
	m.server.Order(sim.Command{Kind: sim.Remove, Entity: built.Near})
	m.killAndWait(p)
	m.killAndWait(p)
	if got := p.refusals(); len(p.SpawnOffers()) != 3 || got != "spawn: your spawn is no longer on offer" {
		t.Errorf("once it was gone they were told %q, with %+v", got, p.SpawnOffers())
	}
}

func TestInWarfareAPlayerChoosesASectorAndStillWaitsForTheWave(t *testing.T) {
	const waveS = 6
	m := newMatch(t, setup{level: courtyard(t), mode: mode.Builtin()[1], settings: brief(func(s *mode.Settings) { s.Own = warfareWith(40, waveS, 6) })})
	p, _ := m.join(delayed), m.join(delayed)
	m.run(3 * time.Second)
	m.killAndWait(p)
	offers := p.SpawnOffers()
	if len(offers) != 2 || len(p.Goals()) != 1 {
		t.Fatalf("on offer are %+v, and the goals are %+v", offers, p.Goals())
	}
	for _, offer := range offers {
		check(t, p.RequestSpawn(client.SpawnRequest(offer.SpawnChoice)))
		feet, waited := m.killAndWait(p)
		if off := feet.Sub(offer.At); max(off.X, -off.X) > 6 || max(off.Z, -off.Z) > 12 || waited < (waveS-1)*time.Second {
			t.Errorf("they chose %+v, and got %v after %v", offer, feet, waited)
		}
	}
}
