package builtin

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const (
	halfYardM   = 40
	yardWallM   = 7
	yardPavingM = 2
	// Spawn points stand in lanes that run towards the enemy, and cover stands between the lanes.
	lanes, laneM = 12, 6
)

// Courtyard returns a walled yard in which nothing rises to eye height but against the walls, so
// that every spawn point sees every other. Its halves are the same, turned about the centre.
func Courtyard() (*level.Level, error) {
	source := level.Source{Name: "courtyard", Surfaces: palette}
	yard := site{source: &source}
	paving(yard)
	fountain(yard)
	yard.trigger("fountain", 6, 4)
	for n, name := range [...]string{"west gate", "west lawn", "fountain", "east lawn", "east gate"} {
		yard.at(geom.V(times(n-2, 15), 0, 0), 0).sector(name, 6, 12, 5)
	}
	for team, colour := range [2]surface{bluePaint, redPaint} {
		// Each half is built with its end wall at -Z, and then turned so that the wall is at -X or +X in the map.
		half := yard.at(geom.Vec3{}, geom.QuarterTurn+geom.Angle(team)*geom.HalfTurn)
		yardWall(half, colour)
		yardWall(half.at(geom.Vec3{}, geom.QuarterTurn), greenPaint)
		yardCover(half)
		gallery(half.at(geom.V(halfYardM, 0, 0), 3*geom.QuarterTurn))
		half.at(geom.V(0, 0, -35), geom.HalfTurn).vehicle("jeep")
		half.at(geom.V(-12, 0, -8), geom.HalfTurn).vehicle("machine_gun_nest")
		source.Spawns = append(source.Spawns, yardSpawns(half, uint8(team+1))...)
	}
	return level.Bake(source)
}

func paving(s site) {
	const halfTiles = halfYardM / yardPavingM
	for i := -halfTiles; i < halfTiles; i++ {
		for j := -halfTiles; j < halfTiles; j++ {
			r := randomAt(0, i, j)
			of := pick(&r, cobbles, flagstone, flagstone)
			if x, z := max(i, -1-i), max(j, -1-j); min(x, z) >= 3 && max(x, z) < halfTiles-3 && x != 10 && z != 10 {
				of = pick(&r, grass, grass, darkGrass)
			}
			centre := geom.V(times(2*i+1, yardPavingM/2), 0, times(2*j+1, yardPavingM/2))
			s.at(centre, 0).polygon(of, rectangle(yardPavingM/2, 0, yardPavingM/2)...)
		}
	}
}

// yardWall builds the wall on the -Z side, and the tower at its right end.
func yardWall(yard site, banners surface) {
	const bays, bayM = 9, 8
	s := yard.at(geom.V(0, 0, -halfYardM), 0)
	s.box(sandstone, geom.V(-halfYardM, -1, -2), geom.V(halfYardM, yardWallM, 0))
	s.box(stone, geom.V(-halfYardM, yardWallM-1.25, 0), geom.V(halfYardM, yardWallM-0.875, 0.25))
	for x := float32(1.5 - halfYardM); x < halfYardM-2; x += 2 {
		s.box(sandstone, geom.V(x, yardWallM, -0.625), geom.V(x+1, yardWallM+1, 0))
	}
	for n := range bays {
		bay := s.at(geom.V(times(n-bays/2, bayM), 0, 0), 0)
		if n > 0 {
			bay.at(geom.V(-bayM/2, 0, 0), 0).mound(stone, rectangle(0.5, -0.5, 0.625), rectangle(0.5, 4, 0.625), rectangle(0.5, 5.25, 0.125))
		}
		switch {
		case n == bays/2:
			arch(bay, stone, 2.75, 5.5)
			arch(bay.at(geom.V(0, 0, 0.05), 0), darkWood, 2.25, 5)
		case n%2 == 1:
			bay.polygon(banners, geom.V(0, 1.75, 0.06), geom.V(0.875, 2.5, 0.06), geom.V(0.875, 5.5, 0.06), geom.V(-0.875, 5.5, 0.06), geom.V(-0.875, 2.5, 0.06))
		default:
			arch(bay.at(geom.V(-1.25, 2.75, 0), 0), slate, 0.5, 2)
			arch(bay.at(geom.V(1.25, 2.75, 0), 0), slate, 0.5, 2)
		}
	}
	tower(s.at(geom.V(halfYardM+1, 0, -1), 0), sandstone, 3, 13)
}

func laneX(lane int) float32 { return times(2*lane+1-lanes, laneM/2) }

func yardCover(half site) {
	r := geom.Random(1415)
	for lane := range lanes - 1 {
		for row := range 4 {
			z := -10 - times(row, 7) - times(lane%2, 3)
			if r.Below(5) > 0 && lane != lanes/2-1 {
				// Placed lengthwise, even the longest prop does not block the lanes.
				pick[prop](&r, crates, barrels, lowWall, sandbags)(half.at(geom.V(laneX(lane)+laneM/2, 0, z), geom.QuarterTurn), &r)
			}
		}
	}
	terrace := half.at(geom.V(22, 0, 0), 0)
	for step := range 3 {
		inset, top := times(step, 0.5), times(step+1, riserM)
		terrace.mound([2]surface{stone, sandstone}[step%2], rectangle(7-inset, -0.5, 4-inset), rectangle(7-inset, top, 4-inset))
	}
	sandbags(half.at(geom.V(9, 0, -4), geom.HalfTurn), &r)
	sandbags(half.at(geom.V(-10, 0, -3), geom.HalfTurn), &r)
	for _, lane := range []int{2, 8, 10} {
		half.at(geom.V(laneX(lane), 0, -6), 0).weakWall(1.5, 1.1)
	}
}

func yardSpawns(half site, team uint8) (spawns []level.Spawn) {
	const stride, rowM = 29, 3.25
	for n := range spawnsPerTeam {
		position := n * stride % spawnsPerTeam
		feet := half.world(geom.V(laneX(position%lanes), spawnLiftM, times(position/lanes, rowM)-36))
		spawns = append(spawns, level.Spawn{Feet: vertexGrid.Snap(feet), Yaw: half.yaw + geom.HalfTurn, Team: team})
	}
	return spawns
}
