package dial

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"slices"
	"sync"
	"weak"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
)

// localMaps returns a finder of the built-in maps, and the .smap files in a tree, which may be nil.
func localMaps(files fs.FS) client.MapFinder {
	return func(ctx context.Context, spec client.MapSpec) *level.Level {
		var l *level.Level
		if i := slices.Index(maps.Names(), spec.Name); i >= 0 {
			l = builtInMaps[i].get(spec)
		}
		if l == nil && files != nil {
			l = findMapFile(ctx, files, spec.Name, spec.Hash, spec.FileBytes, *spec.Rules)
		}
		return l
	}
}

// A builtInMap is shared by all the sessions of a process, and takes no memory while none uses it.
type builtInMap struct {
	// mu is held while the map is built, so that concurrent callers build it only once.
	mu sync.Mutex
	// hash is zero until the first build.
	hash  [32]byte
	level weak.Pointer[level.Level]
}

// builtInMaps is in the order of maps.Names.
var builtInMaps = make([]builtInMap, len(maps.Names()))

// get returns nil if the server's map has the name of this one, but another hash.
func (m *builtInMap) get(spec client.MapSpec) *level.Level {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.hash != [32]byte{} && m.hash != spec.Hash {
		return nil
	}
	if l := m.level.Value(); l != nil {
		return l
	}
	l, err := maps.Open(spec.Name, *spec.Rules)
	if err != nil {
		return nil
	}
	m.hash = sha256.Sum256(l.Encode())
	m.level = weak.Make(l)
	if m.hash != spec.Hash {
		return nil
	}
	return l
}
