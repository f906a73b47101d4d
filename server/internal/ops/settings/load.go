package settings

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/mode"
)

// maxItems and maxTextBytes bound every list and every text whose tags set no other limit.
const maxItems, maxTextBytes = 256, 4096

// A layer is a source of settings. Each overrides those before it.
type layer int

const (
	byDefault layer = iota
	byFolder
	byFile
	byEnv
	byFlag
	// byEntry is an entry of the rotation, for its own match.
	byEntry
)

// An origin is where a value came from: a file and line, a variable, or a flag.
type origin struct {
	layer layer
	place string
}

func (o origin) isFile() bool {
	return o.layer == byFolder || o.layer == byFile || o.layer == byEntry && o.place != ""
}

// A Request is what the command line asks for.
type Request struct {
	Settings
	// Helped means that the help or the version has been printed, and nothing else is set.
	Helped, Check, PrintRules, PrintChoices, Attached bool
	// Unknown are the SALIENT_ variables that are neither settings nor near misses of any. They cannot be
	// errors, as other programs have their own, and Kubernetes makes such names from those of services.
	Unknown []string
}

// Load applies the game's folder, the file, the environment and the flags to defaults, whose GameFolder must be what
// FindGame returns. The first mode is the default one.
func Load(defaults Settings, modes []mode.Kind, args, environ []string, help io.Writer) (*Request, error) {
	r, err := newRequest(defaults, modes)
	if err != nil {
		return nil, err
	}
	config, flags, err := r.parseFlags(args, help)
	if err != nil || r.Helped {
		return r, err
	}
	r.Unknown, err = CheckEnviron(environ, envPrefix, r.variables(), nil)
	err = cmp.Or(err, r.applyFolder())
	r.configFile = cmp.Or(config, getenv(environ, configVariable))
	if r.configFile != "" && err == nil {
		err = r.applyFile(r.configFile, byFile)
	}
	for _, f := range r.fields() {
		for _, spelling := range spellings(f) {
			name := variableName(spelling)
			if text := getenv(environ, name); text != "" {
				err = cmp.Or(err, r.set(f, textNode(f, name, text), origin{byEnv, name}))
			}
		}
		for _, spelling := range spellings(f) {
			if n := flags[spelling.Key]; n != nil {
				err = cmp.Or(err, r.set(f, n, origin{byFlag, n.Key}))
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if r.GameFolder != defaults.GameFolder {
		return nil, r.wrong(gameKey, "is not the folder that the start found: restart the server, and leave no flag without its value")
	}
	r.chooseMaps()
	return r, r.settle()
}

// Given is Load for settings that a program gives, with no variable, flag or file but those of the game's folder.
func Given(settings Settings, modes []mode.Kind) (*Request, error) {
	r, err := newRequest(settings, modes)
	if err != nil {
		return nil, err
	}
	if err := r.applyFolder(); err != nil {
		return nil, err
	}
	r.chooseMaps()
	return r, r.settle()
}

func newRequest(defaults Settings, modes []mode.Kind) (*Request, error) {
	r := &Request{Settings: defaults.clone()}
	return r, r.SetModes(modes)
}

// cloneMap never returns nil.
func cloneMap[V any](m map[string]V) map[string]V { return maps.Collect(maps.All(m)) }

// settle fits the default of min_players to the player limit, and checks the settings.
func (s *Settings) settle() error {
	if s.origins["match.min_players"].layer == byDefault && s.Match.MinPlayers == mode.DefaultSettings().MinPlayers {
		s.Match.MinPlayers = min(s.Match.MinPlayers, s.MaxPlayers)
	}
	// What a layer set has been checked already. What the program set has not.
	for _, f := range s.fields() {
		if s.origins[f.Key].layer == byDefault && !f.IsZero() {
			if err := checkValue(f); err != nil {
				return err
			}
		}
	}
	return s.check()
}

// is reports whether a setting's tag "is" has a trait.
func is(f textfile.Field, trait string) bool {
	return slices.Contains(strings.Split(f.Tag.Get("is"), ","), trait)
}

// set binds and checks one setting, from any layer, and records its origin.
func (s *Settings) set(f textfile.Field, n *textfile.Node, from origin) (err error) {
	if s.origins[f.Key].isFile() && !from.isFile() {
		s.overridden[f.Key] = s.literal(f)
	}
	s.origins[f.Key] = from
	if n.Kind == textfile.Untyped && f.Kind() == reflect.Slice {
		n, err = parseInline(f, n)
	}
	if err == nil && f.Key == rotationKey {
		n, err = s.splitRotation(n, from.layer)
	}
	if err != nil {
		return err
	}
	f.Key = n.Key // so that an error names the flag or the variable
	return n.Locate(cmp.Or(bind(f, n), checkValue(f)))
}

// checkTexts checks a text, the entries of a list, or the names in a table.
func checkTexts(f textfile.Field) error {
	var texts []string
	switch value := f.Interface().(type) {
	case string:
		texts = []string{value}
	case []string:
		texts = value
	case map[string]int:
		texts = slices.Sorted(maps.Keys(value))
	}
	if isList := f.Kind() == reflect.Slice || f.Kind() == reflect.Map; isList && f.Len() > maxItems && f.Tag.Get("count") == "" {
		return textfile.Errorf(f.Key, "has %d entries; the limit is %d", f.Len(), maxItems)
	}
	limit, _ := strconv.Atoi(f.Tag.Get("bytes"))
	limit = cmp.Or(limit, maxTextBytes)
	for _, text := range texts {
		switch empty := strings.TrimSpace(text) == ""; {
		case empty && f.Kind() != reflect.String:
			return textfile.Errorf(f.Key, "has an empty entry")
		case empty && is(f, "needed"):
			// An unset shell variable must not quietly turn off a check, or mean the default.
			return textfile.Errorf(f.Key, "is empty")
		case len(text) > limit:
			return textfile.Errorf(f.Key, "is over the limit of %d bytes", limit)
		case !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }):
			return textfile.Errorf(f.Key, `has a character that cannot be shown; in TOML, put a path with \ in single quotes`)
		}
	}
	return nil
}

// subject names a key the way that the host set it: by its file and line, its variable or its flag.
func (s *Settings) subject(key string) string {
	from := s.origins[key]
	if from.isFile() {
		return from.place + ": " + key
	}
	return cmp.Or(from.place, key)
}

// Fault puts a key, and the place where it was set, before an error. It returns nil for nil.
func (s *Settings) Fault(key string, err error) error {
	if err == nil {
		return nil
	}
	if key == "map" && s.origins[key].layer != byDefault && s.origins[key] == s.origins["rotation"] {
		key = "rotation"
	}
	return fmt.Errorf("%s: %w", s.subject(key), err)
}
