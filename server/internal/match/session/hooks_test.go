//go:build cgo

package session_test

import (
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

// Each of these tests declares a small game, and checks that its hooks are predicted with no correction.

// spawnAtStart has the server put an entity on the map in the first tick of the match.
func spawnAtStart(g *game.Game, kind game.Kind, ground geom.Vec3) {
	type Placed struct{ Done bool }
	placed := game.MatchState[Placed](g)
	g.OnMatch(game.BeforeMove, func(s *game.Step) {
		if state := placed.Of(s); !state.Done {
			state.Done = true
			kind.Spawn(s, ground, 0)
		}
	})
}

// triggerAhead is a trigger that a player of the first team walks into.
func triggerAhead(t *testing.T) *level.Level {
	block := level.Block{Center: geom.V(0, 0.25, -4), Half: geom.V(1, 0.25, 1)}
	return furnished(t, 60, level.Fixtures{Triggers: []level.Trigger{{Name: "ahead", Block: block}}})
}

// inBothModes runs a test with a settled player at 80 ms, and fails if they get a correction.
func inBothModes(t *testing.T, g *game.Game, l *level.Level, test func(t *testing.T, m *match, p *player)) {
	for name, mode := range bothModes {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{game: g, level: l})
			p := m.join(delayed, showingOthers(mode))
			m.settle(p)
			before := p.Stats().Corrections
			test(t, m, p)
			if corrections := p.Stats().Corrections - before; corrections != 0 || p.count(client.HookFailed) != 0 || m.world.Fault() != nil {
				t.Errorf("%d corrections, %d faults on the client, and on the server %v", corrections, p.count(client.HookFailed), m.world.Fault())
			}
		})
	}
}

// walkOverPad checks that a player who walks ahead is thrown up once, and is told so at once.
func walkOverPad(t *testing.T, m *match, p *player) {
	var highestM float32
	m.onTick = func(f *sim.Frame) { highestM = max(highestM, f.Player(p.ID()).Feet.Y) }
	p.hold(client.Controls{Forward: 1})
	m.run(4 * time.Second)
	if got := p.tallyOf(t, "bounced"); highestM < 1.5 || got != (eventTally{predicted: 1, confirmed: 1}) {
		t.Errorf("the player rose by %v m, and got %+v", highestM, got)
	}
}

func TestAJumpPadThatIsAnEntityIsPredicted(t *testing.T) {
	type Pad struct {
		RechargeTicks uint16 `net:"shown"`
	}
	g := game.New("pads")
	kind := g.Kind("pad", game.Traits{Prediction: game.WhenNear, Variant: game.Variant{SizeM: geom.V(1, 0.1, 1)}})
	state, bounced := game.EntityState[Pad](g, kind), g.Event("bounced")
	spawnAtStart(g, kind, geom.V(0, 0, -4))
	g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
		pad := state.Of(e)
		if pad.RechargeTicks > 0 {
			pad.RechargeTicks--
			return
		}
		for _, other := range e.Near(e.Position, 0.5, sim.Enemies) {
			e.Push(other.ID, geom.V(0, 9, 0))
			pad.RechargeTicks = sim.TickRate
			bounced.Emit(e)
		}
	})
	inBothModes(t, g, field(t, 60), walkOverPad)
}

func TestAJumpPadThatIsATriggerIsPredicted(t *testing.T) {
	g := game.New("pads")
	bounced := g.Event("bounced")
	g.OnTrigger(func(p *game.Player, contact sim.TriggerContact) {
		if contact.Entered {
			p.Push(p.ID, geom.V(0, 9, 0))
			bounced.Emit(p)
		}
	})
	inBothModes(t, g, triggerAhead(t), walkOverPad)
}

