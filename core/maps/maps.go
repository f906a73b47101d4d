// Package maps owns where levels come from: the built-in maps, .smap files on disk, and spawn
// points for a level that has none. It knows no network and no source format.
package maps

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps/internal/builtin"
	"github.com/salient-net/salient/core/rules"
)

type builtInMap struct {
	name  string
	build func() (*level.Level, error)
}

var (
	builtIn = []builtInMap{{"courtyard", builtin.Courtyard}, {"valley", builtin.Valley}}
	// former has the released maps that have changed since, and are too large to be inside a replay.
	former = []builtInMap{{"valley", builtin.FirstValley}}
)

// Names returns the names of the built-in maps, in alphabetical order.
func Names() []string {
	names := make([]string, len(builtIn))
	for i, m := range builtIn {
		names[i] = m.name
	}
	return names
}

// Open returns the built-in map of that name, or else the .smap file at that path. The level has
// spawn points: a file without any gets those of FindSpawns, which is all that the rules decide.
func Open(nameOrPath string, r rules.Rules) (*level.Level, error) {
	for _, m := range builtIn {
		if m.name == nameOrPath {
			return m.build()
		}
	}
	l, err := load(nameOrPath, r)
	if err == nil {
		return l, nil
	}
	if errors.Is(err, fs.ErrNotExist) && filepath.Ext(nameOrPath) == "" {
		return nil, fmt.Errorf("map %q is neither a file nor built in (%s)", nameOrPath, strings.Join(Names(), ", "))
	}
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return nil, fmt.Errorf("map %q: %w", nameOrPath, err)
}

// Find returns the built-in map of that name whose file has that SHA-256, or nil. It also knows the built-in maps of
// earlier releases, as a replay may name one without holding it.
func Find(name string, sum [sha256.Size]byte) *level.Level {
	for _, m := range slices.Concat(builtIn, former) {
		if m.name != name {
			continue
		}
		if l, err := m.build(); err == nil && sha256.Sum256(l.Encode()) == sum {
			return l
		}
	}
	return nil
}

func load(path string, r rules.Rules) (*level.Level, error) {
	if strings.EqualFold(filepath.Ext(path), ".obj") {
		return nil, errors.New("an OBJ file must be baked first: salient bake LEVEL.obj -o LEVEL.smap")
	}
	file, err := read(path)
	if err != nil {
		return nil, err
	}
	l, err := level.Decode(file)
	if err != nil {
		return nil, err
	}
	return withDefaultSpawns(l, r)
}

func read(path string) ([]byte, error) {
	// Look before opening, because opening a named pipe would wait for a writer.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > level.MaxFileBytes:
		return nil, fmt.Errorf("the file is %d bytes; the limit is %d", info.Size(), level.MaxFileBytes)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	file := make([]byte, info.Size())
	_, err = io.ReadFull(f, file)
	return file, err
}

// withDefaultSpawns gives a level that has no spawn points those of FindSpawns.
func withDefaultSpawns(l *level.Level, r rules.Rules) (*level.Level, error) {
	if len(l.Spawns()) > 0 {
		return l, nil
	}
	spawns, err := FindSpawns(l, r)
	if err != nil {
		return nil, err
	}
	return l.WithSpawns(spawns)
}
