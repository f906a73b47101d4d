package game

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A Variant is one model of a kind of entity: its box, its health and its lifetime.
type Variant = decl.Variant

// The values of the Traits. Package decl says what each means.
const (
	Static    = decl.Static
	Kinematic = decl.Kinematic
	Ballistic = decl.Ballistic

	Public     = decl.Public
	OnceSeen   = decl.OnceSeen
	InSight    = decl.InSight
	TeamOnly   = decl.TeamOnly
	OwnerOnly  = decl.OwnerOnly
	ServerOnly = decl.ServerOnly

	ByOwner  = decl.ByOwner
	WhenNear = decl.WhenNear
)

// Traits describe a kind of entity. The zero values give one that stands still, stops no one, is known to all, and is
// run by the server alone. One that is not Static is lag compensated.
type Traits struct {
	Motion decl.Motion
	// Solid entities stop players, vehicles, projectiles and bullets. Any other stops bullets only if it has health.
	Solid      bool
	Visibility decl.Visibility
	Prediction decl.Prediction
	// Variant is the model of a kind that has only one.
	Variant Variant
	// Variants, if set, takes its place, and returns the models for the rules of a match.
	Variants func(*Setup) []Variant
}

// A Kind is a kind of entity that a game has declared.
type Kind struct {
	number sim.EntityKind
	name   string
}

// Kind declares a kind of entity. Godot shows each one as the scene that the project gives for the name.
func (g *Game) Kind(name string, traits Traits) Kind {
	g.change()
	if err := decl.CheckName("the kind", name); err != nil { // with no name, its number would count as free
		g.fail("%w", err)
		return Kind{}
	}
	kinds := &g.declaration.Kinds
	number := 1 + slices.IndexFunc((*kinds)[1:], func(k decl.Kind) bool { return !k.Exists() })
	if number == 0 {
		number = len(*kinds)
		*kinds = append(*kinds, decl.Kind{})
	}
	(*kinds)[number] = decl.Kind{Name: name, Motion: traits.Motion, Solid: traits.Solid, Visibility: traits.Visibility, Prediction: traits.Prediction}
	if number >= decl.MaxKinds { // Check reports it
		return Kind{}
	}
	if traits.Variant.Name == "" {
		traits.Variant.Name = name
	}
	g.variants[number] = func(built *sim.Game, r *rules.Rules) []Variant {
		if traits.Variants != nil {
			return traits.Variants(&Setup{Rules: r, game: built})
		}
		return []Variant{traits.Variant}
	}
	return Kind{sim.EntityKind(number), name}
}

// owns reports whether a kind was declared on the game, and records a fault if not.
func (g *Game) owns(kind Kind) bool {
	kinds := g.declaration.Kinds
	if kind.number == 0 || int(kind.number) >= len(kinds) || kinds[kind.number].Name != kind.name {
		if g.declaration.Check() == nil {
			g.fail("the kind %q is not one of this game's", kind.name)
		}
		return false
	}
	return true
}

// Number returns the Kind of such a sim.Entity.
func (k Kind) Number() sim.EntityKind { return k.number }

// Spawn is Step.Spawn for the kind's first variant, standing on a point.
func (k Kind) Spawn(from Source, ground geom.Vec3, yaw geom.Angle) *sim.Entity {
	e, ok := from.Context().World().NewEntity(k.number, 0, ground, yaw)
	if !ok {
		panic(fmt.Sprintf("the kind %q has no variant in this match", k.name))
	}
	return from.Context().Spawn(e)
}
