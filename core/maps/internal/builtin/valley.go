package builtin

import (
	"fmt"

	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	spawnsPerTeam = 96
	// spawnLiftM raises spawn points, so that the capsule's round base clears sloping ground.
	spawnLiftM = 0.125
)

type valley struct {
	site
	random geom.Random
	taken  plots
	// gridPoint returns a corner of a cell of the ground; (0, 0) is the middle of the map.
	gridPoint func(i, j int) geom.Vec3
}

// Valley returns 2 km of farmland between hills, ringed by cliffs, with five villages along its
// road. The teams start on either side of the middle one.
func Valley() (*level.Level, error) {
	v := newValley(groundPoint)
	v.ground()
	v.pond()
	v.guns()
	return v.furnish()
}

func newValley(gridPoint func(i, j int) geom.Vec3) *valley {
	source := &level.Source{Name: "valley", Faces: make([]level.Face, 0, 150_000), Surfaces: palette}
	return &valley{site: site{source: source}, random: 1944, taken: plots{}, gridPoint: gridPoint}
}

// furnish adds all that stands on the ground, and bakes the map.
func (v *valley) furnish() (*level.Level, error) {
	spawns := v.spawnLines()
	v.keepRoadsClear()
	v.outposts()
	for n, name := range [2*villagesPerSide + 1]string{"far west", "west", "middle", "east", "far east"} {
		v.village(name+" village", nearestVillage(times(n-villagesPerSide, villageSpacingM)))
	}
	v.hedgerows()
	field := []prop{boulder, boulder, sandbags, lowWall, ruin, stackedCrates, haystack, broadleaf}
	v.scatter(geom.Vec3{}, 150, 220, 420, field...)
	v.scatter(geom.Vec3{}, 880, 240, 650, field...)
	v.woods()

	l, err := level.Bake(*v.source)
	if err != nil {
		return nil, err
	}
	for i := range spawns {
		feet := &spawns[i].Feet
		hit, ok := l.Raycast(feet.Raised(1), geom.V(0, -1, 0), 2)
		if !ok {
			return nil, fmt.Errorf("valley: spawn point %d has no ground", i)
		}
		*feet = vertexGrid.Snap(feet.Raised(1 - hit.DistanceM + spawnLiftM))
	}
	return l.WithSpawns(spawns)
}

// spawnLines lays out each team's spawn points in two rows that curve round the middle village. The list skips along
// the rows, so that any run of it is spread over their whole length.
func (v *valley) spawnLines() (spawns []level.Spawn) {
	const stride, spacingM = 37, 4
	for n := range spawnsPerTeam {
		position := n * stride % spawnsPerTeam
		for team, side := range [2]float32{-1, 1} {
			z := times(position-spawnsPerTeam/2, spacingM) + spacingM/2
			x := frontX(z) + times(position%2, 8) + v.random.Between(0, 4)
			feet := onGround(vertexGrid.Snap(geom.V(mul(side, x), 0, z)))
			yaw := advanceYaw(feet)
			spawns = append(spawns, level.Spawn{Feet: feet, Yaw: yaw, Team: uint8(team + 1)})
			v.taken.take(feet, 2)
			v.taken.take(feet.AddScaled(geom.Direction(yaw, 0), 5), 2)
		}
	}
	return spawns
}

// frontX is how far a team's first row is from the middle of the map, along X.
func frontX(z float32) float32 { return 112 - mul(mul(z, z), 0.0012) }

// advanceYaw returns the heading from p towards the enemy, bent towards the middle village.
func advanceYaw(p geom.Vec3) geom.Angle {
	yaw, _ := geom.Aim(geom.V(0, 0, mul(p.Z, 0.6)).Sub(p))
	return yaw
}

func (v *valley) keepRoadsClear() {
	for i := -halfCells; i <= halfCells; i++ {
		v.taken.take(bentPoint(i, 0), cellM-1)
	}
	for n := -villagesPerSide; n <= villagesPerSide; n++ {
		for j := -fieldRows * fieldCellsZ; j <= fieldRows*fieldCellsZ; j++ {
			v.taken.take(bentPoint(n*villageSpacingM/cellM, j), cellM-1)
		}
	}
}

// hedgerows lines some edges of the fields.
func (v *valley) hedgerows() {
	const columns = 13
	for fi := -columns; fi < columns; fi++ {
		for fj := -fieldRows; fj <= fieldRows; fj++ {
			v.hedgerow(fi*fieldCellsX, fj*fieldCellsZ, 1, 0, fieldCellsX)
			if fj < fieldRows {
				v.hedgerow(fi*fieldCellsX, fj*fieldCellsZ, 0, 1, fieldCellsZ)
			}
		}
	}
}

// hedgerow builds a hedge with a gap after every stretch, so that no field is enclosed and the way round is always
// short.
func (v *valley) hedgerow(i, j, di, dj, cells int) {
	r := &v.random
	if r.Below(5) < 2 {
		return
	}
	walled := r.Below(3) == 0
	for n := 1; n+2 < cells; n += 3 {
		from := v.gridPoint(i+n*di, j+n*dj)
		to := v.gridPoint(i+(n+2)*di, j+(n+2)*dj)
		middle := from.Lerp(to, 0.5)
		if r.Below(6) == 0 || inVillage(middle) || !v.taken.takeIfFree(middle, cellM) {
			continue
		}
		if walled {
			barrier(v.site, stone, from, to, 0.35, 1.1)
			continue
		}
		barrier(v.site, hedge, from, to, 0.8, r.Between(1.3, 2.2))
		if r.Below(8) == 0 {
			broadleaf(v.at(middle, r.Angle()), r)
		}
	}
}

// scatter tries a number of points in a rectangle, and puts a prop on each that is free.
func (v *valley) scatter(centre geom.Vec3, halfX, halfZ float32, tries int, props ...prop) {
	r := &v.random
	for range tries {
		v.addProp(centre.Add(geom.V(r.Between(-halfX, halfX), 0, r.Between(-halfZ, halfZ))), pick(r, props...))
	}
}

func (v *valley) addProp(p geom.Vec3, build prop) {
	if cliff(p) == 0 && v.taken.takeIfFree(p, propRadiusM) {
		build(v.at(onGround(p), v.random.Angle()), &v.random)
	}
}

// woods puts stands of trees on the hills, with boulders in the open between them.
func (v *valley) woods() {
	const fieldsM = fieldRows * fieldCellsZ * cellM
	r := &v.random
	for range 9000 {
		p := geom.V(r.Between(-900, 900), 0, r.Between(-900, 900))
		awayM := math32.Abs(fromRoad(p))
		switch {
		case awayM < fieldsM:
		case noise(woodSeed, p, 120) > mix(0.25, 0.7, ramp(awayM, fieldsM, 800)):
			v.addProp(p, conifer)
		case r.Below(40) == 0:
			v.addProp(p, boulder)
		}
	}
}
