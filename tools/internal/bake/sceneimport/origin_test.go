package sceneimport

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
)

// A namedBox is a cube on the X axis.
type namedBox struct {
	name     string
	x, sizeM float32
}

func boxScene(boxes []namedBox, spawnsX []float32) []byte {
	var shapes, parts, markers []string
	var numbers []byte
	for i, b := range boxes {
		at := len(numbers)
		shapes = append(shapes, fmt.Sprintf(`{"kind":"box","numbers":[%d,%d]}`, at, at+12))
		parts = append(parts, fmt.Sprintf(`{"path":%q,"shape":%d,"places":[%d,%d]}`, b.name, i, at+12, at+60))
		numbers, _ = binary.Append(numbers, binary.LittleEndian, []geom.Vec3{geom.V(b.sizeM, b.sizeM, b.sizeM), {X: 1}, {Y: 1}, {Z: 1}, {X: b.x}})
	}
	for _, x := range spawnsX {
		markers = append(markers, fmt.Sprintf(`{"path":"Spawn","kind":"spawn","at":{"x":%v}}`, x))
	}
	return fmt.Appendf(nil, `%s{"shapes":[%s],"surfaces":[{}],"parts":[%s],"markers":[%s]}`+"\n%s",
		format, strings.Join(shapes, ","), strings.Join(parts, ","), strings.Join(markers, ","), numbers)
}

func TestPartsThatNoMapHoldsTogetherAreRefusedByName(t *testing.T) {
	boxes := []namedBox{{"Near", 0, 40}, {"Far", 50_000, 40}}
	for _, c := range []struct {
		spawnsX []float32
		refused string
	}{{nil, "Far"}, {[]float32{0}, "Far"}, {[]float32{0, 50_000}, "Far"}, {[]float32{50_000}, "Near"}} {
		_, err := Parse(boxScene(boxes, c.spawnsX), 1)
		if err == nil || !strings.HasPrefix(err.Error(), c.refused+": it is 49980 m from the rest") || !strings.Contains(err.Error(), "salient_ignore") {
			t.Errorf("with spawn points at %v: %v", c.spawnsX, err)
		}
	}
}

func TestABackdropCostsALevelNothingButItself(t *testing.T) {
	for name, c := range map[string]struct {
		boxes   []namedBox
		spawnsX []float32
		originX float64
	}{
		"a mountain":              {[]namedBox{{"Floor", 0, 40}, {"Backdrop", 20_000, 3000}}, nil, 0},
		"a sky over two villages": {[]namedBox{{"Floor", 0, 40}, {"Other", 7000, 40}, {"Backdrop", 0, 30_000}}, []float32{0}, 4000},
		"a sky over wide ground":  {[]namedBox{{"Floor", 4000, 4000}, {"Backdrop", 0, 30_000}}, []float32{3000}, 4000},
	} {
		s := parse(t, boxScene(c.boxes, c.spawnsX))
		if s.Origin != (vec{X: c.originX}) || len(s.Faces) != 12*(len(c.boxes)-1) || len(s.Diagnostics) != 1 || s.Diagnostics[0].Path != "Backdrop" {
			t.Errorf("%s: the origin is %v, with %d triangles and %v", name, s.Origin, len(s.Faces), s.Diagnostics)
		}
	}
}
