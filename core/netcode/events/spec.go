package events

import (
	"math"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// A Spec is all that the layers need to know about one kind of event. Callers must not change it.
type Spec struct {
	Kind Kind
	// Sim is the simulation's event that this one comes from, or zero.
	Sim sim.EventKind
	// Wire is its number in the protocol. It is zero if the server never sends it.
	Wire schema.EventKind
	// Audience is who the server sends it to, and whose view of a replay shows it.
	Audience Audience
	// SeenWithTarget also sends the event to every client that knows of the Target.
	SeenWithTarget bool

	// HasPosition sends From. Leave it off unless the whole audience may know that position.
	HasPosition bool
	// HasDamage and HasRadius share one number on the wire, so a kind has at most one of them.
	HasDamage, HasRadius bool
	// HasPath says that the event leads From one point To another, as a bullet does.
	HasPath bool
	// HasTrigger says that its Name is that of one of the map's triggers.
	HasTrigger bool

	// EffectName is set if the client shows its own such events before the server has confirmed them.
	// Godot knows the kind as EFFECT_ and this name.
	EffectName string
	// Predicted is true exactly when there is an EffectName.
	Predicted bool
	Signal    Signal
}

// An Audience is a set of clients.
type Audience uint8

// The audiences. The zero value is no one.
const (
	// Actor is the player who caused the event.
	Actor Audience = iota + 1
	// Involved is the actor and the target.
	Involved
	// Witnesses is the actor, and whoever could see or hear the event.
	Witnesses
	// Everyone is all who are in the match.
	Everyone
	// AsDeclared is the audience that the game has declared for the event, which may be no client.
	AsDeclared
)

// A Signal is how NetClient tells a Godot game of an event.
type Signal struct {
	// Name is empty if there is no signal.
	Name string
	// EntityName, if set, replaces Name when the Target is not a player.
	EntityName string
	Arguments  []Field
}

func signal(name string, arguments ...Field) Signal { return Signal{Name: name, Arguments: arguments} }

func (s Signal) forEntities(name string) Signal {
	s.EntityName = name
	return s
}

// A Field names one of the fields of an Event.
type Field uint8

// The fields that a signal can pass.
const (
	ActorField Field = iota
	TargetField
	DamageField
	RadiusField
	FromField
	ToField
	YawField
	NameField
	EffectField
	OfField
)

// bySim and byWire index the table. Numbers that have no row give kind 0, whose Spec is zero.
var bySim, byWire [math.MaxUint8 + 1]Kind

func init() {
	for kind := Entered; int(kind) < len(table); kind++ {
		spec := &table[kind]
		spec.Kind = kind
		spec.Predicted = spec.EffectName != ""
		if spec.Sim != 0 {
			bySim[spec.Sim] = kind
		}
		if spec.IsSent() {
			byWire[spec.Wire] = kind
		}
	}
	for number := decl.FirstEvent; number < decl.FirstEvent+decl.MaxEvents; number++ {
		bySim[number] = GameEvent
		byWire[number] = GameEvent
	}
}

// All returns the Spec of every kind.
func All() []Spec { return table[Entered:] }

// ByKind returns the Spec of one of this package's kinds.
func ByKind(kind Kind) *Spec { return &table[kind] }

// BySim returns the Spec of a simulation's event, or a zero one if the kind is unknown.
func BySim(kind sim.EventKind) *Spec { return &table[bySim[kind]] }

// ByWire returns the Spec of an event that was received, or a zero one if the kind is unknown.
func ByWire(kind schema.EventKind) *Spec { return &table[byWire[kind]] }

// IsSent reports whether the server sends such events to clients.
func (s *Spec) IsSent() bool { return s.Wire != schema.EventKindNone }

// RadiusM returns how far a simulation's event reached, or zero if its kind has no radius.
func (s *Spec) RadiusM(e *sim.Event) float32 {
	if s.HasRadius {
		return e.DistanceM
	}
	return 0
}

// Effect returns what to show for an event of the client's own prediction. The caller adds Actor and Effect.
func (s *Spec) Effect(e *sim.Event) Event {
	return Event{Kind: s.Kind, From: e.From, RadiusM: s.RadiusM(e)}
}
