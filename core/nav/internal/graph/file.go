package graph

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/salient-net/salient/core/geom"
)

// A stored mesh is magic, a byte of Version, the Profile as 32-bit floats, and a zlib stream of columns. Each column
// is its length in bytes, and then signed varints. docs/concepts/navigation.md describes them.

// Version is that of the stored form.
const Version = 1

const (
	magic = "SNAV"
	// maxUnpackedBytes is more than a mesh at every limit takes.
	maxUnpackedBytes = 256 << 20
	// maxCoordinate bounds what is stored in cells, height units or on LinkGrid. Each is then within a few maps' widths.
	maxCoordinate = 1 << 18
)

// ErrVersion is the error for a mesh that another release has stored in another form.
var ErrVersion = errors.New("the navigation mesh is of another version")

// The columns.
const (
	headColumn = iota
	countColumn
	areaColumn
	xColumn
	zColumn
	widthColumn
	depthColumn
	yColumn
	riseColumn
	joinColumn
	runColumn
	leapColumn
	columnCount
)

// How a polygon is joined to one that abuts it. A greater number is wholeJoin plus a count of runs.
const (
	noJoin = iota
	wholeJoin
)

// units returns what a polygon's coordinates and heights are multiples of.
func (a Area) units() (cells, height int) {
	cells, height = 1, 1
	if a&Coarse != 0 {
		cells = BlockCells
	}
	if a&Open != 0 {
		height = OpenHeightUnits
	}
	return cells, height
}

// eachAbutting visits the polygons that abut each one's +X and +Z sides, at any height, with the cells that they share.
func (g *Graph) eachAbutting(visit func(whole Join)) {
	for i := range g.Polygons {
		p := &g.Polygons[i]
		for side := range Side(2) {
			a, b := g.Ends(p, side, p.Min[1-side], p.Max[1-side]-1)
			for other := range g.Near(geom.Box{Min: a, Max: b}) {
				if from, until := p.Shared(side, &g.Polygons[other]); from < until {
					visit(Join{int32(i), Portal{other, from, until, side}})
				}
			}
		}
	}
}

type columnWriter [columnCount][]byte

func (w *columnWriter) put(column int, values ...int) {
	for _, value := range values {
		w[column] = binary.AppendVarint(w[column], int64(value))
	}
}

// Encode returns the mesh's stored form.
func (g *Graph) Encode() []byte {
	var w columnWriter
	w.put(headColumn, int(g.Origin.X/CellM), int(g.Origin.Z/CellM), g.Tiles[0], g.Tiles[1], len(g.Leaps))
	g.encodePolygons(&w)
	g.encodeJoins(&w)
	var previous geom.Vec3
	for _, leap := range g.Leaps {
		for _, v := range [...]geom.Vec3{leap.From.Sub(previous), leap.To.Sub(leap.From)} {
			w.put(leapColumn, int(LinkGrid.Index(v.X)), int(LinkGrid.Index(v.Y)), int(LinkGrid.Index(v.Z)))
		}
		runUp := 2 * int(LinkGrid.Index(leap.RunUpM))
		if leap.Jump {
			runUp++
		}
		w.put(leapColumn, runUp)
		previous = leap.From
	}

	// None of these writes can fail, as they go to memory.
	file := bytes.NewBuffer(append([]byte(magic), Version))
	_ = binary.Write(file, binary.LittleEndian, g.Profile)
	packer := zlib.NewWriter(file)
	for _, column := range w {
		_, _ = packer.Write(binary.AppendUvarint(nil, uint64(len(column))))
		_, _ = packer.Write(column)
		_ = packer.Flush() // gives each column its own Huffman codes
	}
	_ = packer.Close()
	return file.Bytes()
}

