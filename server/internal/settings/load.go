package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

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
	// Unknown are variables that look like settings and are none. They cannot be errors, as
	// Kubernetes makes such names from those of services.
	Unknown []string
}

// Load lays the file, the environment and the flags over defaults. The first mode is the default one.
func Load(defaults Settings, modes []string, args, environ []string, help io.Writer) (*Request, error) {
	r := &Request{Settings: defaults}
	r.Mode, r.origins = modes[0], map[string]origin{}
	flags, err := parseFlags(r, modes, args, help)
	if err != nil || r.Helped {
		return r, err
	}
	env := map[string]string{}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, envPrefix) && value != "" {
			env[name] = value
		}
	}
	if path := cmp.Or(flags.config, env[envPrefix+"CONFIG"]); path != "" {
		if err := r.applyFile(path); err != nil {
			return nil, err
		}
	}
	delete(env, envPrefix+"CONFIG")
	for _, f := range r.fields() {
		if text, ok := env[f.env()]; ok {
			if err := r.note(f.key, origin{byEnv, f.env()}, f.setText(text)); err != nil {
				return nil, err
			}
		}
		delete(env, f.env())
	}
	for name := range env {
		r.Unknown = append(r.Unknown, name)
	}
	slices.Sort(r.Unknown)
	if err := flags.apply(&r.Settings); err != nil {
		return nil, err
	}
	r.settleMaps()
	return r, r.check(modes)
}

// note records where a field was set, and words the error that setting it gave.
func (s *Settings) note(key string, from origin, err error) error {
	if s.origins[key] = from; err != nil {
		return fmt.Errorf("%s %w", from.subject(key), err)
	}
	return nil
}

// settleMaps lets a rotation name the first map, unless map is set at least as strongly.
func (s *Settings) settleMaps() {
	if len(s.Rotation) > 0 && s.origins["rotation"].layer > s.origins["map"].layer {
		s.Map, s.origins["map"] = s.Rotation[0], s.origins["rotation"]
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
