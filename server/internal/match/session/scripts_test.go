//go:build cgo

package session_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	binding "github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/game/scripted/scriptedtest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	gdscript "github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

// In these tests the clients have only the built-in game, and get the mechanics from the server.

var lossy = netsim.Conditions{Latency: 80 * ms, Loss: 0.02}

func gd(path string, lines ...string) gdscript.File {
	return gdscript.File{Path: path, Source: []byte(strings.Join(lines, "\n") + "\n")}
}

// newScriptedMatch also returns what the server's scripts report.
func newScriptedMatch(t *testing.T, scripts *binding.Game, l *level.Level) (*match, *[]binding.Report) {
	var reports []binding.Report
	m := newMatch(t, setup{game: scripts.Game, level: l, configure: func(c *session.Config) {
		check(t, c.Arena.SetScripts(scripts))
		c.Game = nil
		c.Report = func(r binding.Report) { reports = append(reports, r) }
	}})
	m.game = nil
	return m, &reports
}

func (m *match) reload(scripts *binding.Game) {
	m.t.Helper()
	world, err := scripts.Game.NewWorld(m.world.Level(), rules.Default(), 1)
	check(m.t, err)
	arena, err := session.NewArena(world, m.random.Uint64(), mode.Kind{}, mode.Settings{})
	check(m.t, err)
	check(m.t, arena.SetScripts(scripts))
	m.world = world
	m.server.Reload(arena)
}

func withOwnCache(o *dial.Options) { o.Maps = nil }

func TestAnUntouchedPlayerWhoDoubleJumpsAndGrapplesGetsNoCorrection(t *testing.T) {
	pad := level.Trigger{Name: "JumpPad", Block: level.Block{Center: geom.V(0, 0.25, -20), Half: geom.V(20, 0.25, 2)}}
	pack := level.Trigger{Name: "HealthPack", Block: level.Block{Center: geom.V(0, 1, -5), Half: geom.V(20, 1, 2)}}
	l := furnished(t, 800, level.Fixtures{Triggers: []level.Trigger{pad, pack}})
	for name, others := range bothModes {
		t.Run(name, func(t *testing.T) {
			m, reports := newScriptedMatch(t, scriptedtest.Game(t), l)
			p := m.join(lossy, showingOthers(others))
			m.settle(p)
			before := p.Stats().Corrections
			hooked := m.world.Declaration().Player.Field("grapple.hooked")
			hookedTicks := 0
			m.onTick = func(f *sim.Frame) { hookedTicks += int(hooked.Bits(f.Player(p.ID()).Words[:], 0)) }
			const rounds, roundTicks, runUpTicks = 6, 4 * sim.TickRate, 8 * sim.TickRate
			p.playByTick(func(tick int, _ *client.View) client.Controls {
				c := client.Controls{Pitch: geom.Degrees(-20)}
				switch at := (tick - runUpTicks) % roundTicks; {
				case tick < runUpTicks:
					c.Forward = 1
					c.Buttons = sim.Sprint
				case at >= 10 && at < 20, at >= 25 && at < 60: // the second press is held, through any lost input
					c.Buttons = sim.Jump
				case at >= 150 && at < 170:
					c.Buttons = m.buttonNamed("grapple")
				}
				return c
			})
			m.run(sim.Duration(runUpTicks + rounds*roundTicks))
			m.settle(p)
			if corrections := p.Stats().Corrections - before; corrections != 0 || len(*reports) > 0 || hookedTicks != rounds*20 {
				t.Errorf("%d corrections, %d ticks on the hook, and the reports %v", corrections, hookedTicks, *reports)
			}
			for event, count := range map[string]int{"jumped_again": rounds, "launched": 1, "exhausted": 1} {
				if got := p.tallyOf(t, event); got != (eventTally{predicted: count, confirmed: count}) {
					t.Errorf("%s: %+v", event, got)
				}
			}
		})
	}
}

func TestAHeldJumpIsNoSecondJumpAfterLostInputs(t *testing.T) {
	m, _ := newScriptedMatch(t, scriptedtest.Game(t), field(t, 60))
	p := m.join(delayed)
	m.settle(p)
	p.hold(client.Controls{Buttons: sim.Jump})
	m.until("the player is in the air", time.Second, func() bool { return !m.frame().Player(p.ID()).Grounded })
	m.inbound = func(transport.Event, wire.Message) bool { return false }
	m.run(250 * ms)
	m.inbound = nil
	m.run(2 * time.Second)
	if got := p.tallyOf(t, "jumped_again"); got != (eventTally{}) || m.server.Counters().MissingInputs == 0 {
		t.Errorf("%+v, with %d inputs missing", got, m.server.Counters().MissingInputs)
	}
}