func (g *Graph) encodePolygons(w *columnWriter) {
	counts := make([]int, g.Tiles[0]*g.Tiles[1])
	var previous Polygon
	for i := range g.Polygons {
		p := &g.Polygons[i]
		counts[g.TileOf(p)]++
		cells, height := p.Area.units()
		w.put(areaColumn, int(p.Area))
		w.put(xColumn, int(p.Min[0]%TileCells)/cells)
		w.put(zColumn, int(p.Min[1]%TileCells)/cells-int(previous.Min[1]%TileCells)/cells)
		w.put(widthColumn, int(p.Max[0]-p.Min[0])/cells)
		w.put(depthColumn, int(p.Max[1]-p.Min[1])/cells)
		w.put(yColumn, int(p.Y)/height-int(previous.Y)/height)
		w.put(riseColumn, int(p.Rise[0])/height, int(p.Rise[1])/height)
		previous = *p
	}
	w.put(countColumn, counts...)
}

func (g *Graph) encodeJoins(w *columnWriter) {
	var runs []Portal
	g.eachAbutting(func(whole Join) {
		runs = runs[:0]
		for _, portal := range g.Portals(whole.Polygon) {
			if portal.To == whole.To && portal.Side == whole.Side {
				runs = append(runs, portal)
			}
		}
		switch {
		case len(runs) == 0:
			w.put(joinColumn, noJoin)
		case runs[0] == whole.Portal:
			w.put(joinColumn, wholeJoin)
		default:
			w.put(joinColumn, wholeJoin+len(runs))
			for _, run := range runs {
				w.put(runColumn, int(run.From-whole.From), int(run.Until-run.From))
			}
		}
	})
}

// A columnReader keeps its first error, and then returns the least value that is allowed.
type columnReader struct {
	columns [columnCount][]byte
	err     error
}

func (r *columnReader) take(column int, what string, least, most int) int {
	value, size := binary.Varint(r.columns[column])
	switch {
	case r.err != nil:
	case size <= 0:
		r.err = fmt.Errorf("it ends before %s", what)
	case value < int64(least) || value > int64(most):
		r.err = fmt.Errorf("%s is %d, and must be from %d to %d", what, value, least, most)
	default:
		r.columns[column] = r.columns[column][size:]
		return int(value)
	}
	return least
}

// DecodeProfile returns what a stored mesh was baked for, and the bytes that follow.
func DecodeProfile(file []byte) (profile Profile, rest []byte, err error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok || len(rest) == 0 {
		return profile, nil, errors.New("the navigation mesh is damaged: it does not start with " + magic)
	}
	if rest[0] != Version {
		return profile, nil, fmt.Errorf("%w: %d, where this release reads %d", ErrVersion, rest[0], Version)
	}
	size, err := binary.Decode(rest[1:], binary.LittleEndian, &profile)
	if err != nil {
		return profile, nil, errors.New("the navigation mesh is damaged: it ends in its header")
	}
	return profile, rest[1+size:], nil
}

// Decode reads and checks a stored mesh.
func Decode(file []byte) (*Graph, error) {
	profile, packed, err := DecodeProfile(file)
	if err != nil {
		return nil, err
	}
	g := &Graph{Profile: profile}
	if err := g.decode(packed); err != nil {
		return nil, fmt.Errorf("the navigation mesh is damaged: %w", err)
	}
	return g, nil
}

