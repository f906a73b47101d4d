package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
)

// A catalog is the rules and the fixtures with their names resolved and their shapes built.
type catalog struct {
	stances  [stanceCount]stance
	weapons  []*weapon
	loadouts [][]*weapon
	vehicles []vehicleType
	// postureBounds has, for each bit set of postures, a box round the feet and the hitboxes at any yaw.
	postureBounds [1 << postureSeated]geom.Box
	// The hulls are indexed like the lists that they come from.
	moverHulls, destructibleHulls []*solid.Hull
	triggers                      []solid.Solid
	// triggerReach has, for each trigger, a box that holds the feet of any player who touches it.
	triggerReach bvh.Set
	// waterBounds has a box round each of the map's waters.
	waterBounds bvh.Set
	surfaces    surfaceTable

	// kinds is indexed by EntityKind, and eventLayouts like the game's events.
	kinds                     []kind
	playerLayout, matchLayout wordLayout
	eventLayouts              []wordLayout
	buttons                   Buttons
}

func (c *catalog) resolveGame(g *decl.Game) {
	for i := range g.Kinds {
		c.kinds = append(c.kinds, newKind(&g.Kinds[i]))
	}
	for i := range g.Events {
		c.eventLayouts = append(c.eventLayouts, newWordLayout(&g.Events[i].Arguments))
	}
	c.playerLayout = newWordLayout(&g.Player)
	c.matchLayout = newWordLayout(&g.Match)
	c.buttons = Buttons(g.ButtonBits())
}

func (c *catalog) resolve(r *rules.Rules, fixtures *level.Fixtures) error {
	c.stances = [...]stance{newStance(&r.Stand, r.Body.LeanM), newStance(&r.Crouch, r.Body.LeanM), newStance(&r.Prone, 0)}
	for postures := range c.postureBounds {
		for posture := range uint8(postureSeated) {
			if sample := (poseSample{posture: posture + 1}); postures>>posture&1 != 0 {
				c.postureBounds[postures] = c.postureBounds[postures].Union(c.stances[sample.figure().Stance].bounds.Grown(broadphaseMarginM))
			}
		}
	}
	for i := range r.Weapons {
		c.weapons = append(c.weapons, newWeapon(r, i))
	}
	for _, loadout := range r.Loadouts {
		var weapons []*weapon
		for _, name := range loadout.Weapons {
			weapons = append(weapons, c.weapons[rules.Index(r.Weapons, name)])
		}
		c.loadouts = append(c.loadouts, weapons)
	}
	for i := range r.Vehicles {
		v, err := newVehicleType(r, i, c.weapons)
		if err != nil {
			return err
		}
		c.vehicles = append(c.vehicles, v)
	}
	for _, m := range fixtures.Movers {
		c.moverHulls = append(c.moverHulls, solid.NewBox(m.Half))
	}
	for _, d := range fixtures.Destructibles {
		c.destructibleHulls = append(c.destructibleHulls, solid.NewBox(d.Half))
	}
	c.triggerReach.Resize(len(fixtures.Triggers))
	for i, t := range fixtures.Triggers {
		c.triggers = append(c.triggers, solid.Place(solid.NewBox(t.Half), geom.NewPose(t.Center, geom.YawQuat(t.Yaw))))
		reach := c.triggers[i].Bounds.Grown(r.Body.RadiusM + broadphaseMarginM)
		reach.Min.Y -= r.Stand.HeightM
		c.triggerReach.Put(i, reach.Min, reach.Max)
	}
	c.triggerReach.Fit()
	c.indexWater(fixtures.Waters)
	return checkVehicleSpawns(r, fixtures.Vehicles)
}

// hullOf returns an entity's hull, or nil if it is not solid.
func (c *catalog) hullOf(e *Entity) *solid.Hull {
	switch e.Kind {
	case Vehicle:
		return c.vehicles[e.Variant].hull
	case Destructible:
		return c.destructibleHulls[e.Fixture]
	case Mover:
		return c.moverHulls[e.Fixture]
	default:
		if k := &c.kinds[e.Kind]; k.Solid {
			return k.hulls[e.Variant]
		}
		return nil
	}
}

// maxPositionM is the limit on a valid position. Nothing in a match can get that far from the origin.
const maxPositionM = 1e5

// validPlayer reports whether a player from an untrusted source, such as the network, is safe to advance and to draw.
func (w *World) validPlayer(p *Player) bool {
	return p.Feet.Within(maxPositionM) && p.Velocity.Within(maxSpeedMps) && p.Team != NoTeam && p.Team <= Solo && p.Stance < stanceCount &&
		p.Lean >= -MaxLean && p.Lean <= MaxLean && w.validInventory(p)
}

// validEntity is validPlayer for an entity.
func (w *World) validEntity(e *Entity) bool {
	q, fixtures := e.Rotation, w.level.Fixtures()
	if !e.Position.Within(maxPositionM) || !e.Velocity.Within(2*maxSpeedMps) || !e.Spin.Within(2*maxSpin) || !(q.Dot(q) < 2) || e.Team > Solo {
		return false
	}
	switch variant, fixture := int(e.Variant), int(e.Fixture); e.Kind {
	case Projectile:
		return variant < len(w.rules.Projectiles)
	case Vehicle:
		return variant < len(w.vehicles) && fixture <= len(fixtures.Vehicles)
	case Destructible:
		return fixture < len(fixtures.Destructibles)
	case Mover:
		return fixture < len(fixtures.Movers) && uint32(e.Progress) <= ticksIn(fixtures.Movers[fixture].Seconds)
	default:
		return w.Variant(e) != nil
	}
}

// extrapolate moves a projectile or a mover on by some ticks, colliding only with the level, and sets the pose of a
// mover or a destructible from its other fields. Until the entity's Epoch changes, that is exactly what Advance does.
// So the server needs to send the entity only once for each Epoch.
func (w *World) extrapolate(e *Entity, ticks int) {
	switch e.Kind {
	case Projectile:
		for ; ticks > 0 && e.Timer > 0; ticks-- {
			w.stepProjectile(w.levelSpace, &w.scratch[0].probe, e)
			runSmoke(e, &w.rules.Projectiles[e.Variant])
		}
	case Mover:
		for range ticks {
			w.stepMover(e)
		}
		w.poseMover(e)
	case Destructible:
		wall := &w.level.Fixtures().Destructibles[e.Fixture]
		e.Position = wall.Center
		e.Rotation = geom.YawQuat(wall.Yaw)
	default:
	}
}
