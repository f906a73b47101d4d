// Package testgame is the examples, and a declaration of every sort that Godot can be given. Only tests use it, with
// testdata/declared.gd.
package testgame

import (
	"math"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// Game is the game.
var Game = examples.Game.Extend("test")

// Probe is a player's state that changes, or that is not for everyone.
type Probe struct {
	// Ticks counts those of this life, as a float so that it is interpolated.
	Ticks  float32 `net:"shown"`
	Lean   float32
	Pings  uint8
	Plan   uint8 `net:"team"`
	Hidden uint8 `net:"server"`
}

// Round is the match's state.
type Round struct {
	Number int32 `net:"shown"`
}

// Beacon is the state of what a ping puts down.
type Beacon struct {
	Ticks uint16 `net:"shown"`
	Code  uint16
}

// Pinged is the arguments of the event of that name.
type Pinged struct {
	Count int32
	Way   geom.Vec3
}

// Tuning has a rule of every type.
type Tuning struct {
	Count int
	Speed float32
	On    bool
	Title string
	Point geom.Vec3
	Steps []float64
}

// beaconTicks is how long a beacon lasts.
const beaconTicks = 45

func init() {
	Game.AddPlayerFields(everyType())
	game.MatchState(Game, Round{Number: 7})
	game.Rules(Game, "probe", Tuning{Count: 3, Speed: 2, On: true, Title: "né", Point: geom.V(1, 2, 3), Steps: []float64{1, 2, 3}})
	probe := game.PlayerState(Game, Probe{Plan: 5, Hidden: 9})
	ping := Game.Button("ping", game.OneShot)
	lean := Game.Axis("lean", "J", "K")
	pinged := game.EventOf[Pinged](Game, "pinged")
	// Every Node has a signal of this name.
	expired := Game.Event("ready", game.Unpredicted)
	kind := Game.Kind("beacon", game.Traits{Variant: game.Variant{Name: "tall", SizeM: geom.V(0.2, 1, 0.2)}})
	beacon := game.EntityState(Game, kind, Beacon{Code: 42})

	Game.OnPlayer(game.AfterMove, func(p *game.Player) {
		state := probe.Of(p)
		state.Ticks++
		state.Lean = lean.Of(p)
		if p.JustPressed(ping) {
			state.Pings++
			kind.Spawn(p, p.Feet, 0)
			pinged.Emit(p, Pinged{int32(state.Pings), geom.V(1, 2, 3)})
		}
	})
	Game.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
		beacon.Of(e).Ticks++
		if beacon.Of(e).Ticks == beaconTicks {
			expired.Emit(e)
			e.Remove(e.ID)
		}
	})
}

// everyType returns shown fields of the group "every", which keep their first values.
func everyType() decl.Layout {
	var layout decl.Layout
	add := func(name string, t decl.Type, length int, parts ...float64) {
		f := decl.Field{Group: "every", Name: name, Type: t, Length: length, Offset: 4 * layout.Words(), Audience: decl.Shown}
		if t == decl.Name {
			f.Names = []string{"idle", "busy"}
		}
		layout.Initial = append(layout.Initial, make([]uint32, (f.Bytes()+3)/4)...)
		for part, value := range parts {
			if t.IsFloat() {
				f.SetFloat(layout.Initial, part, value)
			} else {
				f.SetBits(layout.Initial, part, uint64(int64(value)))
			}
		}
		layout.Fields = append(layout.Fields, f)
	}
	add("bool", decl.Bool, 0, 1)
	add("int8", decl.Int8, 0, -100)
	add("uint8", decl.Uint8, 0, 200)
	add("int16", decl.Int16, 0, -30000)
	add("uint16", decl.Uint16, 0, 60000)
	add("int32", decl.Int32, 0, math.MinInt32)
	add("uint32", decl.Uint32, 0, math.MaxUint32)
	add("int64", decl.Int64, 0, -(1 << 40))
	add("float32", decl.Float32, 0, 1.5)
	add("float64", decl.Float64, 0, 0.1)
	add("angle", decl.Angle, 0, float64(3*geom.QuarterTurn))
	add("id", decl.ID, 0, float64(sim.ID(0x80010002)))
	add("name", decl.Name, 0, 1)
	add("vector2", decl.Vec2, 0, 1, -2)
	add("vector3", decl.Vec3, 0, 1, -2, 3)
	add("vector2i", decl.Vec2i, 0, 1, -2)
	add("vector3i", decl.Vec3i, 0, 1, -2, 3)
	add("shorts", decl.Int16, 3, 1, -2, 3)
	add("points", decl.Vec2, 2, 1, 2, 3, 4)
	add("flags", decl.Bool, 2, 0, 1)
	return layout
}
