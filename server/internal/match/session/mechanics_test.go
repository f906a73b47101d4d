//go:build cgo

package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/game/examples/melee"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// These tests play the example game's mechanics through real sessions.

var bothModes = map[string]client.Mode{"interpolated": client.Interpolated, "predicted": client.Predicted}

func showingOthers(mode client.Mode) func(*dial.Options) {
	return func(o *dial.Options) { o.Others = mode }
}

func (m *match) buttonNamed(name string) sim.Buttons {
	m.t.Helper()
	at := slices.IndexFunc(m.world.Declaration().Buttons, func(b decl.Button) bool { return b.Name == name })
	if at < 0 {
		m.t.Fatalf("the game has no button %q", name)
	}
	return 1 << (decl.FirstButtonBit + at)
}

// playByTick has a player draw and then set the controls that a function gives for each tick, counted from zero.
func (p *player) playByTick(controls func(tick int, view *client.View) client.Controls) {
	tick := 0
	p.drive = func(now time.Duration) {
		p.SetControls(now, controls(tick, p.View(now)))
		tick++
	}
}

// An eventTally counts what a client was given of one of the game's events.
type eventTally struct{ predicted, confirmed, cancelled, fromServer int }

// tallyOf also checks that each predicted event has had exactly one verdict.
func (p *player) tallyOf(t testing.TB, name string) (tally eventTally) {
	t.Helper()
	awaiting := map[uint32]bool{}
	for _, e := range p.events {
		switch {
		case e.Declared == nil || e.Declared.Name != name:
		case e.Kind == client.GameEvent && e.Effect == 0:
			tally.fromServer++
		case e.Kind == client.GameEvent:
			tally.predicted++
			awaiting[e.Effect] = true
		case !awaiting[e.Effect] || e.Of != client.GameEvent:
			t.Errorf("a verdict on nothing: %+v", e)
		case e.Kind == client.Confirmed:
			tally.confirmed++
			delete(awaiting, e.Effect)
		default:
			tally.cancelled++
			delete(awaiting, e.Effect)
		}
	}
	if len(awaiting) > 0 {
		t.Errorf("%d of the events %q have had no verdict", len(awaiting), name)
	}
	return tally
}

// countDashes returns a count of a player's dashes on the server, which goes on rising.
func (m *match) countDashes(p *player) *int {
	cooldown := m.world.Declaration().Player.Field("dash.cooldown_ticks")
	count, last := new(int), int64(0)
	m.onTick = func(f *sim.Frame) {
		now := cooldown.Int(f.Player(p.ID()).Words[:], 0)
		if now > last {
			*count++
		}
		last = now
	}
	return count
}

// dropInputs loses every message of inputs for a while.
func (m *match) dropInputs(d time.Duration) {
	m.inbound = func(_ transport.Event, message wire.Message) bool {
		_, isInputs := message.(*wire.Inputs)
		return !isInputs
	}
	m.run(d)
	m.inbound = nil
}

func TestAClientOfAnotherGameIsRefusedAndToldOfBoth(t *testing.T) {
	newer := examples.Game.Extend("examples")
	newer.SetVersion(2)
	larger := examples.Game.Extend("examples")
	larger.Button("taunt", game.OneShot)
	m := newMatch(t, setup{game: examples.Game, level: field(t, 20)})
	for advice, g := range map[string]*game.Game{"join a server of": nil, "update the server": newer, "build both from the same source": larger} {
		p := m.connect(delayed, func(o *dial.Options) { o.Game = g })
		m.until("the client is refused", 2*time.Second, func() bool { return p.State() == client.Closed })
		ending := p.Ending()
		own := fmt.Sprintf("this client has %q (version %d", g.Name(), g.Declaration().Version)
		for _, want := range []string{`the server runs the game "examples" (version 0`, own, advice} {
			if ending.Reason != client.WrongGame || !strings.Contains(ending.Text, want) {
				t.Errorf("%+v lacks %q", ending, want)
			}
		}
	}
	m.join(delayed)
}

