package moderation

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// kill reports one incident, and lets it end.
func (s *scene) kill(killer *roster.Client, cause sim.Cause, victims ...*roster.Client) {
	var events []sim.Event
	for _, c := range victims {
		events = append(events, sim.Event{Kind: sim.Killed, Actor: killer.ID, Target: c.ID, Cause: cause})
	}
	s.tick(events...)
	s.run(3 * time.Second)
}

func (s *scene) shoot(killer, victim *roster.Client, times int) {
	for range times {
		s.kill(killer, sim.ByBullet, victim)
	}
}

func (s *scene) kills(c *roster.Client) float64 {
	if r := s.teamKills.records[c.LastingID]; r != nil {
		return float64(r.halves()) / whole
	}
	return 0
}

func TestATeamKillerIsWarnedThenKickedThenBannedAcrossConnectionsAndMaps(t *testing.T) {
	s := newScene(t, nil)
	killer, mate := s.join("k", sim.TeamA), s.join("m", sim.TeamA)
	s.shoot(killer, mate, 4)
	s.want(s.heard(killer), "Warning: m is on your team. You are kicked at 4 team kills in 30 minutes.")
	s.want(s.heard(mate), "k, of your own team, has killed you. Type !forgive")
	s.want(s.kicked["k"], "")
	s.run(15 * time.Second)
	s.want(s.kicked["k"], "kicked for team killing")

	s.Begin(s.World)
	killer = s.join("k", sim.TeamA)
	s.shoot(killer, mate, 1)
	s.want(s.heard(killer), "You are banned at 7")
	s.shoot(killer, mate, 1) // one more while a kick waits
	killer = s.join("k", sim.TeamA)
	s.shoot(killer, mate, 1)
	s.leave(killer)
	s.run(15 * time.Second)
	s.want(s.actions(evidence.Sanction), "warn warn warn warn kick warn warn kick warn")
	if len(s.bans) != 1 || s.bans[0].Local || s.bans[0].For != 24*time.Hour || s.CheckHeld("account:k") == nil {
		t.Errorf("%+v", s.bans)
	}
}

func TestForgivenessAndTimeClearATeamKill(t *testing.T) {
	s := newScene(t, nil)
	killer, mate := s.join("k", sim.TeamA), s.join("m", sim.TeamA)
	s.want(s.say(killer, "!forgive"), "no team kill")
	s.shoot(killer, mate, 4)
	s.want(s.say(mate, "!forgive"), "You have forgiven k.")
	s.want(s.heard(killer), "m has forgiven you.")
	s.run(29 * time.Minute)
	if len(s.kicked) > 0 || s.kills(killer) != 3 {
		t.Errorf("%v kills, and kicked: %v", s.kills(killer), s.kicked)
	}
	s.run(time.Minute)
	if len(s.teamKills.records) > 0 {
		t.Errorf("%v kills are remembered", s.kills(killer))
	}
}

func TestOneGrenadeCountsAsTwoAtMostAndNeverKicksAlone(t *testing.T) {
	s := newScene(t, func(s *Settings) { s.TeamKillKick = 1 })
	all := s.team(sim.TeamA, "kabcd")
	s.kill(all[0], sim.ByBlast, all...)
	s.run(time.Minute)
	if s.kills(all[0]) != 2 || len(s.kicked) > 0 || s.actions(evidence.Sanction) != "warn" {
		t.Errorf("%v kills, and %s", s.kills(all[0]), s.actions(evidence.Sanction))
	}
	s.say(all[1], "!forgive")
	s.say(all[2], "!forgive")
	if s.kills(all[0]) != 1.5 {
		t.Errorf("%v kills for the two who have not forgiven", s.kills(all[0]))
	}
}

