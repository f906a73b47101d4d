package replay

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/schema"
)

// aimShift is how many low bits of an angle are dropped. What is left is accurate to 0.05°.
const aimShift = 4

func coarse(a geom.Angle) int16 { return int16(a+1<<(aimShift-1)) >> aimShift }

// A Player is all that is needed to draw someone, from outside or through their own eyes. The names of its
// fields are part of the format.
type Player struct {
	ID sim.ID
	// These fields are quantized for a replay, or derived from the rules, which playing does without.
	Feet Point
	// Yaw and Pitch are in 4,096ths of a turn, and include the recoil.
	Yaw, Pitch int16
	// EyeCm is the height of the eyes above the feet.
	EyeCm uint16
	// Spare and Rounds are the ammunition of the weapon in hand: carried, and in its magazine.
	Spare  uint16
	Rounds uint8
	// Weapon is an index into the catalog.
	Weapon uint8
	// Aimed is how far the sights are up, from 0 to 255.
	Aimed uint8

	// State has the stateColumns, whether the player is reloading, and the game's Words. The rest is zero. It must be
	// last: see table.
	State sim.Player `column:"-"`
}

// stateColumns are the fields of a sim.Player that a replay stores as they are, under their own names. playerOf must
// copy each.
var stateColumns = []string{
	"Grounded", "Sprinting", "Stance", "Slot", "Health", "Life", "Loadout", "Team", "Vehicle", "Seat", "Lean", "Swimming", "BodyTurn",
	"Enclosed",
}

// playerLayout returns the columns of the table Players, with all of the words.
func playerLayout(version schema.ReplayVersion) *structlayout.Layout {
	const stateAt = int(unsafe.Offsetof(playerRow{}.Player) + unsafe.Offsetof(Player{}.State))
	// Every target is little-endian, so a bool in a number's first byte makes it 0 or 1.
	flag := func(name string, offset uintptr) structlayout.Field {
		return structlayout.Field{Name: name, Type: reflect.TypeFor[bool](), Offset: stateAt + int(offset), Size: 1}
	}
	l := *structlayout.Of[playerRow]()
	l.Fields = append(slices.Clone(l.Fields), flag("Reloading", unsafe.Offsetof(sim.Player{}.ReloadTicks)))
	if version == schema.ReplayVersionFirst {
		l.Fields = append(l.Fields, flag("Climbing", unsafe.Offsetof(sim.Player{}.Words)))
	}
	for _, f := range structlayout.Of[sim.Player]().Fields {
		if slices.Contains(stateColumns, f.Name) || strings.HasPrefix(f.Name, "Words[") {
			f.Offset += stateAt
			l.Fields = append(l.Fields, f)
		}
	}
	return &l
}

// Aim returns where the player looks.
func (p *Player) Aim() (yaw, pitch geom.Angle) {
	return geom.Angle(p.Yaw) << aimShift, geom.Angle(p.Pitch) << aimShift
}

func playerOf(world *sim.World, id sim.ID, p *sim.Player) Player {
	yaw, pitch := p.Aim()
	return Player{
		ID: id, Feet: pointOf(p.Feet), Yaw: coarse(yaw), Pitch: coarse(pitch),
		EyeCm: uint16(geom.Centimetres.Index(world.Eye(p).Y - p.Feet.Y)), Spare: p.Spare[p.Slot], Rounds: p.Rounds[p.Slot],
		Weapon: uint8(rules.Index(world.Rules().Weapons, world.Weapon(p).Name)),
		Aimed:  uint8(geom.Grid(math.MaxUint8).Index(world.Aimed(p))),
		State: sim.Player{
			Grounded: p.Grounded, Sprinting: p.Sprinting, Stance: p.Stance, Slot: p.Slot, Health: p.Health, Life: p.Life, Loadout: p.Loadout,
			Team: p.Team, Vehicle: p.Vehicle, Seat: p.Seat, ReloadTicks: min(p.ReloadTicks, 1), Words: p.Words,
			Lean: p.Lean, Swimming: p.Swimming, Enclosed: p.Enclosed, BodyTurn: p.BodyTurn >> aimShift << aimShift,
		},
	}
}
