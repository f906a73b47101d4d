package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAGDScriptLineWithSeveralStatementsIsReported(t *testing.T) {
	for source, want := range map[string]int{
		"if a:\n\tb()":                            0,
		"if a: # why; and how\r\n\tb()":           0,
		"for i: int in list:\n\tb()":              0,
		"func f(a: int = 1) -> void:\n\tb()":      0,
		"if list.any(func(x): return x):\n\tb()":  0,
		"var f := func() -> int: return 1":        0,
		`print("a; b", 'if a: b')`:                0,
		"s = \"\"\"\nif a: b; c\n\"\"\"":          0,
		"match a:\n\t1, 2:\n\t\tvar b: int = 1":   0,
		"settings = {\"a\": 1}\nset(&\"a\", 1)":   0,
		"a = 1; b = 2":                            1,
		"f(func(): a(); b())":                     1,
		"if a: return":                            1,
		"if a:\n\tb()\nelse: c()":                 1,
		"while a: b()":                            1,
		"for i: int in list: b()":                 1,
		"static func f(a: int) -> int: return a":  1,
		"var a: int:\n\tget: return 1":            1,
		"match a:\n\t\"x\": b()\n\t_:\n\t\tc()\n": 1,
	} {
		if findings := checkGDScript("a.gd", source); len(findings) != want {
			t.Errorf("%q: %q", source, findings)
		}
	}
}

func TestAFoldersScriptsAreCheckedAndNamedByLine(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.gd"), []byte("s = \"\"\"\n\"\"\"\nif a: return\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	findings, err := checkFolder(folder)
	if err != nil || len(findings) != 1 || !strings.Contains(findings[0], "a.gd:3: ") {
		t.Errorf("got %q and %v", findings, err)
	}
}
