// Package library has the addon's ready mechanics and modes built in, so that a server can play them with no Godot and
// no files. Their source is in godot_project/addons/salient/library, and docs/reference/library.md describes them. Aid
// tells Go code who is downed or bleeding.
package library

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/godot_project/addons"
)

const embeddedFolder = "salient/library"

var (
	// triggerNames are the mechanics of the level nodes.
	triggerNames = []string{"jump_pad", "teleporter", "pickup", "damage_zone"}
	// otherNames are the rest of what can be switched on. The folder's remaining scripts come with those that use them.
	otherNames = []string{
		"double_jump", "dash", "slide", "vault", "stamina", "regeneration", "bleeding", "downed", "suppression", "ping",
		"capture_the_flag",
	}
)

// Names returns the mechanics and modes that can be switched on.
func Names() []string { return slices.Concat(otherNames, triggerNames) }

// Path returns where a project has the script of a name, without res://.
func Path(name string) string { return path.Join(scripted.LibraryFolder, name+".gd") }

// Files returns all of the library's scripts.
func Files() (files []script.File) {
	entries, _ := addons.Library.ReadDir(embeddedFolder) // what is embedded can be read
	for _, entry := range entries {
		source, _ := addons.Library.ReadFile(path.Join(embeddedFolder, entry.Name()))
		// A checkout on Windows may have other line ends, and a replay's source must not depend on that.
		source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
		files = append(files, script.File{Path: path.Join(scripted.LibraryFolder, entry.Name()), Source: source})
	}
	return files
}

// With returns a game's scripts and those of the library that are named, that any of them lists in its constant
// LIBRARY, or that it uses. The game's own script of a name takes the place of the library's. An error is
// script.Errors, unless one of the names is unknown.
func With(files []script.File, names ...string) ([]script.File, error) {
	if err := CheckNames(names); err != nil {
		return nil, err
	}
	mentions := func(f script.File) bool {
		return bytes.Contains(f.Source, []byte("salient/library/")) || bytes.Contains(f.Source, []byte("LIBRARY"))
	}
	if len(names) == 0 && !slices.ContainsFunc(files, mentions) {
		return files, nil
	}
	library := Files()
	s := search{project: script.NewProject(scripted.API(), slices.Concat(files, library)), used: map[string]bool{}}
	if err := s.run(names); err != nil {
		return nil, err
	}
	return slices.Concat(files, slices.DeleteFunc(library, func(f script.File) bool { return !s.used[f.Path] })), nil
}

// CheckNames returns an error for the first name that is none of the library's scripts.
func CheckNames(names []string) error {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return errors.New(unknown(name))
		}
	}
	return nil
}

func unknown(name string) string {
	hint := script.Suggest(name, Names())
	if hint == "" {
		hint = "; it has " + strings.Join(Names(), ", ")
	}
	return fmt.Sprintf("the library has no %.64q%s", name, hint)
}

// A search finds the files that a game uses.
type search struct {
	project *script.Project
	// played are the scripts that could be the game's mechanics and modes.
	played   []script.Header
	used     map[string]bool
	problems script.Errors
}

// run starts from the game's own mechanics and modes, and from some of the library's.
func (s *search) run(names []string) error {
	s.played = scripted.Played(s.project.Headers())
	own := slices.DeleteFunc(slices.Clone(s.played), func(h script.Header) bool { return scripted.InLibrary(h.Path) })
	// scripted.Compile refuses a game with more.
	for _, h := range own[:min(len(own), scripted.MaxMechanics+scripted.MaxModes)] {
		s.add(h)
	}
	for _, name := range names {
		s.addFromLibrary(name)
	}
	if s.problems != nil {
		s.problems.Sort()
		return s.problems
	}
	return nil
}

// addFromLibrary does nothing for a script that the game has replaced.
func (s *search) addFromLibrary(name string) {
	at := slices.IndexFunc(s.played, func(h script.Header) bool { return h.Path == Path(name) })
	if at >= 0 {
		h := s.played[at]
		s.played = slices.Delete(s.played, at, at+1)
		s.add(h)
	}
}

func (s *search) add(h script.Header) {
	compiled, err := script.Compile(script.Options{Project: s.project, Main: h.Path, Lookup: scripted.LookUpNothing})
	var needs []string
	if err == nil {
		needs, err = scripted.NeedsOfLibrary(compiled)
	}
	if list, failed := errors.AsType[script.Errors](err); failed {
		for _, problem := range list {
			s.problems.Add(problem)
		}
		return
	}
	// Other scripts, modes in Go and the map's triggers know the library's by their names.
	base := nameOf(h.Extends)
	if scripted.InLibrary(h.Extends) && slices.Contains(Names(), base) && nameOf(h.Path) != base {
		s.problems.Add(compiled.Errorf("", "a script that extends the library's %[1]s takes its place, so it must be named %[1]s.gd; "+
			"rename it, or for a second one copy the library's script", base))
	}
	for _, file := range compiled.Files() {
		s.used[file] = true
		if scripted.InLibrary(file) {
			s.addFromLibrary(nameOf(file))
		}
	}
	for _, name := range needs {
		if _, err := fs.Stat(addons.Library, path.Join(embeddedFolder, name+".gd")); err != nil {
			s.problems.Add(compiled.Errorf("LIBRARY", "%s", unknown(name)))
		}
		s.addFromLibrary(name)
	}
}

func nameOf(file string) string { return strings.TrimSuffix(path.Base(file), ".gd") }

// MechanicOf returns the name of the library's mechanic that a trigger is for, or "".
func MechanicOf(trigger *level.Trigger) string {
	at := slices.IndexFunc(triggerNames, func(name string) bool { return scripted.IsTriggerOf(name, trigger) })
	if at < 0 {
		return ""
	}
	return triggerNames[at]
}

// ForLevel returns the names of the mechanics that a map's triggers are for.
func ForLevel(l *level.Level) (names []string) {
	triggers := l.Fixtures().Triggers
	for i := range triggers {
		if name := MechanicOf(&triggers[i]); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
