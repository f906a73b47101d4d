// Package sceneimport turns what the addon's collector found in a Godot scene into a level's source.
// The collector decides what is solid; this package makes the triangles and the fixtures. It never
// runs Godot.
//
// The file passes from one to the other and is not kept: a line that names the format, a line of
// JSON, and the little-endian 32-bit numbers that the JSON points into.
package sceneimport

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
)

// Extension ends the name of a collection's file.
const Extension = ".collection"

const (
	format       = "salient collection 1\n"
	maxFileBytes = 1 << 30
	// maxValues limits the number of JSON values, and so the memory that parsing takes. A solid node has from 5 to 10.
	maxValues = 4_000_000
	// colorByName is the colour of a surface that has only a name.
	colorByName = 1 << 24
)

var errDamaged = errors.New("what Godot collected is damaged")

// A Diagnostic says why a node is not in the map, or differs from how it is drawn.
type Diagnostic struct {
	// Path is the node's, from the scene's root.
	Path, Text string
	// Warning is false if the scene itself asks for the node to be left out.
	Warning bool
}

func (n Diagnostic) String() string { return label.Printable(n.Path + ": " + n.Text) }

// A Scene is ready to bake.
type Scene struct {
	level.Source
	Diagnostics []Diagnostic
	// spawnPaths names the node of each of Spawns.
	spawnPaths []string
	// sectorPaths names the node of each sector that came from one.
	sectorPaths map[level.Sector]string
	// examined counts the triangles so far, with those that were left out.
	examined int
	// samples counts those of HeightFields.
	samples int
	scale   float64
	// fieldParts has the part of each of HeightFields.
	fieldParts []*placedPart
	faceRuns   []faceRun
}

// A part is one shape, instanced with any number of transforms.
type part struct {
	Path           string
	Shape, Surface int
	Transforms     span `json:"places"`
}

type file struct {
	Name        string
	GLTF        bool
	Shapes      []shape
	Surfaces    []level.Surface
	Parts       []part
	Markers     []node
	Named       []namedObject
	Diagnostics []Diagnostic `json:"notes"`
	numbers     []byte
	// taken is how many bytes of the numbers have been handed out. No two arrays share any.
	taken int
}

// Read returns the bytes of a collection's file.
func Read(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileBytes) {
		return nil, fmt.Errorf("%s is not a regular file of at most %d bytes; give the scene simpler collision", path, maxFileBytes)
	}
	return os.ReadFile(path)
}

// Parse reads a collection, and multiplies every length by scale. The scene has its diagnostics even if there is
// an error.
func Parse(content []byte, scale float64) (*Scene, error) {
	s := &Scene{scale: scale, sectorPaths: map[level.Sector]string{}}
	content, ok := bytes.CutPrefix(content, []byte(format))
	if !ok {
		return s, errors.New("the addon's scripts and its salient command are of different versions; install the addon again")
	}
	header, numbers, _ := bytes.Cut(content, []byte("\n"))
	if count := bytes.Count(header, []byte(",")); count > maxValues {
		return s, fmt.Errorf("the scene is described by %d values, and the limit is %d; merge its meshes, or put some in the group salient_ignore", count, maxValues)
	}
	f := file{numbers: numbers}
	if err := json.Unmarshal(header, &f); err != nil {
		return s, fmt.Errorf("%w: %w", errDamaged, err)
	}
	s.Name = label.Of(f.Name)
	s.Diagnostics = f.Diagnostics
	if err := f.readNamed(); err != nil {
		return s, err
	}
	if err := s.addParts(&f); err != nil {
		return s, err
	}
	for _, m := range f.Markers {
		if err := s.addNode(m); err != nil {
			return s, fmt.Errorf("%s: %w", label.Printable(m.Path), err)
		}
	}
	if len(s.Faces) == 0 && len(s.HeightFields) == 0 {
		return s, errors.New("nothing in the scene is solid; add a floor, such as a CSGBox3D or a StaticBody3D with a shape")
	}
	return s, s.addNamed(&f)
}

func (s *Scene) warn(path, format string, values ...any) {
	diagnostic := Diagnostic{path, fmt.Sprintf(format, values...), true}
	// A node has one part for each of its surfaces, so the same warning can come several times in a row.
	if len(s.Diagnostics) == 0 || s.Diagnostics[len(s.Diagnostics)-1] != diagnostic {
		s.Diagnostics = append(s.Diagnostics, diagnostic)
	}
}

// surface returns an index into Surfaces. Once there is no room, the rest share the last.
func (s *Scene) surface(of level.Surface) uint8 {
	if of.Color == colorByName {
		of.Color = label.ColorOf(of.Name)
	}
	of = level.Surface{Name: label.Of(of.Name), Color: of.Color & 0xffffff}
	if of.Name == "" {
		of.Name = fmt.Sprintf("#%06x", of.Color)
	}
	i := slices.Index(s.Surfaces, of)
	switch {
	case i >= 0:
		return uint8(i)
	case len(s.Surfaces) == level.MaxSurfaces:
		s.Surfaces[level.MaxSurfaces-1].Name = "other"
	default:
		s.Surfaces = append(s.Surfaces, of)
	}
	return uint8(len(s.Surfaces) - 1)
}
