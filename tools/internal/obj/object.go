package obj

import (
	"fmt"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

// An Object is a marker from a file of another format, named as it would be in an OBJ file.
type Object struct {
	Name    string
	Corners []geom.Vec3
	// Surface is an index into the source's surfaces.
	Surface uint8
}

// Mark adds the spawn points and fixtures that objects stand for to a source that has its faces.
func Mark(source *level.Source, objects []Object) error {
	var m markers
	for _, object := range objects {
		err := m.beginObject(object.Name, 0)
		if err == nil {
			_, err = m.addFace(object.Corners, &materials{index: object.Surface, resolved: true})
		}
		if err != nil {
			return err
		}
	}
	source.Spawns = append(source.Spawns, m.spawns()...)
	u := furnisher{source: source}
	for _, marker := range m.fixtures {
		if err := u.add(marker); err != nil {
			return fmt.Errorf("%.80q: %w", marker.text, err)
		}
	}
	return nil
}