func TestWhatCountsAsATeamKill(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(s *scene, killer, victim *roster.Client)
		cause   sim.Cause
		want    float64
	}{
		"a bullet":                 {nil, sim.ByBullet, 1},
		"a vehicle":                {nil, sim.ByVehicle, 0.5},
		"the mode's order":         {nil, sim.ByCommand, 0},
		"an enemy":                 {func(_ *scene, _, v *roster.Client) { v.Team = sim.TeamB }, sim.ByBullet, 0},
		"a free-for-all":           {func(_ *scene, k, v *roster.Client) { k.Team, v.Team = sim.Solo, sim.Solo }, sim.ByBullet, 0},
		"the warm-up":              {func(s *scene, _, _ *roster.Client) { s.state.Phase = match.Warmup }, sim.ByBullet, 0},
		"the results":              {func(s *scene, _, _ *roster.Client) { s.state.Phase = match.Results }, sim.ByBullet, 0},
		"a bot":                    {func(_ *scene, _, v *roster.Client) { v.Bot = true }, sim.ByBullet, 0},
		"a grenade of one who ran": {func(s *scene, k, _ *roster.Client) { s.leave(k) }, sim.ByBlast, 1},
	} {
		s := newScene(t, nil)
		killer, victim := s.join("k", sim.TeamA), s.join("v", sim.TeamA)
		if c.arrange != nil {
			c.arrange(s, killer, victim)
		}
		s.kill(killer, c.cause, victim)
		if s.kills(killer) != c.want {
			t.Errorf("%s counts %v", name, s.kills(killer))
		}
	}
}

func TestAGrenadeThatWasThrownForTheOtherTeamIsNoTeamKill(t *testing.T) {
	for thrownFor, want := range map[sim.Team]float64{sim.TeamA: 0, sim.TeamB: 1} {
		s := newScene(t, nil)
		thrower, victim := s.join("k", thrownFor), s.join("v", sim.TeamB)
		inputs := make([]sim.Input, matchtest.Slots)
		step := func(commands ...sim.Command) {
			next, current := s.History.Push()
			s.tick(s.World.Advance(next, current, inputs, commands)...)
		}
		frame := s.History.Newest
		throw := &inputs[thrower.ID.Slot()]
		for s.World.WeaponIn(frame().Player(thrower.ID), int(throw.Slot)).Launches != "grenade" {
			throw.Slot++
		}
		for range sim.TickRate {
			step()
		}
		throw.Buttons = sim.Fire
		step()
		throw.Buttons = 0
		thrower.Team = sim.TeamB
		step(sim.Command{Kind: sim.Enlist, Player: thrower.ID, Team: thrower.Team})
		for len(frame().Entities) > 0 {
			step(sim.Command{Kind: sim.Teleport, Player: victim.ID, Feet: frame().Entities[0].Position})
		}
		if frame().Player(victim.ID).Alive() || s.kills(thrower) != want {
			t.Errorf("one of team %d counts %v, and the victim has %d health", thrownFor, s.kills(thrower), frame().Player(victim.ID).Health)
		}
	}
}

func TestDowningATeammateCountsAtOnceAndOnlyOnce(t *testing.T) {
	const strike = `extends SalientMechanic
func _after_weapons(player: SalientPlayer, _delta: float) -> void:
	if player.just_pressed(&"reload"):
		players_near(player.center, 3.0)[0].damage(200)
`
	files, err := library.With([]script.File{{Path: "strike.gd", Source: []byte(strike)}}, "downed")
	matchtest.Check(t, err)
	compiled, err := scripted.Compile(nil, files)
	matchtest.Check(t, err)
	s := newSceneOf(t, compiled.Game, nil)
	all, enemy := s.team(sim.TeamA, "kvw"), s.join("x", sim.TeamB)
	hurt := func(by, victim *roster.Client, want float64) {
		t.Helper()
		apart := geom.V(0, 0, 10*float32(victim.ID.Slot()))
		s.Step(sim.Command{Kind: sim.Teleport, Player: victim.ID, Feet: apart}, sim.Command{Kind: sim.Teleport, Player: by.ID, Feet: apart.Add(geom.V(1, 0, 0))})
		inputs := make([]sim.Input, matchtest.Slots)
		inputs[by.ID.Slot()].Buttons = sim.Reload
		next, current := s.History.Push()
		events := s.World.Advance(next, current, inputs, nil)
		s.tick(events...)
		s.run(3 * time.Second)
		s.Step(sim.Command{Kind: sim.Teleport, Player: by.ID})
		if s.kills(all[0]) != want {
			t.Fatalf("%v kills after %+v", s.kills(all[0]), events)
		}
	}
	hurt(all[0], all[1], 1)
	s.want(s.heard(all[1]), "has downed you")
	hurt(all[0], all[1], 1)
	hurt(enemy, all[2], 1)
	hurt(all[0], all[2], 1.5)
}
