package obj

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/unitcheck"
)

func FuzzWhateverIsReadBakes(f *testing.F) {
	f.Add(square + "usemtl a\nf 1 3 2 4 \\\n-1/1\no spawn_a\nf 1 2 3\n")
	f.Add("\ufeffmtllib a b.mtl # c\r\n" + square + "g a spawn_b\r\nv 1e3 -.5 +2 1\rsurf 0 1\rg\tfloor\nf 1//1 2/1/1 5\nf 1 2\n")
	f.Add("v 0 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\nv 1 0 3\nv 0 0 3\nf 1 2 3 4 5 6 7 8\n")
	f.Add(utf16Of(square, true))
	const box = "\nv 0 -2 0\nv 1 0 0\nv 1 0 .1\n"
	for _, name := range []string{"door_x2m_1.5s", "bridge_-9deg_flip", "lift_a_pause3s_locked.001", "destructible_9hp", "trigger", "vehicle_jeep", "ladder"} {
		f.Add(square + "o salient_" + name + box + "f -1 -2 -3\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		source, err := read(strings.NewReader(text), filepath.Join("no such folder", "a.obj"), 1, unmoved, quiet)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("the error is not one line: %q", err)
			}
			return
		}
		unitcheck.Warnings(source.Faces)
		l, err := level.Bake(source)
		if err == nil {
			_, err = level.Decode(l.Encode())
		}
		if err != nil && !strings.Contains(err.Error(), "no triangles") {
			t.Fatal(err)
		}
	})
}
