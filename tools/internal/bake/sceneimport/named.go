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
}

func (s *Scene) addNamed(f *file, scale float64) error {
	var markers marker.Set
	for _, n := range f.Named {
		numbers, err := f.array(n.Corners, 3)
		if err != nil || n.Surface < 0 || n.Surface >= len(f.Surfaces) {
			return errDamaged
		}
		corners := make([]geom.Vec3, numbers.len()/3)
		for i := range corners {
			corner := numbers.vec(i).Scale(scale)
			if !corner.Within(level.MaxCoordinateM) {
				return fmt.Errorf("%.80q is not within %d m of the origin", n.Name, level.MaxCoordinateM)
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
