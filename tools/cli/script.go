package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/gamefolder"
	"github.com/salient-net/salient/core/script"
)

type scriptCommand struct {
	Check   scriptCheckCommand   `cmd:"" help:"Check a game's folder of scripts, or one script, as the server would."`
	Run     scriptRunCommand     `cmd:"" help:"Call a script's func test() with a mode's language, and show what it prints."`
	Classes scriptClassesCommand `cmd:"" hidden:"" help:"Write the addon's base classes for scripts."`
}

type scriptCheckCommand struct {
	Path string `arg:"" name:"file-or-folder" help:"A folder, or a .gd file, which may use the others in its Godot project, or else in its folder."`
}

func (s *scriptCheckCommand) Run(c console, base *game.Game) error {
	info, err := os.Stat(s.Path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return c.scriptErrors(withNeighbours(s.Path, func(files []script.File) error {
			return scripted.CheckFile(base, files, files[0].Path)
		}))
	}
	files, err := gamefolder.ReadGame(s.Path)
	if err != nil {
		return c.scriptErrors(s.Path, err)
	}
	g, err := scripted.Compile(base, files)
	if err != nil {
		return c.scriptErrors(s.Path, err)
	}
	if len(g.Mechanics)+len(g.Modes) == 0 {
		// There is no game here, so the scripts themselves are what is meant.
		return checkHelpers(c, s.Path, files)
	}
	fmt.Fprintf(c.stdout, "no errors; mechanics: %d, modes: %d\n", len(g.Mechanics), len(g.Modes))
	return nil
}

func checkHelpers(c console, folder string, files []script.File) error {
	if len(files) == 0 {
		return fmt.Errorf("%s has no .gd files", folder)
	}
	project := script.NewProject(scripted.API(), files)
	var all script.Errors
	for _, file := range files {
		_, err := script.Compile(script.Options{Project: project, Main: file.Path, Lookup: scripted.LookUpNothing})
		list, _ := errors.AsType[script.Errors](err)
		for _, e := range list {
			all.Add(e)
		}
	}
	if all != nil {
		return c.scriptErrors(folder, all)
	}
	return nil
}

type scriptRunCommand struct {
	File string `arg:"" help:"A .gd file, which may use the others in its Godot project, or else in its folder."`
}

func (s *scriptRunCommand) Run(c console) error {
	var compiled *script.Script
	folder, err := withNeighbours(s.File, func(files []script.File) (err error) {
		compiled, err = script.Compile(script.Options{API: scripted.API(), Files: files, Lookup: scripted.LookUpNothing})
		return err
	})
	if err == nil {
		err = compiled.RunTest(c.stdout, c.stderr)
	}
	return c.scriptErrors(folder, err)
}

// withNeighbours compiles a script by itself, and if that fails, again with the others in its Godot project or its
// folder after it. It returns the folder that the paths of the files start from.
func withNeighbours(path string, compile func([]script.File) error) (folder string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(file, script.MaxFileBytes+1))
	if err != nil {
		return "", err
	}
	main := script.File{Path: filepath.Base(path), Source: source}
	folder = filepath.Dir(path)
	if project, inProject := gamefolder.FindProject(folder); project != "" {
		main.Path = filepath.ToSlash(filepath.Join(inProject, main.Path))
		main.ResourcePath = "res://" + main.Path
		folder = filepath.Join(folder, strings.Repeat("../", strings.Count(main.Path, "/")))
	}
	alone := compile([]script.File{main})
	if alone == nil {
		return folder, nil
	}
	others, err := gamefolder.ReadScripts(folder)
	if err != nil {
		return folder, alone // the folder need not be a game's
	}
	files, err := gamefolder.WithLibrary(folder, append([]script.File{main}, others...))
	if _, inScript := errors.AsType[script.Errors](err); inScript {
		// The errors may be another script's, and this one may still use the library.
		files, err = slices.Concat([]script.File{main}, others, library.Files()), nil
	}
	if err != nil {
		return folder, err
	}
	return folder, compile(files)
}

// scriptErrors writes each error of a script as FILE:LINE: why, with the path that the user would open.
func (c console) scriptErrors(folder string, err error) error {
	list, ok := errors.AsType[script.Errors](err)
	if one, isOne := errors.AsType[*script.Error](err); isOne {
		list = script.Errors{one}
	} else if !ok {
		return err
	}
	for _, e := range list {
		fmt.Fprintf(c.stderr, "%s:%d: %s (column %d)\n", filepath.Join(folder, filepath.FromSlash(e.File)), e.Line, e.Message, e.Column)
	}
	return errReported
}

type scriptClassesCommand struct {
	Folder string `arg:""`
}

func (s *scriptClassesCommand) Run() error {
	err := os.MkdirAll(s.Folder, 0o755)
	for _, file := range scripted.API().Generate() {
		err = errors.Join(err, os.WriteFile(filepath.Join(s.Folder, file.Path), file.Source, 0o644))
	}
	return err
}
