package builtin

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

const halfRoadM = cellM

// groundPoint returns a sample of the ground; (0, 0) is the middle of the map.
func groundPoint(i, j int) geom.Vec3 {
	return vertexGrid.Snap(withPond(onGround(geom.V(times(i, cellM), 0, times(j, cellM)))))
}

// ground adds the valley's height field. A cell has one colour, which would give the road stepped edges where it bends.
// So there the field has holes, and triangles that are cut along the road's edges fill them.
func (v *valley) ground() {
	const side = 2*halfCells + 1
	whole := level.HeightField{
		Columns: side, Rows: side, Corner: geom.Vec3d{X: -halfMapM, Z: -halfMapM},
		ColumnStep: geom.Vec3d{X: cellM}, RowStep: geom.Vec3d{Z: cellM}, Heights: make([]float32, side*side),
	}
	holed := whole
	holed.Heights = make([]float32, side*side)
	for n := range whole.Heights {
		p := groundPoint(n%side-halfCells, n/side-halfCells)
		whole.Heights[n], holed.Heights[n] = p.Y, p.Y
		if roadZ(p.X) != 0 && math32.Abs(fromRoad(p)) < halfRoadM {
			holed.Heights[n] = math32.NaN()
		}
	}
	for row := range side - 1 {
		for column := range side - 1 {
			i, j := column-halfCells, row-halfCells
			first, _ := whole.Triangle(column, row, 0)
			middle := first.B.Lerp(first.C, 0.5)
			isRoad := math32.Abs(fromRoad(middle)) < halfRoadM
			holed.Surfaces = append(holed.Surfaces, uint8(pondSurface(middle, groundSurface(i, j, first, isRoad))))
			for half := range 2 {
				if _, isSolid := holed.Triangle(column, row, half); !isSolid {
					t, _ := whole.Triangle(column, row, half)
					v.cutByRoad(t, groundSurface(i, j, first, true), groundSurface(i, j, first, false))
				}
			}
		}
	}
	v.source.HeightFields = append(v.source.HeightFields, holed)
}

// fromRoad returns how far a point is from the middle of the road, along Z.
func fromRoad(p geom.Vec3) float32 { return p.Z - roadZ(p.X) }

// cutByRoad adds a triangle as the part that is on the road and the part that is beside it.
func (v *valley) cutByRoad(t geom.Triangle, on, beside surface) {
	isOn := func(p geom.Vec3) bool { return math32.Abs(fromRoad(p)) <= halfRoadM }
	corners := [3]geom.Vec3{t.A, t.B, t.C}
	var inside, outside []geom.Vec3
	for n, a := range corners {
		b := corners[(n+1)%3]
		if isOn(a) {
			inside = append(inside, a)
		} else {
			outside = append(outside, a)
			a, b = b, a // both triangles of an edge cut it from the same end, and so at the same point
		}
		if isOn(a) && !isOn(b) {
			edge := math32.Copysign(halfRoadM, fromRoad(b))
			cut := a.Lerp(b, ramp(edge, fromRoad(a), fromRoad(b)))
			inside, outside = append(inside, cut), append(outside, cut)
		}
	}
	if len(inside) > 2 {
		v.polygon(on, inside...)
	}
	if len(outside) > 2 {
		v.polygon(beside, outside...)
	}
}
