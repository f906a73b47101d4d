package library

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A PickupKind says what a pickup gives.
type PickupKind uint8

// The kinds, as pickup.gd numbers them.
const (
	HealthPickup PickupKind = iota
	AmmoPickup
	WeaponPickup
)

// A Pickup is one of a level's, as its trigger's values describe it.
type Pickup struct {
	At   geom.Vec3
	Kind PickupKind
	// Weapon is the name of the one that a WeaponPickup gives.
	Weapon string
}

// AppendPickups appends those of a world's pickups that are among some entities, and are there to be taken.
func AppendPickups(pickups []Pickup, world *sim.World, entities []sim.Entity) []Pickup {
	// roundingM covers what a snapshot takes off a position.
	const roundingM = 0.05
	triggers := world.Level().Fixtures().Triggers
	for i := range entities {
		e := &entities[i]
		kind := world.Kind(e.Kind)
		if kind.Name != "pickup" {
			continue
		}
		at := slices.IndexFunc(kind.State.Fields, func(f decl.Field) bool { return f.Name == "available" })
		if at >= 0 && kind.State.Fields[at].Bits(e.Words[:], 0) == 0 {
			continue
		}
		for j := range triggers {
			if t := &triggers[j]; t.Center.Sub(e.Position).Within(roundingM) {
				gives, _ := t.Value("kind")
				weapon, _ := t.Value("weapon")
				pickups = append(pickups, Pickup{At: t.Center, Kind: PickupKind(gives.Number), Weapon: weapon.Text})
			}
		}
	}
	return pickups
}
