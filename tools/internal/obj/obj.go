// Package obj reads a Wavefront OBJ file, and the colours of its material libraries, into a
// level's source. It knows nothing of rules or of how spawn points are found.
package obj

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/label"
)

// Limits of a file.
const (
	maxFileBytes = 2 << 30
	// maxLineBytes includes the lines that continue it.
	maxLineBytes = 1 << 20
	// maxCorners bounds the work of splitting one concave face.
	maxCorners  = 1024
	maxVertices = 3 * level.MaxTriangles
)

// Load reads the file at path, multiplying its coordinates by scale. The map is named after the
// file. An error names the file and, where there is one, the line.
func Load(path string, scale float64) (level.Source, error) {
	f, err := open(path, maxFileBytes)
	if err != nil {
		return level.Source{}, fmt.Errorf("%s: %w", path, err)
	}
	defer f.Close()
	return read(f, path, scale)
}

// open refuses folders, pipes and devices, any of which could block or never end. Its errors leave
// out the path.
func open(path string, maxBytes int64) (f *os.File, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("not a regular file")
	case info.Size() > maxBytes:
		err = fmt.Errorf("the file is %d bytes; the limit is %d", info.Size(), maxBytes)
	default:
		f, err = os.Open(path)
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return f, err
}

type parser struct {
	scale     float64
	vertices  []geom.Vec3
	faces     []level.Face
	materials materials
	markers   markers
	// corners and splitter are scratch space for one face.
	corners  []geom.Vec3
	splitter splitter
}

func read(r io.Reader, path string, scale float64) (level.Source, error) {
	lines, err := newLines(r)
	if err != nil {
		return level.Source{}, fmt.Errorf("%s: %w", path, err)
	}
	p := parser{scale: scale}
	for err == nil && lines.next() {
		err = p.statement(lines.text, lines.number)
	}
	if err == nil {
		err = lines.err
	}
	if err != nil {
		return level.Source{}, fmt.Errorf("%s:%d: %w", path, lines.number, err)
	}
	if len(p.faces) == 0 {
		return level.Source{}, fmt.Errorf("%s: no faces (lines that start with \"f\"); export the level as an OBJ mesh", path)
	}
	file := filepath.Base(path)
	source := level.Source{
		Name:     label.Of(file[:len(file)-len(filepath.Ext(file))]),
		Faces:    p.faces,
		Surfaces: p.materials.surfaces(filepath.Dir(path)),
		Spawns:   p.markers.spawns(),
	}
	u := furnisher{source: &source}
	for _, marker := range p.markers.fixtures {
		if err := u.add(marker); err != nil {
			return level.Source{}, fmt.Errorf("%s:%d: %.80q: %w", path, marker.line, marker.text, err)
		}
	}
	return source, nil
}

// statement ignores what has no bearing on collision: normals, texture coordinates, lines, curves
// and each exporter's own additions.
func (p *parser) statement(text []byte, line int) error {
	keyword, rest := cutWord(text)
	switch string(keyword) {
	case "v":
		return p.vertex(rest)
	case "f":
		return p.face(rest)
	case "o":
		return p.markers.beginObject(string(rest), line)
	case "g":
		return p.markers.beginGroup(string(rest), line)
	case "usemtl":
		p.materials.use(string(rest))
	case "mtllib":
		p.materials.addLibrary(string(rest))
	case "V", "F":
		return fmt.Errorf("%q must be in lower case", keyword)
	}
	return nil
}

// vertex ignores whatever follows the position: a weight or a colour.
func (p *parser) vertex(rest []byte) error {
	if len(p.vertices) == maxVertices {
		return fmt.Errorf("more than %d vertices", maxVertices)
	}
	var position [3]float64
	for axis := range position {
		var word []byte
		if word, rest = cutWord(rest); len(word) == 0 {
			return fmt.Errorf("a vertex needs 3 coordinates, and this has %d", axis)
		}
		value, err := parseNumber(word)
		if err != nil {
			return err
		}
		position[axis] = value * p.scale
	}
	v := geom.Vec3d{X: position[0], Y: position[1], Z: position[2]}
	if !v.Within(level.MaxCoordinateM) {
		return fmt.Errorf("the vertex is at (%.6g, %.6g, %.6g) m, over %d m from the origin; centre the level, or give a --scale that makes metres (0.01 for centimetres)",
			v.X, v.Y, v.Z, level.MaxCoordinateM)
	}
	p.vertices = append(p.vertices, v.Narrow())
	p.markers.addVertex(v.Narrow())
	return nil
}

func (p *parser) face(rest []byte) error {
	p.corners = p.corners[:0]
	for len(rest) > 0 {
		if len(p.corners) == maxCorners {
			return fmt.Errorf("a face has more than %d corners; triangulate when exporting", maxCorners)
		}
		var word []byte
		word, rest = cutWord(rest)
		if slash := bytes.IndexByte(word, '/'); slash > 0 {
			word = word[:slash]
		}
		index, err := parseIndex(word, len(p.vertices))
		if err != nil {
			return err
		}
		p.corners = append(p.corners, p.vertices[index])
	}
	if len(p.corners) < 3 {
		return fmt.Errorf("a face needs 3 corners, and this has %d; is the file cut short?", len(p.corners))
	}
	if marked, err := p.markers.addFace(p.corners, &p.materials); marked {
		return err
	}
	if len(p.faces)+len(p.corners)-2 > level.MaxTriangles {
		return fmt.Errorf("more than %d triangles", level.MaxTriangles)
	}
	surface := p.materials.current()
	for _, t := range p.splitter.split(p.corners) {
		p.faces = append(p.faces, level.Face{Triangle: t, Surface: surface})
	}
	return nil
}
