package surface

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, found []string, want string) {
	t.Helper()
	if diff := cmp.Diff(sorted(strings.Split(strings.TrimSpace(want), "\n")), sorted(found)); diff != "" {
		t.Errorf("(-want +found)\n%s", diff)
	}
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	root, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	check(t, os.CopyFS(root, tree))
	return root
}

func TestAListChangesOnlyOnPurpose(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list.txt")
	check(t, Record(path, []string{"b", "a", "a"}))
	check(t, Check(path, []string{"a", "b"}))

	changed := []string{"a", "c"}
	if err := Check(path, changed); err == nil || !strings.Contains(err.Error(), "changelog.md. Then run \"./build.sh api --record\":\n  b\n") || !strings.HasSuffix(err.Error(), "--record\":\n  c") {
		t.Errorf("with b gone and c new: %v", err)
	}
	check(t, Record(path, changed))
	check(t, Check(path, changed))
}

func TestTheGoListHasAllThatAnotherModuleCanReach(t *testing.T) {
	root := folder(t, map[string]string{
		"go.mod": "module example.com/m\ngo 1.26\n",
		"game/game.go": `package game
			import ("example.com/m/internal/hidden"; "example.com/m/shared")
			const Limit, private = 3, 4
			type Mail = hidden.Letter
			type Mode interface{ Tick(n int) (done bool, err error) }
			type Config struct { shared.Link; Name string ` + "`toml:\"name\"`" + `; secret int }
			func (c *Config) Send(mail ...Mail) {}
			func Max[T int | float32](a, b T) T { return max(a, b) }`,
		"internal/hidden/hidden.go": "package hidden\ntype Letter struct{ Text string }\nfunc Unreached() {}",
		"shared/shared.go":          "// Package shared is shared. Its API is\n// not stable.\npackage shared\ntype Link uint8\nconst Fast, Spare = Link(1), 2\nfunc (Link) Up() bool { return true }\nfunc Unreached() {}",
		"cmd/main.go":               "package main\nfunc Unreached() {}\nfunc main() {}",
	})
	packages, err := gosource.Build{}.Load(t.Context(), root, "./...")
	check(t, err)
	same(t, Go(packages), `
game.Config: type struct
game.Config.Link: embedded
game.Config.Link: field shared.Link
game.Config.Name: field string
game.Config.Name: toml key name
game.Config.Send: pointer's method func(...game.Mail)
game.Config.Up: method func() bool
game.Limit: const untyped int
game.Mail: type struct
game.Mail.Text: field string
game.Max: func[T int | float32](T, T) T
game.Mode: type interface{Tick(int) (bool, error)}
shared.Fast: const shared.Link
shared.Link: type uint8
shared.Link.Up: method func() bool`)
}

func TestHelpGivesCommandsFlagsAndVariablesButNoProse(t *testing.T) {
	const help = `Usage: tool bake --output=OUT <level> [flags]

Flags:
  -h, --help          Show help.
  -o, --output=OUT    Where it goes, in place of
                      --stdout ($TOOL_OUTPUT).
      --json          Print JSON.

Commands:
  admin kick <player> [flags]
    Remove a player.

  lint
    Look for faults.
`
	same(t, flagsOf("tool bake", help), "tool bake --output=OUT <level>\ntool bake -o\ntool bake --output=\ntool bake --json\ntool bake $TOOL_OUTPUT")
	var commands []string
	for _, match := range commandLine.FindAllStringSubmatch(help, -1) {
		commands = append(commands, match[1])
	}
	if !slices.Equal(commands, []string{"admin kick", "lint"}) {
		t.Errorf("the commands are %q", commands)
	}
	same(t, settingsKeys("name = \"a\" # default\n# password is not set\n\n[match]\nwave_s = 10\n"), "settings key name\nsettings key password\nsettings key match.wave_s")
}

func TestRoutesComeWithTheirParametersAndFields(t *testing.T) {
	root := folder(t, map[string]string{
		"go.mod": "module example.com/m\ngo 1.26\n",
		"m.go":   "package m\nvar routes = []string{\"GET /healthz\", \"/v1/kick\", \"/tmp\"}\nvar body struct{ ID int `json:\"id,omitempty\"`; Skipped int `json:\"-\"` }",
		"api.yaml": `{openapi: 3.0.3, components: {schemas: {Page: {type: object, properties: {items: {type: array, items: {type: string}}}}}},
  paths: {/v1/list: {get: {parameters: [{name: limit, in: query}], responses: {"200": {content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}}}}}}}`,
	})
	packages, err := gosource.Build{}.Load(t.Context(), root, ".")
	check(t, err)
	same(t, append(Routes("admin", packages[0]), JSONKeys("admin", packages[0])...), "admin /healthz GET\nadmin /v1/kick\nadmin JSON key id")
	lines, err := OpenAPI("lobby", filepath.Join(root, "api.yaml"))
	check(t, err)
	same(t, lines, `
lobby /v1/list GET
lobby /v1/list GET takes limit in the query
lobby /v1/list GET gives: Page
lobby Page: object
lobby Page.items: array
lobby Page.items[]: string`)
}
