package script_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

// Each file has scripts with "---" between them. One line of each ends with "#!" and a part of its error.
func eachMarkedScript(t *testing.T, file string, errorOf func(source string) error) {
	for source := range strings.SplitSeq(readFile(t, file), "---\n") {
		before, after, _ := strings.Cut(source, "#! ")
		problem, _, _ := strings.Cut(after, "\n")
		t.Run(problem, func(t *testing.T) {
			expectError(t, errorOf(source), fmt.Sprintf("main.gd:%d:", 1+strings.Count(before, "\n")), problem)
		})
	}
}

func TestARefusalNamesTheLineAndTheFix(t *testing.T) {
	eachMarkedScript(t, "testdata/refused.txt", func(source string) error {
		_, err := compile(source)
		return err
	})
}

func TestWhereGodotGivesAnErrorTheScriptFails(t *testing.T) {
	eachMarkedScript(t, "testdata/failing.txt", func(source string) error {
		return mustCompile(t, source).RunTest(io.Discard, io.Discard)
	})
}

func TestErrorsComeSeveralAtATimeWithoutEchoes(t *testing.T) {
	for source, want := range map[string]string{
		"func f():\n\tvar größe := nope\n\tprint(größe)\n\tif nope:\n\t\tprint(1 + 'a')\nvar b: Flot\n": "[2:15 4:5 5:11 6:8]",
		"func f():\n\tvar = 1\n\tprint(1 2)\nfunc g(:\n\tpass\nvar ok := 1\n":                           "[2:6 3:10 4:8]",
	} {
		_, err := compile(source)
		var list script.Errors
		if !errors.As(err, &list) {
			t.Fatal(err)
		}
		var places []string
		for _, e := range list {
			places = append(places, fmt.Sprintf("%d:%d", e.Line, e.Column))
		}
		expect(t, err.Error(), fmt.Sprint(places), want)
	}
}
