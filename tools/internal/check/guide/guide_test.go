//go:build cgo && unix

package guide

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../../../.."

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return string(text)
}

func copyProject(t *testing.T) string {
	project := t.TempDir()
	for _, folder := range []string{"core", "gdext", "schema", "server", "tools", "godot_project/addons/salient/bake", ".deps/enet"} {
		if err := os.CopyFS(filepath.Join(project, folder), os.DirFS(filepath.Join(root, folder))); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range []string{"go.mod", "go.sum", "build.sh", "godot_project/addons/embed.go"} {
		if err := os.WriteFile(filepath.Join(project, file), []byte(read(t, filepath.Join(root, file))), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return project
}

// apply takes a diff of one hunk, whose first line names the file.
func apply(t *testing.T, project, diff string) {
	header, hunk, _ := strings.Cut(diff, "\n")
	var before, after string
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	path := filepath.Join(project, strings.TrimPrefix(header, "--- "))
	source := read(t, path)
	if strings.Count(source, before) != 1 {
		t.Fatalf("%s does not have this exactly once:\n%s", header, before)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(source, before, after, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheGuideAddsADash(t *testing.T) {
	project, output := copyProject(t), ""
	version := filepath.Join(project, "core/sim/version.go")
	before := read(t, version)
	blocks := regexp.MustCompile("(?s)```(diff|sh)\n(.*?)```").FindAllStringSubmatch(read(t, root+"/docs/tutorials/adding-a-mechanic.md"), -1)
	for _, block := range blocks {
		if block[1] == "diff" {
			apply(t, project, block[2])
			continue
		}
		for line := range strings.Lines(block[2]) {
			command := exec.CommandContext(t.Context(), "bash", "-c", line)
			command.Dir = project
			out, err := command.CombinedOutput()
			output += string(out)
			if err != nil {
				t.Fatalf("%s%v\n%s", line, err, out)
			}
		}
	}
	if len(blocks) < 10 || strings.Contains(output, "no tests to run") || !strings.Contains(output, "pin") || read(t, version) == before {
		t.Errorf("%d steps did not raise the version, and gave:\n%s", len(blocks), output)
	}
}