func TestClientsGetTheMechanicsButNeverAModeAndShareOneCompilation(t *testing.T) {
	secret := gd("secret.gd", "extends SalientMode", `const WORD := "swordfish"`)
	m, _ := newScriptedMatch(t, scriptedtest.Game(t, secret, gd("hud.gd", "extends Control")), field(t, 60))
	var stream []byte
	var sent wire.Scripts
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		switch message := message.(type) {
		case *wire.Welcome:
			sent = message.Scripts
		case *wire.StreamFragment:
			stream = append(stream, message.Data...)
		}
		return true
	}
	first := m.join(lossy)
	file, err := wire.Unpack(sent.Hash, sent.FileBytes, stream[:sent.StreamBytes])
	if err != nil || !bytes.Equal(file, wire.EncodeScripts(scriptedtest.Files())) {
		t.Fatalf("%v: the server sent\n%s", err, file)
	}
	stream = nil
	m.join(lossy)
	if len(stream) > 0 {
		t.Errorf("a client with a cache was sent %d bytes", len(stream))
	}
	if other := m.join(lossy, withOwnCache); &other.Scripts()[0] != &first.Scripts()[0] {
		t.Error("the scripts were compiled twice")
	}
}

func TestAReloadChangesTheDeclarationAndKeepsEveryoneInPlace(t *testing.T) {
	m, _ := newScriptedMatch(t, scriptedtest.Game(t), field(t, 60))
	p, other := m.join(lossy), m.join(lossy, withOwnCache)
	p.hold(client.Controls{Forward: 1, Right: 1})
	m.run(2 * time.Second)
	m.settle(p)
	stood, l := m.frame().Player(p.ID()).Feet, p.Level()
	hover := func(speed int) *binding.Game {
		g, err := binding.Compile(nil, []gdscript.File{gd("hover.gd", "extends SalientMechanic", `const BUTTONS: Array[StringName] = [&"hover"]`,
			"func _before_move(player: SalientPlayer, _delta: float) -> void:", `	if player.is_pressed(&"hover"):`, fmt.Sprint("		player.velocity.y = ", speed))})
		check(t, err)
		return g
	}
	m.reload(hover(0))
	m.run(100 * ms) // the second reload overtakes the first one's download
	m.reload(hover(5))
	m.until("both play again", time.Second, func() bool {
		return p.State() == client.Playing && other.State() == client.Playing && len(p.Scripts()) == 1 && len(other.Scripts()) == 1
	})
	m.settle(p)
	if now := m.frame().Player(p.ID()).Feet; now.Sub(stood).Length() > 0.05 || p.Level() != l {
		t.Errorf("the player stood at %v, and is at %v", stood, now)
	}
	before := p.Stats().Corrections
	p.hold(client.Controls{Buttons: m.buttonNamed("hover")})
	m.run(time.Second)
	if feet := m.frame().Player(p.ID()).Feet; feet.Y < 3 || p.Stats().Corrections != before || p.Stats().Malformed > 0 {
		t.Errorf("the player is at %v, with %+v", feet, p.Stats())
	}

	m.change(m.world.Level(), mode.Kind{})
	m.run(time.Second)
	if feet := m.frame().Player(p.ID()).Feet; feet.Flat().Sub(stood.Flat()).Length() < 1 || p.Scripts() != nil {
		t.Errorf("after a change of map the player is at %v, with %d scripts", feet, len(p.Scripts()))
	}
}

func TestAScriptWithNoEndIsNamedOnceAndTheMatchGoesOn(t *testing.T) {
	hook := "func _before_move(player: SalientPlayer, _delta: float) -> void:"
	loop := gd("loop.gd", "extends SalientMechanic", hook, "	while player.alive: pass")
	recursion := gd("recursion.gd", "extends SalientMechanic", hook, "	down(player.health)", "func down(depth: int) -> int:", "	return down(depth + 1) + 1")
	m, reports := newScriptedMatch(t, scriptedtest.Game(t, loop, recursion), field(t, 60))
	players := []*player{m.join(lossy), m.join(lossy, showingOthers(client.Predicted))}
	for _, p := range players {
		m.settle(p)
		start, before := m.frame().Player(p.ID()).Feet, p.Stats().Corrections
		p.hold(client.Controls{Right: 1})
		m.run(2 * time.Second)
		m.settle(p)
		if walkedM := m.frame().Player(p.ID()).Feet.Sub(start).Length(); walkedM < 5 || p.Stats().Corrections != before {
			t.Errorf("a player walked %v m, with %d corrections", walkedM, p.Stats().Corrections-before)
		}
	}
	wantPlaces := func(who string, reports []string) {
		slices.Sort(reports)
		if len(reports) != 2 || !strings.HasPrefix(reports[0], "loop.gd:3: ") || !strings.HasPrefix(reports[1], "recursion.gd:5: ") {
			t.Errorf("%s was told %q", who, reports)
		}
	}
	var onServer []string
	for _, r := range *reports {
		onServer = append(onServer, r.String())
	}
	wantPlaces("the server", onServer)
	for _, p := range players {
		var told []string
		for _, e := range p.events {
			if e.Kind == client.ScriptFailed {
				told = append(told, e.Name)
			}
		}
		wantPlaces("a client", told)
	}
}

