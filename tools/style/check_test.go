package main

import (
	"go/parser"
	"go/token"
	"testing"
)

func TestOnlyALineThatDoesSeveralThingsIsReported(t *testing.T) {
	for line, want := range map[string]int{
		"if err := f(); err != nil {}":      0,
		"if n, err = f(); err != nil {}":    0,
		"if p := &list[i]; p.alive {}":      0,
		"a, b = b, a":                       0,
		"a, b, c := f()":                    0,
		"g(func() { f() })":                 0,
		"if c.wanted = m.relay; m.acked {}": 1,
		"if c.err = f(); c.err != nil {}":   1,
		"if err = f(); done {}":             1,
		"if n++; n > 3 {}":                  1,
		"if n += f(); n > 3 {}":             1,
		"if f(); done {}":                   1,
		"if a {} else if n = 1; b {}":       1,
		"switch n = f(); {}":                1,
		"switch f(); x.(type) {}":           1,
		"a, b, c = 1, 2, 3":                 1,
		"g(func() { f(); f() })":            1,
	} {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "a.go", "package a\nfunc _() {\n"+line+"\n}", 0)
		if err != nil {
			t.Fatal(err)
		}
		if findings := checkFile(positions, file); len(findings) != want {
			t.Errorf("%s: %q", line, findings)
		}
	}
}
