package snapshot

import (
	"unsafe"

	"github.com/salient-net/salient/core/sim"
)

// An export is the name and the form in which a field is passed on to Godot or to replays.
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

// replayFlag stores whether the field is non-zero, in a replay's column of that name.
func (f field) replayFlag(column string) field {
	f.replay = export{column, true}
	return f
}

// replayNumber stores an unsigned integer field, in a replay's column of that name.
func (f field) replayNumber(column string) field {
	f.replay = export{column, false}
	return f
}

// A PlayerField is a field of sim.Player that the table passes on to Godot or to replays.
type PlayerField struct {
	Name string
	// IsFlag says that the field is passed on only as 0 or 1.
	IsFlag bool
	field  *field
}

// GodotFields returns the fields that Godot gets of each player in view, in the order of the table.
func GodotFields() []PlayerField { return exported(func(f *field) export { return f.godot }) }

// ReplayFields returns the fields that a replay stores of each player, in the order of the table.
func ReplayFields() []PlayerField { return exported(func(f *field) export { return f.replay }) }

func exported(to func(*field) export) (list []PlayerField) {
	for i := range playerFields {
		if e := to(&playerFields[i]); e.name != "" {
			list = append(list, PlayerField{e.name, e.isFlag, &playerFields[i]})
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

// Set stores what Get returned.
func (f *PlayerField) Set(p *sim.Player, value uint32) { f.field.set(unsafe.Pointer(p), value) }

// Bytes returns where the value that Set stores lies in the memory of a sim.Player. Every target is
// little-endian, so a flag is in the field's first byte.
func (f *PlayerField) Bytes() (offset, size int) {
	if f.IsFlag {
		return int(f.field.offset), 1
	}
	return int(f.field.offset), (f.field.bits + 7) / 8
}
