package snapshot

import (
	"unsafe"

	"github.com/salient-net/salient/core/sim"
)

// An export is the name and the form in which a field is passed on to Godot.
type export struct {
	name   string
	isFlag bool
}

// godotFlag tells Godot whether the field is non-zero, as the bit SalientLink.PLAYER_<name> of a player's flags.
func (f field) godotFlag(name string) field {
	f.godot = export{name, true}
	return f
}

// godotNumber gives Godot an unsigned integer field, as the column SalientLink.PLAYER_<name> of its table of players.
func (f field) godotNumber(name string) field {
	f.godot = export{name, false}
	return f
}

// A PlayerField is a field of sim.Player that the table passes on to Godot.
type PlayerField struct {
	Name string
	// IsFlag says that the field is passed on only as 0 or 1.
	IsFlag bool
	field  *field
}

// GodotFields returns the fields that Godot gets of each player in view, in the order of the table.
func GodotFields() (list []PlayerField) {
	for i := range playerFields {
		if f := &playerFields[i]; f.godot.name != "" {
			list = append(list, PlayerField{f.godot.name, f.godot.isFlag, f})
		}
	}
	return list
}

// Get returns the field's value in a player.
func (f *PlayerField) Get(p *sim.Player) uint32 {
	value := f.field.get(unsafe.Pointer(p))
	if f.IsFlag {
		return min(value, 1)
	}
	return value
}
