package sceneimport

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/label"
	"github.com/salient-net/salient/tools/internal/bake/marker"
)

// A namedObject is an object of a glTF file whose name makes it a spawn point or a fixture.
type namedObject struct {
	Path, Name string
	Corners    span
	Surface    int
	corners    array
}

func (f *file) readNamed() (err error) {
	for i := range f.Named {
		n := &f.Named[i]
		n.corners, err = f.array(n.Corners, 3)
		if err != nil || n.Surface < 0 || n.Surface >= len(f.Surfaces) {
			return errDamaged
		}
	}
	return nil
}

func (s *Scene) addNamed(f *file) error {
	var markers marker.Set
	for _, n := range f.Named {
		corners := make([]geom.Vec3, n.corners.len()/3)
		for i := range corners {
			corner := s.inMap(n.corners.vec(i))
			if !corner.Within(level.MaxCoordinateM) {
				return fmt.Errorf("%.80q is not %s; a map is at most %d m across", n.Name, s.reach(), 2*level.MaxCoordinateM)
			}
			corners[i] = corner.Narrow()
		}
		if err := markers.Begin(n.Name, label.Printable(n.Path)); err != nil {
			return err
		}
		if err := markers.AddFace(corners, func() uint8 { return s.surface(f.Surfaces[n.Surface]) }); err != nil {
			return err
		}
	}
	return markers.Apply(&s.Source, func(path, text string) { s.warn(path, "%s", text) })
}
