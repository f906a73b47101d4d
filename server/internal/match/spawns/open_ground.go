package spawns

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

const (
	// maxGroundPoints bounds the time that finding them takes.
	maxGroundPoints = 1024
	// spacingsInRadius gives about 500 points where all the ground is open.
	spacingsInRadius = 14
	minSpacingM      = 3
	// minRadiusM is for a map whose own points are all in one place.
	minRadiusM = 20
	// headings is how many directions are tried from each point.
	headings = 8
	// liftM raises a point, so that the capsule's round base clears sloping ground.
	liftM = 0.125
	// arrivedM is how near to its start the walk back must end.
	arrivedM = 1.5
)

// A groundSearch finds spawn points by walking out from known ones.
type groundSearch struct {
	world *sim.World
	frame *sim.Frame
	// New points are within radiusM of centre, and about spacingM from their neighbours.
	centre            geom.Vec3
	radiusM, spacingM float32
	points            []level.Spawn
}

// withOpenGround returns the map's points, and more that are spread over the circle that holds them. A player can walk
// to each new point from an older one, and back. So none is on a roof, in a pit or outside the walls. None is in a
// trigger.
func withOpenGround(world *sim.World, own []level.Spawn, random geom.Random) []level.Spawn {
	g := groundSearch{world: world, frame: world.NewFrame(0), centre: centreOf(own), radiusM: minRadiusM, points: slices.Clone(own)}
	for _, point := range own {
		g.radiusM = max(g.radiusM, point.Feet.Sub(g.centre).Flat().Length())
	}
	g.spacingM = max(g.radiusM/spacingsInRadius, minSpacingM)
	for from := 0; from < len(g.points) && len(g.points) < maxGroundPoints; from++ {
		turn := random.Angle()
		for i := range geom.Angle(headings) {
			g.try(g.points[from].Feet, geom.Direction(turn+i*(1<<16/headings), 0))
		}
	}
	return g.points
}

// try adds the point one spacing away from another, if it is a good one.
func (g *groundSearch) try(from, heading geom.Vec3) {
	if !g.hasRoom(from.AddScaled(heading, g.spacingM)) {
		return
	}
	end, ok := sim.Internal.Walk(g.world, g.frame, from, heading, g.spacingM)
	feet := end.Raised(liftM)
	if !ok || !g.hasRoom(feet) || !g.canStand(feet) {
		return
	}
	way := from.Sub(feet).Flat()
	back, ok := sim.Internal.Walk(g.world, g.frame, feet, way.Scale(1/way.Length()), way.Length())
	if ok && back.Sub(from).Length() < arrivedM {
		yaw, _ := geom.Aim(g.centre.Sub(feet).Flat())
		g.points = append(g.points, level.Spawn{Feet: feet, Yaw: yaw})
	}
}

func (g *groundSearch) hasRoom(feet geom.Vec3) bool {
	isNear := func(point level.Spawn) bool { return point.Feet.Sub(feet).Flat().Length() < 0.9*g.spacingM }
	return feet.Sub(g.centre).Flat().Length() <= g.radiusM && !slices.ContainsFunc(g.points, isNear)
}

// canStand reports whether a point is just above level ground of the map itself, with room to stand, and in no trigger.
func (g *groundSearch) canStand(feet geom.Vec3) bool {
	const flatNormalY = 0.9
	l := g.world.Level()
	body := sim.Player{Feet: feet, Health: 1, HeightCm: uint16(100 * g.world.Rules().Stand.HeightM)}
	ground, found := l.Raycast(feet, geom.V(0, -1, 0), 3*liftM)
	if !found || ground.Normal.Y < flatNormalY || l.Overlaps(g.world.Capsule(&body)) {
		return false
	}
	for trigger := range l.Fixtures().Triggers {
		if g.world.InTrigger(&body, trigger) {
			return false
		}
	}
	return true
}
