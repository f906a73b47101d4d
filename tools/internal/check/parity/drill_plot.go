package parity

import (
	"math"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// plotPitchM is how far apart the plots are.
const plotPitchM = 60

// The indices of plotSurfaces.
const (
	stone = iota
	wood
	glass
	grass
)

var plotSurfaces = []level.Surface{{Name: "stone"}, {Name: "wood"}, {Name: "glass"}, {Name: "grass"}}

// A plot adds to a part of a level. Its methods take points relative to its origin.
type plot struct {
	source *level.Source
	origin geom.Vec3
}

func (p *plot) box(surface uint8, low, high geom.Vec3) {
	ends := [2]geom.Vec3{p.origin.Add(low), p.origin.Add(high)}
	corner := func(bits int) geom.Vec3 { return geom.V(ends[bits&1].X, ends[bits>>1&1].Y, ends[bits>>2].Z) }
	for _, q := range [][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		p.source.Faces = append(p.source.Faces,
			level.Face{Triangle: geom.Triangle{A: corner(q[0]), B: corner(q[1]), C: corner(q[2])}, Surface: surface},
			level.Face{Triangle: geom.Triangle{A: corner(q[0]), B: corner(q[2]), C: corner(q[3])}, Surface: surface})
	}
}

func (p *plot) floor(y float32) { p.box(stone, geom.V(-25, y-1, -60), geom.V(25, y, 25)) }

// wall stands across the way of one who goes along -Z, and begins at z.
func (p *plot) wall(surface uint8, z, thicknessM, heightM float32) {
	p.box(surface, geom.V(-5, 0, z-thicknessM), geom.V(5, heightM, z))
}

func (p *plot) block(center, half geom.Vec3) level.Block {
	return level.Block{Center: p.origin.Add(center), Half: half}
}

// water fills the plot beyond z up to a height.
func (p *plot) water(z, surfaceY float32) {
	water := level.Water{Name: "water", Block: p.block(geom.V(0, surfaceY-5, z-20), geom.V(20, 5, 20))}
	p.source.Fixtures.Waters = append(p.source.Fixtures.Waters, water)
}

// vehicle parks one that faces -Z.
func (p *plot) vehicle(name string, ground geom.Vec3) {
	p.source.Fixtures.Vehicles = append(p.source.Fixtures.Vehicles, level.VehicleSpawn{Vehicle: name, Ground: p.origin.Add(ground)})
}

// trigger lays one of the library's across the way, as its node in a scene would.
func (p *plot) trigger(mechanic string, z float32, values ...level.Value) {
	p.source.Fixtures.Triggers = append(p.source.Fixtures.Triggers, level.Trigger{
		Name: mechanic, Block: p.block(geom.V(0, 0.5, z), geom.V(2, 0.5, 0.5)),
		Values: append(values, level.Value{Name: scripted.MechanicValue, Kind: level.TextValue, Text: mechanic}),
	})
}

func (p *plot) point(name string, at geom.Vec3) level.Value {
	return level.Value{Name: name, Kind: level.PointValue, Vector: p.origin.Add(at)}
}

// The hills of a plot are within hillM of height 0, and have a hole at holeX and holeZ.
const hillM, holeX, holeZ = 0.5, -10, -6

// hills adds a square height field about the origin, turned by a yaw.
func (p *plot) hills(samples int, cellM float64, yaw geom.Angle) {
	const holeRadiusM = 1.5
	f := level.HeightField{
		Columns: samples, Rows: samples,
		ColumnStep: geom.Direction(yaw-geom.QuarterTurn, 0).Wide().Scale(cellM), RowStep: geom.Direction(yaw+geom.HalfTurn, 0).Wide().Scale(cellM),
	}
	f.Corner = p.origin.Wide().AddScaled(f.ColumnStep.Add(f.RowStep), -float64(samples/2))
	for row := range samples {
		for column := range samples {
			across, _ := geom.Angle(column * 5000).SinCos()
			along, _ := geom.Angle(row * 3700).SinCos()
			y := float32(float32(across*along) * hillM)
			at := f.Corner.AddScaled(f.ColumnStep, float64(column)).AddScaled(f.RowStep, float64(row)).Narrow()
			if at.Sub(p.origin).Sub(geom.V(holeX, 0, holeZ)).Length() < holeRadiusM {
				y = float32(math.NaN())
			}
			f.Heights = append(f.Heights, y)
			if row > 0 && column > 0 {
				f.Surfaces = append(f.Surfaces, []uint8{grass, stone}[(row+column)%2])
			}
		}
	}
	p.source.HeightFields = append(p.source.HeightFields, f)
}