func TestAThrownEntityIsPredictedByItsOwner(t *testing.T) {
	type Ball struct{ AgeTicks uint16 }
	g := game.New("balls")
	kind := g.Kind("ball", game.Traits{
		Motion: game.Ballistic, Prediction: game.ByOwner, Variant: game.Variant{SizeM: geom.V(0.2, 0.2, 0.2), Bounce: 0.5, Slide: 0.8},
	})
	state, throw := game.EntityState[Ball](g, kind), g.Button("throw", game.OneShot)
	whistled := g.Event("whistled")
	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		if p.JustPressed(throw) {
			kind.Spawn(p, p.Eye(), p.Yaw).Velocity = p.AimDirection().Scale(20)
		}
	})
	// The first whistle comes while the ball has its provisional id. At the end it pulls its owner along.
	g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
		ball := state.Of(e)
		ball.AgeTicks++
		switch ball.AgeTicks {
		case 2, 60:
			whistled.Emit(e)
		case 150:
			e.Push(e.Owner, e.Position.Scale(0.1).Raised(4))
			e.Remove(e.ID)
		}
	})
	inBothModes(t, g, field(t, 60), func(t *testing.T, m *match, p *player) {
		onServer := map[sim.Tick]geom.Vec3{}
		m.onTick = func(f *sim.Frame) {
			if len(f.Entities) > 0 {
				onServer[f.Tick] = f.Entities[0].Position
			}
		}
		// Each view is taken as a tick falls due, so it shows the newest predicted frame.
		drawn := map[sim.Tick]geom.Vec3{}
		p.playByTick(func(_ int, view *client.View) client.Controls {
			if _, tick := p.Predicted(); len(view.Entities) > 0 {
				drawn[tick] = view.Entities[0].Position
			}
			if len(view.Entities) > 1 {
				t.Fatalf("the ball is drawn twice: %+v", view.Entities)
			}
			return client.Controls{Buttons: throw, Pitch: geom.Degrees(20)}
		})
		m.run(4 * time.Second)
		if len(drawn) != len(onServer) || len(drawn) < 140 || m.frame().Player(p.ID()).Feet.Z > -1 {
			t.Errorf("the ball was drawn for %d ticks of %d, and pulled its owner to %v", len(drawn), len(onServer), m.frame().Player(p.ID()).Feet)
		}
		for tick, position := range onServer {
			if !drawn[tick].Sub(position).Within(0.05) {
				t.Fatalf("in tick %d the ball was at %v, and drawn at %v", tick, position, drawn[tick])
			}
		}
		if got := p.tallyOf(t, "whistled"); got != (eventTally{predicted: 2, confirmed: 2}) {
			t.Errorf("the owner got %+v", got)
		}
	})
}

func TestRidingAMovingPlatformIsPredicted(t *testing.T) {
	type Platform struct {
		Ticks uint16 `net:"shown"`
	}
	const legTicks = 50
	g := game.New("platforms")
	kind := g.Kind("platform", game.Traits{
		Motion: game.Kinematic, Solid: true, Prediction: game.WhenNear, Variant: game.Variant{SizeM: geom.V(8, 0.2, 4)},
	})
	state := game.EntityState[Platform](g, kind)
	spawnAtStart(g, kind, geom.V(-1, 0, -4))
	g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
		platform := state.Of(e)
		platform.Ticks = (platform.Ticks + 1) % (2 * legTicks)
		e.Velocity.X = 2.7
		if platform.Ticks >= legTicks {
			e.Velocity.X = -2.7
		}
	})
	inBothModes(t, g, field(t, 60), func(t *testing.T, m *match, p *player) {
		path, riding := geom.EmptyBox(), 0
		m.onTick = func(f *sim.Frame) {
			if rider := f.Player(p.ID()); rider.Carrier != 0 {
				path = path.With(rider.Feet)
				riding++
			}
		}
		p.playByTick(func(tick int, _ *client.View) (c client.Controls) {
			if tick < 60 || tick > 300 { // on, and later off at the far side
				c.Forward = 1
			}
			if tick == 180 {
				c.Buttons = sim.Jump
			}
			return c
		})
		m.run(7 * time.Second)
		if carriedM := path.Max.X - path.Min.X; riding < 200 || carriedM < 2 || m.frame().Player(p.ID()).Carrier != 0 {
			t.Errorf("the player rode for %d ticks, over %v m", riding, carriedM)
		}
	})
}

