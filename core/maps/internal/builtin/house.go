package builtin

import "github.com/salient-net/salient/core/geom"

const (
	wallM   = 0.3
	riserM  = 0.2
	treadM  = 0.3
	risers  = 15
	storeyM = risers * riserM
	// stairsM is the width of a flight, and landingM the room before its first step.
	stairsM  = 1.4
	landingM = 1.5
	// plinthM lifts the ground floor clear of the terrain.
	plinthM = 0.125
)

// An opening is a hole in a wall, measured from the middle of the wall and from the floor.
type opening struct{ centre, halfWidth, bottom, top float32 }

func door(centre float32) opening   { return opening{centre, 0.75, 0, 2.3} }
func window(centre float32) opening { return opening{centre, 0.55, 1, 2.2} }

// A house has its front door in the middle of its +Z side. Stairs run along the back wall, rising
// towards +X.
type house struct {
	halfX, halfZ          float32
	storeys               int
	walls, roof, shutters surface
	// shut hangs a door in the front doorway. The side doorway is always open.
	shut bool
}

func randomHouse(r *geom.Random) house {
	return house{
		halfX: pick[float32](r, 4.5, 5, 5.5), halfZ: pick[float32](r, 3.5, 4), storeys: pick(r, 1, 2, 2, 2),
		walls:    pick(r, whitePlaster, whitePlaster, ochrePlaster, rosePlaster, brick),
		roof:     pick(r, tile, tile, slate),
		shutters: pick(r, bluePaint, greenPaint, darkWood, redPaint),
	}
}

func (h house) build(ground site) {
	ground.mound(stone, rectangle(h.halfX+0.125, -0.5, h.halfZ+0.125), rectangle(h.halfX+0.125, plinthM, h.halfZ+0.125))
	if h.shut {
		ground.at(geom.V(0, plinthM, h.halfZ), 0).hingedDoor(h.shutters, door(0))
	}
	side := h.halfX - 2
	for storey := range h.storeys {
		s := ground.at(geom.V(0, plinthM+times(storey, storeyM), 0), 0)
		middle, gable := window(0), window(0)
		if storey == 0 {
			middle, gable = door(0), door(-0.5)
		} else {
			h.upperFloor(s)
		}
		h.wall(s.at(geom.V(0, 0, h.halfZ), 0), h.halfX, window(-side), middle, window(side))
		h.wall(s.at(geom.V(h.halfX, 0, 0), geom.QuarterTurn), h.halfZ, gable)
		h.wall(s.at(geom.V(0, 0, -h.halfZ), geom.HalfTurn), h.halfX, window(-side), window(side))
		h.wall(s.at(geom.V(-h.halfX, 0, 0), 3*geom.QuarterTurn), h.halfZ, window(0))
	}
	h.pitchedRoof(ground.at(geom.V(0, plinthM+times(h.storeys, storeyM), 0), 0))
}

// wall builds one storey of a wall whose outer face is at z = 0. Openings go from left to right.
func (h house) wall(s site, halfLength float32, openings ...opening) {
	inside := s.at(geom.V(0, 0, -wallM), geom.HalfTurn)
	piece := func(left, right, bottom, top float32) {
		s.panel(h.walls, left, right, bottom, top, 0)
		inside.panel(whitePlaster, -min(right, halfLength-wallM), -max(left, wallM-halfLength), bottom, top, 0)
	}
	done := -halfLength
	for _, o := range openings {
		left, right := o.centre-o.halfWidth, o.centre+o.halfWidth
		piece(done, left, 0, storeyM)
		piece(left, right, o.top, storeyM)
		frame := []geom.Vec3{geom.V(right, o.bottom, 0), geom.V(right, o.top, 0), geom.V(left, o.top, 0), geom.V(left, o.bottom, 0)}
		if o.bottom > 0 {
			piece(left, right, 0, o.bottom)
			frame = append(frame, frame[0])
			s.panel(h.shutters, left-0.45, left, o.bottom, o.top, 0.04)
			s.panel(h.shutters, right, right+0.45, o.bottom, o.top, 0.04)
		}
		for i, to := range frame[1:] {
			depth := geom.V(0, 0, -wallM)
			s.polygon(darkWood, frame[i], to, to.Add(depth), frame[i].Add(depth))
		}
		done = right
	}
	piece(done, halfLength, 0, storeyM)
}

// upperFloor builds a floor at y = 0 and the stairs that lead up to it.
func (h house) upperFloor(s site) {
	x, z := h.halfX-wallM, h.halfZ-wallM
	foot, edge := landingM-x, stairsM-z
	for step := range risers - 1 {
		s.box(darkWood, geom.V(foot+times(step, treadM), -storeyM, -z), geom.V(foot+times(step+1, treadM), times(step+1-risers, riserM), edge))
	}
	s.box(wood, geom.V(-x, -riserM, edge), geom.V(x, 0, z))
	s.box(wood, geom.V(foot+(risers-1)*treadM, -riserM, -z), geom.V(x, 0, edge))
}

// pitchedRoof rests on walls that end at y = 0.
func (h house) pitchedRoof(s site) {
	const eavesM, thicknessM = 0.5, 0.2
	ridge := mul(h.halfZ, 0.75)
	s.solid(h.walls, rectangle(h.halfX, 0, h.halfZ), rectangle(h.halfX, ridge, 0))
	x := h.halfX + eavesM
	z := h.halfZ + eavesM
	low := float32(-0.75 * eavesM)
	for _, yaw := range []geom.Angle{0, geom.HalfTurn} {
		slope := func(lift float32) ring {
			return ring{geom.V(x, low+lift, z), geom.V(x, ridge+lift, 0), geom.V(-x, ridge+lift, 0), geom.V(-x, low+lift, z)}
		}
		s.at(geom.Vec3{}, yaw).solid(h.roof, slope(0.03), slope(0.03+thicknessM))
	}
	s.at(geom.V(h.halfX-1.5, 0, -0.8), 0).mound(brick, rectangle(0.4, 1, 0.35), rectangle(0.4, ridge+0.9, 0.35))
}

// tower is a solid landmark with a belfry and a spire.
func tower(s site, walls surface, halfWidth, height float32) {
	s.mound(walls, rectangle(halfWidth, -0.5, halfWidth), rectangle(halfWidth, height, halfWidth))
	eaves := halfWidth + 0.4
	s.solid(stone, rectangle(halfWidth+0.15, height-4.5, halfWidth+0.15), rectangle(halfWidth+0.15, height-4.1, halfWidth+0.15))
	s.solid(slate, rectangle(eaves, height-0.125, eaves), rectangle(0, height+mul(halfWidth, 2.5), 0))
	for side := range geom.Angle(4) {
		face := s.at(geom.Vec3{}, side*geom.QuarterTurn)
		arch(face.at(geom.V(-0.9, height-3.5, halfWidth), 0), darkWood, 0.55, 2.6)
		arch(face.at(geom.V(0.9, height-3.5, halfWidth), 0), darkWood, 0.55, 2.6)
	}
}

// arch is a closed door or window, just in front of a wall at z = 0.
func arch(s site, of surface, halfWidth, height float32) {
	const standoffM = 0.05
	corners := []geom.Vec3{geom.V(-halfWidth, 0, standoffM), geom.V(halfWidth, 0, standoffM)}
	for i := range geom.Angle(5) {
		sin, cos := (i * (geom.QuarterTurn / 2)).SinCos()
		corners = append(corners, geom.V(mul(cos, halfWidth), height-halfWidth+mul(sin, halfWidth), standoffM))
	}
	s.polygon(of, corners...)
}
