package builtin

import (
	"github.com/chewxy/math32"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// The pond lies on a terrace in the hillside, past the end of the middle village's side road. It is an ellipse, which a
// ford crosses in line with that road.
const (
	pondZ, pondHalfXM, pondHalfZM = 320, 40, 24
	// The terrace is level for shoreM round the pond's box, and meets the hill over the next terraceBlendM.
	pondSurfaceY, shoreHeightM = 33, 0.5
	shoreM, terraceBlendM      = cellM, 40
	pondDepthM, fordDepthM     = 3, 0.4
)

// fromPond returns how far a point is from the pond's middle, with 1 at the edge of its ellipse.
func fromPond(p geom.Vec3) float32 {
	return geom.V(float32(p.X/pondHalfXM), 0, float32((p.Z-pondZ)/pondHalfZM)).Length()
}

// withPond lowers or raises a point of the land to the pond's terrace and bed.
func withPond(p geom.Vec3) geom.Vec3 {
	outsideM := geom.V(math32.Abs(p.X)-pondHalfXM, 0, math32.Abs(p.Z-pondZ)-pondHalfZM).Max(geom.Vec3{}).Length()
	if outsideM >= shoreM+terraceBlendM {
		return p
	}
	bedY := pondSurfaceY - mix(fordDepthM, pondDepthM, ease(math32.Abs(p.X), cellM, 4*cellM))
	terraceY := mix(bedY, pondSurfaceY+shoreHeightM, ease(fromPond(p), 0.55, 1))
	p.Y = mix(terraceY, p.Y, ease(outsideM, shoreM, shoreM+terraceBlendM))
	return p
}

// pondSurface returns the surface of the pond's bed, or otherwise for a point that is not in it.
func pondSurface(p geom.Vec3, otherwise surface) surface {
	switch {
	case fromPond(p) >= 1:
		return otherwise
	case math32.Abs(p.X) < cellM:
		return cobbles
	}
	return dirt
}

// pond adds the water, and keeps props off the terrace.
func (v *valley) pond() {
	s := v.at(geom.V(0, pondSurfaceY, pondZ), 0)
	f := &v.source.Fixtures
	f.Waters = append(f.Waters, level.Water{
		Name: "pond", Block: s.block(geom.V(-pondHalfXM, -pondDepthM-1, -pondHalfZM), geom.V(pondHalfXM, 0, pondHalfZM)), Color: palette[water].Color,
	})
	v.taken.take(s.origin, pondHalfXM+shoreM+terraceBlendM)
}
