package collide

import "math"

const (
	maxPlanes = 6
	// outsideM absorbs the rounding of a projection.
	outsideM = 1e-9
	// parallel is the squared sine below which two planes have no usable crease.
	parallel = 1e-10
)

// Planes is an intersection of half-spaces. The zero value is all of space.
type Planes struct {
	normals [maxPlanes]Vec
	offsets [maxPlanes]float64
	count   int
}

// Add keeps only the points p with normal·p >= offset, for a unit normal. It reports false, and
// changes nothing, when there is no room for another plane.
func (p *Planes) Add(normal Vec, offset float64) bool {
	if p.count == maxPlanes {
		return false
	}
	p.normals[p.count] = normal
	p.offsets[p.count] = offset
	p.count++
	return true
}

// Clip returns the velocity nearest to v that leads into none of the planes.
func (p Planes) Clip(v Vec) Vec {
	p.offsets = [maxPlanes]float64{}
	clipped, _ := p.Nearest(v)
	return clipped
}

// Nearest returns the allowed point nearest to target. When the planes allow none it returns
// the origin and false.
func (p *Planes) Nearest(target Vec) (Vec, bool) {
	if p.allows(target) {
		return target, true
	}
	// The answer lies on one plane, on the crease of two, or at the corner of three.
	var best Vec
	least := math.MaxFloat64
	try := func(point Vec) {
		if d := point.Sub(target); d.Dot(d) < least && p.allows(point) {
			best, least = point, d.Dot(d)
		}
	}
	for i, a := range p.normals[:p.count] {
		onFace := target.AddScaled(a, p.offsets[i]-a.Dot(target))
		try(onFace)
		for j, b := range p.normals[:i] {
			across := b.AddScaled(a, -a.Dot(b))
			if across.Dot(across) < parallel {
				continue
			}
			onCrease := onFace.AddScaled(across, (p.offsets[j]-b.Dot(onFace))/across.Dot(across))
			try(onCrease)
			crease := a.Cross(b)
			for k, c := range p.normals[:j] {
				if rate := c.Dot(crease); float64(rate*rate) >= parallel {
					try(onCrease.AddScaled(crease, (p.offsets[k]-c.Dot(onCrease))/rate))
				}
			}
		}
	}
	return best, least < math.MaxFloat64
}

func (p *Planes) allows(point Vec) bool {
	for i, normal := range p.normals[:p.count] {
		if normal.Dot(point) < p.offsets[i]-outsideM {
			return false
		}
	}
	return true
}