func TestADashCausesNoCorrectionAndEachClientGetsItsEventOnce(t *testing.T) {
	const dashes, apartTicks = 8, 130
	for linkName, link := range map[string]netsim.Conditions{"80 ms": delayed, "80 ms and 2% loss": typical} {
		for modeName, mode := range bothModes {
			t.Run(linkName+", "+modeName, func(t *testing.T) {
				m := newMatch(t, setup{game: examples.Game, level: field(t, 30)})
				dasher, watcher := m.join(link, showingOthers(mode)), m.join(link, showingOthers(mode))
				watcher.hold(client.Controls{Yaw: geom.HalfTurn})
				m.settle(dasher)
				before := dasher.Stats().Corrections
				onServer, button := m.countDashes(dasher), m.buttonNamed("dash")
				dasher.playByTick(func(tick int, _ *client.View) client.Controls {
					c := client.Controls{Yaw: geom.QuarterTurn + geom.Angle(tick/apartTicks)*geom.HalfTurn, Forward: 0.3}
					if tick%apartTicks == 10 && tick < dashes*apartTicks {
						c.Buttons = button
					}
					return c
				})
				m.run(sim.Duration(dashes * apartTicks))

				if corrections := dasher.Stats().Corrections - before; *onServer != dashes || corrections != 0 {
					t.Errorf("%d dashes on the server, and %d corrections", *onServer, corrections)
				}
				if got := dasher.tallyOf(t, "dashed"); got != (eventTally{predicted: dashes, confirmed: dashes}) {
					t.Errorf("the dasher got %+v", got)
				}
				if got := watcher.tallyOf(t, "dashed"); got != (eventTally{fromServer: dashes}) {
					t.Errorf("the watcher got %+v", got)
				}
			})
		}
	}
}

func TestADashWhoseInputsAreLostIsStillShownOnce(t *testing.T) {
	for name, c := range map[string]struct {
		heldTicks int
		outage    time.Duration
		want      eventTally
	}{
		"a key that is held comes late":        {heldTicks: 40, outage: 150 * ms, want: eventTally{predicted: 1, confirmed: 1}},
		"and is held through a long outage":    {heldTicks: 60, outage: 500 * ms, want: eventTally{predicted: 1, confirmed: 1}},
		"a tap is lost, and never made up for": {heldTicks: 1, outage: 300 * ms, want: eventTally{predicted: 1, cancelled: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{game: examples.Game, level: field(t, 30)})
			dasher := m.join(delayed)
			m.settle(dasher)
			onServer, button := m.countDashes(dasher), m.buttonNamed("dash")
			dasher.playByTick(func(tick int, _ *client.View) (controls client.Controls) {
				if tick < c.heldTicks {
					controls.Buttons = button
				}
				return controls
			})
			m.dropInputs(c.outage)
			m.run(2 * time.Second)
			if got := dasher.tallyOf(t, "dashed"); got != c.want || *onServer != c.want.confirmed || dasher.Stats().Rollbacks == 0 {
				t.Errorf("the dasher got %+v, of %d dashes on the server and after %d rollbacks", got, *onServer, dasher.Stats().Rollbacks)
			}
		})
	}
}

func TestTheEventOfAnotherPlayerComesWhenItIsDrawn(t *testing.T) {
	m := newMatch(t, setup{game: examples.Game, level: field(t, 30)})
	dasher, watcher := m.join(delayed), m.join(delayed)
	watcher.hold(client.Controls{Yaw: geom.HalfTurn})
	m.settle(dasher)
	onServer := m.countDashes(dasher)
	dasher.hold(client.Controls{Buttons: m.buttonNamed("dash")})
	m.until("the server has dashed", time.Second, func() bool { return *onServer == 1 })
	dashedAt := m.frame().Tick
	m.until("the watcher has the event", time.Second, func() bool { return watcher.count(client.GameEvent) == 1 })
	e := watcher.events[len(watcher.events)-1]
	if late := watcher.View(m.now).Tick.Since(dashedAt); late < 0 || late > 1 || e.Actor != dasher.ID() || e.Team != sim.TeamA {
		t.Errorf("%+v came when the view was %d ticks past it", e, late)
	}
}

// A brawl is what came of an attacker's blows at someone who ran to and fro in front of them.
type brawl struct {
	swings int
	// seen counts the blows that were predicted to hit, hits the server's Hit events, and exact the blows that the server
	// confirmed with the very point that was predicted.
	seen, hits, exact int
	// undrawn counts the predicted hits that did not touch the target where the last view had them.
	undrawn int
	eventTally
}

