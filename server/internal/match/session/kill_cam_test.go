//go:build cgo

package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/game/library"
	binding "github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	gdscript "github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/scriptmode"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// An ambush has a victim at the origin, and their killer out of their sight behind them.
type ambush struct {
	*match
	dossier        *dossier
	victim, killer *player
	// path is where the killer was in each tick, and killedAt the tick of the kill.
	path     map[sim.Tick]sim.Player
	killedAt sim.Tick
	// frames are the kill cam's, each with copies of its lists.
	frames []client.KillCam
}

const ambushM = 70

func newAmbush(t *testing.T, s setup) *ambush {
	change := s.rules
	s.rules = func(r *rules.Rules) {
		steady(r)
		r.Weapons[0].Damage = 60
		if change != nil {
			change(r)
		}
	}
	if s.level == nil {
		s.level = walled(t, -8, geom.V(0, 0, 0), geom.V(0, 0, ambushM))
	}
	a := &ambush{match: newMatch(t, s), path: map[sim.Tick]sim.Player{}}
	a.dossier = a.openDossier()
	a.victim, a.killer = a.join(typical), a.join(typical)
	a.victim.SetKillCam(true)
	a.victim.drive = func(now time.Duration) {
		a.victim.View(now)
		if cam := a.victim.KillCam(now); cam != nil {
			frame := *cam
			frame.Others = slices.Clone(cam.Others)
			frame.Entities = slices.Clone(cam.Entities)
			frame.Events = slices.Clone(cam.Events)
			a.frames = append(a.frames, frame)
		}
	}
	a.onTick = func(f *sim.Frame) {
		a.path[f.Tick] = *f.Player(a.killer.ID())
		if dead := !f.Player(a.victim.ID()).Alive(); dead && a.killedAt == 0 {
			a.killedAt = f.Tick
		} else if !dead && a.killedAt == 0 && len(a.dossier.killCams) > 0 {
			t.Fatal("a kill cam was sent to the living")
		}
	}
	return a
}

// kill has the killer walk sideways and shoot the victim, and go on walking.
func (a *ambush) kill() {
	a.killer.playByTick(func(tick int, view *client.View) client.Controls {
		controls := client.Controls{Right: 0.5}
		controls.Yaw, controls.Pitch = geom.Aim(geom.V(0, 1.2, 0).Sub(view.Eye))
		if tick > 150 && a.killedAt == 0 {
			controls.Buttons = sim.Fire
		}
		return controls
	})
	a.until("the kill", 6*time.Second, func() bool { return a.killedAt != 0 })
}

func (a *ambush) track() []snapshot.TrackPoint {
	var data []byte
	for _, piece := range a.dossier.killCams {
		data = append(data, piece.Data...)
	}
	track, err := snapshot.DecodeTrack(a.world, a.killedAt, data)
	check(a.t, err)
	return track
}

func TestAKillCamShowsTheKillAsTheKillerSawIt(t *testing.T) {
	a := newAmbush(t, setup{})
	a.kill()
	a.run(4 * time.Second)
	if a.victim.count(client.KillCamStarted) != 1 || a.victim.count(client.KillCamEnded) != 1 || a.killer.count(client.KillCamStarted) != 0 || len(a.frames) < 140 {
		t.Fatalf("%d frames, and %+v", len(a.frames), a.victim.events)
	}
	shots, hits := 0, 0
	for i, frame := range a.frames {
		if frame.ID != a.killer.ID() || len(frame.Others) != 1 || frame.Others[0].ID != a.victim.ID() || i > 0 && frame.Progress <= a.frames[i-1].Progress {
			t.Fatalf("frame %d is %+v", i, frame)
		}
		sighted := frame.Eye.AddScaled(geom.Direction(frame.Local.Aim()), frame.Eye.Flat().Length())
		if !sighted.Sub(geom.V(0, 1.2, 0)).Within(0.15) {
			t.Fatalf("in frame %d the killer aims at %v", i, sighted)
		}
		for _, e := range frame.Events {
			if e.Kind == client.Shot && e.Actor == a.killer.ID() {
				shots++
			} else if e.Kind == client.Impact && e.Target == a.victim.ID() {
				hits++
			}
		}
	}
	first, last := a.frames[0], a.frames[len(a.frames)-1]
	if walkedM := last.Eye.Sub(first.Eye).Length(); shots != 2 || hits != 2 || !first.Others[0].Alive || last.Others[0].Alive || last.Progress < 0.98 || walkedM < 4 {
		t.Errorf("%d shots and %d hits, over %v m, from %+v to %+v", shots, hits, walkedM, first, last)
	}

	kill := func(p *player) client.Event {
		return p.events[slices.IndexFunc(p.events, func(e client.Event) bool { return e.Kind == client.Killed })]
	}
	if own, other := kill(a.killer), kill(a.victim); own.DistanceM < ambushM-1 || own.DistanceM > ambushM+2 || other.DistanceM != 0 ||
		other.Weapon != 1 || other.Cause != sim.ByBullet || other.Zone != sim.Torso {
		t.Errorf("the killer was told %+v, and the victim %+v", own, other)
	}
}