func TestAFieldThatHoldsAPlayersIDIsPredicted(t *testing.T) {
	type Lock struct{ Self, Nearest sim.ID }
	g := game.New("locks")
	state, lock := game.PlayerState[Lock](g), g.Button("lock", game.OneShot)
	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		if !p.JustPressed(lock) {
			return
		}
		for _, enemy := range p.Near(p.Feet, 30, sim.Enemies) {
			*state.Of(p) = Lock{p.ID, enemy.ID}
		}
	})
	for name, mode := range bothModes {
		m := newMatch(t, setup{game: g, level: field(t, 10)})
		m.join(delayed)
		enemy := m.join(delayed)
		p := m.join(delayed, showingOthers(mode)) // in the third slot, so that no id is that of its place in a prediction
		m.settle(p)
		before, want := p.Stats().Corrections, Lock{p.ID(), enemy.ID()}
		p.hold(client.Controls{Buttons: lock})
		m.run(40 * ms)
		early := *state.Of(&p.View(m.now).Local)
		m.run(time.Second)
		if corrections := p.Stats().Corrections - before; early != want || *state.Of(m.frame().Player(p.ID())) != want || corrections != 0 {
			t.Errorf("%s: predicted %+v, want %+v, with %d corrections", name, early, want, corrections)
		}
	}
}

func TestATeleportByAHookIsPredictedAndReportedOnce(t *testing.T) {
	exit := geom.V(50, 0, 50)
	g := game.New("portals")
	g.OnTrigger(func(p *game.Player, contact sim.TriggerContact) {
		if contact.Entered {
			p.Teleport(p.ID, exit, geom.QuarterTurn)
		}
	})
	inBothModes(t, g, triggerAhead(t), func(t *testing.T, m *match, p *player) {
		p.hold(client.Controls{Forward: 1})
		m.until("the player is told", 2*time.Second, func() bool {
			if feet := p.View(m.now).Local.Feet; feet.X > 1 && feet.X < exit.X-1 {
				t.Fatalf("the player is drawn on the way, at %v", feet)
			}
			return p.count(client.Teleported) > 0
		})
		if m.frame().Player(p.ID()).Feet.X > 1 {
			t.Error("the player was told only after the server had teleported them")
		}
		m.run(time.Second)
		for _, e := range p.events {
			if e.Kind == client.Teleported && (e.From != exit || e.Yaw != geom.QuarterTurn) {
				t.Errorf("%+v", e)
			}
		}
		if p.count(client.Teleported) != 1 || p.count(client.Spawned) != 1 {
			t.Errorf("%d teleports and %d spawns were reported", p.count(client.Teleported), p.count(client.Spawned))
		}
	})
}

func TestAHookThatFailsOnTheClientIsReportedOnceAndEndsNothing(t *testing.T) {
	g := game.New("faulty")
	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		if !p.OnServer() {
			panic("out of luck")
		}
	})
	m := newMatch(t, setup{game: g, level: field(t, 20)})
	p := m.join(delayed)
	p.hold(client.Controls{Forward: 1})
	m.run(time.Second)
	m.settle(p)
	for _, e := range p.events {
		if e.Kind == client.HookFailed && !strings.Contains(e.Name, "out of luck") {
			t.Errorf("%+v", e)
		}
	}
	if count := p.count(client.HookFailed); count != 1 {
		t.Errorf("the fault was reported %d times", count)
	}
}

func TestAOneShotButtonThatIsHeldThroughAnOutageIsOnePress(t *testing.T) {
	type Counts struct{ Presses, Releases, HeldTicks uint16 }
	g := game.New("counts")
	state := game.PlayerState[Counts](g)
	tap, hold := g.Button("tap", game.OneShot), g.Button("hold", game.Held)
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		switch counts := state.Of(p); {
		case p.JustPressed(tap):
			counts.Presses++
		case p.JustReleased(tap):
			counts.Releases++
		case p.Pressed(hold):
			counts.HeldTicks++
		}
	})
	m := newMatch(t, setup{game: g, level: field(t, 20)})
	p := m.join(delayed)
	m.settle(p)
	p.hold(client.Controls{Buttons: tap | hold})
	m.run(500 * ms)
	m.dropInputs(time.Second)
	m.run(500 * ms)
	// A held button is let go after 200 ms of the outage.
	if got := *state.Of(m.frame().Player(p.ID())); got.Presses != 1 || got.Releases != 0 || got.HeldTicks < 55 || got.HeldTicks > 80 {
		t.Errorf("%+v", got)
	}
}

