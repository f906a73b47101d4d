package playback

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// rulesOf returns the rules of a replay. Their lists are those of its catalog, which its rows index.
func rulesOf(h *replay.Header) (r rules.Rules, err error) {
	names := catalogNames(h)
	r, err = rules.ParseWhole([]byte(h.Rules))
	if err == nil && names.match(&r) {
		return r, nil
	}
	// An earlier release wrote fewer keys.
	r, err = rules.Parse("rules", append([]byte(h.Rules), names.onlyTable()...))
	if err == nil && names.match(&r) {
		return r, nil
	}
	r = standInRules(h)
	if len(h.Declaration.Rules) > 0 {
		r.Game, err = rules.ParseGame([]byte(h.Rules))
		return r, err
	}
	return r, nil
}

// listNames has the names in each list of the rules that a replay's rows index.
type listNames struct{ weapons, projectiles, buildables, vehicles, loadouts []string }

func namesOf[T any](list []T, name func(T) string) []string {
	names := make([]string, len(list))
	for i := range list {
		names[i] = name(list[i])
	}
	return names
}

func catalogNames(h *replay.Header) (n listNames) {
	variant := func(v replay.Variant) string { return v.Name }
	n.weapons = namesOf(h.Catalog.Weapons, func(w replay.Weapon) string { return w.Name })
	n.loadouts = namesOf(h.Catalog.Loadouts, func(l replay.Loadout) string { return l.Name })
	n.projectiles = namesOf(h.Catalog.Projectiles, variant)
	n.vehicles = namesOf(h.Catalog.Vehicles, variant)
	n.buildables = []string{}
	for _, v := range h.Declaration.Kinds[sim.Buildable].Variants {
		n.buildables = append(n.buildables, v.Name)
	}
	return n
}

func (n *listNames) match(r *rules.Rules) bool {
	return slices.Equal(n.weapons, namesOf(r.Weapons, func(w rules.Weapon) string { return w.Name })) &&
		slices.Equal(n.projectiles, namesOf(r.Projectiles, func(p rules.Projectile) string { return p.Name })) &&
		slices.Equal(n.buildables, namesOf(r.Buildables, func(b rules.Buildable) string { return b.Name })) &&
		slices.Equal(n.vehicles, namesOf(r.Vehicles, func(v rules.Vehicle) string { return v.Name })) &&
		slices.Equal(n.loadouts, namesOf(r.Loadouts, func(l rules.Loadout) string { return l.Name }))
}

// onlyTable returns the TOML that leaves out the built-in entries which the match did not have.
func (n *listNames) onlyTable() []byte {
	list := func(names []string) []byte {
		text, _ := json.Marshal(names) // cannot fail, and is TOML too
		return text
	}
	return fmt.Appendf(nil, "\n[only]\nweapons=%s\nprojectiles=%s\nbuildables=%s\nvehicles=%s\nloadouts=%s\n",
		list(n.weapons), list(n.projectiles), list(n.buildables), list(n.vehicles), list(n.loadouts))
}

// standInRules is for a replay whose rules this build cannot read. It has the catalog's names and shapes, and the
// defaults for the rest.
func standInRules(h *replay.Header) rules.Rules {
	r, c := rules.Default(), &h.Catalog
	first := r
	r.Weapons = nil
	for _, listed := range c.Weapons {
		w := first.Weapons[0]
		w.Name = listed.Name
		w.Magazine = listed.Magazine
		w.AimZoom = max(listed.Zoom, 1)
		r.Weapons = append(r.Weapons, w)
	}
	r.Loadouts = nil
	for _, listed := range c.Loadouts {
		r.Loadouts = append(r.Loadouts, rules.Loadout{Named: rules.Named{Name: listed.Name}, Weapons: listed.Weapons})
	}
	r.Projectiles = nil
	for _, listed := range c.Projectiles {
		p := first.Projectiles[0]
		p.Name = listed.Name
		r.Projectiles = append(r.Projectiles, p)
	}
	r.Buildables = nil
	for _, declared := range h.Declaration.Kinds[sim.Buildable].Variants {
		b := first.Buildables[0]
		b.Name = declared.Name
		b.Health = declared.Health
		b.SizeM = declared.SizeM
		r.Buildables = append(r.Buildables, b)
	}
	r.Vehicles = nil
	for i := range c.Vehicles {
		v := standInVehicle(first.Vehicles[0], &c.Vehicles[i], r.Movement.GravityMps2)
		if len(r.Projectiles) > 0 {
			v.ExplodesAs = r.Projectiles[0].Name
		}
		r.Vehicles = append(r.Vehicles, v)
	}
	return r
}

func standInVehicle(v rules.Vehicle, listed *replay.Variant, gravityMps2 float32) rules.Vehicle {
	v.Name = listed.Name
	v.Health = listed.Health
	v.Seats = listed.Seats
	v.Fixed = len(listed.Wheels) == 0
	v.Hull = nil
	corners := [...]geom.Vec3{listed.Bounds.Min, listed.Bounds.Max}
	for i := range 8 {
		v.Hull = append(v.Hull, geom.V(corners[i%2].X, corners[i/2%2].Y, corners[i/4].Z))
	}
	// The catalog has where the tyres meet the ground, and the rules where they hang from.
	stiffness := 2 * math.Pi * v.SpringHz
	v.Wheels = nil
	for _, tyre := range listed.Wheels {
		v.Wheels = append(v.Wheels, tyre.Raised(v.SuspensionM-gravityMps2/(stiffness*stiffness)))
	}
	return v
}
