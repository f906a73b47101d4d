package survey

import "github.com/salient-net/salient/core/geom"

const (
	// viewpoints is how many of a region's spots cast rays.
	viewpoints = 128
	// wallRangeM is the distance within which a wall counts as enclosing a viewpoint.
	wallRangeM = 40
	// roomyM2 is the area in which a full match fits, at four square metres a player.
	roomyM2 = 512
	// openWeight is the score of a square metre with no wall round it, against 1 for one that is walled all round. With
	// more, a wide roof beats the rooms under it. With less, a sealed room beats the field that it stands in.
	openWeight = 0.03
	// backfaceWeight is the fraction of its score that a region keeps if it sees only back faces. It is not zero, as
	// parts of a level may be wound wrongly, or the winding misjudged.
	backfaceWeight = 0.01
)

// mostPlayable returns the region that looks most as if it was built to be played in. Collision has no inside or
// outside, so roofs, the insides of solids and the land behind a backdrop are regions too. They score low, as they have
// few walls round them, or see back faces.
func (s *surveyor) mostPlayable(regions [][]Spot) (best []Spot) {
	clockwise := s.woundClockwise()
	bestScore := float32(0)
	for _, region := range regions {
		area := float32(len(region))
		most := float32(area * min(float32(area/roomyM2), 1))
		if float32(most*(1+openWeight)*(1+backfaceWeight)) <= bestScore {
			continue
		}
		walled, fronts := s.measureEnclosure(region, clockwise)
		score := float32(most * (openWeight + walled) * (backfaceWeight + float32(fronts*fronts)))
		if score > bestScore {
			best, bestScore = region, score
		}
	}
	return best
}

// measureEnclosure returns how walled in a region is, and what fraction of the faces that it sees are front faces. Both
// run from 0 to 1.
func (s *surveyor) measureEnclosure(region []Spot, clockwise bool) (walled, fronts float32) {
	const around = 8
	var views, squares, faces, frontFaces int
	for i := 0; i < len(region); i += 1 + len(region)/viewpoints {
		eye := region[i].Feet.Raised(s.stand.EyeHeightM)
		sees := func(direction geom.Vec3) bool {
			hit, ok := s.level.Raycast(eye, direction, wallRangeM)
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
		// Squaring makes the single wall that is seen from outside a building count for little.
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
			if s.level.Blocked(middle.AddScaled(way, rayOffsetM), middle.AddScaled(way, s.stand.HeightM)) {
				votes += side
			}
		}
	}
	return votes > 0
}
