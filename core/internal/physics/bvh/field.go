package bvh

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/heightfield"
)

// Height fields are in the same tree as the mesh, so a query goes down only once. They enter it as patches. A patch is
// a node of 8 by 4 cells, whose children are leaves of 2 by 2 cells. Such a leaf stores nothing: its eight triangles
// are worked out from the field's samples when it is visited.
const (
	patchColumns, patchRows = 8, 4
	patchTriangles          = 2 * patchColumns * patchRows
)

// A patch says where its cells are in Tree.samples. A tree's patches are numbered field by field, and row by row.
type patch struct {
	// heights is the offset of its first sample. columns is the number in a row of its field, and zero in a node that
	// is no patch.
	heights, columns uint32
	// These are the offsets of the X and the Z of its first column's line and of its first row's.
	columnX, columnZ, rowX, rowZ uint32
	// first is the index of its first triangle.
	first uint32
}

// A field is one of a tree's height fields.
type field struct {
	heightfield.Grid
	// start is its first patch, and firstPatch is the number of that.
	start      patch
	firstPatch uint32
}

// PatchCount returns how many patches cover a height field of so many samples.
func PatchCount(columns, rows int) int {
	return (columns + patchColumns - 2) / patchColumns * ((rows + patchRows - 2) / patchRows)
}

// A ground is the height fields of a tree.
type ground struct {
	fields []field
	// samples has each field's heights and lines. A line past the field's edge is NaN, which makes holes of the cells
	// that a patch has to spare.
	samples []float32
	patches int
	// FieldTriangles counts two for each cell, holes included. Their indices follow those of the mesh.
	FieldTriangles int
}

// newGround copies the heights of a mesh's fields.
func newGround(mesh *Mesh) ground {
	// The kernels read four numbers at a time, and a patch may start at the last cell.
	const spare = patchColumns + 4
	size := 0
	for _, grid := range mesh.Fields {
		size += len(grid.Heights) + (patchRows+2)*grid.Columns + 2*grid.Rows + 5*spare
	}
	g := ground{samples: make([]float32, 0, size)}
	addLines := func(count int, line func(int) heightfield.Line) (x, z uint32) {
		x = uint32(len(g.samples))
		z = x + uint32(count+spare)
		g.samples = append(g.samples, slices.Repeat([]float32{float32(math.NaN())}, 2*(count+spare))...)
		for i := range uint32(count) {
			g.samples[x+i], g.samples[z+i] = line(int(i)).X, line(int(i)).Z
		}
		return x, z
	}
	for _, grid := range mesh.Fields {
		f := field{grid, patch{columns: uint32(grid.Columns), first: uint32(len(mesh.Corners) + g.FieldTriangles)}, uint32(g.patches)}
		f.start.columnX, f.start.columnZ = addLines(grid.Columns, grid.Column)
		f.start.rowX, f.start.rowZ = addLines(grid.Rows, grid.Row)
		f.start.heights = uint32(len(g.samples))
		g.samples = append(g.samples, grid.Heights...)
		f.Heights = slices.Clip(g.samples[f.start.heights:])
		g.samples = append(g.samples, make([]float32, patchRows*grid.Columns+spare)...)
		g.fields = append(g.fields, f)
		g.patches += PatchCount(grid.Columns, grid.Rows)
		g.FieldTriangles += 2 * grid.Cells()
	}
	return g
}

// Fields returns the height fields, which share the tree's memory.
func (g *ground) Fields() (grids []heightfield.Grid) {
	for i := range g.fields {
		grids = append(grids, g.fields[i].Grid)
	}
	return grids
}

// moved returns the patch that would start some columns and rows further on.
func (p *patch) moved(column, row uint32) patch {
	return patch{
		p.heights + row*p.columns + column, p.columns,
		p.columnX + column, p.columnZ + column, p.rowX + row, p.rowZ + row, p.first + 2*(row*(p.columns-1)+column),
	}
}

func (f *field) patchesAcross() uint32 { return uint32(PatchCount(f.Columns, 2)) }

// patch returns a patch by its number.
func (g *ground) patch(number uint32) patch {
	f := &g.fields[sort.Search(len(g.fields)-1, func(i int) bool { return number < g.fields[i+1].firstPatch })]
	number -= f.firstPatch
	return f.start.moved(number%f.patchesAcross()*patchColumns, number/f.patchesAcross()*patchRows)
}

// numberOf undoes patch.
func (g *ground) numberOf(p *patch) uint32 {
	f, column, row := g.cellOf(p.first)
	return f.firstPatch + uint32(row)/patchRows*f.patchesAcross() + uint32(column)/patchColumns
}

func (g *ground) cellOf(triangle uint32) (f *field, column, row int) {
	f = &g.fields[sort.Search(len(g.fields)-1, func(i int) bool { return triangle < g.fields[i+1].start.first })]
	cell, across := (triangle-f.start.first)/2, uint32(f.Columns-1)
	return f, int(cell % across), int(cell / across)
}

// FieldSurface returns the surface of a height field's triangle.
func (g *ground) FieldSurface(triangle uint32) int {
	f, column, row := g.cellOf(triangle)
	return f.SurfaceIndex(column, row)
}

// cells is a leaf of a patch. Its lanes go through the halves of a cell, then its two columns, then its two rows.
type cells struct {
	patch
	samples []float32
}

// leafOf returns one of a patch's eight leaves.
func (g *ground) leafOf(p *patch, lane uint32) cells {
	return cells{p.moved(lane%4*2, lane/4*2), g.samples}
}

