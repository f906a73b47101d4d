package survey

import "github.com/salient-net/salient/core/geom"

const (
	// viewpoints is how many nodes of a region are looked out from.
	viewpoints = 128
	// sightM is the distance within which a wall counts as being round a viewpoint.
	sightM = 40
	// roomyNodes is the area in which a full match fits, at four square metres a player.
	roomyNodes = 512
	// bareWorth is what a square metre with nothing round it is worth, against one that is walled
	// all round. More, and a wide roof beats the rooms under it; less, and a sealed room beats the
	// field that it stands in.
	bareWorth = 0.03
	// backWorth is what a region that sees only the backs of faces keeps of its worth. It is not
	// zero, as a level's winding may be wrong in places or misjudged.
	backWorth = 0.01
)

// likeliest returns the region that looks most as if it was built to be played in. Collision has
// no inside or outside, so roofs, the insides of solids and the land behind a backdrop are regions
// too. They are told apart by having few walls round them, or by seeing faces from behind.
func (s *surveyor) likeliest(regions [][]int32) (best []int32) {
	clockwise := s.woundClockwise()
	bestWorth := float32(0)
	for _, region := range regions {
		area := float32(len(region))
		most := float32(area * min(float32(area/roomyNodes), 1))
		if float32(most*(1+bareWorth)*(1+backWorth)) <= bestWorth {
			continue
		}
		walled, fronts := s.lookAround(region, clockwise)
		worth := float32(most * (bareWorth + walled) * (backWorth + float32(fronts*fronts)))
		if worth > bestWorth {
			best, bestWorth = region, worth
		}
	}
	return best
}

// lookAround returns how walled in a region is, and what share of the faces that it sees are seen
// from the front. Both run from 0 to 1.
func (s *surveyor) lookAround(region []int32, clockwise bool) (walled, fronts float32) {
	const around = 8
	var views, squares, faces, frontFaces int
	for i := 0; i < len(region); i += 1 + len(region)/viewpoints {
		eye := s.nodes[region[i]].feet.Raised(s.stand.EyeHeightM)
		sees := func(direction geom.Vec3) bool {
			hit, ok := s.level.Raycast(eye, direction, sightM)
			if ok {
				faces++
				if (s.level.Triangle(hit.Triangle).Normal().Dot(direction) > 0) == clockwise {
					frontFaces++
				}
			}
			return ok
		}
		sees(down)
		sees(down.Neg())
		walls := 0
		for turn := range around {
			if sees(geom.Direction(geom.Angle(turn<<16/around+i*997), 0)) {
				walls++
			}
		}
		// Squared, the one wall that is seen from outside a building counts for little.
		views, squares = views+1, squares+walls*walls
	}
	return float32(squares) / float32(views*around*around), float32(frontFaces) / float32(max(faces, 1))
}

// woundClockwise reports whether the level's faces run clockwise seen from the open air. Walls,
// steps and crates vote: where one side of a face has no room for a body and the other has, the
// tight side is the solid one. With no votes the usual, counter-clockwise, winding is assumed.
func (s *surveyor) woundClockwise() bool {
	votes := 0
	for t := range sampleTriangles(s.level) {
		middle := t.A.Add(t.B).Add(t.C).Scale(1.0 / 3)
		normal := t.Normal()
		for _, side := range [...]int{1, -1} {
			way := normal.Scale(float32(side))
			if s.level.Blocked(middle.AddScaled(way, pastM), middle.AddScaled(way, s.shape.HeightM)) {
				votes += side
			}
		}
	}
	return votes > 0
}
