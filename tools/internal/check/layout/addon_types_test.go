package layout

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"testing"
)

var (
	commentOrString = regexp.MustCompile(`(?m)#.*$|"(?:\\.|[^"\\\n])*"`)
	typeDeclaration = regexp.MustCompile(`(?m)^\s*(?:const|class|enum) ([A-Z]\w*[a-z]\w*)\b`)
)

// hideableTypes returns the types that a script declares and then uses by a name that a game may have too.
func hideableTypes(source string) (names []string) {
	const before = `(?:\w: |-> |\bas |\bis (?:not )?|Array\[|Dictionary\[(?:[\w.]+, )?|extends )`
	const after = `(?:\.[A-Z]\w*[a-z]\w*)?[^\w.(]`
	code := commentOrString.ReplaceAllString(source, "")
	for _, declared := range typeDeclaration.FindAllStringSubmatch(code, -1) {
		if regexp.MustCompile(before + declared[1] + after).MatchString(code) {
			names = append(names, declared[1])
		}
	}
	return names
}

// Where GDScript expects a type, a project's class_name or autoload comes before the script's own constant, inner class
// or enum of that name. So a game with a class called State or Weapon would keep the addon from compiling.
func TestNoClassOfAGameCanHideATypeOfTheAddon(t *testing.T) {
	const sample = "enum State { A }\nenum Phase { B }\nfunc get_state() -> State:\n\treturn Phase.B\n"
	if got := hideableTypes(sample); !slices.Equal(got, []string{"State"}) {
		t.Fatalf("the sample has %v", got)
	}
	addon := os.DirFS("../../../../godot_project/addons/salient")
	err := fs.WalkDir(addon, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".gd" {
			return err
		}
		source, err := fs.ReadFile(addon, file)
		for _, name := range hideableTypes(string(source)) {
			t.Errorf("%s uses %s as a type; call it _%[2]s, or put the script's class name before it", file, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