func (t *Tree) cells(r ref) cells {
	at := uint32(r &^ (leafBit | cellsBit))
	return t.leafOf(&t.nodes[at/width].patch, at%width)
}

// vertex has a NaN in it if the sample is a hole, or is outside the field.
func (p *patch) vertex(s []float32, column, row uint32) geom.Vec3 {
	return geom.Vec3{X: s[p.columnX+column] + s[p.rowX+row], Y: s[p.heights+row*p.columns+column], Z: s[p.columnZ+column] + s[p.rowZ+row]}
}

func (c *cells) vertex(column, row uint32) geom.Vec3 { return c.patch.vertex(c.samples, column, row) }

// triangle returns the triangle in a lane, and false if there is none.
func (c *cells) triangle(lane uint32) (geom.Triangle, bool) {
	half, column := lane%2, lane/2%2
	row := lane / 4
	t := geom.Triangle{A: c.vertex(column+half, row+half), B: c.vertex(column+half, row+1-half), C: c.vertex(column+1-half, row+half)}
	return t, !heightfield.IsHole(t.A.X + t.B.X + t.C.X + t.A.Y + t.B.Y + t.C.Y)
}

func (c *cells) index(lane uint32) uint32 { return c.first + lane%4 + lane/4*2*(c.columns-1) }

// bounds returns the box of the triangles that are no holes.
func (c *cells) bounds() geom.Box {
	// A line's coordinates only rise or only fall, so without holes the four corners give X and Z.
	box := geom.EmptyBox().With(c.vertex(0, 0)).With(c.vertex(2, 0)).With(c.vertex(0, 2)).With(c.vertex(2, 2))
	sum := c.vertex(2, 2).X
	for row := range uint32(3) {
		for _, y := range c.samples[c.heights+row*c.columns:][:3] {
			box.Min.Y, box.Max.Y = min(box.Min.Y, y), max(box.Max.Y, y)
			sum += y
		}
	}
	if !heightfield.IsHole(sum) {
		return box
	}
	box = geom.EmptyBox()
	for lane := range uint32(width) {
		if t, ok := c.triangle(lane); ok {
			box = box.Union(t.Bounds())
		}
	}
	return box
}

func (g *ground) patchBounds(number uint32) geom.Box {
	p, box := g.patch(number), geom.EmptyBox()
	for lane := range uint32(width) {
		c := g.leafOf(&p, lane)
		box = box.Union(c.bounds())
	}
	return box
}

// fitPatch appends the node of the next patch, and returns its bounds.
func (f *fitter) fitPatch(depth int, at parentLink) (geom.Box, error) {
	all := geom.EmptyBox()
	if depth > maxDepth {
		return all, errTooDeep
	}
	if len(f.mesh.Patches) == 0 {
		return all, errors.New("the tree has more patches of height field than it lists")
	}
	number := f.mesh.Patches[0]
	f.mesh.Patches = f.mesh.Patches[1:]
	if uint64(number) >= uint64(f.patches) || f.hasPatch[number] {
		return all, fmt.Errorf("the tree's patch %d of height field does not exist, or comes twice", number)
	}
	f.hasPatch[number] = true
	f.depth = max(f.depth, depth)
	n := node{parent: at, patch: f.patch(number)}
	for lane := range uint32(width) {
		c := f.leafOf(&n.patch, lane)
		box := c.bounds()
		if box != geom.EmptyBox() {
			n.children[lane] = leafBit | cellsBit | ref(uint32(len(f.nodes))*width+lane)
		}
		n.boxes.set(uint(lane), new(box.Grown(padM)))
		all = all.Union(box)
	}
	f.nodes = append(f.nodes, n)
	return all, nil
}

// checkPatches returns an error unless the tree has every patch that is not all holes.
func (f *fitter) checkPatches() error {
	if len(f.mesh.Patches) > 0 {
		return errors.New("the tree has fewer patches of height field than it lists")
	}
	for number, has := range f.hasPatch {
		if !has && f.patchBounds(uint32(number)) != geom.EmptyBox() {
			return fmt.Errorf("the tree lacks patch %d of height field", number)
		}
	}
	return nil
}

// fieldTriangle returns a triangle by its index. One in a hole is a single point within the tree's bounds.
func (t *Tree) fieldTriangle(index uint32) geom.Triangle {
	f, column, row := t.cellOf(index)
	c := cells{f.start.moved(uint32(column), uint32(row)), t.samples}
	triangle, ok := c.triangle((index - f.start.first) % 2)
	if !ok {
		point := t.Bounds.Nearest(triangle.A.Flat())
		return geom.Triangle{A: point, B: point, C: point}
	}
	return triangle
}

func (c *cells) overlapping(box *geom.Box, batch *Batch) uint32 {
	batch.Lanes = 0
	for lane := range uint32(width) {
		if t, ok := c.triangle(lane); ok && box.Overlaps(t.Bounds()) {
			batch.Set(int(lane), &t)
		}
	}
	return batch.Lanes
}

// testCells needs no test for holes: NaN gives no distance.
func (c *caster) testCells(leaf *cells, at ref) {
	var projected [3][3]geom.Vec3
	for row := range uint32(3) {
		for column := range uint32(3) {
			v := leaf.vertex(column, row)
			axes := [3]float32{v.X, v.Y, v.Z}
			projected[row][column] = c.project(axes[c.x], axes[c.y], axes[c.z])
		}
	}
	for lane := range uint32(width) {
		half, column := lane%2, lane/2%2
		row := lane / 4
		d := c.distance(projected[row+half][column+half], projected[row+1-half][column+half], projected[row+half][column+1-half])
		c.offer(d, leaf.index(lane), at)
	}
}
