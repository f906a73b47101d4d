package syntax

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzParse checks that the parser ends, and puts each error on a line that the file has.
func FuzzParse(f *testing.F) {
	paths, err := filepath.Glob("../../testdata/*/*.gd")
	if err != nil || len(paths) == 0 {
		f.Fatal("there are no seeds", err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(source))
	}
	for _, source := range []string{"", "\\", `"\u12`, "0x", "func f():", "var a = func(): (", "@", "enum", "\tpass"} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			return
		}
		_, errors := Parse("a.gd", source)
		for _, e := range errors {
			if e.Line < 1 || e.Line > 1+strings.Count(source, "\n") || e.Column < 1 {
				t.Fatal(e)
			}
		}
	})
}
