//go:build cgo

package session_test

import (
	"flag"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/aimreview"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/session"
)

var (
	honestBots = flag.Int("aim.bots", 12, "how many honest bots the aim review watches")
	honestTime = flag.Duration("aim.time", 0, "for how long it watches them, if longer than the cheats take")
	reviewMap  = flag.String("aim.map", "valley", "the map on which it does")
)

// A cheat changes what a bot would do, knowing only what its client knows.
type cheat func(p *player, view *client.View, nextSeed uint32, c *client.Controls)

func anglesTo(from, to geom.Vec3) (yaw, pitch geom.Angle) {
	d := to.Sub(from)
	x, z := float64(d.X), float64(d.Z)
	return geom.Degrees(float32(math.Atan2(-x, -z) * 180 / math.Pi)), geom.Degrees(float32(math.Atan2(float64(d.Y), math.Hypot(x, z)) * 180 / math.Pi))
}

// nearestEnemy returns the chest of the nearest enemy who is behind the level, or who is not.
func nearestEnemy(p *player, view *client.View, hidden bool) (chest geom.Vec3, found bool) {
	nearestM := float32(80)
	for i := range view.Others {
		o := &view.Others[i]
		at := o.Feet.AddScaled(p.World().FigureEye(o.Figure).Sub(o.Feet), 0.75)
		distanceM := at.Sub(view.Eye).Length()
		if o.Alive && !o.Team.Allied(view.Local.Team) && distanceM < nearestM && p.World().Level().Blocked(view.Eye, at) == hidden {
			chest = at
			nearestM = distanceM
			found = true
		}
	}
	return chest, found
}

func aimbot(p *player, view *client.View, _ uint32, c *client.Controls) {
	if chest, found := nearestEnemy(p, view, false); found {
		c.Yaw, c.Pitch = anglesTo(view.Eye, chest)
		c.Yaw -= view.Local.RecoilYaw
		c.Pitch -= view.Local.RecoilPitch
		c.Buttons = c.Buttons&^sim.Sprint | sim.Fire
		c.Slot = 0
	}
}

// wallhack waits and watches hidden enemies with a hand's lag, and leaves the shooting to the bot.
func wallhack(p *player, view *client.View, _ uint32, c *client.Controls) {
	if chest, found := nearestEnemy(p, view, true); found && c.Buttons&sim.Fire == 0 {
		c.Right = 0
		c.Forward = 0
		yaw, pitch := anglesTo(view.Eye, chest)
		c.Yaw = view.Local.Yaw + geom.Angle((yaw-view.Local.Yaw).Signed()/4)
		c.Pitch = view.Local.Pitch + geom.Angle((pitch-view.Local.Pitch).Signed()/4)
	}
}

// noSpread simulates the coming shot, and aims as far the other way as it strays.
func noSpread(p *player, view *client.View, nextSeed uint32, c *client.Controls) {
	shooter := view.Local
	shooter.CooldownTicks = 0
	now, next := p.World().NewFrame(0), p.World().NewFrame(0)
	now.Players = []sim.Player{shooter}
	in := c.Input()
	in.Seed = nextSeed
	in.Buttons |= sim.Fire
	for _, e := range p.World().Advance(next, now, []sim.Input{in}, nil) {
		if e.Kind == sim.Shot && c.Buttons&sim.Fire != 0 {
			yaw, pitch := anglesTo(geom.Vec3{}, e.Direction)
			c.Yaw -= yaw - c.Yaw - shooter.RecoilYaw
			c.Pitch -= pitch - c.Pitch - shooter.RecoilPitch
		}
	}
}

func TestScriptedCheatsAreFlaggedWithinAMatchAndHonestBotsAreNot(t *testing.T) {
	t.Parallel()
	const matchLength = 20 * time.Minute
	l, err := maps.Open(*reviewMap, rules.Default())
	check(t, err)
	var flags []evidence.Event
	var flaggedAt []time.Duration
	var m *match
	kills := 0
	m = newMatch(t, setup{level: l, maxPlayers: *honestBots + 3, configure: func(c *session.Config) {
		c.AimChecks = aimreview.Checks
		c.Evidence = func(e evidence.Event) {
			switch e.Kind {
			case evidence.Aim:
				flags = append(flags, e)
				flaggedAt = append(flaggedAt, m.now)
			case evidence.Kill:
				kills++
			default:
			}
		}
	}})
	var matchSeed uint64
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if welcome, ok := message.(*wire.Welcome); ok {
			matchSeed = welcome.MatchSeed
		}
		return true
	}
	m.joinBots(*honestBots, typical)
	m.outbound = nil

	cheats := map[aimreview.Check]cheat{aimreview.Snap: aimbot, aimreview.Walls: wallhack, aimreview.Spread: noSpread}
	cheaters := map[aimreview.Check]*player{}
	for _, kind := range aimreview.Checks {
		p, brain := m.join(typical), bot.New(m.random.Uint64())
		cheaters[kind] = p
		p.drive = func(now time.Duration) {
			view := p.View(now)
			controls := brain.Think(p.World(), view)
			_, tick := p.Predicted()
			cheats[kind](p, view, sim.Seed(matchSeed, p.ID(), tick+1), &controls)
			p.SetControls(now, controls)
		}
	}
	began := m.now
	isFlagged := func(kind aimreview.Check) bool {
		return slices.ContainsFunc(flags, func(e evidence.Event) bool { return e.Action == string(kind) && e.Player.ID == cheaters[kind].ID() })
	}
	for uncaught := aimreview.Checks; len(uncaught) > 0 || m.now-began < *honestTime; {
		m.run(time.Second)
		for _, p := range m.players {
			p.events = p.events[:0]
		}
		uncaught = slices.DeleteFunc(slices.Clone(uncaught), isFlagged)
		if len(uncaught) > 0 && m.now-began > matchLength {
			t.Errorf("%v went unflagged for %v", uncaught, matchLength)
			uncaught = nil
		}
	}

	for i, e := range flags {
		after := (flaggedAt[i] - began).Round(time.Second)
		if at := slices.IndexFunc(aimreview.Checks, func(kind aimreview.Check) bool { return cheaters[kind].ID() == e.Player.ID }); at >= 0 {
			t.Logf("the %s cheat was flagged for %s after %v, at the ticks %v", aimreview.Checks[at], e.Action, after, e.Details["ticks"])
		} else {
			t.Errorf("the honest %s was flagged for %s after %v", e.Player.Name, e.Action, after)
		}
	}
	t.Logf("%d honest bots and 3 cheats played for %v, with %d kills", *honestBots, (m.now - began).Round(time.Second), kills)
	if got := m.server.Counters().Players; got != *honestBots+3 {
		t.Errorf("%d players are left", got)
	}
}
