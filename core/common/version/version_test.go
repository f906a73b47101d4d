package version

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func TestTheAddonIsOfThisRelease(t *testing.T) {
	const path = "../../../godot_project/addons/salient/editor/plugin.cfg"
	config, err := os.ReadFile(path)
	if want := "\nversion=\"" + release + `"`; !strings.Contains(string(config), want) {
		t.Errorf("%s lacks the line %s (%v)", path, want[1:], err)
	}
}

func TestTheOriginSaysOnlyWhatIsKnown(t *testing.T) {
	built := func(main, commit, modified string) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: main},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}}}
	}
	const commit = "0123456789abcdef0123456789abcdef01234567"
	for build, want := range map[*debug.BuildInfo]string{
		nil:                                     "",
		{Main: debug.Module{Path: module}}:      "",
		built(module, commit, "false"):          "commit 0123456789ab, ",
		built(module, commit, "true"):           "commit 0123456789ab with changes, ",
		built("example.com/game", "", ""):       "in example.com/game, ",
		built("example.com/game", commit, "no"): "in example.com/game, commit 0123456789ab, ",
	} {
		if got := origin(build); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
