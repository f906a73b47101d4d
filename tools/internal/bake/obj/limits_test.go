package obj

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestMaterialLibrariesPastTheLimitsAreSkipped(t *testing.T) {
	t.Chdir(t.TempDir())
	const red, library = 0xff0000, "newmtl paint\nKd 1 0 0\n"
	err := errors.Join(os.WriteFile("small.mtl", []byte(library), 0o600), os.WriteFile("large.mtl", []byte(library), 0o600))
	if err := errors.Join(err, os.Truncate("large.mtl", maxLibraryBytes+1)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		missing int
		name    string
		painted bool
	}{{maxLibraries - 1, "small.mtl", true}, {maxLibraries, "small.mtl", false}, {0, "large.mtl", false}} {
		var text strings.Builder
		for i := range c.missing {
			fmt.Fprintf(&text, "mtllib %d.mtl\n", i)
		}
		source, err := read(strings.NewReader(text.String()+"mtllib "+c.name+"\nusemtl paint\n"+square), "a.obj", 1, unmoved, quiet)
		if err != nil || (source.Surfaces[0].Color == red) != c.painted {
			t.Errorf("%s after %d others gave %v, %v", c.name, c.missing, source.Surfaces, err)
		}
	}
}
