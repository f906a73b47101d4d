package design

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/gamefolder"
)

const (
	header = "# Written by Salient's Godot addon, which replaces it. Put a host's own values in another file.\n"
	// listFile names the files that were last written, so that no other is ever replaced or removed.
	listFile = ".salient-files"
)

// Files are the contents of a server's folder, by their paths in it.
type Files map[string][]byte

// Write brings a folder up to date, and leaves alone the files that are the same. It removes those that an earlier Write
// made and this one lacks. It refuses a folder that has files and was not written this way.
func (f Files) Write(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	old, err := lastWritten(folder)
	if err != nil {
		return err
	}
	f = maps.Clone(f)
	// In a project, Godot would take the scripts for a second copy of its own, and export them.
	f[gamefolder.IgnoreFile] = nil
	names := slices.Sorted(maps.Keys(f))
	// Both lists stand meanwhile, in case this is cut short.
	if err := writeList(folder, slices.Compact(slices.Sorted(slices.Values(slices.Concat(old, names))))); err != nil {
		return err
	}
	for _, name := range old {
		if _, kept := f[name]; kept {
			continue
		}
		if err := os.Remove(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range names {
		if err := writeIfChanged(filepath.Join(folder, name), f[name]); err != nil {
			return err
		}
	}
	return writeList(folder, names)
}

func (f Files) addMap(file string) (err error) {
	name := path.Join(gamefolder.MapsFolder, filepath.Base(file))
	if _, taken := f[name]; taken {
		return fmt.Errorf("two levels would have the map %s; rename one of the scenes", filepath.Base(file))
	}
	f[name], err = os.ReadFile(file)
	return err
}

func lastWritten(folder string) (names []string, err error) {
	list, err := os.ReadFile(filepath.Join(folder, listFile))
	if errors.Is(err, fs.ErrNotExist) {
		entries, err := os.ReadDir(folder)
		// A file manager leaves hidden files of its own.
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' }) {
			return nil, fmt.Errorf("%s has other files in it; choose an empty or a new folder for the server", folder)
		}
		return nil, err
	}
	for line := range bytes.Lines(list) {
		if name := string(bytes.TrimRight(line, "\r\n")); filepath.IsLocal(name) {
			names = append(names, name)
		}
	}
	return names, err
}

func writeList(folder string, names []string) error {
	var list []byte
	for _, name := range names {
		list = fmt.Appendln(list, name)
	}
	return writeIfChanged(filepath.Join(folder, listFile), list)
}

func writeIfChanged(file string, content []byte) error {
	if old, err := os.ReadFile(file); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteUnsynced(file, content, 0o644)
}
