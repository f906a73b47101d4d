// Package gamefolder finds the files of a game's folder, which may be a whole Godot project. ReadGame adds those
// of the library that it plays with.
//
// Its API is not stable: only other parts of Salient should import it.
package gamefolder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script"
)

// The names that a game's folder gives a meaning to.
const (
	RulesFile    = "rules.toml"
	SettingsFile = "server.toml"
	MapsFolder   = "maps"
	// IgnoreFile hides its folder, as it does from Godot.
	IgnoreFile = ".gdignore"

	ScriptExtension = ".gd"
	MapExtension    = ".smap"
	projectFile     = "project.godot"
	addonFolder     = "addons/salient"
)

// The limits of a folder. They count the scripts that the game does not use too, such as those of its menus.
const (
	MaxEntries     = 200_000
	MaxDepth       = 32
	MaxScripts     = 20_000
	MaxScriptBytes = 128 << 20
)

// A Listing is what a search of a folder has found. Its paths are relative to the folder, with slashes, and sorted.
type Listing struct {
	// Folders are those that were searched, with "." for the folder itself.
	Folders []string
	Scripts []string

	entries int
}

// List searches a folder for scripts. It leaves out hidden files and folders, Salient's addon, each folder that has
// an IgnoreFile, and links to folders.
func List(folder string) (*Listing, error) {
	var l Listing
	if err := l.search(folder, ".", 0); err != nil {
		return nil, err
	}
	slices.Sort(l.Folders)
	slices.Sort(l.Scripts)
	return &l, nil
}

func (l *Listing) search(top, folder string, depth int) error {
	entries, err := os.ReadDir(filepath.Join(top, folder))
	if depth > 0 && errors.Is(err, fs.ErrNotExist) { // it was removed during the search
		return nil
	}
	if err != nil {
		return err
	}
	l.Folders = append(l.Folders, folder)
	if depth > 0 && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == IgnoreFile }) {
		return nil
	}
	l.entries += len(entries)
	if l.entries > MaxEntries || depth > MaxDepth {
		return fmt.Errorf("%s has over %d files, or folders over %d deep: put a %s in those that have no scripts", top, MaxEntries, MaxDepth, IgnoreFile)
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix("/"+name, "/"+addonFolder):
		case entry.IsDir():
			if err := l.search(top, name, depth+1); err != nil {
				return err
			}
		case path.Ext(name) == ScriptExtension:
			l.Scripts = append(l.Scripts, name)
		}
	}
	return nil
}

// ReadScripts returns the scripts that List finds. Of one that is over script.MaxFileBytes it reads one byte more than
// that, so that the compiler refuses it only if the game uses it.
//
// A link must lead to a file within the folder, since clients may be sent what it holds.
func ReadScripts(folder string) ([]script.File, error) {
	listing, err := List(folder)
	if err != nil {
		return nil, err
	}
	if len(listing.Scripts) > MaxScripts {
		return nil, fmt.Errorf("%s has %d scripts; the limit is %d", folder, len(listing.Scripts), MaxScripts)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var files []script.File
	bytes := 0
	project, inProject := FindProject(folder)
	for _, name := range listing.Scripts {
		source, err := readScript(root, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(folder, name), err)
		}
		bytes += len(source)
		if bytes > MaxScriptBytes {
			return nil, fmt.Errorf("the scripts of %s are over the limit of %d bytes", folder, MaxScriptBytes)
		}
		file := script.File{Path: name, Source: source}
		if project != "" {
			file.ResourcePath = "res://" + path.Join(inProject, name)
		}
		files = append(files, file)
	}
	return files, nil
}

// FindProject returns the folder of the Godot project that a folder is a part of, and the path from there, with
// slashes. Both are empty if there is no such project, or if Godot ignores the folder.
func FindProject(folder string) (project, inProject string) {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(project, name))
		return err == nil
	}
	project, err := filepath.Abs(folder)
	for err == nil && !has(projectFile) {
		parent, name := filepath.Split(project)
		if name == "" || strings.HasPrefix(name, ".") || has(IgnoreFile) {
			return "", ""
		}
		project, inProject = filepath.Clean(parent), path.Join(name, inProject)
	}
	return project, inProject
}

func readScript(root *os.Root, name string) ([]byte, error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("%w; a link must be relative, and lead to a file within the game's folder", errors.Unwrap(err))
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, errors.New("it is not a regular file")
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, script.MaxFileBytes+1))
}

// CheckNames returns an error if a folder lacks its RulesFile or its SettingsFile, and has a file that was surely meant
// as it: one in another case, which works on Windows, or with the .txt that Notepad adds.
func CheckNames(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		meant := strings.TrimSuffix(strings.ToLower(entry.Name()), ".txt")
		if meant != RulesFile && meant != SettingsFile {
			continue
		}
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == meant }) {
			return fmt.Errorf("%s: rename this file to %s", filepath.Join(folder, entry.Name()), meant)
		}
	}
	return nil
}

// Maps returns the paths of a folder's maps, by their names.
func Maps(folder string) (map[string]string, error) {
	entries, err := os.ReadDir(filepath.Join(folder, MapsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	paths := map[string]string{}
	for _, entry := range entries {
		name, isMap := strings.CutSuffix(entry.Name(), MapExtension)
		if isMap && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths[name] = filepath.Join(folder, MapsFolder, entry.Name())
		}
	}
	return paths, nil
}