func unpackColumns(packed []byte) (*columnReader, error) {
	unpacker, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(unpacker, maxUnpackedBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxUnpackedBytes {
		return nil, fmt.Errorf("it unpacks to over %d bytes", maxUnpackedBytes)
	}
	var r columnReader
	for i := range r.columns {
		length, size := binary.Uvarint(body)
		if size <= 0 || length > uint64(len(body)-size) {
			return nil, fmt.Errorf("column %d is cut short", i)
		}
		r.columns[i] = body[size:][:length]
		body = body[size:][length:]
	}
	return &r, nil
}

func (g *Graph) decode(packed []byte) error {
	r, err := unpackColumns(packed)
	if err != nil {
		return err
	}
	originX := r.take(headColumn, "the origin", -maxCoordinate, maxCoordinate)
	originZ := r.take(headColumn, "the origin", -maxCoordinate, maxCoordinate)
	g.Origin = geom.V(float32(originX), 0, float32(originZ)).Scale(CellM)
	for axis := range g.Tiles {
		g.Tiles[axis] = r.take(headColumn, "the number of tiles", 1, MaxTilesAcross)
	}
	g.decodeLeaps(r, r.take(headColumn, "the number of links", 0, MaxLinks))
	g.decodePolygons(r)
	if r.err != nil {
		return r.err
	}
	if err := g.index(); err != nil {
		return err
	}
	if err := g.checkLeapEnds(); err != nil {
		return err
	}
	g.decodeJoins(r)
	return r.err
}

// checkLeapEnds bounds the work of finding the polygon under each end of each leap.
func (g *Graph) checkLeapEnds() error {
	const limit = maxPairs / 4
	pairs := int64(0)
	for _, leap := range g.Leaps {
		for _, end := range [...]geom.Vec3{leap.From, leap.To} {
			first, last := g.Cover(geom.Box{Min: end, Max: end}.Grown(CellM), bucketCells)
			for z := first[1]; z <= last[1]; z++ {
				for x := first[0]; x <= last[0]; x++ {
					pairs += int64(len(g.buckets.of(z*g.bucketsAcross() + x)))
				}
			}
		}
	}
	if pairs > limit {
		return fmt.Errorf("it has %d pairs of a link's end and a polygon near that; the limit is %d", pairs, limit)
	}
	return nil
}

func (g *Graph) decodePolygons(r *columnReader) {
	g.Polygons = make([]Polygon, 0, min(len(r.columns[areaColumn]), MaxPolygons))
	var previous Polygon
	for tile := range g.Tiles[0] * g.Tiles[1] {
		corner := [2]int{tile % g.Tiles[0] * TileCells, tile / g.Tiles[0] * TileCells}
		for range r.take(countColumn, "a tile's number of polygons", 0, cap(g.Polygons)-len(g.Polygons)) {
			p := Polygon{Area: Area(r.take(areaColumn, "a polygon's area", 0, int(Avoid)-1))}
			cells, height := p.Area.units()
			across := TileCells / cells
			base := [2]int{0, int(previous.Min[1]%TileCells) / cells}
			for axis := range 2 {
				at := base[axis] + r.take(xColumn+axis, "a polygon's place", -base[axis], across-1-base[axis])
				size := r.take(widthColumn+axis, "a polygon's size", 1, across-at)
				p.Min[axis] = uint16(corner[axis] + at*cells)
				p.Max[axis] = p.Min[axis] + uint16(size*cells)
				p.Rise[axis] = int16(height * r.take(riseColumn, "a polygon's rise", -4000, 4000))
			}
			y := int(previous.Y) / height
			y += r.take(yColumn, "a polygon's height", -maxCoordinate/height-y, maxCoordinate/height-y)
			p.Y = int32(y * height)
			g.Polygons = append(g.Polygons, p)
			previous = p
		}
	}
}

func (g *Graph) decodeJoins(r *columnReader) {
	var joins []Join
	g.eachAbutting(func(whole Join) {
		length := int(whole.Until - whole.From)
		kind := r.take(joinColumn, "a number of portals", noJoin, min(wholeJoin+length, maxJoins-len(joins)))
		if kind == wholeJoin {
			joins = append(joins, whole)
		}
		for range kind - wholeJoin {
			run := whole
			start := r.take(runColumn, "a portal's start", 0, length-1)
			run.From += uint16(start)
			run.Until = run.From + uint16(r.take(runColumn, "a portal's length", 1, length-start))
			joins = append(joins, run)
		}
	})
	g.join(joins)
}

func (g *Graph) decodeLeaps(r *columnReader, count int) {
	offset := func(from geom.Vec3) geom.Vec3 {
		var to [3]float32
		for axis := range to {
			at := int(LinkGrid.Index(from.Axis(axis)))
			to[axis] = LinkGrid.Value(int32(at + r.take(leapColumn, "a link's end", -maxCoordinate-at, maxCoordinate-at)))
		}
		return geom.V(to[0], to[1], to[2])
	}
	var leap Leap
	for i := 0; i < count && r.err == nil; i++ {
		leap.From = offset(leap.From)
		leap.To = offset(leap.From)
		runUp := r.take(leapColumn, "a link's run-up", 0, 4096)
		leap.RunUpM = LinkGrid.Value(int32(runUp / 2))
		leap.Jump = runUp%2 == 1
		g.Leaps = append(g.Leaps, leap)
	}
}
