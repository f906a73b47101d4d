package replay

import (
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A Catalog is the part of the rules that drawing needs. A replay stores it separately, as a later build may no longer
// accept the rules.
type Catalog struct {
	Weapons     []Weapon  `json:"weapons"`
	Loadouts    []Loadout `json:"loadouts"`
	Projectiles []Variant `json:"projectiles"`
	Vehicles    []Variant `json:"vehicles"`
	// Buildables are only in version 1. Since then they are variants in the game's declaration.
	Buildables []Variant `json:"buildables,omitempty"`
}

// A Weapon is something that a player holds.
type Weapon struct {
	Name     string  `json:"name"`
	Magazine int     `json:"magazine"`
	Zoom     float32 `json:"zoom"`
}

// A Loadout names the weapon in each slot.
type Loadout struct {
	Name    string   `json:"name"`
	Weapons []string `json:"weapons"`
}

// A Variant is one design of projectile, vehicle or buildable. Its points are in its own space.
type Variant struct {
	Name   string   `json:"name"`
	Health int      `json:"health,omitempty"`
	Bounds geom.Box `json:"bounds"`
	// Wheels are where the tyres meet the ground under a vehicle at rest.
	Wheels []geom.Vec3 `json:"wheels,omitempty"`
	Seats  []geom.Vec3 `json:"seats,omitempty"`
}

// Variants returns the variants of one of the engine's kinds of entity. Movers and destructibles have none, as the map
// describes them.
func (c *Catalog) Variants(kind sim.EntityKind) []Variant {
	switch kind {
	case sim.Projectile:
		return c.Projectiles
	case sim.Vehicle:
		return c.Vehicles
	default:
		return nil
	}
}

// WeaponName returns the name of an Event's Weapon, or nothing.
func (c *Catalog) WeaponName(number uint8) string {
	if number == 0 || int(number) > len(c.Weapons) {
		return ""
	}
	return c.Weapons[number-1].Name
}

func catalogOf(world *sim.World) (c Catalog) {
	r := world.Rules()
	variantOf := func(kind sim.EntityKind, variant int, name string, health int) Variant {
		return Variant{Name: name, Health: health, Bounds: world.Bounds(&sim.Entity{Kind: kind, Variant: uint8(variant)})}
	}
	for _, w := range r.Weapons {
		c.Weapons = append(c.Weapons, Weapon{w.Name, w.Magazine, w.AimZoom})
	}
	for _, l := range r.Loadouts {
		c.Loadouts = append(c.Loadouts, Loadout{l.Name, l.Weapons})
	}
	for i, p := range r.Projectiles {
		c.Projectiles = append(c.Projectiles, variantOf(sim.Projectile, i, p.Name, 0))
	}
	for i, v := range r.Vehicles {
		d := variantOf(sim.Vehicle, i, v.Name, v.Health)
		stiffness := 2 * math.Pi * v.SpringHz
		for _, wheel := range v.Wheels {
			d.Wheels = append(d.Wheels, wheel.Raised(r.Movement.GravityMps2/(stiffness*stiffness)-v.SuspensionM))
		}
		d.Seats = v.Seats
		c.Vehicles = append(c.Vehicles, d)
	}
	return c
}

func (c *Catalog) check() error {
	const maxEntries, maxPoints = 256, 64
	longest, points := max(len(c.Weapons), len(c.Loadouts)), 0
	var names []string
	for _, w := range c.Weapons {
		names = append(names, w.Name)
	}
	for _, l := range c.Loadouts {
		names = append(append(names, l.Name), l.Weapons...)
		points = max(points, len(l.Weapons))
	}
	for _, variants := range [...][]Variant{c.Projectiles, c.Vehicles, c.Buildables} {
		longest = max(longest, len(variants))
		for _, d := range variants {
			names = append(names, d.Name)
			points = max(points, len(d.Wheels), len(d.Seats))
		}
	}
	if len(c.Weapons) == 0 || len(c.Loadouts) == 0 || longest > maxEntries || points > maxPoints {
		return fmt.Errorf("its catalog has a list that is empty, or over the limit of %d entries, or of %d within one", maxEntries, maxPoints)
	}
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > MaxNameBytes || wire.Printable(name) != name }) {
		return fmt.Errorf("its catalog has a name that cannot be shown, or is over the limit of %d bytes", MaxNameBytes)
	}
	return nil
}
