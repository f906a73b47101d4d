package gdext

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/drawn"
	"github.com/salient-net/salient/gdext/internal/godot"
	"github.com/salient-net/salient/gdext/internal/link"
)

// A playerTable is the players in view, as client/player_table.gd reads it: a row for each, stored column
// after column. The local player is always row 0, and is all zero outside a match. The slices are reused.
type playerTable struct {
	// ids has the columns id and vehicle.
	ids []int64
	// numbers has the columns team, flags, stance and weapon, and then one for each of numberFields.
	numbers []int32
	// vectors has the columns position, velocity, rotation (the body's yaw and the aim's pitch), clearance (x is the
	// body's turn from the aim, and y the distance of a wall), eye, and motion (stride, reload and lean). Two values of
	// the local player follow: the recoil, and the sights (zoom, spread and aim progress).
	vectors []godot.Vector3
}

// fixedNumbers is how many columns of numbers come before those of numberFields.
const fixedNumbers = 4

// flagFields and numberFields are the fields that the table of package snapshot marks for Godot. Each flag
// has one bit of the column flags.
var (
	flagFields   = slices.DeleteFunc(snapshot.GodotFields(), func(f snapshot.PlayerField) bool { return !f.IsFlag })
	numberFields = slices.DeleteFunc(snapshot.GodotFields(), func(f snapshot.PlayerField) bool { return f.IsFlag })
)

type (
	playerFlags  int32
	playerColumn int
)

// drawnFlags follow those of flagFields. They come from a player as drawn, and not from one field of their state.
var drawnFlags = [...]struct {
	name string
	of   func(*client.Other) bool
}{
	{"ON_LADDER", func(o *client.Other) bool { return o.Climbing }},
	{"SWIMMING", func(o *client.Other) bool { return o.State.Swimming }},
	{"ON_GUN", func(o *client.Other) bool { return o.State.OnGun() }},
	{"ENCLOSED", func(o *client.Other) bool { return o.Enclosed }},
}

// flagConstants returns the values of the enum PlayerFlags.
func flagConstants() map[string]playerFlags {
	constants := map[string]playerFlags{}
	for bit, f := range flagFields {
		constants["PLAYER_"+f.Name] = 1 << bit
	}
	for i, f := range drawnFlags {
		constants["PLAYER_"+f.name] = 1 << (len(flagFields) + i)
	}
	return constants
}

// columnConstants returns the values of the enum PlayerColumn.
func columnConstants() map[string]playerColumn {
	constants := map[string]playerColumn{}
	for column, f := range numberFields {
		constants["PLAYER_"+f.Name] = playerColumn(column)
	}
	return constants
}

// playerAt returns the player in a row of the table.
func playerAt(f *link.Frame, row int) *client.Other {
	if row == 0 {
		return &f.Self
	}
	return &f.Others[row-1]
}

func (t *playerTable) fill(f *link.Frame, motions *drawn.Tracker) {
	n := 1 + len(f.Others)
	t.ids = sized(t.ids, 2*n)
	t.numbers = sized(t.numbers, (fixedNumbers+len(numberFields))*n)
	t.vectors = sized(t.vectors, 6*n)
	for row := range n {
		o := playerAt(f, row)
		t.ids[row] = int64(o.ID)
		t.ids[n+row] = int64(o.Vehicle)
		var flags int32
		for bit := range flagFields {
			flags |= int32(flagFields[bit].Get(&o.State)) << bit
		}
		for i := range drawnFlags {
			if drawnFlags[i].of(o) {
				flags |= 1 << (len(flagFields) + i)
			}
		}
		for column, number := range [fixedNumbers]int32{int32(o.Team), flags, int32(o.Stance), weaponIndex(&f.Rules, o.Weapon)} {
			t.numbers[column*n+row] = number
		}
		for i := range numberFields {
			t.numbers[(fixedNumbers+i)*n+row] = int32(numberFields[i].Get(&o.State))
		}
		t.vectors[row] = toScene(f, o.Feet)
		t.vectors[n+row] = godot.Vector3(o.Velocity)
		t.vectors[2*n+row] = rotation(o.Yaw, o.Pitch)
		t.vectors[3*n+row] = godot.Vector3{X: float32(o.BodyTurn.Radians()), Y: o.WallDistanceM}
		eye, motion := f.Eye, motions.Motion(o.ID)
		if row > 0 {
			eye = f.World.FigureEye(o.Figure)
		}
		t.vectors[4*n+row] = toScene(f, eye)
		t.vectors[5*n+row] = godot.Vector3{X: motion.Stride, Y: motion.Reload, Z: float32(o.Lean) / sim.MaxLean}
	}
	sights := godot.Vector3{X: 1 + (f.Weapon.AimZoom-1)*f.Aimed, Y: f.SpreadDeg * math.Pi / 180, Z: f.Aimed}
	t.vectors = append(t.vectors, rotation(f.Local.RecoilYaw, f.Local.RecoilPitch), sights)
}

func sized[T any](items []T, length int) []T { return slices.Grow(items[:0], length)[:length] }

// rotation returns an aim as a Node3D's rotation.
func rotation(yaw, pitch geom.Angle) godot.Vector3 {
	return godot.Vector3{X: float32(pitch.Radians()), Y: float32(yaw.Radians())}
}