func TestAKillCamHasNothingThatIsStillHidden(t *testing.T) {
	a := newAmbush(t, setup{game: examples.Game})
	// The killer sees round the end of the wall. The victim hears one enemy through it, and knows nothing of the other.
	mate, heard := a.join(typical), a.join(typical)
	farMate, hidden := a.join(typical), a.join(typical)
	a.run(time.Second)
	place := func(p *player, x, z float32) {
		a.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(x, 0, z)})
	}
	place(a.victim, 0, 0)
	place(a.killer, 90, 30)
	place(mate, 3, -3)
	place(farMate, 0, 500)
	place(heard, -3, -10)
	place(hidden, -40, -60)
	a.run(time.Second)
	a.dossier.about = []sim.ID{hidden.ID()}
	layMine(a.match, hidden)
	a.kill()
	if len(a.killer.View(a.now).Others) < 4 {
		t.Fatalf("the killer sees only %+v", a.killer.View(a.now).Others)
	}
	place(a.killer, -120, -100)
	a.run(500 * ms)
	if a.dossier.decoder.Snapshots()[0].Player(heard.ID().Slot()) == nil {
		t.Error("the enemy behind the wall was not heard")
	}
	a.run(2 * time.Second)
	if len(a.dossier.mentions) > 0 || len(a.frames) == 0 {
		t.Fatalf("%d frames; the packets had %+v", len(a.frames), a.dossier.mentions)
	}

	track := a.track()
	if length := a.killedAt.Since(track[0].Tick); length < 117 || length > 123 {
		t.Errorf("the track has %d ticks", length)
	}
	for _, point := range track {
		truth, p := a.path[point.Tick], point.Player
		if point.Tick.Since(a.killedAt) > 0 || !p.Feet.Sub(truth.Feet).Within(0.01) || p.Yaw != truth.Yaw || point.Vehicle.ID != 0 {
			t.Fatalf("tick %d has %+v for %+v", point.Tick, p, truth)
		}
		if p.Health != 1 || p.Rounds != (sim.Player{}).Rounds || p.Words != (sim.Player{}).Words {
			t.Fatalf("the killer's own state is in %+v", p)
		}
	}
	for _, frame := range a.frames {
		var shown []sim.ID
		for _, o := range frame.Others {
			shown = append(shown, o.ID)
		}
		if !slices.Equal(shown, []sim.ID{a.victim.ID(), mate.ID()}) || len(frame.Entities) > 0 || frame.Eye.X < 80 {
			t.Fatalf("a frame shows %v, and %+v, from %v", shown, frame.Entities, frame.Eye)
		}
	}
}

func TestAKillCamHasTheKillersVehicle(t *testing.T) {
	l := furnished(t, 40, level.Fixtures{Vehicles: []level.VehicleSpawn{{Vehicle: "jeep", Ground: geom.V(0, 0, -37.5), Yaw: geom.HalfTurn}}})
	a := newAmbush(t, setup{level: l})
	a.run(time.Second)
	a.tap(a.killer, sim.Use, client.Controls{Yaw: geom.HalfTurn, Pitch: geom.Degrees(-30)})
	a.killer.hold(client.Controls{Forward: 1, Yaw: geom.HalfTurn})
	a.until("the victim is run over", 9*time.Second, func() bool { return a.killedAt != 0 })
	a.run(3 * time.Second)
	if len(a.frames) == 0 {
		t.Fatal("no kill cam")
	}
	for _, frame := range a.frames {
		if jeep := frame.Entity(frame.Local.Vehicle); len(frame.Entities) != 1 || jeep == nil || !a.world.SeatOf(jeep, 0).Sub(frame.Local.Feet).Within(0.1) {
			t.Fatalf("the killer is at %v, with %+v", frame.Local.Feet, frame.Entities)
		}
	}
}

