package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/salient-net/salient/server/internal/ops/typo"
)

const configVariable = envPrefix + "CONFIG"

var (
	errEmpty       = errors.New("is empty")
	errUnprintable = errors.New(`has a character that cannot be shown; in TOML, put a path with \ in single quotes`)
)

// A layer overrides those below it.
type layer int

const (
	byDefault layer = iota
	byFile
	byEnv
	byFlag
)

// An origin is where a value came from: a file and line, a variable, or a flag.
type origin struct {
	layer layer
	place string
}

// subject names a key the way its host wrote it.
func (o origin) subject(key string) string {
	if o.layer == byFile {
		return o.place + ": " + key
	}
	return cmp.Or(o.place, key)
}

// A Request is what the command line asks for.
type Request struct {
	Settings
	// Helped means that the help or the version has been printed, and nothing else is set.
	Helped, Check, PrintRules bool
	// Unknown are the SALIENT_ variables that are neither settings nor near misses of any. They cannot be
	// errors, as other programs have their own, and Kubernetes makes such names from those of services.
	Unknown []string
}

// Load lays the file, the environment and the flags over defaults. The first mode is the default one.
func Load(defaults Settings, modes []string, args, environ []string, help io.Writer) (*Request, error) {
	r := &Request{Settings: defaults}
	r.Mode = modes[0]
	r.origins = map[string]origin{}
	flags, err := parseFlags(r, modes, args, help)
	if err != nil || r.Helped {
		return r, err
	}
	r.Unknown, err = typo.CheckEnviron(environ, envPrefix, Variables(), nil)
	if err != nil {
		return nil, err
	}
	env := map[string]string{}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, envPrefix) && value != "" {
			env[name] = value
		}
	}
	if path := cmp.Or(flags.config, env[configVariable]); path != "" {
		if err := r.applyFile(path); err != nil {
			return nil, err
		}
	}
	for _, f := range r.fields() {
		if text, ok := env[f.env()]; ok {
			if err := r.note(f.key, origin{byEnv, f.env()}, f.setText(text)); err != nil {
				return nil, err
			}
		}
	}
	if err := flags.apply(&r.Settings); err != nil {
		return nil, err
	}
	r.settleMaps()
	if r.origins["match.min_players"].layer == byDefault {
		r.Match.MinPlayers = min(r.Match.MinPlayers, r.MaxPlayers)
	}
	return r, r.check(modes)
}

// Variables returns the names of all that the server reads.
func Variables() []string {
	names := []string{configVariable}
	for _, f := range new(Settings).fields() {
		names = append(names, f.env())
	}
	return names
}

// note records where a field was set, and words the error that setting it gave.
func (s *Settings) note(key string, from origin, err error) error {
	s.origins[key] = from
	if err != nil {
		return fmt.Errorf("%s %w", from.subject(key), err)
	}
	return nil
}

// settleMaps lets a rotation name the first map, unless map is set at least as strongly.
func (s *Settings) settleMaps() {
	if len(s.Rotation) > 0 && s.origins["rotation"].layer > s.origins["map"].layer {
		s.Map = s.Rotation[0]
		s.origins["map"] = s.origins["rotation"]
	}
}

// Fault puts a key, and the place where it was set, before an error. It passes nil on.
func (s *Settings) Fault(key string, err error) error {
	if err == nil {
		return nil
	}
	if key == "map" && s.origins[key].layer != byDefault && s.origins[key] == s.origins["rotation"] {
		key = "rotation"
	}
	return fmt.Errorf("%s: %w", s.origins[key].subject(key), err)
}
