package terrain

import "github.com/salient-net/salient/core/geom"

// A Mesh is a tile's triangles, which run clockwise when seen from above.
type Mesh struct {
	Vertices, Normals []geom.Vec3
	// Colors are 0xRRGGBB.
	Colors  []uint32
	Indices []int32
}

// Mesh returns a tile's mesh, which is empty if there is no such tile. A skirt hangs from the edges that the tile shares
// with others, and hides the cracks between two levels of detail.
func (t *Terrain) Mesh(tile Tile, withSkirt bool) (m Mesh) {
	field, lod, column, row := tile.split()
	if field < 0 || field >= len(t.fields) || t.fields[field].node(lod, column, row) == nil {
		return m
	}
	q, stride := &t.fields[field], 1<<lod
	left, right := span(lod, column, q.Columns)
	top, bottom := span(lod, row, q.Rows)
	across := (right-left+stride-1)/stride + 1
	down := (bottom-top+stride-1)/stride + 1
	holes := make([]bool, 0, across*down)
	for i := range across * down {
		c := min(left+i%across*stride, right)
		r := min(top+i/across*stride, bottom)
		vertex := q.Vertex(c, r)
		holes = append(holes, isHole(vertex.Y))
		if holes[i] { // No triangle uses it, but it counts in the mesh's bounds.
			vertex.Y = q.node(lod, column, row).bounds.Min.Y
		}
		m.Vertices = append(m.Vertices, vertex)
		m.Normals = append(m.Normals, q.normal(c, r, stride))
		m.Colors = append(m.Colors, t.surfaces[q.SurfaceIndex(min(c, q.Columns-2), min(r, q.Rows-2))].Color)
	}
	mirrored := q.RowStep.Cross(q.ColumnStep).Y < 0
	for i := range across * (down - 1) {
		if i%across == across-1 {
			continue
		}
		for _, corners := range [...][3]int{{i, i + 1, i + across}, {i + across + 1, i + across, i + 1}} {
			if mirrored {
				corners[1], corners[2] = corners[2], corners[1]
			}
			if !holes[corners[0]] && !holes[corners[1]] && !holes[corners[2]] {
				m.Indices = append(m.Indices, int32(corners[0]), int32(corners[1]), int32(corners[2]))
			}
		}
	}
	if !withSkirt {
		return m
	}
	// A neighbour is seldom more than two levels coarser, unless the ground is flat.
	above := min(lod+2, len(q.lods)-1)
	depthM := q.node(above, column>>(above-lod), row>>(above-lod)).errorM + 0.02
	for _, e := range [...]edge{
		{0, 1, across, top > 0, true}, {across * (down - 1), 1, across, bottom < q.Rows-1, false},
		{0, across, down, left > 0, false}, {across - 1, across, down, right < q.Columns-1, true},
	} {
		if e.shared {
			m.addSkirt(e, holes, depthM, e.reversed != mirrored)
		}
	}
	return m
}

// An edge is a line of a tile's vertices. If it is reversed, its skirt is wound the other way to face outwards.
type edge struct {
	first, step, count int
	shared, reversed   bool
}

func (m *Mesh) addSkirt(e edge, holes []bool, depthM float32, reversed bool) {
	for i := range e.count {
		top, hem := e.first+i*e.step, int32(len(m.Vertices))
		m.Vertices = append(m.Vertices, m.Vertices[top].Raised(-depthM))
		m.Normals = append(m.Normals, m.Normals[top])
		m.Colors = append(m.Colors, m.Colors[top])
		if i == 0 || holes[top] || holes[top-e.step] {
			continue
		}
		a, b := int32(top-e.step), int32(top)
		if reversed {
			m.Indices = append(m.Indices, b, a, hem-1, b, hem-1, hem)
		} else {
			m.Indices = append(m.Indices, a, b, hem, a, hem, hem-1)
		}
	}
}

// normal is that of the ground over a stride each way. Beside a hole it points up.
func (q *quadtree) normal(column, row, stride int) geom.Vec3 {
	across := q.Vertex(min(column+stride, q.Columns-1), row).Sub(q.Vertex(max(column-stride, 0), row))
	down := q.Vertex(column, min(row+stride, q.Rows-1)).Sub(q.Vertex(column, max(row-stride, 0)))
	if isHole(across.Y + down.Y) {
		return geom.V(0, 1, 0)
	}
	normal := down.Cross(across).Unit()
	if normal.Y < 0 {
		return normal.Neg()
	}
	return normal
}
