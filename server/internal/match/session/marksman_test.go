//go:build cgo

package session_test

import (
	"cmp"
	"flag"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

var wantedHits = flag.Uint64("hits", 1000, "how many seen hits each shooting range waits for")

// A shootingRange measures how many seen hits the server confirms, at 80 ms and 2% loss. Each lane has a shooter of the
// first team, and down -Z from them a target of the second, who runs to and fro at random. No one is harmed.
type shootingRange struct {
	// weapon is all that players hold. rules, unless nil, makes further changes.
	weapon string
	rules  func(r *rules.Rules)
	// distancesM has each lane's length, and laneM is how far apart they are, or else 20 m.
	distancesM []float32
	laneM      float32
	// level is a flat field if nil.
	level *level.Level
	// prepare, unless nil, runs once all stand in their lanes, and before they start.
	prepare func(m *match, shooters, targets []*player)
	// dodge, unless nil, changes a target's controls each time that they change direction.
	dodge func(random *geom.Random, c *client.Controls)
	// aim, unless nil, changes a shooter's controls, which are aimed from the eye at a point near the target.
	aim func(view *client.View, point geom.Vec3, c *client.Controls)
}

// A rangeScore sums up the shooters of a shootingRange.
type rangeScore struct {
	shots, seen, confirmed uint64
	// unseen counts the server's hits on players that no shooter had predicted, and several the shots that were seen
	// to hit more than one.
	unseen, several int
}

// require fails unless a share of the seen hits was confirmed, and the server found as few that were not seen.
func (s rangeScore) require(t *testing.T, share float64) {
	t.Helper()
	t.Logf("%d shots: %d of %d seen hits were confirmed, and %d were not seen", s.shots, s.confirmed, s.seen, s.unseen)
	if float64(s.confirmed) < share*float64(s.seen) || float64(s.unseen) > 2*(1-share)*float64(s.seen) {
		t.Errorf("the two sides must agree on %v of the hits", share)
	}
}

func (r *shootingRange) changeRules(all *rules.Rules) {
	harmless(all)
	all.Interest.RangeM = 1000
	all.Weapons[rules.Index(all.Weapons, r.weapon)].EndlessAmmo = true
	all.Loadouts = []rules.Loadout{{Named: rules.Named{Name: "range"}, Weapons: []string{r.weapon}}}
	if r.rules != nil {
		r.rules(all)
	}
}

// run plays until the flag -hits is met.
func (r *shootingRange) run(t *testing.T) (score rangeScore) {
	t.Helper()
	m := newMatch(t, setup{level: cmp.Or(r.level, field(t, 20)), rules: r.changeRules})
	var shooters, targets []*player
	for range r.distancesM {
		shooters = append(shooters, m.join(typical))
		targets = append(targets, m.join(typical))
	}
	m.run(time.Second)
	homes := make([]geom.Vec3, len(targets))
	for lane, distanceM := range r.distancesM {
		x := float32(lane) * cmp.Or(r.laneM, 20)
		homes[lane] = geom.V(x, 0, -distanceM)
		m.server.Order(sim.Command{Kind: sim.Teleport, Player: shooters[lane].ID(), Feet: geom.V(x, 0, 0)})
		m.server.Order(sim.Command{Kind: sim.Teleport, Player: targets[lane].ID(), Feet: homes[lane]})
	}
	m.run(time.Second)
	if r.prepare != nil {
		r.prepare(m, shooters, targets)
	}
	for lane := range targets {
		r.runAbout(targets[lane], homes[lane], geom.Random(2*lane))
		r.shootAt(m, shooters[lane], targets[lane].ID(), geom.Random(2*lane+1))
	}

	tally := func() {
		score.shots = 0
		score.seen = 0
		score.confirmed = 0
		for _, p := range shooters {
			stats := p.Stats()
			score.shots += stats.Shots
			score.seen += stats.HitsSeen
			score.confirmed += stats.HitsConfirmed
			score.countEvents(p)
		}
		for _, p := range targets {
			p.events = p.events[:0]
		}
	}
	for end := m.now + time.Minute + time.Duration(*wantedHits)*time.Second/2; score.seen < *wantedHits; tally() {
		if m.now > end {
			t.Fatalf("too few hits: %+v", score)
		}
		m.run(time.Second)
	}
	for _, p := range shooters {
		p.hold(client.Controls{})
	}
	m.run(3 * time.Second)
	tally()
	score.unseen -= int(score.confirmed)
	return score
}

// countEvents takes a shooter's events. It counts every Hit as unseen.
func (s *rangeScore) countEvents(p *player) {
	hitsOfShot := 0
	for _, e := range p.events {
		switch {
		case e.Kind == client.Hit && e.Actor == p.ID() && e.Target.IsPlayer():
			s.unseen++
		case e.Kind == client.Shot:
			hitsOfShot = 0
		case e.Kind == client.PredictedHit:
			hitsOfShot++
			if hitsOfShot == 2 {
				s.several++
			}
		}
	}
	p.events = p.events[:0]
}

// runAbout has a target change direction every 0.15 to 0.9 s, and stay near a point.
func (r *shootingRange) runAbout(p *player, home geom.Vec3, random geom.Random) {
	var controls client.Controls
	var until time.Duration
	p.drive = func(now time.Duration) {
		if view := p.View(now); now >= until {
			until = now + time.Duration(random.Between(150, 900))*ms
			way := home.Add(geom.V(random.Between(-3, 3), 0, random.Between(-1, 1))).Sub(view.Local.Feet).Flat().Unit()
			controls = client.Controls{Yaw: geom.HalfTurn, Right: -way.X, Forward: way.Z}
			controls.Buttons = [...]sim.Buttons{0, 0, 0, 0, sim.Crouch, sim.Jump}[random.Below(6)]
			if r.dodge != nil {
				r.dodge(&random, &controls)
			}
		}
		p.SetControls(now, controls)
	}
}

// shootAt has a shooter keep firing at a target as drawn, with lead. The aim wanders, so many bullets graze.
func (r *shootingRange) shootAt(m *match, p *player, target sim.ID, random geom.Random) {
	fire := sim.Buttons(0)
	p.drive = func(now time.Duration) {
		view := p.View(now)
		var controls client.Controls
		for i := range view.Others {
			if o := &view.Others[i]; o.ID == target {
				point := m.world.FigureEye(o.Figure).Add(geom.V(random.Between(-0.25, 0.25), random.Between(-0.9, 0.1), 0))
				point, _ = sim.AimAhead(m.world.Weapon(&view.Local), view.Eye, point, o.Velocity.Flat())
				controls.Yaw, controls.Pitch = geom.Aim(point.Sub(view.Eye))
				controls.Yaw -= view.Local.RecoilYaw
				controls.Pitch -= view.Local.RecoilPitch
				fire ^= sim.Fire
				controls.Buttons = sim.Aim | fire
				if r.aim != nil {
					r.aim(view, point, &controls)
				}
			}
		}
		p.SetControls(now, controls)
	}
}