func TestTheViewBlendsTheGamesStateInStepWithThePose(t *testing.T) {
	type Echo struct {
		X    float32 `net:"shown"`
		Lean float32
	}
	type Clock struct {
		Ticks float32 `net:"shown"`
	}
	g := game.New("echoes")
	kind := g.Kind("drone", game.Traits{Motion: game.Kinematic, Variant: game.Variant{SizeM: geom.V(1, 1, 1)}})
	echo, droneEcho := game.PlayerState[Echo](g), game.EntityState[Echo](g, kind)
	clock := game.MatchState[Clock](g)
	lean := g.Axis("lean", "", "")
	spawnAtStart(g, kind, geom.V(0, 3, -5))
	g.OnPlayer(game.AfterMove, func(p *game.Player) { *echo.Of(p) = Echo{p.Feet.X, lean.Of(p)} })
	g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
		e.Position.X += 0.05
		droneEcho.Of(e).X = e.Position.X
	})
	g.OnMatch(game.AfterWeapons, func(s *game.Step) { clock.Of(s).Ticks = float32(s.Tick()) })

	m := newMatch(t, setup{game: g, level: field(t, 20)})
	runner, watcher := m.join(delayed), m.join(delayed)
	watcher.hold(client.Controls{Yaw: geom.HalfTurn})
	m.settle(runner)
	before := runner.Stats().Corrections
	runner.hold(client.Controls{Right: 1, Axes: [4]float32{-1, 1}})
	m.run(500 * ms)
	near := func(a, b, within float32) bool { return max(a-b, b-a) <= within }
	for range 200 {
		m.step()
		own, view := runner.View(m.now), watcher.View(m.now)
		if got := echo.Of(&own.Local); !near(got.X, own.Local.Feet.X, 0.001) || got.Lean != -1 {
			t.Fatalf("the runner has %+v at %v", got, own.Local.Feet)
		}
		if got := echo.Of(&view.Others[0].State); !near(got.X, view.Others[0].Feet.X, 0.011) || got.X < 1 || got.Lean != 0 {
			t.Fatalf("the watcher sees %+v at %v", got, view.Others[0].Feet)
		}
		if drone := &view.Entities[0]; !near(droneEcho.Of(drone).X, drone.Position.X, 0.011) {
			t.Fatalf("the drone has %+v at %v", droneEcho.Of(drone), drone.Position)
		}
		if got := clock.Of(view).Ticks; !near(got, float32(view.Tick)+view.Fraction, 0.02) {
			t.Fatalf("the match has %v at tick %d and %v", got, view.Tick, view.Fraction)
		}
	}
	if corrections := runner.Stats().Corrections - before; corrections != 0 {
		t.Errorf("%d corrections", corrections)
	}
}

func TestTheWeaponThatAPlayerIsGivenIsDrawnAndNamedInItsHits(t *testing.T) {
	g := game.New("gifts")
	take := g.Button("take", game.OneShot)
	const gift = 1
	g.OnPlayer(game.AfterWeapons, func(p *game.Player) {
		if p.JustPressed(take) {
			p.Order(sim.Command{Kind: sim.Give, Player: p.ID, Slot: 0, Variant: gift})
		}
	})
	m := newMatch(t, setup{game: g, level: field(t, 5)})
	shooter, victim := m.join(delayed), m.join(delayed)
	victim.hold(client.Controls{Yaw: geom.HalfTurn})
	shooter.hold(client.Controls{Buttons: take})
	m.run(2 * time.Second)
	weapons := victim.Rules().Weapons
	if got := victim.View(m.now).Others[0].Weapon; got.Name != weapons[gift].Name || got.Name == victim.Rules().Loadouts[0].Weapons[0] {
		t.Errorf("the victim sees a %s", got.Name)
	}
	shooter.playByTick(func(tick int, _ *client.View) client.Controls {
		return client.Controls{Buttons: sim.Fire * sim.Buttons(tick/15%2), Pitch: geom.Degrees(-6)}
	})
	m.until("the victim is killed", 10*time.Second, func() bool { return victim.count(client.Killed) == 1 })
	for _, e := range victim.events {
		if (e.Kind == client.Hit || e.Kind == client.Killed) && (e.Cause != sim.ByBullet || e.Weapon != gift+1) {
			t.Errorf("%+v", e)
		}
	}
}
