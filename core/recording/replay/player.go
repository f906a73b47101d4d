package replay

import (
	"math"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// aimShift is how many low bits of an angle are dropped. What is left is accurate to 0.05°.
const aimShift = 4

// A Player is all that is needed to draw someone, from outside or through their own eyes. The names of its
// fields are part of the format.
type Player struct {
	ID sim.ID
	// State has the fields that the table of package snapshot marks for replays, and zero in the rest.
	State sim.Player `column:"-"`

	// The other fields are quantized for a replay, or derived from the rules, which playing does without.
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
}

var stateFields = snapshot.ReplayFields()

// playerLayout has the columns of the table Players: those of playerRow, and one for each of stateFields.
var playerLayout = sync.OnceValue(func() *structlayout.Layout {
	const stateAt = int(unsafe.Offsetof(playerRow{}.Player) + unsafe.Offsetof(Player{}.State))
	unsigned := map[int]reflect.Type{1: reflect.TypeFor[uint8](), 2: reflect.TypeFor[uint16](), 4: reflect.TypeFor[uint32]()}
	l := *structlayout.Of[playerRow]()
	l.Fields = slices.Clone(l.Fields)
	for _, f := range stateFields {
		offset, size := f.Bytes()
		column := structlayout.Field{Name: f.Name, Type: unsigned[size], Offset: stateAt + offset, Size: size}
		if f.IsFlag {
			column.Type = reflect.TypeFor[bool]()
		}
		l.Fields = append(l.Fields, column)
	}
	return &l
})

// Aim returns where the player looks.
func (p *Player) Aim() (yaw, pitch geom.Angle) {
	return geom.Angle(p.Yaw) << aimShift, geom.Angle(p.Pitch) << aimShift
}

func playerOf(world *sim.World, id sim.ID, p *sim.Player) Player {
	yaw, pitch := p.Aim()
	coarse := func(a geom.Angle) int16 { return int16(a+1<<(aimShift-1)) >> aimShift }
	player := Player{
		ID: id, Feet: pointOf(p.Feet), Yaw: coarse(yaw), Pitch: coarse(pitch),
		EyeCm: uint16(geom.Centimetres.Index(world.Eye(p).Y - p.Feet.Y)), Spare: p.Spare[p.Slot], Rounds: p.Rounds[p.Slot],
		Weapon: uint8(rules.Index(world.Rules().Weapons, world.Weapon(p).Name)),
		Aimed:  uint8(geom.Grid(math.MaxUint8).Index(world.Aimed(p))),
	}
	for i := range stateFields {
		f := &stateFields[i]
		f.Set(&player.State, f.Get(p))
	}
	return player
}
