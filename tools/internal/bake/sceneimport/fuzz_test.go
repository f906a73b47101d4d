package sceneimport

import (
	"bytes"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/level"
)

func FuzzWhateverIsParsedBakes(f *testing.F) {
	corners := []float32{0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 2, 1}
	for _, kind := range []string{"box", "capsule", "cylinder"} {
		f.Add(one(kind, "", []float32{0.1, 0.2, 0.1}, identity))
	}
	f.Add(one("plane", "", []float32{0, 1, 0, 2}, identity))
	f.Add(one("heights", `,"width":3`, corners, identity))
	f.Add(one("strip", "", corners, identity))
	f.Add(append(one("triangles", `,"indices":[96,108]`, corners, identity), 0, 0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0))
	with := func(field string) []byte {
		content := bytes.Replace(one("strip", "", corners, identity), []byte(`"parts"`), []byte(field+`,"parts"`), 1)
		return append(content, content[len(content)-48:]...)
	}
	for _, kind := range []string{"spawn", "ladder", "trigger", "sector", "vehicle", "destructible", "mover"} {
		f.Add(with(`"markers":[{"kind":"` + kind + `","name":"a","at":{"x":1},"size":{"x":1,"y":2,"z":1},"yaw":1.5,"seconds":2,"swing":90,"health":9}]`))
	}
	for _, name := range []string{"spawn_a", "salient_door_2s", "salient_ladder"} {
		f.Add(with(`"notes":[{"path":"a","text":"b"}],"named":[{"name":"` + name + `","corners":[96,144]}]`))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		s, err := Parse(content, 1)
		if err != nil || len(s.Faces) > 5000 { // a large ball would slow the search
			return
		}
		l, err := level.Bake(s.Source)
		if err == nil {
			s.CheckSpawns(l)
		} else if !strings.Contains(err.Error(), "no triangles") {
			t.Fatal(err)
		}
	})
}
