package dial

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/rules"
)

const (
	// maxSearchedFolders ends the search of a tree that is huge, or has a loop of links.
	maxSearchedFolders = 20_000
	// maxSpawnBytes is more than the spawn points that maps.Open gives a file add to its size.
	maxSpawnBytes = 32 * level.MaxSpawns
)

// findMapFile searches a tree for a .smap file that, opened with the rules, has a name and encodes to a SHA-256 and
// a size. It returns nil if there is none. It passes over hidden folders, and whatever cannot be read.
func findMapFile(ctx context.Context, files fs.FS, name string, hash [32]byte, fileBytes int, r rules.Rules) *level.Level {
	for _, candidate := range filesOfSize(ctx, files, fileBytes) {
		if ctx.Err() != nil {
			return nil
		}
		file, err := fs.ReadFile(files, candidate)
		if err != nil {
			continue
		}
		l, err := level.Decode(file)
		if err != nil || l.Name() != name {
			continue
		}
		if sha256.Sum256(file) == hash {
			return l
		}
		// The server hashed the map as maps.Open returned it: encoded anew, and with spawn points.
		if len(l.Spawns()) == 0 {
			l, err = withFoundSpawns(l, r)
		}
		if err == nil && sha256.Sum256(l.Encode()) == hash {
			return l
		}
	}
	return nil
}

// filesOfSize lists the .smap files that have a size, and then those that may have it once opened.
func filesOfSize(ctx context.Context, files fs.FS, fileBytes int) []string {
	var exact, near []string
	folders := 0
	// The callback returns only fs.SkipDir and fs.SkipAll, so there is no error to handle.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil || folders > maxSearchedFolders:
			return fs.SkipAll
		case err != nil, entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir():
			folders++
		case strings.EqualFold(filepath.Ext(name), ".smap"):
			switch size := regularSize(files, name); {
			case size == int64(fileBytes):
				exact = append(exact, name)
			case size > 0 && max(size-int64(fileBytes), int64(fileBytes)-size) <= maxSpawnBytes:
				near = append(near, name)
			}
		}
		return nil
	})
	return append(exact, near...)
}

// regularSize returns -1 for anything but a regular file, as reading a named pipe would wait for a writer.
func regularSize(files fs.FS, name string) int64 {
	info, err := fs.Stat(files, name)
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}

func withFoundSpawns(l *level.Level, r rules.Rules) (*level.Level, error) {
	spawns, err := maps.FindSpawns(l, r)
	if err != nil {
		return nil, err
	}
	return l.WithSpawns(spawns)
}
