package oracle

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/tools/internal/check/oracle/generate"
)

// receivers has what stands before a method's dot in the generator's forms, where that is not just the type in braces.
var receivers = map[string]string{
	"String":       `\{(String|word|text|hexadecimal)\}|"|\)`,
	"Vector2":      `\{(Vector2|unit2)\}`,
	"Vector3":      `\{(Vector3|unit3)\}`,
	"Array":        `\{\$?(Array|Fixed)\[\w+\]\}(.*\{1\}|\.duplicate\(\))?`,
	"packed array": `\{\$?Packed[^}]*\}(.*\{1\})?|PackedInt32Array\(.*\)`,
	"Dictionary":   `\{\$?Dictionary[^}]*\}(.*\{1\}|\.duplicate\(\))?`,
	"Callable":     `Show\.tame`,
}

// usePattern matches a use of an entry of the library.
func usePattern(entry script.Entry) *regexp.Regexp {
	name := regexp.QuoteMeta(entry.Name)
	if entry.Receiver == "" {
		return regexp.MustCompile(`(?m)(^|[^.\w])` + name + `\b`)
	}
	return regexp.MustCompile(`(` + cmp.Or(receivers[entry.Receiver], `\{`+entry.Receiver+`\}`) + `)\.` + name + `\(`)
}

func TestTheProgramsOfAUsualRunUseTheWholeLibrary(t *testing.T) {
	var used []string
	var sources strings.Builder
	for seed := range uint64(usualPrograms) {
		program := generate.New(seed)
		used = append(used, program.Uses...)
		sources.Write(program.Source)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	for _, form := range generate.Forms() {
		if _, found := slices.BinarySearch(used, form); !found {
			t.Errorf("no program has the form %s", form)
		}
	}
	forms := strings.Join(used, "\n")
	for _, entry := range script.Library() {
		switch {
		case entry.Receiver == "StringName":
			// Its methods are those of String.
		case entry.Constant && strings.Contains(sources.String(), entry.Name):
		case entry.Receiver == "Signal" && strings.Contains(sources.String(), "changed."+entry.Name+"("):
		case !usePattern(entry).MatchString(forms):
			t.Errorf("no program uses %s %s; add a form to generate/library.txt", entry.Receiver, entry.Name)
		}
	}
}

func TestASeedGivesOneProgram(t *testing.T) {
	for seed := range uint64(8) {
		first, again := generate.New(seed), generate.New(seed)
		if string(first.Source) != string(again.Source) {
			t.Errorf("seed %d gives two programs", seed)
		}
		compiled, err := script.Compile(script.Options{API: trialAPI, Files: []script.File{{Path: "a.gd", Source: first.Source}, helper}})
		if err != nil || (compiled.Dialect() == script.Mechanic) != first.Mechanic {
			t.Errorf("seed %d is not of its dialect: %v", seed, err)
		}
	}
}
