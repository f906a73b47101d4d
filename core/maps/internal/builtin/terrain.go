package builtin

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
)

// The valley runs along X. Its ground is a grid of square cells.
const (
	cellM     = 4
	halfCells = 250
	halfMapM  = cellM * halfCells

	villageSpacingM = 360
	villagesPerSide = 2
	// Within villageRadiusM of a village's centre, the ground is level and the road is straight.
	villageRadiusM = 72

	// A ditch crosses the road on each side of the middle village. It is two cells wide, and its
	// banks are gentle enough to walk up.
	ditchX, ditchHalfLengthM, ditchDepthM = 17 * cellM, 5 * cellM, 2

	// Fields are this many cells long and wide, and fieldRows of them lie on each side of the road.
	fieldCellsX, fieldCellsZ = 16, 12
	fieldRows                = 5
)

// Seeds of the layers of noise.
const (
	floorSeed = iota + 1
	hillSeed
	knollSeed
	bumpSeed
	rimSeed
	peakSeed
	fieldSeed
	grassSeed
	woodSeed
)

// nearestVillage returns the centre of the village nearest to x.
func nearestVillage(x float32) geom.Vec3 {
	n := int(min(max(geom.Round(x/villageSpacingM), -villagesPerSide), villagesPerSide))
	return geom.V(times(n, villageSpacingM), 20+times(n, 4), 0)
}

func inVillage(p geom.Vec3) bool { return p.Sub(nearestVillage(p.X)).Flat().Length() < villageRadiusM }

// roadZ returns the road's Z at x. The road curves to one side and then the other between villages.
func roadZ(x float32) float32 {
	swing := mul(30, ease(math32.Abs(x-nearestVillage(x).X), villageRadiusM, villageSpacingM/2))
	if int(math32.Floor(x/villageSpacingM))%2 == 0 {
		return swing
	}
	return -swing
}

// cliff is 0 on the land that players can reach, and 1 above the rock face that rings it.
func cliff(p geom.Vec3) float32 {
	const cornerM, footM, depthM = 300, 915, 28
	corner := geom.V(math32.Abs(p.X), 0, math32.Abs(p.Z)).Sub(geom.V(footM-cornerM, 0, footM-cornerM)).Max(geom.Vec3{})
	return ramp(corner.Length()+mul(22, noise(rimSeed, p, 110)), cornerM, cornerM+depthM)
}

// ditch is 1 at the bottom of a ditch, and 0 outside it.
func ditch(p geom.Vec3) float32 {
	return min(ramp(math32.Abs(math32.Abs(p.X)-ditchX), cellM, 0), ramp(math32.Abs(p.Z), ditchHalfLengthM, ditchHalfLengthM-cellM))
}

// onGround returns p at the height of the land. The mesh strays from it by a few centimetres.
func onGround(p geom.Vec3) geom.Vec3 {
	village := nearestVillage(p.X)
	awayM := math32.Abs(fromRoad(p))
	y := 20 + p.X/90 + mul(2.5, noise(floorSeed, p, 130))
	y += mul(ease(awayM, 60, 900), 95+mul(45, noise(hillSeed, p, 310)))
	y += mul(mix(0.8, 9, ease(awayM, 20, 420)), noise(knollSeed, p, 85))
	y += mul(mul(0.4, ease(awayM, 4, 30)), noise(bumpSeed, p, 21))
	if up := cliff(p); up > 0 {
		y += mul(up, 62+mul(9, noise(peakSeed, p, 70))+mul(3, noise(bumpSeed, p, 13)))
	}
	p.Y = mix(village.Y, y, ease(p.Sub(village).Flat().Length(), villageRadiusM, villageRadiusM+60))
	return p.Raised(-mul(ditch(p), ditchDepthM))
}

// bentPoint returns a point of a grid whose rows bend with the road; (0, 0) is the middle of the map.
func bentPoint(i, j int) geom.Vec3 {
	const bendGrid, heightGrid geom.Grid = 8, 32
	x, z := times(i, cellM), times(j, cellM)
	z += mul(roadZ(x), ramp(math32.Abs(z), halfMapM, halfMapM/3))
	p := onGround(geom.V(x, 0, bendGrid.Value(bendGrid.Index(z))))
	p.Y = heightGrid.Value(heightGrid.Index(p.Y))
	return p
}

// groundSurface colours a triangle of cell (i, j). isRoad says whether the main road runs over it.
func groundSurface(i, j int, t geom.Triangle, isRoad bool) surface {
	centre := t.A.Add(t.B).Add(t.C).Scale(1.0 / 3)
	if t.Normal().Y < 0.8 {
		if noise(grassSeed, geom.V(centre.Y, 0, mul(centre.X+centre.Z, 0.1)), 9) > 0 {
			return darkRock
		}
		return rock
	}
	cell := geom.V(times(i, cellM)+cellM/2, 0, times(j, cellM)+cellM/2)
	offset := cell.Sub(nearestVillage(cell.X)).Flat()
	switch {
	case ditch(centre) > 0:
		return furrow
	case offset.Within(squareM):
		return [2]surface{cobbles, flagstone}[(i+j)&1]
	case isRoad, math32.Abs(offset.X) < cellM && offset.Within(fieldRows*fieldCellsZ*cellM):
		return road
	}
	if crop := cropAt(i, j); crop != [2]surface{} {
		return crop[j&1]
	}
	switch patch := noise(grassSeed, centre, 47) + mul(0.4, noise(grassSeed, centre, 11)); {
	case patch > 0.55:
		return meadow
	case patch < -0.2:
		return darkGrass
	}
	return grass
}

// cropAt returns the two stripes of the field that holds a cell, and zero for pasture.
func cropAt(i, j int) [2]surface {
	// The shift keeps the division away from negative numbers.
	const shift = 100
	fi := (i+shift*fieldCellsX)/fieldCellsX - shift
	fj := (j+shift*fieldCellsZ)/fieldCellsZ - shift
	centre := geom.V(times(2*fi+1, fieldCellsX*cellM/2), 0, times(2*fj+1, fieldCellsZ*cellM/2))
	if fj < -fieldRows || fj >= fieldRows || !centre.Within(870) || centre.Sub(nearestVillage(centre.X)).Flat().Within(villageRadiusM+8) {
		return [2]surface{}
	}
	r := randomAt(fieldSeed, fi, fj)
	return pick(&r, [2]surface{}, [2]surface{}, [2]surface{}, [2]surface{meadow, meadow}, [2]surface{wheat, stubble}, [2]surface{dirt, furrow})
}
