package heightfield

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
)

const (
	// tiny replaces a rate of zero, so that dividing by it gives neither NaN nor infinity.
	tiny = 1e-30
	// inward draws both ends of a stretch towards its middle before their tiles are looked up. Otherwise rounding could
	// put them two tiles apart, and the one between would be missed.
	inward = 0.999
	// A stretch starts in the layer whose tiles are no smaller than 1/startTiles of it.
	startTiles = 6
	// hintCells is how far before the hinted cell a search starts.
	hintCells = 2
)

// A march is a ray on its way over one field. It goes along u, the field's axis on which it moves faster; v is the
// other. Both are in cells, and t is the distance along the ray.
type march struct {
	*field
	ray    *bvh.Ray
	anyHit bool
	// major is the axis of u.
	major           int
	u, v, y         float64
	du, dv, dy      float64
	perDu           float64
	start, end      float64
	hasHit, sheared bool
	shear           bvh.Shear
}

func nonzero(x float64) float64 {
	if math.Abs(x) < tiny {
		return tiny
	}
	return x
}

// begin aims the march, and reports whether the ray comes near the field.
func (m *march) begin() bool {
	f, r := m.field, m.ray
	x, z := float64(r.Origin.X)-f.Corner.X, float64(r.Origin.Z)-f.Corner.Z
	dx, dz := float64(r.Direction.X), float64(r.Direction.Z)
	rates := [2]float64{f.onAxis(0, dx, dz), f.onAxis(1, dx, dz)}
	major := 0
	if math.Abs(rates[1]) > math.Abs(rates[0]) {
		major = 1
	}
	m.major = major
	m.u, m.v = f.onAxis(major, x, z), f.onAxis(major^1, x, z)
	m.du, m.dv = nonzero(rates[major]), rates[major^1]
	m.y, m.dy = float64(r.Origin.Y), float64(r.Direction.Y)
	m.perDu = 1 / m.du
	m.start, m.end = 0, float64(r.Limit)
	m.clip(m.y, 1/nonzero(m.dy), float64(f.bounds.Min.Y)-padM, float64(f.bounds.Max.Y)+padM)
	m.clip(m.u, m.perDu, -f.pad, float64(f.cells[major])+f.pad)
	m.clip(m.v, 1/nonzero(m.dv), -f.pad, float64(f.cells[major^1])+f.pad)
	return m.start <= m.end
}

// clip shortens the march to where one coordinate is from low to high.
func (m *march) clip(from, perRate, low, high float64) {
	a, b := float64((low-from)*perRate), float64((high-from)*perRate)
	m.start = max(m.start, min(a, b))
	m.end = min(m.end, max(a, b))
}

// search tests a stretch of the ray, and reports whether the query is over.
func (m *march) search(from, to float64) bool {
	cells := int(math.Abs(float64((to - from) * m.du)))
	depth := 0
	for depth < len(m.layers) && cells > startTiles<<m.layers[depth].shift>>layerShift {
		depth++
	}
	return m.descend(depth, from, to)
}

// descend tests a stretch against the tiles of layers[depth-1], or against the cells if depth is zero. It takes one strip
// of tiles along u at a time. Within a strip the ray is over at most two tiles.
func (m *march) descend(depth int, from, to float64) bool {
	if depth == 0 {
		return m.crossCells(from, to)
	}
	l := &m.layers[depth-1]
	shift, major := l.shift%64, m.major&1
	strip := int(m.u+float64(m.du*from)) >> shift
	last := int(m.u+float64(m.du*to)) >> shift
	backwards := int(math.Float64bits(m.du) >> 63)
	step := 1 - 2*backwards
	exit := float64((float64((strip+1-backwards)<<shift) - m.u) * m.perDu)
	span := float64(float64(step<<shift) * m.perDu)
	for ; ; strip += step {
		if strip == last {
			exit = to
		}
		middle, half := float64((from+exit)*0.5), float64((exit-from)*0.5)
		u := m.u + float64(m.du*middle)
		v := m.v + float64(m.dv*middle)
		y := m.y + float64(m.dy*middle)
		sideways := float64(float64(m.dv*inward) * half)
		a := &l.tiles[strip*l.stride[major]+int(v-sideways)>>shift*l.stride[major^1]]
		b := &l.tiles[strip*l.stride[major]+int(v+sideways)>>shift*l.stride[major^1]]
		overA, riseA := m.over(a, u, v, y)
		overB, riseB := m.over(b, u, v, y)
		clearA := math.Abs(overA) - float64(math.Abs(riseA)*half) - float64(a.reach)
		clearB := math.Abs(overB) - float64(math.Abs(riseB)*half) - float64(b.reach)
		if min(clearA, clearB) <= 0 {
			low, high := math.MaxFloat64, -math.MaxFloat64
			if clearA <= 0 {
				low, high = between(overA, riseA, a.reach)
			}
			if clearB <= 0 && a != b {
				lowB, highB := between(overB, riseB, b.reach)
				low, high = min(low, lowB), max(high, highB)
			}
			low, high = max(from, middle+low), min(exit, middle+high)
			if low <= high && m.descend(depth-1, low, high) {
				return true
			}
		}
		if strip == last || exit > m.end {
			return false
		}
		from = exit
		exit += span
	}
}