// fightWithMelee runs the brawl over a round trip of 200 ms. tamper, if set, changes each input as the server gets it.
func fightWithMelee(t *testing.T, mode client.Mode, tamper func(*sim.Input)) (b brawl) {
	const swingTicks, turnTicks, reachM = 47, 36, 1.3
	harmless, err := rules.Parse("harmless", []byte("[game.melee]\ndamage = 1\nknockback_mps = 0.0\n"))
	check(t, err)
	m := newMatch(t, setup{game: examples.Game, level: field(t, reachM), rules: func(r *rules.Rules) { r.Game = harmless.Game }})
	slow := netsim.Conditions{Latency: 200 * ms}
	attacker, target := m.join(slow, showingOthers(mode)), m.join(slow)
	m.settle(attacker)
	if tamper != nil {
		m.tamperWithInputs(tamper)
	}
	target.playByTick(func(tick int, view *client.View) client.Controls {
		side := float32(1 - 2*((tick+turnTicks/2)/turnTicks%2))
		return client.Controls{Right: side - view.Local.Feet.X/20}
	})
	b.swings = 80
	button, seenUntil := m.buttonNamed("melee"), 0
	var drawn geom.Vec3
	predicted := map[uint32]melee.Struck{}
	attacker.playByTick(func(tick int, view *client.View) (c client.Controls) {
		for _, e := range attacker.events[seenUntil:] {
			struck := game.EventWith[melee.Struck]{}.Arguments(&e.Words)
			switch {
			case e.Kind == client.GameEvent && e.Effect != 0 && struck.Target == target.ID():
				b.seen++
				predicted[e.Effect] = struck
				if struck.Point.Sub(drawn).Flat().Length() > 0.6 {
					b.undrawn++
				}
			case e.Kind == client.Confirmed && struck == predicted[e.Effect]:
				b.exact++
			case e.Kind == client.Hit && e.Target == target.ID() && e.Cause == sim.ByGame:
				b.hits++
			}
		}
		seenUntil = len(attacker.events)
		drawn = view.Others[0].Feet
		if tick%swingTicks == 0 && tick < b.swings*swingTicks {
			c.Buttons = button
		}
		return c
	})
	m.run(sim.Duration(int64(b.swings*swingTicks)) + time.Second)
	b.eventTally = attacker.tallyOf(t, "melee_struck")
	return b
}

func (m *match) tamperWithInputs(tamper func(*sim.Input)) {
	var encoder wire.Encoder
	m.inbound = func(event transport.Event, message wire.Message) bool {
		inputs, ok := message.(*wire.Inputs)
		if !ok {
			return true
		}
		for i := range inputs.Inputs {
			tamper(&inputs.Inputs[i])
		}
		_, event.Data = encoder.Encode(inputs)
		m.server.Handle(m.now, event)
		return false
	}
}

func TestAMeleeBlowLandsExactlyAsTheAttackerSawIt(t *testing.T) {
	b := fightWithMelee(t, client.Interpolated, nil)
	t.Logf("%+v", b)
	if b.seen < 5 || b.swings-b.seen < 5 {
		t.Fatalf("the test needs both hits and misses: %+v", b)
	}
	if b.hits != b.seen || b.exact != b.seen || b.undrawn != 0 || b.eventTally != (eventTally{predicted: b.seen, confirmed: b.seen}) {
		t.Errorf("%+v", b)
	}
}

func TestAMeleeBlowDoesNotLandAsSeenWithoutItsViewTime(t *testing.T) {
	present := fightWithMelee(t, client.Interpolated, func(in *sim.Input) { in.ViewTime = sim.ViewTime{} })
	if present.cancelled < present.seen/2 || present.fromServer == 0 {
		t.Errorf("with no compensation: %+v", present)
	}
	ageOnly := fightWithMelee(t, client.Interpolated, func(in *sim.Input) { in.ViewTime = sim.ViewTime{Age: in.ViewTime.Age} })
	if ageOnly.exact > ageOnly.seen/2 {
		t.Errorf("with only the older snapshot: %+v", ageOnly)
	}
	t.Logf("%+v\n%+v", present, ageOnly)
}

// Predicted players are an estimate, which is off just after they turn, and the view hides its corrections.
func TestMostMeleeBlowsAtAPredictedPlayerLandAsSeen(t *testing.T) {
	b := fightWithMelee(t, client.Predicted, nil)
	t.Logf("%+v", b)
	if b.seen < 5 || b.undrawn > b.seen/4 || b.confirmed < b.seen*3/4 || b.confirmed+b.fromServer != b.hits {
		t.Errorf("%+v", b)
	}
}

func TestBotsUseEveryMechanicOfAGameAndPredictNearlyAllOfItsEvents(t *testing.T) {
	m := newMatch(t, setup{game: examples.Game, level: stillYard(t), seed: 3})
	m.joinBots(10, typical)
	m.run(20 * time.Second)
	for _, p := range m.players {
		p.hold(client.Controls{})
	}
	m.run(2 * time.Second)
	for _, name := range []string{"dashed", "melee_struck", "mine_laid"} {
		var all eventTally
		for _, p := range m.players {
			tally := p.tallyOf(t, name)
			all.predicted += tally.predicted
			all.confirmed += tally.confirmed
		}
		if all.predicted == 0 || all.confirmed < all.predicted*9/10 {
			t.Errorf("%s: %+v", name, all)
		}
		t.Logf("%s: %+v", name, all)
	}
}
