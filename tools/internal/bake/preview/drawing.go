package preview

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav"
)

const (
	// cellM is the side of the squares in which ground is drawn from afar.
	cellM = 8
	// leastCover is the share of such a square that must be ground for it to be drawn.
	leastCover = 0.4
	// A piece that is further than closeM from the ground is cut in two, unless it is no longer than leastPieceM.
	closeM, leastPieceM = 0.2, 3
	// arrowM is the length of the head of a link's arrow.
	arrowM = 0.25
)

// appendDraped appends a piece in parts that follow the ground, which a large polygon on a hill does only roughly.
func appendDraped(pieces []piece, p piece, ground func(geom.Vec3) geom.Vec3) []piece {
	// middles[i] is on the ground under the side that starts at corner i, and the last under the diagonal.
	var middles [5]geom.Vec3
	var bulgeM, sagM float32
	for i, ends := range [5][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}} {
		straight := p.corners[ends[0]].Add(p.corners[ends[1]]).Scale(0.5)
		middles[i] = ground(straight)
		bulgeM = max(bulgeM, middles[i].Y-straight.Y)
		sagM = max(sagM, straight.Y-middles[i].Y)
	}
	size := p.corners[2].Sub(p.corners[0])
	if max(bulgeM, sagM) <= closeM || max(size.X, size.Z) <= leastPieceM {
		for i := range p.corners {
			p.corners[i].Y += min(bulgeM, closeM)
		}
		return append(pieces, p)
	}
	first, second := p, p
	if size.X > size.Z {
		first.corners[2], first.corners[3] = middles[1], middles[3]
		second.corners[0], second.corners[1] = middles[3], middles[1]
	} else {
		first.corners[1], first.corners[2] = middles[0], middles[2]
		second.corners[0], second.corners[3] = middles[0], middles[2]
	}
	return appendDraped(appendDraped(pieces, first, ground), second, ground)
}

// detailed returns every polygon and link.
func (c *contents) detailed() drawing {
	d := drawing{}
	for _, p := range c.pieces {
		d[p.kind] = append(d[p.kind], p.corners[:]...)
	}
	for _, link := range c.links {
		d.addLink(link)
	}
	return d
}

// A cell sums up the ground in one square, less any that is far under the rest, as at a cliff.
type cell struct {
	areaM2, unreachableM2 float32
	lowY, highY           float32
}

// coarse returns the ground as squares, each of the kind that most of it has, and the links through fixtures.
func (c *contents) coarse(l *level.Level) drawing {
	d := drawing{}
	cells := c.cells()
	for _, key := range sortedKeys(cells) {
		sum := cells[key]
		if sum.areaM2 < leastCover*cellM*cellM {
			continue
		}
		kind := reachable
		if sum.unreachableM2 > sum.areaM2/2 {
			kind = unreachable
		}
		for _, step := range [4][2]int{{0, 0}, {0, 1}, {1, 1}, {1, 0}} {
			corner := geom.V(float32((key[0]+step[0])*cellM), sum.highY+1, float32((key[1]+step[1])*cellM))
			hit, ok := l.Raycast(corner, geom.V(0, -1, 0), sum.highY-sum.lowY+2)
			if ok {
				corner.Y -= hit.DistanceM
			} else {
				corner.Y = sum.lowY
			}
			d[kind] = append(d[kind], corner)
		}
	}
	for _, link := range c.links {
		if link.Kind != nav.Drop && link.Kind != nav.Jump {
			d.addLink(link)
		}
	}
	return d
}

func (c *contents) cells() map[[2]int]cell {
	cells := map[[2]int]cell{}
	for _, p := range c.pieces {
		low := p.corners[0].Min(p.corners[1]).Min(p.corners[2]).Min(p.corners[3])
		high := p.corners[0].Max(p.corners[1]).Max(p.corners[2]).Max(p.corners[3])
		first, last := squareOf(low, cellM), squareOf(high, cellM)
		for column := first[0]; column <= last[0]; column++ {
			for row := first[1]; row <= last[1]; row++ {
				corner := geom.V(float32(column*cellM), 0, float32(row*cellM))
				overlap := high.Min(corner.Add(geom.V(cellM, 0, cellM))).Sub(low.Max(corner))
				key := [2]int{column, row}
				cells[key] = cells[key].with(overlap.X*overlap.Z, p.kind, low.Y, high.Y)
			}
		}
	}
	return cells
}

func (c cell) with(areaM2 float32, kind string, lowY, highY float32) cell {
	if areaM2 <= 0 || c.areaM2 > 0 && highY < c.lowY-cellM {
		return c
	}
	if c.areaM2 == 0 || lowY > c.highY+cellM {
		c = cell{lowY: lowY, highY: highY}
	}
	c.lowY = min(c.lowY, lowY)
	c.highY = max(c.highY, highY)
	c.areaM2 += areaM2
	if kind == unreachable {
		c.unreachableM2 += areaM2
	}
	return c
}

// addLink adds an arrow that roughly follows the player's way.
func (d drawing) addLink(link nav.Link) {
	from, to := link.From, link.To
	middle := from.Add(to).Scale(0.5)
	topY := max(from.Y, to.Y)
	way := []geom.Vec3{from}
	switch link.Kind {
	case nav.Drop:
		way = append(way, geom.V(middle.X, topY, middle.Z))
	case nav.Jump, nav.Trigger:
		way = append(way, geom.V(middle.X, topY+0.5, middle.Z))
	case nav.Ladder, nav.Lift:
		way = append(way, geom.V(middle.X, from.Y, middle.Z), geom.V(middle.X, to.Y, middle.Z))
	case nav.Bridge, nav.Breakable:
	}
	kind := link.Kind.String()
	way = append(way, to)
	for i := 1; i < len(way); i++ {
		d[kind] = append(d[kind], way[i-1], way[i])
	}
	back := way[len(way)-2].Sub(to).Unit().Scale(arrowM)
	side := geom.V(to.Z-from.Z, 0, from.X-to.X).Unit().Scale(arrowM / 2)
	d[kind] = append(d[kind], to, to.Add(back).Add(side), to, to.Add(back).Sub(side))
}
