package game

import (
	"reflect"
	"unsafe"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A game's state is a struct that is laid over words of the frame. Its fields may be bools, integers and floats of a
// fixed size, geom.Vec3, geom.Angle and sim.ID, and arrays of those. Put the larger ones first, as there may be no
// padding between them. These tags describe a field:
//
//	net:"shown"       who may know it: "server", "owner", "team" or "shown". With no tag it is the owner, and for the
//	                  match the server
//	net:",stepped"    clients do not interpolate it
//	net:",kept"       a player keeps it from one life to the next
//	range:"0,100"     what other players are told is held within this range
//	precision:"0.01"  and is rounded to this step
//
// Godot and replays know a field by its name in snake case, and that of a player or the match also by its type's, as in
// dash.cooldown_ticks.

// fields is where a struct lies in the words of its holder.
type fields struct {
	word int
	list []decl.Field
}

// appendSets appends the commands that change a target's struct from what it is in before to what it is in after.
func (f *fields) appendSets(commands []sim.Command, target sim.ID, before, after []uint32) []sim.Command {
	for i := range f.list {
		for part := range f.list[i].Parts() {
			if f.list[i].Bits(before, part) != f.list[i].Bits(after, part) {
				commands = sim.AppendSet(commands, target, &f.list[i], after)
				break
			}
		}
	}
	return commands
}

// declareState adds T to a layout that has room for a number of words.
func declareState[T any](g *Game, layout *decl.Layout, room int, group string, audience decl.Audience, initial []T) fields {
	g.change()
	t := reflect.TypeFor[T]()
	list, err := structFields(t, group, audience)
	if err != nil {
		g.fail("%w", err)
		return fields{}
	}
	words := make([]uint32, (t.Size()+3)/4)
	if len(initial) > 0 && len(words) > 0 {
		*(*T)(unsafe.Pointer(&words[0])) = initial[0]
		// The padding after the last field may hold anything, which would change the hash.
		for i, bits := range (&decl.Layout{Fields: list, Initial: words}).KnownTo(decl.Server) {
			words[i] &= bits
		}
	}
	word := appendFields(layout, list, words)
	if layout.Words() > room { // Check names the field that does not fit
		return fields{}
	}
	return fields{word, layout.Fields[len(layout.Fields)-len(list):]}
}

// appendFields adds fields, whose offsets count from their own first word, and returns where that word is.
func appendFields(layout *decl.Layout, list []decl.Field, initial []uint32) (word int) {
	word = layout.Words()
	for _, f := range list {
		f.Offset += 4 * word
		layout.Fields = append(layout.Fields, f)
	}
	layout.Initial = append(layout.Initial, initial...)
	return word
}

// A PlayerFields is a game's state of each player.
type PlayerFields[T any] struct{ fields }

// PlayerState declares state that each player has. It starts each life as initial, or else as zero.
func PlayerState[T any](g *Game, initial ...T) PlayerFields[T] {
	return PlayerFields[T]{declareState(g, &g.declaration.Player, decl.PlayerWords, groupOf[T](), decl.Owner, initial)}
}

// Of returns the state of a *Player or a *sim.Player. Only a hook may change it.
func (f PlayerFields[T]) Of(p interface {
	PlayerWords() *[decl.PlayerWords]uint32
}) *T {
	return (*T)(unsafe.Pointer(&p.PlayerWords()[f.word]))
}

// Change returns the commands with which a mode changes a player's state, which is now as it is in a frame.
func (f PlayerFields[T]) Change(frame *sim.Frame, player sim.ID, change func(*T)) []sim.Command {
	before := frame.Player(player)
	if before == nil {
		return nil
	}
	after := *before
	change(f.Of(&after))
	return f.appendSets(nil, player, before.Words[:], after.Words[:])
}

// An EntityFields is a game's state of each entity of one kind.
type EntityFields[T any] struct {
	fields
	kind sim.EntityKind
}

// EntityState declares state that each entity of a kind has. It starts as initial, or else as zero.
func EntityState[T any](g *Game, kind Kind, initial ...T) EntityFields[T] {
	if !g.owns(kind) {
		return EntityFields[T]{}
	}
	return EntityFields[T]{declareState(g, &g.declaration.Kinds[kind.number].State, decl.EntityWords, "", decl.Owner, initial), kind.number}
}

// Of returns the state of an *Entity or a *sim.Entity, or nil if that is nil or of another kind. Only a hook may change
// it.
func (f EntityFields[T]) Of(e interface {
	EntityWords() (sim.EntityKind, *[decl.EntityWords]uint32)
}) *T {
	if kind, words := e.EntityWords(); kind == f.kind && words != nil {
		return (*T)(unsafe.Pointer(&words[f.word]))
	}
	return nil
}

// Change returns the commands with which a mode changes an entity's state, which is now as it is in e. For the entity
// that a Place is about to make, e is from World.NewEntity, with the ID sim.LastPlaced.
func (f EntityFields[T]) Change(e *sim.Entity, change func(*T)) []sim.Command {
	if e == nil || e.Kind != f.kind {
		return nil
	}
	after := *e
	change(f.Of(&after))
	return f.appendSets(nil, e.ID, e.Words[:], after.Words[:])
}

// A MatchFields is a game's state of the match.
type MatchFields[T any] struct{ fields }

// MatchState declares state that the match has once. It starts as initial, or else as zero.
func MatchState[T any](g *Game, initial ...T) MatchFields[T] {
	return MatchFields[T]{declareState(g, &g.declaration.Match, decl.MatchWords, groupOf[T](), decl.Server, initial)}
}

// Of returns the state in a *Step, a *Player, an *Entity or a *sim.Frame. Only a hook that is not on workers may change
// it.
func (f MatchFields[T]) Of(in interface {
	MatchWords() *[decl.MatchWords]uint32
}) *T {
	return (*T)(unsafe.Pointer(&in.MatchWords()[f.word]))
}

// Change returns the commands with which a mode changes the state, which is now as it is in a frame.
func (f MatchFields[T]) Change(frame *sim.Frame, change func(*T)) []sim.Command {
	after := sim.Frame{Words: frame.Words}
	change(f.Of(&after))
	return f.appendSets(nil, 0, frame.Words[:], after.Words[:])
}

// AddPlayerFields is PlayerState for fields that no Go type describes, such as a script's variables. Their offsets count
// from the first of their initial words. It returns where that word is among a player's.
func (g *Game) AddPlayerFields(state decl.Layout) (word int) {
	g.change()
	return appendFields(&g.declaration.Player, state.Fields, state.Initial)
}

// AddMatchFields is AddPlayerFields for the match.
func (g *Game) AddMatchFields(state decl.Layout) (word int) {
	g.change()
	return appendFields(&g.declaration.Match, state.Fields, state.Initial)
}

// AddEntityFields is AddPlayerFields for the entities of a kind.
func (g *Game) AddEntityFields(kind Kind, state decl.Layout) (word int) {
	g.change()
	if !g.owns(kind) {
		return 0
	}
	return appendFields(&g.declaration.Kinds[kind.number].State, state.Fields, state.Initial)
}
