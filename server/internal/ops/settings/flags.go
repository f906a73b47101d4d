package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/common/version"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/maps"
)

const description = `Runs a Salient server.

Each setting is a flag (--max-players), a variable (SALIENT_MAX_PLAYERS) and a key of the --config file (max_players). A flag overrides a variable, and a variable the file.`

// actions are the flags that are not settings.
type actions struct {
	Config       *string          `placeholder:"FILE" help:"A TOML file of settings."`
	Check        bool             `help:"Try all that a start does, leave nothing behind, print the settings, and exit."`
	PrintRules   bool             `help:"Print the default rules, with what each means, and exit."`
	PrintChoices bool             `help:"Print the maps and modes that a host can choose, as JSON, and exit."`
	Attached     bool             `help:"Stop when standard input ends, as it does with the program that started the server."`
	Version      kong.VersionFlag `help:"Print the version, and exit."`
}

var looksSecret = regexp.MustCompile(`(?i)pass|token|credential`)

// parseFlags returns the path of --config, and the settings that were given, by key. Kong only collects
// their text, so that every layer goes through the same binder and the same checks.
func (r *Request) parseFlags(args []string, help io.Writer) (config string, given map[string]*textfile.Node, err error) {
	grammar := []reflect.StructField{{Name: "Actions", Type: reflect.TypeFor[actions](), Tag: `embed:""`}}
	choices := map[string][]string{"mode": r.modeNames(), "map": maps.Names(), libraryKey: library.Names()}
	var fields []textfile.Field
	for _, f := range r.fields() {
		fields = append(fields, spellings(f)...)
	}
	for i, f := range fields {
		grammar = append(grammar, kongField(f, i, choices[f.Key]))
	}
	values := reflect.New(reflect.StructOf(grammar)).Elem()
	_, err = kong.Must(values.Addr().Interface(), kong.Name("salient-server"), kong.Description(description),
		kong.Vars{"version": version.Line("salient-server")},
		kong.Writers(help, help), kong.Exit(func(int) { r.Helped = true }), kong.WithHyphenPrefixedParameters(true)).Parse(args)
	chosen := values.Field(0).Interface().(actions)
	switch {
	case r.Helped:
		return "", nil, nil
	case err != nil && strings.HasPrefix(err.Error(), "unexpected argument") && slices.ContainsFunc(args, looksSecret.MatchString):
		return "", nil, errors.New("a word belongs to no flag: put a value that has spaces in quotes")
	case err != nil:
		return "", nil, err
	case chosen.Config != nil && *chosen.Config == "":
		return "", nil, errors.New("--config is empty")
	}
	r.Check = chosen.Check
	r.PrintRules = chosen.PrintRules
	r.PrintChoices = chosen.PrintChoices
	r.Attached = chosen.Attached
	given = map[string]*textfile.Node{}
	for i, f := range fields {
		value := values.Field(i + 1)
		if repeated, ok := value.Interface().([]string); ok && repeated != nil {
			given[f.Key] = flagListNode(f, repeated)
		} else if !value.IsNil() {
			given[f.Key] = textNode(f, flagName(f), fmt.Sprint(value.Elem()))
		}
	}
	return *cmp.Or(chosen.Config, new("")), given, nil
}

func flagName(f textfile.Field) string {
	return "--" + strings.NewReplacer("_", "-", ".", "-").Replace(f.Key)
}

// kongField declares the flag of a setting, as a field that stays nil unless the flag is given.
func kongField(f textfile.Field, index int, choices []string) reflect.StructField {
	kind := reflect.TypeFor[*string]()
	table, _, _ := strings.Cut(f.Key, ".")
	help := "A setting of the mode " + table
	if table == "match" {
		help = "See " + f.Key + " in docs/reference/server.md"
	}
	help = strings.TrimSuffix(cmp.Or(f.Tag.Get("help"), help), ".")
	placeholder := cmp.Or(f.Tag.Get("value"), "N")
	switch f.Interface().(type) {
	case map[string]int:
		placeholder = "NAME=N,..."
	case bool:
		kind = reflect.TypeFor[*bool]()
	case []string:
		kind = f.Type()
		placeholder = cmp.Or(f.Tag.Get("value"), "A,B")
	case string:
		placeholder = cmp.Or(f.Tag.Get("value"), "TEXT")
	case geom.Vec3:
		placeholder = "X,Y,Z"
	}
	if choices != nil {
		help += " (" + strings.Join(choices, ", ") + ")"
	}
	if isTableArray(f) {
		placeholder = "'[{KEY = VALUE, ...}, ...]'"
	}
	if !f.IsZero() && literal(f) != "{}" && !holdsSecret(f) {
		help += " (default: " + strings.Trim(literal(f), `"`) + ")"
	}
	tag := fmt.Sprintf(`name:%q help:%q placeholder:%q sep:"none"`, flagName(f)[2:], strings.ReplaceAll(help, "$", "$$")+".", placeholder)
	if f.Key == f.Tag.Get("also") {
		tag += ` hidden:""`
	}
	return reflect.StructField{Name: fmt.Sprint("F", index), Type: kind, Tag: reflect.StructTag(tag)}
}

// flagListNode reads a repeated flag. A NAME=FILE is not split at commas, as a file's name may have one.
func flagListNode(f textfile.Field, texts []string) *textfile.Node {
	if !is(f, "named") {
		return textNode(f, flagName(f), strings.Join(texts, ","))
	}
	list := &textfile.Node{Kind: textfile.List, Key: flagName(f)}
	for _, text := range texts {
		list.Children = append(list.Children, &textfile.Node{Kind: textfile.Untyped, Key: list.Key, Text: text})
	}
	return list
}

// textNode reads the text of a flag or a variable. A list is written as A,B and a table as A=1,B=2. A list of
// tables is TOML, which is left for parseInline.
func textNode(f textfile.Field, key, text string) *textfile.Node {
	n := &textfile.Node{Kind: textfile.Untyped, Key: key, Text: text}
	switch {
	case f.Kind() == reflect.Map:
		n.Kind = textfile.Table
		for entry := range strings.SplitSeq(text, ",") {
			name, number, _ := strings.Cut(entry, "=")
			n.Children = append(n.Children, &textfile.Node{Kind: textfile.Untyped, Name: strings.TrimSpace(name), Key: fmt.Sprintf("%s: %.64q", key, name), Text: strings.TrimSpace(number)})
		}
	case f.Kind() == reflect.Slice && text == "":
		n.Kind = textfile.List
	case isTableArray(f) || f.Key == rotationKey && strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"):
	case f.Kind() == reflect.Slice || f.IsPoint():
		n.Kind = textfile.List
		for entry := range strings.SplitSeq(text, ",") {
			n.Children = append(n.Children, &textfile.Node{Kind: textfile.Untyped, Key: key, Text: strings.TrimSpace(entry)})
		}
	}
	return n
}
