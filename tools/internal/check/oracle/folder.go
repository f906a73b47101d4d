package oracle

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script"
)

var (
	classNamePattern = regexp.MustCompile(`(?m)^(?:\x{feff}|@\w+ |extends \w+ )*class_name +([\pL\pN_]+)`)
	testPattern      = regexp.MustCompile(`(?m)^(?:static )?func test\(`)
	wordPattern      = regexp.MustCompile(`[\pL\pN_]+`)
	pathPattern      = regexp.MustCompile(`["']([^"'\n]+\.gd)["']`)
)

// An Outcome is the comparison of both sides on one file.
type Outcome struct {
	Path    string
	Verdict Verdict
	// Why has our refusal, or the first difference.
	Why         string
	Godot, Ours Result
}

// CompareFolder runs each .gd file that has a func test() on both sides. The folder is res:// to them.
func CompareFolder(ctx context.Context, folder fs.FS) ([]Outcome, error) {
	files, err := readScripts(folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	index := map[string]script.File{}
	for _, file := range files {
		index[file.Path] = file
		if name := className(file); name != "" {
			index[name] = file
		}
		if testPattern.Match(file.Source) {
			paths = append(paths, file.Path)
		}
	}
	theirs, err := RunInGodot(ctx, files, paths)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(paths))
	for i, path := range paths {
		ours := RunHere(script.Options{Files: withDependencies(index[path], index)}, script.TestLimits)
		verdict, why := Compare(theirs[i], ours)
		outcomes[i] = Outcome{path, verdict, why, theirs[i], ours}
	}
	return outcomes, nil
}

func readScripts(folder fs.FS) (files []script.File, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".gd" {
			return err
		}
		source, err := fs.ReadFile(folder, name)
		files = append(files, script.File{Path: name, Source: source})
		return err
	})
	return files, err
}

func className(file script.File) string {
	if match := classNamePattern.FindSubmatch(file.Source); match != nil {
		return string(match[1])
	}
	return ""
}

// withDependencies returns a file, followed by those that it names by path or by class, and so on. index has the
// folder's files by both.
func withDependencies(first script.File, index map[string]script.File) []script.File {
	files := []script.File{first}
	for i := 0; i < len(files); i++ {
		source := string(files[i].Source)
		names := wordPattern.FindAllString(source, -1)
		for _, match := range pathPattern.FindAllStringSubmatch(source, -1) {
			names = append(names, strings.TrimPrefix(match[1], "res://"), path.Join(path.Dir(files[i].Path), match[1]))
		}
		for _, name := range names {
			file, found := index[name]
			if found && !slices.ContainsFunc(files, func(f script.File) bool { return f.Path == file.Path }) {
				files = append(files, file)
			}
		}
	}
	return files
}
