package mode

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// This file has the orders about entities, and about the game's own state.

// A Placement says where a new entity stands, and whose it is.
type Placement struct {
	Ground geom.Vec3
	Yaw    geom.Angle
	// Velocity is for a projectile, or an entity of the game's that can move.
	Velocity geom.Vec3
	// Owner and Team may be zero. With an Owner alone, the team is theirs. A vehicle takes neither.
	Owner sim.ID
	Team  sim.Team
}

// Placed is the outcome of a Place. A mode may keep it.
type Placed struct {
	// Done is set once the tick that makes the entity has run. ID then stays zero if the match had no room for it.
	Done bool
	ID   sim.ID
}

// Place makes an entity. The name is that of one of the game's kinds, of a variant of one, or of a vehicle or a
// projectile of the rules. Where several have the name, write KIND/VARIANT, as in "vehicle/jeep".
//
// To set the new entity's state in the same tick, follow with SetState for sim.LastPlaced.
func (m *Match) Place(name string, at Placement) (*Placed, error) {
	kind, variant, err := findVariant(m.World, name)
	if err != nil {
		return nil, err
	}
	if owner := m.Player(at.Owner); owner != nil && at.Team == sim.NoTeam {
		at.Team = owner.Team
	}
	placed := new(Placed)
	m.add(Command{Kind: Simulate, Placed: placed, Sim: sim.Command{
		Kind: sim.Place, What: kind, Variant: uint8(variant),
		Feet: at.Ground, Yaw: at.Yaw, Velocity: at.Velocity, Player: at.Owner, Team: at.Team,
	}})
	return placed, nil
}

func findVariant(world *sim.World, name string) (kind sim.EntityKind, variant int, err error) {
	kinds := world.Declaration().Kinds
	if at := slices.IndexFunc(kinds, func(k decl.Kind) bool { return k.Name == name && len(k.Variants) > 0 }); at >= 0 {
		return sim.EntityKind(at), 0, nil
	}
	kindName, variantName, qualified := strings.Cut(name, "/")
	if !qualified {
		variantName = name
	}
	for number := range kinds {
		index := variantIndex(world, sim.EntityKind(number), variantName)
		if index < 0 || qualified && kinds[number].Name != kindName {
			continue
		}
		if kind != 0 {
			return 0, 0, fmt.Errorf("%q may mean %s/%[1]s or %[3]s/%[1]s: write one of those", name, kinds[kind].Name, kinds[number].Name)
		}
		kind, variant = sim.EntityKind(number), index
	}
	if kind == 0 {
		return 0, 0, fmt.Errorf("%.64q is no kind of entity, variant, vehicle or projectile of this game", name)
	}
	return kind, variant, nil
}

func variantIndex(world *sim.World, kind sim.EntityKind, name string) int {
	switch kind {
	case sim.Vehicle:
		return rules.Index(world.Rules().Vehicles, name)
	case sim.Projectile:
		return rules.Index(world.Rules().Projectiles, name)
	default:
		return slices.IndexFunc(world.Declaration().Kinds[kind].Variants, func(v decl.Variant) bool { return v.Name == name })
	}
}

// Remove deletes an entity, with no event or explosion.
func (m *Match) Remove(entity sim.ID) { m.Order(sim.Command{Kind: sim.Remove, Entity: entity}) }

// Switch opens or closes each of the map's doors and lifts that has a name, and reports whether any has.
func (m *Match) Switch(name string, open bool) (found bool) {
	for i := range m.Frame.Entities {
		if e := &m.Frame.Entities[i]; e.Kind == sim.Mover && m.World.Level().Fixtures().Movers[e.Fixture].Name == name {
			m.Order(sim.Command{Kind: sim.Switch, Entity: e.ID, Open: open})
			found = true
		}
	}
	return found
}

// SetState sets a field of the game's state by its name, as in "dash.cooldown_ticks". The target is a player, an
// entity, sim.LastPlaced, or zero for the match. A vector or an array takes a value for each of its numbers, and a bool
// 0 or 1.
//
// Go code that has the state's declaration can give Order the result of its Change instead.
func (m *Match) SetState(target sim.ID, name string, values ...float64) error {
	layout := m.layoutOf(target)
	if layout == nil {
		return fmt.Errorf("the field %.64q cannot be set: there is no entity %d", name, target)
	}
	field := layout.Field(name)
	switch {
	case field == nil:
		return fmt.Errorf("the game declares no field %.64q there", name)
	case len(values) != field.Parts():
		return fmt.Errorf("the field %s takes %d values, and got %d", name, field.Parts(), len(values))
	}
	var words [decl.PlayerWords]uint32
	for part, value := range values {
		if field.Type.IsFloat() {
			field.SetFloat(words[:], part, value)
			continue
		}
		whole := int64(value)
		field.SetBits(words[:], part, uint64(whole))
		if math.Abs(value) > 1<<53 || float64(whole) != value || field.Int(words[:], part) != whole || field.Type == decl.Bool && uint64(whole) > 1 {
			return fmt.Errorf("the field %s cannot hold %v", name, value)
		}
	}
	m.Order(sim.AppendSet(nil, target, field, words[:])...)
	return nil
}

// layoutOf returns the fields that the target of a Set has, or nil.
func (m *Match) layoutOf(target sim.ID) *decl.Layout {
	game := m.World.Declaration()
	switch {
	case target == 0:
		return &game.Match
	case target == sim.LastPlaced:
		for _, c := range slices.Backward(m.Commands) {
			if c.Sim.Kind == sim.Place && int(c.Sim.What) < len(game.Kinds) {
				return &game.Kinds[c.Sim.What].State
			}
		}
	case target.IsPlayer():
		return &game.Player
	case m.Frame.Entity(target) != nil:
		return &game.Kinds[m.Frame.Entity(target).Kind].State
	}
	return nil
}
