package oracle

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const scriptTestdata = "../../../../core/script/testdata"

func compareFiles(t *testing.T, sources map[string]string) []Outcome {
	t.Helper()
	folder := fstest.MapFS{}
	for path, source := range sources {
		folder[path] = &fstest.MapFile{Data: []byte(source)}
	}
	outcomes, err := CompareFolder(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

// The tests of core/script hold these scripts to the results written in them, and need no Godot.
func TestWhatTheCompilersOwnTestsExpectIsWhatGodotDoes(t *testing.T) {
	sources := map[string]string{}
	for i, source := range strings.Split(string(must(os.ReadFile(scriptTestdata+"/corners.txt"))), "---\n") {
		sources[fmt.Sprintf("corner_%d.gd", i)] = source
	}
	for _, path := range must(filepath.Glob(scriptTestdata + "/programs/*.gd")) {
		sources[filepath.Base(path)] = string(must(os.ReadFile(path)))
	}
	outcomes := compareFiles(t, sources)
	if len(outcomes) != len(sources) {
		t.Errorf("%d of %d scripts ran", len(outcomes), len(sources))
	}
	for _, o := range outcomes {
		mayBeRefused := strings.Contains(sources[o.Path], "#! ")
		if o.Verdict == Different || o.Verdict == Refused && !mayBeRefused {
			t.Errorf("%s: %s\n%s", o.Verdict, o.Why, sources[o.Path])
		}
	}
}

func TestEachKindOfOutcomeIsToldApart(t *testing.T) {
	want := map[string]Verdict{
		"same.gd": Same, "both_stop.gd": Same, "uses_others.gd": Same, "refused.gd": Refused, "stopped.gd": Refused,
		"wrong_in_both.gd": Refused, "planted.gd": Different,
	}
	outcomes := compareFiles(t, map[string]string{
		"same.gd":          "func test(): print('größe', 1.5)",
		"both_stop.gd":     "func test(): print(1); print([].size() % [].size()); print(2)",
		"uses_others.gd":   "const A = preload('lib/a.gd')\nfunc test(): print(A.N + Named.N)",
		"lib/a.gd":         "const N = 1",
		"lib/named.gd":     "class_name Named\nconst N = 2",
		"refused.gd":       "func test(): print(Color.RED)",
		"stopped.gd":       "func test(): print(1); print(self)",
		"wrong_in_both.gd": "func test(): print(nothing)",
		// Chance is the one thing that the two sides are meant to differ in.
		"planted.gd": "func test(): print(randi(), randi(), randi())",
	})
	if len(outcomes) != len(want) {
		t.Errorf("%d scripts ran", len(outcomes))
	}
	for _, o := range outcomes {
		if o.Verdict != want[o.Path] {
			t.Errorf("%s: got %s, want %s: %s", o.Path, o.Verdict, want[o.Path], o.Why)
		}
	}
}

func TestADifferenceInTheLastBitFailsAProgram(t *testing.T) {
	program := func(statement string) trial {
		return tryHere("planted.gd", []byte("const Show := preload('res://show.gd')\nfunc test(): "+statement))
	}
	const (
		exact = "Show.exact(1, %s)"
		near  = "Show.near(1, %s, 64)"
	)
	cases := []struct {
		statement, inGodot, here string
		differs                  bool
	}{
		{exact, "0.1 + 0.2", "0.1 + 0.2", false},
		{exact, "0.1 + 0.2", "0.3", true},
		{exact, "0.0", "-0.0", true},
		{exact, "NAN", "INF", true},
		{exact, "1e-300 / 1e22", "2e-300 / 1e22", true},
		{near, "0.1 + 0.2", "0.3", false},
		{near, "0.3", "0.300000000000001", true},
		{near, "1e-20", "2e-20", true},
		{near, "NAN", "0.0", true},
	}
	var trials []trial
	for i, c := range cases {
		each := program(fmt.Sprintf(c.statement, c.inGodot))
		each.Path = fmt.Sprintf("planted_%d.gd", i)
		each.ours = program(fmt.Sprintf(c.statement, c.here)).ours
		trials = append(trials, each)
	}
	tryInGodot(t, trials)
	for i, c := range cases {
		if why := trials[i].problem(); strings.Contains(why, "differ") != c.differs || !c.differs && why != "" {
			t.Errorf("%s, of %s and %s: %q", c.statement, c.inGodot, c.here, why)
		}
	}
}
