package script_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

func programs(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/programs/*.gd")
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no programs", err)
	}
	return paths
}

// The .out files were printed by Godot 4.6.3.
func TestProgramsPrintWhatGodotPrintsHoweverTheyAreSaved(t *testing.T) {
	for _, path := range programs(t) {
		source := readFile(t, path)
		for saved, text := range map[string]string{
			"plain":         source,
			"on Windows":    "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n"),
			"with spaces":   strings.ReplaceAll(source, "\t", "  "),
			"no last break": strings.TrimSpace(source),
		} {
			var out strings.Builder
			check(t, script.RunTest(path, []byte(text), &out))
			expect(t, path+" "+saved, out.String(), readFile(t, strings.TrimSuffix(path, ".gd")+".out"))
		}
	}
}

func TestTheReferenceNamesTheWholeLibrary(t *testing.T) {
	reference := readFile(t, "../../docs/reference/gdscript.md")
	words := map[string]bool{}
	for _, word := range regexp.MustCompile(`\w+`).FindAllString(reference, -1) {
		words[word] = true
	}
	for _, entry := range script.Library() {
		name := entry.Name[strings.LastIndex(entry.Name, ".")+1:]
		if !words[name] && !entry.Constant {
			t.Errorf("the reference lacks %s %s", entry.Receiver, entry.Name)
		}
	}
}

// FuzzCompileAndRun holds every script to one of two ends: it runs within its limits, or it gets an error at a line.
func FuzzCompileAndRun(f *testing.F) {
	for _, path := range programs(f) {
		f.Add(readFile(f, path))
	}
	for _, name := range []string{"double_jump", "grapple", "gun_game"} {
		f.Add(sample(f, name))
	}
	for source := range strings.SplitSeq(readFile(f, "testdata/refused.txt")+"---\n"+readFile(f, "testdata/failing.txt"), "---\n") {
		f.Add(source)
	}
	f.Add(everyKindOfState)
	m := script.NewMachine(smallLimits)
	m.Print = func(script.Position, script.Level, string) {}
	f.Fuzz(func(t *testing.T, source string) {
		verify := func(err error) bool {
			if err != nil && (strings.Contains(err.Error(), ": internal error") || strings.Contains(err.Error(), ":0:")) {
				t.Fatal(err)
			}
			return err == nil
		}
		s, err := compile(source, "helper.gd", helper)
		if !verify(err) {
			return
		}
		m.Context = &world{}
		in, err := s.NewInstance(m)
		if !verify(err) {
			return
		}
		for hook, args := range map[string][]script.Value{
			"test":         nil,
			"_before_move": {script.Handle(1), script.Float(0.25)},
			"_on_killed":   {script.Handle(1), script.Handle(2), script.Name("rifle")},
		} {
			if function := s.Hook(hook); function != nil {
				_, err = m.Call(in, function, s.InitialState(), args...)
				verify(err)
			}
		}
	})
}
