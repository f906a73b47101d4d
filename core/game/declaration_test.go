package game_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

var crate = game.Variant{SizeM: geom.V(1, 1, 1)}

func TestADeclarationThatCannotWorkStopsTheStartAndNamesTheField(t *testing.T) {
	type Padded struct {
		Active bool
		Ticks  uint32
	}
	type Pointing struct{ Target *sim.Player }
	type Text struct{ Label string }
	type Wide struct{ Count int }
	type Huge struct {
		Small uint32
		Trail [40]geom.Vec3
	}
	type Twice struct{ Ticks uint16 }
	type Misspelt struct {
		Ticks uint16 `net:"showm"`
	}
	type Backwards struct {
		Heat float32 `range:"9,1"`
	}
	type Precise struct {
		Ticks uint16 `precision:"0.5"`
	}
	type Owned struct {
		Score int32 `net:"team"`
	}
	type Odd struct{ Speed uint8 }
	level := gametest.New(t, nil).World.Level()
	for want, declare := range map[string]func(*game.Game){
		"Padded.Ticks has 3 bytes of padding":               func(g *game.Game) { game.PlayerState[Padded](g) },
		"Pointing.Target is of type *sim.Player":            func(g *game.Game) { game.PlayerState[Pointing](g) },
		"Text.Label is of type string, which holds a point": func(g *game.Game) { game.MatchState[Text](g) },
		"Wide.Count is of type int; use int32":              func(g *game.Game) { game.EventOf[Wide](g, "wide") },
		`"huge.trail" does not fit`:                         func(g *game.Game) { game.PlayerState[Huge](g) },
		`kind "crate": the field "trail" does not fit`:      func(g *game.Game) { game.EntityState[Huge](g, g.Kind("crate", game.Traits{Variant: crate})) },
		`event "huge": the field "trail" does not fit`:      func(g *game.Game) { game.EventOf[Huge](g, "huge") },
		`"twice.ticks" is declared twice`: func(g *game.Game) {
			game.PlayerState[Twice](g)
			game.PlayerState[Twice](g)
		},
		`Misspelt.Ticks has "showm"`:           func(g *game.Game) { game.PlayerState[Misspelt](g) },
		`Backwards.Heat has the range "9,1"`:   func(g *game.Game) { game.PlayerState[Backwards](g) },
		`"precise.ticks" has a precision`:      func(g *game.Game) { game.PlayerState[Precise](g) },
		`"owned.score" is for an owner or`:     func(g *game.Game) { game.MatchState[Owned](g) },
		"uint32 is no struct":                  func(g *game.Game) { game.PlayerState[uint32](g) },
		`the button "jump" is declared twice`:  func(g *game.Game) { g.Button("jump", game.Held) },
		`the button "my dash" needs a name`:    func(g *game.Game) { g.Button("my dash", game.Held) },
		`the kind "vehicle" is declared twice`: func(g *game.Game) { g.Kind("vehicle", game.Traits{Variant: crate}) },
		`"flat", has the SizeM`:                func(g *game.Game) { g.Kind("flat", game.Traits{}) },
		`"ghost" is solid, so it cannot be hidden`: func(g *game.Game) {
			g.Kind("ghost", game.Traits{Solid: true, Visibility: game.TeamOnly, Variant: crate})
		},
		`the kind "crate" is not one of this game's`: func(g *game.Game) {
			g.OnEntity(game.New("other").Kind("crate", game.Traits{Variant: crate}), game.BeforeMove, func(*game.Entity) {})
		},
		"a hook for the match can run only at": func(g *game.Game) { g.OnMatch(game.Spawned, func(*game.Step) {}) },
		"the rule odd.Speed is of type uint8":  func(g *game.Game) { game.Rules(g, "odd", Odd{}) },
		"25 buttons; the limit is 21": func(g *game.Game) {
			for i := range 25 {
				g.Button(strings.Repeat("b", i+1), game.Held)
			}
		},
		"70 kinds of entity": func(g *game.Game) {
			for i := range 65 {
				game.EntityState[Twice](g, g.Kind("k"+strings.Repeat("k", i/2)+"ab"[i%2:][:1], game.Traits{Variant: crate}))
			}
		},
	} {
		g := game.New("acme")
		declare(g)
		if _, err := g.NewWorld(level, rules.Default(), 1); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "acme") {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
}

func TestTheHashTellsGamesApartByAllThatMattersOnTheWire(t *testing.T) {
	type Heat struct{ Level float32 }
	type heat struct {
		Level float32 `net:"shown"`
	}
	seen := map[uint64]int{game.New("other").Hash(): -1}
	for i, declare := range []func(*game.Game){
		func(*game.Game) {},
		func(g *game.Game) { g.SetVersion(2) },
		func(g *game.Game) { game.PlayerState[Heat](g) },
		func(g *game.Game) { game.PlayerState[heat](g) },
		func(g *game.Game) { game.PlayerState(g, Heat{1}) },
		func(g *game.Game) { game.MatchState[Heat](g) },
		func(g *game.Game) { g.Button("vent", game.Held) },
		func(g *game.Game) { g.Button("vent", game.OneShot) },
		func(g *game.Game) { g.Axis("vent", "", "") },
		func(g *game.Game) { g.Event("vent") },
		func(g *game.Game) { g.Event("vent", game.ToTeam) },
		func(g *game.Game) { g.Kind("vent", game.Traits{}) },
		func(g *game.Game) { game.Rules(g, "vent", Heat{}) },
	} {
		g := game.New("acme")
		declare(g)
		if other, ok := seen[g.Hash()]; ok {
			t.Errorf("games %d and %d have the same hash", other, i)
		}
		seen[g.Hash()] = i
	}
	a, b := game.New("acme"), game.New("acme")
	a.Button("vent", game.Held, "Q")
	b.Button("vent", game.Held, "E")
	if a.Hash() != b.Hash() {
		t.Error("a default key changes the hash")
	}
}

func TestADeclarationSurvivesItsStoredForm(t *testing.T) {
	declared := gametest.New(t, examples.Game).World.Declaration()
	read, err := decl.Parse(declared.JSON())
	if err != nil || read.Hash() != examples.Game.Hash() || string(read.JSON()) != string(declared.JSON()) {
		t.Errorf("%v\n%s", err, read.JSON())
	}
	if f := read.Player.Field("melee.swinging"); f == nil || f.Audience != decl.Shown || f.Type != decl.Bool {
		t.Errorf("the field is %+v", f)
	}
}

func TestExtendingAGameLeavesTheOriginalAlone(t *testing.T) {
	type Extra struct{ Count int32 }
	before := examples.Game.Hash()
	a, b := examples.Game.Extend("a"), examples.Game.Extend("b")
	extra := game.PlayerState[Extra](a)
	a.OnPlayer(game.BeforeMove, func(p *game.Player) { extra.Of(p).Count++ })
	b.OnPlayer(game.BeforeMove, func(*game.Player) {})
	m := gametest.New(t, a)
	id := m.Add(sim.TeamA, geom.Vec3{})
	if events := m.Press(id, m.Button("dash")); len(m.Named(events, "dashed")) != 1 || extra.Of(m.Player(id)).Count != 3 || examples.Game.Hash() != before {
		t.Errorf("%+v, and the count is %d", events, extra.Of(m.Player(id)).Count)
	}
}

func TestAGamesRulesComeFromTheFileAndTravelWhole(t *testing.T) {
	type Tuning struct {
		SpeedMps float32 `range:"0,40"`
		Exact    float64
		Label    string
		Steps    []int `count:"1,3" range:"0,9"`
		Offset   geom.Vec3
	}
	newGame := func(speed float32) (*game.Game, game.Value[Tuning]) {
		g := game.New("acme")
		return g, game.Rules(g, "dash", Tuning{SpeedMps: speed, Exact: 0.1, Steps: []int{1}})
	}
	g, tuning := newGame(16)
	r, err := rules.Parse("mine.toml", []byte("[game.dash]\r\nlabel = \"a \\\"b\\\" \\u0007 é\"\r\nsteps = [3, 4]\r\noffset = [1, 2, 3.5]\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	level := gametest.New(t, nil).World.Level()
	server := gametest.On(t, g, level, r, 1).World
	sent, err := rules.ParseWhole(server.Rules().TOML())
	if err != nil {
		t.Fatal(err)
	}
	other, _ := newGame(20)
	got := tuning.Of(gametest.On(t, other, level, sent, 1).World)
	if got.SpeedMps != 16 || got.Exact != 0.1 || got.Label != "a \"b\" \a é" || len(got.Steps) != 2 || got.Offset.Z != 3.5 {
		t.Errorf("the client has %+v", got)
	}

	for document, want := range map[string]string{
		"\n[game.dash]\nspeed_mps = 50": "mine.toml:3: game.dash.speed_mps is 50, and must be from 0 to 40",
		"[game.dash]\nsped = 5":         "mine.toml:2: game.dash.sped is not a known key",
		"[game.dash]\nsteps = []":       "game.dash.steps has 0 entries",
		"[game.dahs]":                   "mine.toml:1: game.dahs is not among the game's rules, which are dash",
		"game = 1":                      "must be a table",
	} {
		r, err := rules.Parse("mine.toml", []byte(document))
		if err == nil {
			err = g.CheckRules(r)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
}