// over returns how far a point of the ray is above a tile's middle plane, and how fast that grows along the ray.
func (m *march) over(t *tile, u, v, y float64) (over, rise float64) {
	perU, perV := float64(t.slope[m.major&1]), float64(t.slope[m.major&1^1])
	return y - float64(t.base) - float64(perU*u) - float64(perV*v), m.dy - float64(perU*m.du) - float64(perV*m.dv)
}

// between returns where the ray is between a tile's two planes, from the point at which it is so far over the middle one.
func between(over, rise float64, reach float32) (low, high float64) {
	perRise := 1 / nonzero(rise)
	middle, half := float64(-over*perRise), math.Abs(float64(float64(reach)*perRise))
	return middle - half, middle + half
}

// crossCells tests a stretch against each cell that it passes over or within pad of.
func (m *march) crossCells(from, to float64) bool {
	major := m.major & 1
	lastU, lastV := m.cells[major]-1, m.cells[major^1]-1
	padU := math.Copysign(m.pad, m.du)
	strip := min(int(m.u+float64(m.du*from)-padU), lastU)
	last := min(int(m.u+float64(m.du*to)+padU), lastU)
	step := 1 - 2*int(math.Float64bits(m.du)>>63)
	strides := [2]int{1, m.Columns}
	strideU, strideV := strides[major], strides[major^1]
	halfStrip := math.Abs(float64((0.5 + m.pad) * m.perDu))
	for ; ; strip += step {
		centre := float64((float64(strip) + 0.5 - m.u) * m.perDu)
		enter, exit := max(from, centre-halfStrip), min(to, centre+halfStrip)
		if enter > m.end {
			return false
		}
		middle, half := float64((enter+exit)*0.5), math.Abs(float64((exit-enter)*0.5))
		u := float64(m.du*middle) + m.u - float64(strip) - 0.5
		v := m.v + float64(m.dv*middle)
		y := m.y + float64(m.dy*middle)
		sideways := float64(math.Abs(m.dv)*half) + m.pad
		for across, end := min(int(v-sideways), lastV), min(int(v+sideways), lastV); across <= end; across++ {
			// The cell is within a quarter of its twist of the plane that fits its corners. With a hole at a corner
			// these are NaN, and the cell goes on to the exact test.
			at := strip*strideU + across*strideV
			h00, h11 := float64(m.Heights[at]), float64(m.Heights[at+strideU+strideV])
			h10, h01 := float64(m.Heights[at+strideU]), float64(m.Heights[at+strideV])
			perU, perV := float64((h11-h00+(h10-h01))*0.5), float64((h11-h00-(h10-h01))*0.5)
			over := y - float64((h00+h11+(h10+h01))*0.25) - float64(perU*u) - float64(perV*(v-float64(across)-0.5))
			rise := m.dy - float64(perU*m.du) - float64(perV*m.dv)
			reach := float64(math.Abs(h00+h11-(h10+h01))*0.25) + padM + float64(m.pad*(math.Abs(perU)+math.Abs(perV)))
			if math.Abs(over) > reach+float64(math.Abs(rise)*half) {
				continue
			}
			cell := [2]int{strip, across}
			if m.testCell(cell[major], cell[major^1]) {
				return true
			}
		}
		if strip == last {
			return false
		}
	}
}

// testCell tests a cell's two triangles exactly, and reports whether the query is over.
func (m *march) testCell(column, row int) bool {
	if !m.sheared {
		m.shear.Aim(m.ray)
		m.sheared = true
	}
	var q quad
	m.quad(&q, column, row)
	var projected [4]geom.Vec3
	for i := range q {
		projected[i] = m.shear.Project(&q[i])
	}
	for half, corners := range &halves {
		if !q.isSolid(half) {
			continue
		}
		d := m.shear.Distance(projected[corners[0]%4], projected[corners[1]%4], projected[corners[2]%4])
		if m.ray.Offer(d, m.index(column, row, half)) {
			m.hasHit = true
			m.end = min(m.end, float64(d))
		}
	}
	return m.anyHit && m.hasHit
}

// cast looks for a hit that is nearer than the ray's, and reports whether it found one.
func (f *field) cast(r *bvh.Ray, anyHit bool) bool {
	m := march{field: f, ray: r, anyHit: anyHit}
	if m.begin() {
		m.search(m.start, m.end)
	}
	return m.hasHit
}

// castFrom looks for any hit, starting near a cell.
func (f *field) castFrom(r *bvh.Ray, column, row int) bool {
	m := march{field: f, ray: r, anyHit: true}
	if m.testCell(column, row) {
		return true
	}
	if !m.begin() {
		return false
	}
	cell := [2]int{column, row}
	split := float64((float64(cell[m.major&1]) + 0.5 - math.Copysign(hintCells, m.du) - m.u) * m.perDu)
	split = geom.Clamp(split, m.start, m.end)
	return m.search(split, m.end) || m.search(m.start, split)
}