func TestAKillCamHasATanksTurretItsShellAndTheExplosion(t *testing.T) {
	l := furnished(t, 60, level.Fixtures{Vehicles: []level.VehicleSpawn{{Vehicle: "tank", Ground: geom.V(0, 0, -63), Yaw: geom.QuarterTurn}}})
	a := newAmbush(t, setup{level: l})
	a.run(time.Second)
	a.tap(a.killer, sim.Use, client.Controls{Pitch: geom.Degrees(-20)})
	a.run(300 * ms)
	a.tap(a.killer, sim.SwitchSeat, client.Controls{})
	a.killer.playByTick(func(tick int, view *client.View) (controls client.Controls) {
		controls.Yaw, controls.Pitch = geom.Aim(geom.V(0, 1, 0).Sub(view.Muzzle.From))
		if view.Muzzle.Direction.Dot(geom.Direction(controls.Yaw, controls.Pitch)) > 0.99999 && tick%2 == 0 {
			controls.Buttons = sim.Fire
		}
		return controls
	})
	a.until("the victim is shelled", 12*time.Second, func() bool { return a.killedAt != 0 })
	a.run(3 * time.Second)
	aims := map[geom.Angle]bool{}
	shells, explosions := 0, 0
	for _, frame := range a.frames {
		yaw, _ := frame.Entity(frame.Local.Vehicle).TurretAim(0)
		aims[yaw] = true
		shells += len(frame.Entities) - 1
		explosions += len(slices.DeleteFunc(frame.Events, func(e client.Event) bool { return e.Kind != client.Exploded }))
	}
	if len(aims) < 30 || shells == 0 || explosions != 1 {
		t.Errorf("%d frames have %d aims of the turret, a shell %d times, and %d explosions", len(a.frames), len(aims), shells, explosions)
	}
}

func TestAKillCamEndsWhenSkippedOrAtARespawn(t *testing.T) {
	for name, end := range map[string]func(a *ambush){
		"skipped":   func(a *ambush) { a.victim.SkipKillCam() },
		"respawned": func(a *ambush) { a.server.Order(sim.Command{Kind: sim.Spawn, Player: a.victim.ID()}) },
		"left":      func(a *ambush) { a.victim.Leave() },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAmbush(t, setup{})
			a.kill()
			a.run(500 * ms)
			a.onTick = nil
			end(a)
			a.run(200 * ms)
			if len(a.frames) == 0 || a.victim.count(client.KillCamEnded) != 1 || a.victim.KillCam(a.now) != nil {
				t.Errorf("%d frames, and %+v", len(a.frames), a.victim.events)
			}
		})
	}
}

func TestTheLongestKillCamStaysWithinTheLowestBudget(t *testing.T) {
	a := newAmbush(t, setup{
		rules: func(r *rules.Rules) {
			r.Match.KillCamS = 10
			r.Match.RespawnS = 20
		},
		configure: func(c *session.Config) { c.DownKbps = budget.MinKbps },
	})
	a.killer.fidget(1)
	a.run(8 * time.Second)
	a.server.Order(sim.Command{Kind: sim.Damage, Entity: a.victim.ID(), Amount: 1})
	a.killer.hold(client.Controls{})
	a.run(time.Second)
	a.kill()
	gauge := a.gauge(a.victim)
	a.until("it plays", 4*time.Second, func() bool { return len(a.frames) > 0 })
	if kbps, hz := gauge(); kbps > 1.25*budget.MinKbps || hz < 17 || len(a.track()) < 200 || len(a.dossier.killCams) < 5 {
		t.Errorf("%d points came in %d pieces, at %.0f kbps and %.0f snapshots a second", len(a.track()), len(a.dossier.killCams), kbps, hz)
	}
}

type killCamJudge func(usual bool) bool

func (killCamJudge) Tick(*mode.Match) {}

func (j killCamJudge) ApproveKillCam(_ *mode.Match, _ *sim.Event, usual bool) bool { return j(usual) }

// modeInScript returns a setup whose mode has some lines of GDScript. Anything that it reports fails the test.
func modeInScript(t *testing.T, lines ...string) setup {
	g, err := binding.Compile(nil, []gdscript.File{gd("test.gd", append([]string{"extends SalientMode"}, lines...)...)})
	check(t, err)
	kinds, err := scriptmode.Kinds(g, scriptmode.Options{Report: func(r binding.Report) { t.Error(r) }})
	check(t, err)
	return setup{game: g.Game, mode: kinds[0], settings: brief(func(s *mode.Settings) { s.WarmupS = 0 })}
}