// sendInstead makes a match's server hostile: it sends a file of its own as the scripts.
func (m *match) sendInstead(file []byte, change func(*wire.Scripts)) {
	hash, stream, err := wire.Pack(file)
	check(m.t, err)
	var encoder wire.Encoder
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		welcome, ok := message.(*wire.Welcome)
		if ok {
			welcome.Scripts = wire.Scripts{Hash: hash, StreamBytes: len(stream), FileBytes: len(file)}
			change(&welcome.Scripts)
			encoder.Send(m.host, to, welcome)
		}
		return !ok
	}
	m.inbound = func(event transport.Event, message wire.Message) bool {
		request, ok := message.(*wire.StreamRequest)
		if ok && request.Stream == wire.ScriptsStream && request.Start {
			offset := 0
			for data := range slices.Chunk(stream, wire.FragmentBytes) {
				encoder.Send(m.host, event.Peer, &wire.StreamFragment{Offset: uint32(offset), Data: data})
				offset += len(data)
			}
		}
		return !ok || request.Stream != wire.ScriptsStream
	}
}

func TestAHostileServersScriptsOnlyEndTheSession(t *testing.T) {
	mechanic := func(lines ...string) []byte {
		return wire.EncodeScripts([]gdscript.File{gd("evil.gd", append([]string{"extends SalientMechanic"}, lines...)...)})
	}
	const hook = "func _before_move(player: SalientPlayer, _delta: float) -> void:"
	var doubling, blocks []string
	for i := range 60 {
		doubling = append(doubling, fmt.Sprintf("const S%d: String = S%d + S%d", i+1, i, i))
	}
	for i := range 600 {
		blocks = append(blocks, strings.Repeat("\t", i+1)+"if true:")
	}
	for name, c := range map[string]struct {
		file   []byte
		change func(*wire.Scripts)
		want   string
	}{
		"no GDScript":         {file: mechanic("func (((\x00\xff"), want: "evil.gd:"},
		"a file of the user":  {file: mechanic(`const KEY = preload("/etc/passwd")`), want: "evil.gd:2:"},
		"a call of the OS":    {file: mechanic(hook, `	OS.execute("sh", [])`), want: "evil.gd:3:"},
		"a huge file":         {file: mechanic(strings.Repeat("#", gdscript.MaxFileBytes)), want: "evil.gd:"},
		"deep parentheses":    {file: mechanic("const A = " + strings.Repeat("(", 100_000) + "1" + strings.Repeat(")", 100_000)), want: "evil.gd:2:"},
		"a long chain":        {file: mechanic("const A = 1" + strings.Repeat("+1", 100_000)), want: "evil.gd:2:"},
		"deep blocks":         {file: mechanic(append([]string{hook}, blocks...)...), want: "evil.gd:"},
		"a doubling constant": {file: mechanic(append(doubling, `const S0 := "x"`)...), want: "evil.gd:"},
		"an endless default":  {file: mechanic("var a: int = f()", "static func f() -> int:", "	while true: pass", "	return 1"), want: "evil.gd:"},
		"no file of scripts":  {file: []byte("junk"), want: "cut short"},
		"too much in all":     {file: make([]byte, wire.MaxScriptsFileBytes+1), want: "the limit is"},
		"another hash":        {file: mechanic(), change: func(s *wire.Scripts) { s.Hash[0]++ }, want: "does not match its hash"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{level: field(t, 60)})
			if c.change == nil {
				c.change = func(*wire.Scripts) {}
			}
			m.sendInstead(c.file, c.change)
			p := m.connect(delayed)
			m.until("the session has ended", 5*time.Second, func() bool { return p.Ending() != nil })
			if e := p.Ending(); e.Reason != client.BadScript && name != "too much in all" || !strings.Contains(e.Text, c.want) {
				t.Errorf("%+v", e)
			}
		})
	}
}

func TestAHostileServersEndlessLoopLeavesTheClientRunning(t *testing.T) {
	honest := gd("evil.gd", "extends SalientMechanic")
	scripts, err := binding.Compile(nil, []gdscript.File{honest})
	check(t, err)
	m, _ := newScriptedMatch(t, scripts, field(t, 60))
	evil := gd("evil.gd", "extends SalientMechanic", "func _before_move(_player: SalientPlayer, _delta: float) -> void:", "	while true: pass")
	m.sendInstead(wire.EncodeScripts([]gdscript.File{evil}), func(*wire.Scripts) {})
	p := m.join(delayed)
	p.hold(client.Controls{Forward: 1})
	m.run(2 * time.Second)
	m.settle(p)
	if count := p.count(client.ScriptFailed); count != 1 {
		t.Errorf("%d failures were reported", count)
	}
}
