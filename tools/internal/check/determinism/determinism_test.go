package determinism

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sample = "testdata/module"

// wanted returns the text of each "// want:" comment in the sample, by file and line.
func wanted(t *testing.T) map[string]string {
	t.Helper()
	wants, module := map[string]string{}, os.DirFS(sample)
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := fs.ReadFile(module, name)
		for i, line := range strings.Split(string(source), "\n") {
			if _, want, ok := strings.Cut(line, "// want: "); ok {
				wants[fmt.Sprintf("%s:%d", name, i+1)] = want
			}
		}
		return err
	})
	if err != nil || len(wants) == 0 {
		t.Fatalf("found %d marked lines: %v", len(wants), err)
	}
	return wants
}

func TestEveryMarkedLineIsCaughtAndNoOther(t *testing.T) {
	t.Setenv("GOWORK", "off")
	// The second run is served from the build cache, and must see as much as the first.
	for range 2 {
		offences, err := Check(t.Context(), sample, nil, "./core/sim", "./core/maps")
		if err != nil {
			t.Fatal(err)
		}
		wants := wanted(t)
		for _, o := range offences {
			place := fmt.Sprintf("%s:%d", o.File, o.Line)
			if want, ok := wants[place]; !ok || !strings.Contains(o.Message, want) {
				t.Errorf("unexpected: %v", o)
			}
			delete(wants, place)
		}
		for place, want := range wants {
			t.Errorf("%s: missed %q", place, want)
		}
	}
}

func TestCodeThatDoesNotCompileIsAnError(t *testing.T) {
	t.Setenv("GOWORK", "off")
	root := t.TempDir()
	if err := os.CopyFS(root, os.DirFS(sample)); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "core/geom/broken.go"), []byte("package geom\nvar _ = missing\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Check(t.Context(), root, nil, "./core/sim"); err == nil || !strings.Contains(err.Error(), "broken.go") {
		t.Errorf("got %v", err)
	}
}
