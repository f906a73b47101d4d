package collection

import (
	"fmt"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/obj"
)

// A named is an object of a glTF file whose name makes it a spawn point or a fixture.
type named struct {
	Name    string
	Corners span
	Surface int
}

func (s *Scene) addNamed(f *file, scale float64) error {
	var objects []obj.Object
	for _, n := range f.Named {
		numbers, err := f.floats(n.Corners, 3)
		if err != nil || n.Surface < 0 || n.Surface >= len(f.Surfaces) {
			return errDamaged
		}
		object := obj.Object{Name: n.Name, Surface: s.surface(f.Surfaces[n.Surface])}
		for i := range len(numbers) / 3 {
			corner := vecAt(numbers, i).Scale(scale)
			if !corner.Within(level.MaxCoordinateM) {
				return fmt.Errorf("%.80q is not within %d m of the origin", n.Name, level.MaxCoordinateM)
			}
			object.Corners = append(object.Corners, corner.Narrow())
		}
		objects = append(objects, object)
	}
	return obj.Mark(&s.Source, objects)
}
