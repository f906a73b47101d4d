package manifest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// hashStepBytes is how much is read between checks for cancellation.
const hashStepBytes = 4 << 20

// Files is a resource root, and a client.Resources. For a folder use os.OpenRoot and its FS method:
// os.DirFS follows links out of the folder.
type Files struct{ FS fs.FS }

// Hash returns the SHA-256 of a regular file.
func (f Files) Hash(ctx context.Context, path string) (hash [sha256.Size]byte, err error) {
	if err := CheckPath(path); err != nil {
		return hash, err
	}
	// Opening a pipe could block for ever, and a device may have no end.
	if info, err := fs.Stat(f.FS, path); err != nil {
		return hash, err
	} else if !info.Mode().IsRegular() {
		return hash, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := f.FS.Open(path)
	if err != nil {
		return hash, err
	}
	defer file.Close()
	sum := sha256.New()
	for err == nil {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(sum, file, hashStepBytes)
		}
	}
	if !errors.Is(err, io.EOF) {
		return hash, err
	}
	return [sha256.Size]byte(sum.Sum(nil)), nil
}

// Scan lists the files under the root. It leaves out any file or folder whose name starts with a
// dot, or for whose path skip is true. skip may be nil.
func (f Files) Scan(ctx context.Context, skip func(path string) bool) (Manifest, error) {
	m := Manifest{}
	err := fs.WalkDir(f.FS, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		switch skipped := strings.HasPrefix(entry.Name(), ".") || skip != nil && skip(path); {
		case skipped && entry.IsDir():
			return fs.SkipDir
		case skipped || entry.IsDir():
			return nil
		case len(m) == MaxPaths:
			return fmt.Errorf("more than %d files", MaxPaths)
		}
		m[path], err = f.Hash(ctx, path)
		return err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}
