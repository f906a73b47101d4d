package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salient-net/salient/core/common/version"
	"github.com/salient-net/salient/core/maps"
)

const description = `Runs a Salient server.

Each setting is a flag (--max-players), a variable (SALIENT_MAX_PLAYERS) and a key of the --config file (max_players). A flag overrides a variable, and a variable the file.`

// actions are the flags that are no settings.
type actions struct {
	Config     *string          `placeholder:"FILE" help:"A TOML file of settings."`
	Check      bool             `help:"Try all that a start does, leave nothing behind, print the settings, and exit."`
	PrintRules bool             `help:"Print the default rules, with what each means, and exit."`
	Version    kong.VersionFlag `help:"Print the version, and exit."`
}

// flags are a parsed command line. Field i+1 of values is nil, or what was given for setting i.
type flags struct {
	config string
	values reflect.Value
}

func parseFlags(r *Request, modes, args []string, help io.Writer) (flags, error) {
	grammar := []reflect.StructField{{Name: "Actions", Type: reflect.TypeFor[actions](), Tag: `embed:""`}}
	choices := map[string][]string{"mode": modes, "map": maps.Names()}
	for i, f := range r.fields() {
		grammar = append(grammar, f.grammar(i, choices[f.key]))
	}
	values := reflect.New(reflect.StructOf(grammar))
	parser, err := kong.New(values.Interface(), kong.Name("salient-server"), kong.Description(description),
		kong.Vars{"version": version.Line("salient-server")},
		kong.Writers(help, help), kong.Exit(func(int) { r.Helped = true }), kong.WithHyphenPrefixedParameters(true))
	if err != nil {
		return flags{}, err
	}
	if _, err := parser.Parse(args); err != nil && !r.Helped {
		if strings.HasPrefix(err.Error(), "unexpected argument") && slices.ContainsFunc(args, looksSecret) {
			err = errors.New("a word belongs to no flag: put a value that has spaces in quotes")
		}
		return flags{}, err
	}
	chosen := values.Elem().Field(0).Interface().(actions)
	r.Check = chosen.Check
	r.PrintRules = chosen.PrintRules
	if chosen.Config == nil {
		return flags{values: values.Elem()}, nil
	}
	if *chosen.Config == "" {
		return flags{}, fmt.Errorf("--config %w", errEmpty)
	}
	return flags{*chosen.Config, values.Elem()}, nil
}

func looksSecret(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "pass") || strings.Contains(lower, "token") || strings.Contains(lower, "credential")
}

// grammar has kong take text, so that every source goes through the same checks.
func (f field) grammar(index int, choices []string) reflect.StructField {
	kind := reflect.TypeFor[*string]()
	help := strings.TrimSuffix(cmp.Or(f.tag.Get("help"), "See "+f.key+" in docs/reference/server.md."), ".")
	placeholder := cmp.Or(f.tag.Get("value"), "N")
	switch f.value.Interface().(type) {
	case map[string]int:
		placeholder = "NAME=N,..."
	case bool:
		kind = reflect.TypeFor[*bool]()
	case []string:
		kind = reflect.TypeFor[[]string]()
	}
	if choices != nil {
		help += " (" + strings.Join(choices, ", ") + ")"
	}
	if !f.value.IsZero() {
		help += " (default: " + strings.Trim(f.literal(), `"`) + ")"
	}
	tag := fmt.Sprintf(`name:%q help:%q placeholder:%q sep:"none"`, f.flag(), help+".", placeholder)
	return reflect.StructField{Name: fmt.Sprint("F", index), Type: kind, Tag: reflect.StructTag(tag)}
}

func (given flags) apply(s *Settings) error {
	for i, f := range s.fields() {
		value := given.values.Field(i + 1)
		if value.IsNil() {
			continue
		}
		var err error
		switch v := value.Interface().(type) {
		case *string:
			err = f.setText(*v)
		case *bool:
			err = f.set(*v)
		case []string:
			err = f.setRepeated(v)
		}
		if err := s.note(f.key, origin{byFlag, "--" + f.flag()}, err); err != nil {
			return err
		}
	}
	return nil
}

// setRepeated splits at commas only where the help shows one, as a file's name may have its own.
func (f field) setRepeated(texts []string) error {
	if strings.Contains(f.tag.Get("value"), ",") {
		return f.setText(strings.Join(texts, ","))
	}
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return f.set(items)
}
