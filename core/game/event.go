package game

import (
	"reflect"
	"unsafe"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// An EventOption changes an event from the default, which is predicted, and told to all who are told of its source.
type EventOption func(*decl.Event)

// The options.
var (
	// Unpredicted events reach even their own player only from the server. Use it for what must never be taken back.
	Unpredicted EventOption = func(e *decl.Event) { e.Predicted = false }
	// ToOwner, ToTeam and ToEveryone set who is told.
	ToOwner    EventOption = func(e *decl.Event) { e.Audience = decl.Owner }
	ToTeam     EventOption = func(e *decl.Event) { e.Audience = decl.Team }
	ToEveryone EventOption = func(e *decl.Event) { e.Audience = decl.Everyone }
	// ToServer events are for the mode alone.
	ToServer EventOption = func(e *decl.Event) {
		e.Audience = decl.Server
		e.Predicted = false
	}
)

// A Source is what can emit an event or spawn an entity: a *Step, a *Player or an *Entity.
type Source interface{ Context() *Step }

// An Event is something that a game's hooks report. Each client in its audience gets it once, however often the tick is
// rolled back. Godot gets it as a signal, and modes and replays among the tick's events.
type Event struct {
	// Kind is that of each sim.Event that it makes.
	Kind sim.EventKind
}

// Event declares one with no arguments.
func (g *Game) Event(name string, options ...EventOption) Event {
	return g.AddEvent(newEvent(name, options))
}

func newEvent(name string, options []EventOption) decl.Event {
	e := decl.Event{Name: name, Audience: decl.Shown, Predicted: true}
	for _, option := range options {
		option(&e)
	}
	return e
}

// AddEvent is Event for one that is described as data, such as a script's signal.
func (g *Game) AddEvent(e decl.Event) Event {
	g.change()
	g.declaration.Events = append(g.declaration.Events, e)
	return Event{sim.EventKind(decl.FirstEvent + len(g.declaration.Events) - 1)}
}

// Emit reports the event, as from the player or the entity that the hook is for.
func (e Event) Emit(from Source) { from.Context().Emit(e.Kind) }

// An EventWith is an Event whose arguments are the fields of a struct.
type EventWith[T any] struct {
	// Kind is that of each sim.Event that it makes.
	Kind sim.EventKind
}

// EventOf declares an event with arguments. T is as for state, but all of its fields go to the event's whole audience.
func EventOf[T any](g *Game, name string, options ...EventOption) EventWith[T] {
	e, t := newEvent(name, options), reflect.TypeFor[T]()
	list, err := structFields(t, "", decl.Shown)
	if err != nil {
		g.fail("%w", err)
	}
	for i := range list {
		if list[i].Audience != decl.Shown {
			g.fail("the argument %q of the event %q has an audience; only the whole event can have one", list[i].Name, name)
		}
	}
	appendFields(&e.Arguments, list, make([]uint32, (t.Size()+3)/4))
	return EventWith[T](g.AddEvent(e))
}

// Emit reports the event, as from the player or the entity that the hook is for.
func (e EventWith[T]) Emit(from Source, arguments T) {
	*(*T)(unsafe.Pointer(&from.Context().Emit(e.Kind).Words)) = arguments
}

// Arguments reads the Words of one of these events.
func (EventWith[T]) Arguments(words *[decl.EventWords]uint32) T { return *(*T)(unsafe.Pointer(words)) }
