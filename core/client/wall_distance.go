package client

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

const (
	// MaxWallDistanceM is the Other.WallDistanceM of someone with no wall near. No weapon reaches that far.
	MaxWallDistanceM = 1.5
	// shoulderM is how far under the eye the arms are.
	shoulderM = 0.22
)

// A wallProbe measures how much room remote players have for their arms and their weapon.
type wallProbe struct {
	// walls is scratch space.
	walls []wall
}

// A wall is an entity of the view, with its bounding sphere.
type wall struct {
	entity  *sim.Entity
	center  geom.Vec3
	radiusM float32
}

// measure sets the WallDistanceM of a view's Others.
func (p *wallProbe) measure(world *sim.World, view *View) {
	p.walls = p.walls[:0]
	for i := range view.Entities {
		if e := &view.Entities[i]; world.Kind(e.Kind).IsWall() {
			p.walls = append(p.walls, wall{e, e.Position, world.Bounds(e).Max.Length()})
		}
	}
	for i := range view.Others {
		if o := &view.Others[i]; o.Alive {
			o.WallDistanceM = p.distance(world, o)
		}
	}
}

// distance casts a ray along the aim from each shoulder, as a wall may stand at an angle.
func (p *wallProbe) distance(world *sim.World, o *Other) float32 {
	chest := world.Eye(&sim.Player{Feet: o.Feet, Stance: o.Stance}).Raised(-shoulderM)
	aside := geom.Direction(o.Yaw+geom.QuarterTurn, 0).Scale(0.9 * world.Rules().Body.RadiusM)
	shoulders := [...]geom.Vec3{chest.Add(aside), chest.Sub(aside)}
	ahead := geom.Direction(o.Yaw, o.Pitch)
	distanceM := float32(MaxWallDistanceM)
	for _, from := range shoulders {
		distanceM = world.Level().Reach(from, ahead, distanceM)
	}
	reachM := MaxWallDistanceM + world.Rules().Body.RadiusM
	for _, w := range p.walls {
		if !w.center.Sub(chest).Within(w.radiusM + reachM) {
			continue
		}
		for _, from := range shoulders {
			if d, hit := world.RayEntity(from, ahead, distanceM, w.entity); hit {
				distanceM = d
			}
		}
	}
	return distanceM
}
