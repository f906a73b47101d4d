package gdext

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/server"
)

func readText(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mentions(manual, name string) bool {
	return regexp.MustCompile("[`.]" + name + `\b`).MatchString(manual)
}

func TestEveryPublicMemberHasHelpAndStandsInTheManual(t *testing.T) {
	declaration := regexp.MustCompile(`^(?:@.* |static )?(var|const|enum|signal|func) ([A-Za-z]\w*)`)
	for scripts, pages := range map[string][]string{
		"effects/net_*.gd": {"reference/effects.md"},
		"net_*.gd":         {"reference/godot.md"}, "salient_*.gd": {"reference/godot.md"}, "nodes/*.gd": {"reference/maps.md", "guides/baking-maps.md"},
	} {
		var manual string
		for _, page := range pages {
			manual += readText(t, "../docs/"+page)
		}
		paths, _ := filepath.Glob(demoDir + "/addons/salient/" + scripts)
		if len(paths) == 0 {
			t.Fatalf("no script matches %s", scripts)
		}
		for _, path := range paths {
			lines := strings.Split(readText(t, path), "\n")
			for i, line := range lines {
				found := declaration.FindStringSubmatch(line)
				if found == nil {
					continue
				}
				if !strings.HasPrefix(lines[i-1], "## ") {
					t.Errorf("%s:%d: %s has no ## comment", path, i+1, found[2])
				}
				if found[1] != "enum" && !mentions(manual, found[2]) {
					t.Errorf("%s:%d: %s is not in %v", path, i+1, found[2], pages)
				}
			}
		}
	}
}

func TestTheManualListsEveryValueKeyAndActionAndItsExampleWalks(t *testing.T) {
	manual := readText(t, "../docs/reference/godot.md")
	_, example, _ := strings.Cut(manual, "### Your own controls\n")
	_, example, _ = strings.Cut(example, "```gdscript\n")
	example, _, _ = strings.Cut(example, "```")
	project := emptyProject(t)
	project.Write("example.gd", example)

	run := play(t, project, "manual.gd", serve(t, server.Config{Map: duelMap(t)}).Addr())
	for name := range strings.FieldsSeq(run.Await("names:")) {
		if !mentions(manual, name) {
			t.Errorf("docs/reference/godot.md does not mention %s", name)
		}
	}
	run.Await("done")
	run.Finish()
}
