package headless

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	projectFile  = "project.godot"
	emptyProject = "config_version=5\n"
)

// projectOf returns the folder of the project that holds a file, or "".
func projectOf(path string) string {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, projectFile)); err == nil {
			return folder
		}
	}
	return ""
}

// copyProject copies the files that Godot sees in a project, and its import cache. Symbolic links are copied as
// files, so that an import cannot write through them.
func copyProject(from, to string) error {
	var extensions []string
	var walk func(folder string, above []fs.FileInfo) error
	walk = func(folder string, above []fs.FileInfo) error {
		entries, err := os.ReadDir(filepath.Join(from, folder))
		if err := cmp.Or(err, os.MkdirAll(filepath.Join(to, folder), 0o700)); err != nil {
			return err
		}
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			info, unreadable := os.Stat(filepath.Join(from, name))
			switch {
			case unreadable != nil: // a broken symbolic link
			case info.IsDir():
				loops := slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) })
				if !loops && isNeeded(from, name) && filepath.Join(from, name) != filepath.Dir(to) {
					err = walk(name, append(above, info))
				}
			case info.Mode().IsRegular():
				err = copyFile(filepath.Join(from, name), filepath.Join(to, name))
				if hasExtension(name, ".gdextension") {
					extensions = append(extensions, "res://"+filepath.ToSlash(name)+"\n")
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	root, err := os.Stat(from)
	if err := cmp.Or(err, walk(".", []fs.FileInfo{root}), os.MkdirAll(filepath.Join(to, ".godot"), 0o700)); err != nil {
		return err
	}
	// List the extensions in advance: Godot crashes on exit from an import that discovers a new one.
	return os.WriteFile(filepath.Join(to, ".godot", "extension_list.cfg"), []byte(strings.Join(extensions, "")), 0o600)
}

func isNeeded(project, folder string) bool {
	if slashed := filepath.ToSlash(folder); strings.HasPrefix(slashed, ".godot") {
		return slashed == ".godot" || slashed == ".godot/imported"
	}
	_, err := os.Stat(filepath.Join(project, folder, ".gdignore"))
	return err != nil && !strings.HasPrefix(filepath.Base(folder), ".")
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}
