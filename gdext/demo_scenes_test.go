package gdext

import (
	"regexp"
	"strings"
	"testing"
)

// An export, like a save in the editor, packs a scene again. A view with no layout_mode then loses its anchors.
func TestTheDemosViewsKeepTheirAnchorsInAnExport(t *testing.T) {
	view := regexp.MustCompile(`path="res://ui/\w+\.tscn" id=("\w+")`)
	for _, scene := range []string{"game/game.tscn", "viewer/viewer.tscn"} {
		text := readText(t, demoDir+"/"+scene)
		views := view.FindAllStringSubmatch(text, -1)
		if len(views) == 0 {
			t.Errorf("%s has no views", scene)
		}
		for _, found := range views {
			if !strings.Contains(text, "instance=ExtResource("+found[1]+")]\nlayout_mode = ") {
				t.Errorf("%s: the instance of %s has no layout_mode", scene, found[1])
			}
		}
	}
}