func TestTheRulesAndTheModeDecideWhichDeathsHaveAKillCam(t *testing.T) {
	inGo := func(judge killCamJudge) setup {
		return setup{mode: kindOf(judge), settings: brief(func(s *mode.Settings) { s.WarmupS = 0 })}
	}
	const hook = "func _on_kill_cam(victim: SalientPlayer, killer: SalientPlayer, usual: bool) -> bool:"
	for name, c := range map[string]struct {
		setup            setup
		fromAfar, isSent bool
	}{
		"off in the rules":        {setup: setup{rules: func(r *rules.Rules) { r.Match.KillCamS = 0 }}},
		"too short a wait":        {setup: setup{rules: func(r *rules.Rules) { r.Match.RespawnS = 1 }}},
		"not the killer's shot":   {fromAfar: true},
		"refused in Go":           {setup: inGo(func(bool) bool { return false })},
		"asked for in Go":         {setup: inGo(func(usual bool) bool { return !usual }), fromAfar: true, isSent: true},
		"refused by a script":     {setup: modeInScript(t, hook, "\treturn not usual")},
		"approved by a script":    {setup: modeInScript(t, hook, "\treturn usual and victim.team == 1 and killer.team == 2"), isSent: true},
		"a script without a hook": {setup: modeInScript(t), isSent: true},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAmbush(t, c.setup)
			a.run(time.Second)
			a.killedAt = 0
			if c.fromAfar {
				a.server.Order(sim.Command{Kind: sim.Damage, Entity: a.victim.ID(), Player: a.killer.ID(), Team: sim.TeamB, Amount: 999})
			} else {
				a.kill()
			}
			a.run(time.Second)
			if a.victim.count(client.Killed) != 1 || (len(a.dossier.killCams) > 0) != c.isSent || (len(a.frames) > 0) != c.isSent {
				t.Errorf("%d messages of the kind %v, and %+v", len(a.dossier.killCams), schema.KindKillCam, a.victim.events)
			}
		})
	}
}

func TestAKillCamDoesNotShowWhereAKillerHasSpawnedWhileTheirShotFlew(t *testing.T) {
	for name, slow := range map[string]func(r *rules.Rules){
		"a round": func(r *rules.Rules) {
			r.Weapons[0].MuzzleSpeedMps = 20
			r.Weapons[0].DropMps2 = 0
			r.Weapons[0].RangeM = 100
			r.Weapons[0].Damage = 500
		},
		"a rocket": func(r *rules.Rules) {
			r.Weapons[0].Launches = "rocket"
			rocket := &r.Projectiles[rules.Index(r.Projectiles, "rocket")]
			rocket.SpeedMps = 20
			rocket.GravityFactor = 0
		},
	} {
		for _, spawns := range []bool{false, true} {
			a := newAmbush(t, setup{rules: slow})
			a.run(time.Second)
			a.killedAt = 0
			a.killer.playByTick(func(tick int, view *client.View) (controls client.Controls) {
				controls.Yaw, controls.Pitch = geom.Aim(geom.V(0, 1.2, 0).Sub(view.Eye))
				if tick == 5 {
					controls.Buttons = sim.Fire
				}
				return controls
			})
			a.run(time.Second / 2)
			if spawns {
				a.server.Order(sim.Command{Kind: sim.Spawn, Player: a.killer.ID(), Feet: geom.V(20, 0, ambushM)})
			}
			a.run(4 * time.Second)
			if a.victim.count(client.Killed) != 1 || (len(a.dossier.killCams) == 0) != spawns {
				t.Errorf("%s, with a spawn %v: %d pieces of a kill cam, and %+v", name, spawns, len(a.dossier.killCams), a.victim.events)
			}
		}
	}
}

func TestOneWhoBleedsOutIsShownTheHitThatDownedThem(t *testing.T) {
	files, err := library.With(nil, "downed")
	check(t, err)
	g, err := binding.Compile(nil, files)
	check(t, err)
	short, err := rules.Parse("", []byte("version = 2\n[game.downed]\nbleed_out_time = 8"))
	check(t, err)
	a := newAmbush(t, setup{game: g.Game, rules: func(r *rules.Rules) { r.Game = short.Game }})
	aid := library.AidOf(a.world.Declaration())
	var downedAt sim.Tick
	a.killer.playByTick(func(tick int, view *client.View) client.Controls {
		controls := client.Controls{Right: 0.5}
		controls.Yaw, controls.Pitch = geom.Aim(geom.V(0, 1.2, 0).Sub(view.Eye))
		if tick == 150 || tick == 170 {
			controls.Buttons = sim.Fire
		}
		return controls
	})
	a.until("the downing", 6*time.Second, func() bool {
		victim, tick := a.victim.Confirmed()
		downedAt = tick
		return aid.IsDowned(&victim)
	})
	a.run(12 * time.Second)
	if a.victim.count(client.KillCamEnded) != 1 || len(a.frames) < 140 {
		t.Fatalf("%d frames, and %+v", len(a.frames), a.victim.events)
	}
	first, last := a.frames[0], a.frames[len(a.frames)-1]
	if aid.IsDowned(&first.Others[0].State) || !aid.IsDowned(&last.Others[0].State) || !last.Local.Feet.Sub(a.path[downedAt].Feet).Within(0.3) {
		t.Errorf("it went from %+v to %+v, and the killer fired from %v", first, last, a.path[downedAt].Feet)
	}
}
