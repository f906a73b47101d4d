// Package obj reads a Wavefront OBJ file, and the colours of its material libraries, into a
// level's source. It knows nothing of rules or of how spawn points are found.
package obj

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
	"github.com/salient-net/salient/tools/internal/bake/marker"
)

// Limits of a file.
const (
	maxFileBytes = 2 << 30
	// maxLineBytes is the longest statement, including its continuation lines.
	maxLineBytes = 1 << 20
	// maxCorners bounds the work of splitting one concave face.
	maxCorners  = 1024
	maxVertices = 3 * level.MaxTriangles
	// farthestM keeps a coordinate, and the size of a level, finite in 32 bits.
	farthestM = 1e30
)

// Load reads the file at path, multiplying its coordinates by scale. The map is named after the file. Errors, and
// the locations of warnings, give the file and any line number.
func Load(path string, scale float64, warn func(location, text string)) (level.Source, error) {
	f, err := open(path, maxFileBytes)
	if err != nil {
		return level.Source{}, fmt.Errorf("%s: %w", path, err)
	}
	defer f.Close()
	source, err := read(f, path, scale, geom.Vec3d{}, warn)
	// Where the level lies is known only at the end, and by then its vertices have been rounded to 32 bits.
	if far, ok := errors.AsType[originError](err); ok {
		return read(io.NewSectionReader(f, 0, maxFileBytes), path, scale, far.origin, warn)
	}
	return source, err
}

// open refuses folders, pipes and devices, any of which could block or never end. Its errors leave out the path.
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
	path      string
	scale     float64
	origin    geom.Vec3d
	lines     *lines
	vertices  []geom.Vec3
	faces     []level.Face
	extent    extent
	materials materials
	markers   marker.Set
	// inMarkerObject is whether an object, and not a group, began the marker that is being read.
	inMarkerObject bool
	// curved is the location of the first free-form surface.
	curved string
	// corners and splitter are scratch space for one face.
	corners  []geom.Vec3
	splitter splitter
}

func (p *parser) location() string { return fmt.Sprintf("%s:%d", p.path, p.lines.number) }

func read(r io.Reader, path string, scale float64, origin geom.Vec3d, warn func(location, text string)) (level.Source, error) {
	lines, err := newLines(r)
	if err != nil {
		return level.Source{}, fmt.Errorf("%s: %w", path, err)
	}
	p := parser{path: path, scale: scale, origin: origin, lines: lines}
	p.extent.bounds = geom.Box{}.Grown(-farthestM)
	for err == nil && lines.next() {
		err = p.statement(lines.text)
	}
	if err := cmp.Or(err, lines.err); err != nil {
		return level.Source{}, fmt.Errorf("%s: %w", p.location(), err)
	}
	if err := p.extent.check(origin); err != nil {
		return level.Source{}, err
	}
	if len(p.faces) == 0 {
		return level.Source{}, fmt.Errorf("%s: no faces (lines that start with \"f\"); export the level as an OBJ mesh", path)
	}
	file := filepath.Base(path)
	source := level.Source{
		Name:     label.Of(file[:len(file)-len(filepath.Ext(file))]),
		Faces:    p.faces,
		Origin:   origin,
		Surfaces: p.materials.surfaces(path, warn),
	}
	if p.curved != "" {
		warn(p.curved, "a free-form surface has no collision; convert it to polygons")
	}
	err = p.markers.Apply(&source, warn)
	return source, err
}

// statement ignores what has no bearing on collision: normals, texture coordinates, lines, curves
// and each exporter's own additions.
func (p *parser) statement(text []byte) error {
	keyword, rest := cutWord(text)
	switch string(keyword) {
	case "v":
		return p.vertex(rest)
	case "f":
		return p.face(rest)
	case "o":
		return p.object(string(rest))
	case "g":
		return p.group(string(rest))
	case "usemtl":
		p.materials.use(string(rest))
	case "mtllib":
		p.materials.addLibrary(string(rest))
	case "surf":
		if p.curved == "" {
			p.curved = p.location()
		}
	case "V", "F":
		return fmt.Errorf("%q must be in lower case", keyword)
	default:
		// To skip a vertex would shift every one after it.
		if len(keyword) > 1 && (keyword[0] == 'v' || keyword[0] == 'f') && strings.IndexByte("0123456789+-.,;", keyword[1]) >= 0 {
			return fmt.Errorf("%.40q needs a space after the %c, and between its numbers", keyword, keyword[0])
		}
	}
	return nil
}

// vertex ignores whatever follows the position: a weight or a colour.
func (p *parser) vertex(rest []byte) error {
	if len(p.vertices) == maxVertices {
		return fmt.Errorf("more than %d vertices", maxVertices)
	}
	var position [3]float32
	for axis := range position {
		var word []byte
		word, rest = cutWord(rest)
		if len(word) == 0 {
			return fmt.Errorf("a vertex needs 3 coordinates, and this has %d", axis)
		}
		value, err := parseNumber(word)
		if err != nil {
			return err
		}
		position[axis] = float32(geom.Clamp(float64(value*p.scale)-p.origin.Axis(axis), -farthestM, farthestM))
	}
	// Only vertices that are used must be within range: a curve or a stray vertex may be anywhere.
	v := geom.V(position[0], position[1], position[2])
	p.vertices = append(p.vertices, v)
	if p.markers.Reading() && p.extent.admit(p.location, v) {
		p.markers.AddVertex(v)
	}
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
	switch {
	case len(p.corners) < 3 && p.lines.unfinished:
		return fmt.Errorf("a face needs 3 corners, and this has %d; is the file cut short?", len(p.corners))
	case len(p.corners) < 3: // some exporters write a loose edge as a face
		return nil
	case !p.extent.admit(p.location, p.corners...):
		return nil
	case p.markers.Reading():
		return p.markers.AddFace(p.corners, p.materials.current)
	case len(p.faces)+len(p.corners)-2 > level.MaxTriangles:
		return fmt.Errorf("more than %d triangles; export simpler collision", level.MaxTriangles)
	}
	surface := p.materials.current()
	for _, t := range p.splitter.split(p.corners) {
		p.faces = append(p.faces, level.Face{Triangle: t, Surface: surface})
	}
	return nil
}
