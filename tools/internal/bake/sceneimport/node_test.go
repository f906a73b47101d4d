package sceneimport

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
)

func TestASpawnPointThatTrapsOrDropsAPlayerIsNamed(t *testing.T) {
	block := parse(t, one("box", "", []float32{8, 6, 8}, identity)).Faces
	floor := level.Face{Triangle: geom.Triangle{A: geom.V(-50, 0, -50), B: geom.V(0, 0, 50), C: geom.V(50, 0, -50)}}
	baked, err := level.Bake(level.Source{Name: "yard", Faces: append(block, floor)})
	if err != nil {
		t.Fatal(err)
	}
	for feet, want := range map[geom.Vec3]string{
		{X: 4.5}: "[]", {Y: 3}: "[]", {X: 10, Y: -0.3}: "[]", {}: "solid", {X: 4.1}: "solid", {X: 90}: "no ground",
	} {
		s := Scene{spawnPaths: []string{"Start"}}
		s.Spawns = []level.Spawn{{Feet: feet}}
		s.CheckSpawns(baked)
		if !strings.Contains(fmt.Sprint(s.Diagnostics), want) {
			t.Errorf("at %v the notes are %v, want %q", feet, s.Diagnostics, want)
		}
	}
}
