package nav

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
)

// A Wall is a stretch of the mesh's border: where a wall, an obstacle or an edge stops a walk. It runs along X or Z, so
// a slanting wall is many short ones.
type Wall struct {
	From, To geom.Vec3
	// Outward points away from the mesh.
	Outward geom.Vec3
	id      int32
}

// nearest returns the point of a wall that is nearest to another, as seen from above.
func (w *Wall) nearest(p geom.Vec3) geom.Vec3 {
	return geom.Box{Min: w.From.Min(w.To), Max: w.From.Max(w.To)}.Nearest(p)
}

// appendWallsOf appends the parts of a polygon's or a piece's sides that are not portals. It leaves its portals in
// wallPortals.
func (n *Navigator) appendWallsOf(walls []Wall, id int32) []Wall {
	p := n.polygon(id)
	n.wallPortals = n.appendPortals(n.wallPortals[:0], id)
	slices.SortFunc(n.wallPortals, func(a, b graph.Portal) int {
		return cmp.Or(int(a.Side)-int(b.Side), int(a.From)-int(b.From), int(a.To-b.To))
	})
	left := n.wallPortals
	for side := range graph.Sides {
		at := p.Min[1-side.Axis()]
		addUntil := func(until uint16) {
			if at < until {
				from, to := n.graph.Ends(&p, side, at, until)
				from.Y, to.Y = n.mesh.planeY(n.floorOf(id), from), n.mesh.planeY(n.floorOf(id), to)
				walls = append(walls, Wall{from, to, side.Outward(), id})
			}
		}
		for len(left) > 0 && left[0].Side == side {
			addUntil(left[0].From)
			at = max(at, left[0].Until)
			left = left[1:]
		}
		addUntil(p.Max[1-side.Axis()])
	}
	return walls
}

// AppendWalls appends the walls that a player meets who walks from a point, and stays within a radius of it.
func (n *Navigator) AppendWalls(walls []Wall, at geom.Vec3, radiusM float32) []Wall {
	start, ok := n.locate(at, 2)
	if !ok {
		return walls
	}
	return n.appendWallsNear(walls, start, radiusM)
}

func (n *Navigator) appendWallsNear(walls []Wall, start place, radiusM float32) []Wall {
	isFar := func(w Wall) bool { return flatDistance(w.nearest(start.at), start.at) > radiusM }
	n.visited.clear()
	n.visited.add(start.id)
	for i := 0; i < len(n.visited.ids); i++ { //nolint:intrange // the list grows in the loop
		id, before := n.visited.ids[i], len(walls)
		walls = n.appendWallsOf(walls, id)
		walls = walls[:before+len(slices.DeleteFunc(walls[before:], isFar))]
		p := n.polygon(id)
		for _, portal := range n.wallPortals {
			if from, to := n.graph.Ends(&p, portal.Side, portal.From, portal.Until); !isFar(Wall{From: from, To: to}) {
				n.visited.add(portal.To)
			}
		}
	}
	return walls
}

// hasRoom reports whether no wall is within a radius of a place, in any of eight directions.
func (n *Navigator) hasRoom(at place, radiusM float32) bool {
	for side := range graph.Sides {
		straight := side.Outward()
		slanted := straight.Add(leftOf(straight)).Unit()
		if n.cast(at, at.at.AddScaled(straight, radiusM), 0).blocked || n.cast(at, at.at.AddScaled(slanted, radiusM), 0).blocked {
			return false
		}
	}
	return true
}

// Cover is a place that is hidden from a threat.
type Cover struct {
	Feet geom.Vec3
	// Low says that it hides only a player who crouches, so one who stands can fire over it.
	Low bool
}

// Cover returns the nearest place within a radius at which a wall or an obstacle hides a crouching player from an eye.
func (n *Navigator) Cover(from, threatEye geom.Vec3, radiusM float32) (Cover, bool) {
	const (
		// maxTries bounds the rays.
		maxTries = 48
		// Cover is at most shieldM from what hides it, and that faces the threat at least as squarely as facingCosine.
		shieldM, facingCosine = 2.5, 0.3
	)
	n.walls = slices.DeleteFunc(n.AppendWalls(n.walls[:0], from, radiusM), func(w Wall) bool {
		return w.Outward.Dot(flatDirection(w.From, threatEye)) < facingCosine || n.polygon(w.id).Area&costlyAreas != 0
	})
	spotOf := func(w *Wall) geom.Vec3 {
		return inset(geom.Box{Min: w.From.Min(w.To), Max: w.From.Max(w.To)}, 0.5).Nearest(from).AddScaled(w.Outward, -graph.CellM/2)
	}
	slices.SortFunc(n.walls, func(a, b Wall) int {
		return cmp.Compare(flatDistance(spotOf(&a), from), flatDistance(spotOf(&b), from))
	})
	rules := n.world.Rules()
	for i := range n.walls[:min(len(n.walls), maxTries)] {
		feet := n.mesh.ground(n.floorOf(n.walls[i].id), spotOf(&n.walls[i]))
		side := leftOf(flatDirection(feet, threatEye)).Scale(float32(rules.Body.RadiusM / 2))
		head := feet.Raised(rules.Crouch.EyeHeightM)
		if n.isShielded(head.Add(side), threatEye, shieldM) && n.isShielded(head.Sub(side), threatEye, shieldM) {
			return Cover{feet, !n.isShielded(feet.Raised(rules.Stand.EyeHeightM), threatEye, flatDistance(feet, threatEye))}, true
		}
	}
	return Cover{}, false
}

// isShielded reports whether the level or an obstacle is within a range of a point, on the line to another.
func (n *Navigator) isShielded(from, to geom.Vec3, rangeM float32) bool {
	direction := to.Sub(from).Unit()
	rangeM = min(rangeM, to.Sub(from).Length())
	if n.mesh.level.Blocked(from, from.AddScaled(direction, rangeM)) {
		return true
	}
	const largestEntityM = 16
	for i := range n.frame.Entities {
		if e := &n.frame.Entities[i]; e.Position.Sub(from).Within(largestEntityM) && e.Velocity.Within(parkedMps) {
			if _, hit := n.world.RayEntity(from, direction, rangeM, e); hit {
				return true
			}
		}
	}
	return false
}
