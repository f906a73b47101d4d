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

// measureWalls sets how much room each of the view's Others has for their arms and their weapon.
func (s *Session) measureWalls() {
	v := &s.viewer
	v.walls = v.walls[:0]
	for i := range v.view.Entities {
		if e := &v.view.Entities[i]; sim.Internal.IsWall(e) {
			box := s.world.Bounds(e)
			v.walls = append(v.walls, wall{e, e.Position, box.Max.Length()})
		}
	}
	for i := range v.view.Others {
		if o := &v.view.Others[i]; o.Alive {
			o.WallDistanceM = s.wallDistance(o)
		}
	}
}

// A wall is an entity of the view, with a sphere round it.
type wall struct {
	entity  *sim.Entity
	center  geom.Vec3
	radiusM float32
}

// wallDistance follows the aim from both shoulders, as a wall may stand at an angle.
func (s *Session) wallDistance(o *Other) float32 {
	chest := s.world.Eye(&sim.Player{Feet: o.Feet, Stance: o.Stance}).Raised(-shoulderM)
	aside := geom.Direction(o.Yaw+geom.QuarterTurn, 0).Scale(0.9 * s.world.Rules().Body.RadiusM)
	shoulders := [...]geom.Vec3{chest.Add(aside), chest.Sub(aside)}
	ahead := geom.Direction(o.Yaw, o.Pitch)
	distanceM := float32(MaxWallDistanceM)
	for _, from := range shoulders {
		distanceM = s.world.Level().Reach(from, ahead, distanceM)
	}
	reachM := MaxWallDistanceM + s.world.Rules().Body.RadiusM
	for _, w := range s.viewer.walls {
		if !w.center.Sub(chest).Within(w.radiusM + reachM) {
			continue
		}
		for _, from := range shoulders {
			if d, hit := s.world.RayEntity(from, ahead, distanceM, w.entity); hit {
				distanceM = d
			}
		}
	}
	return distanceM
}
