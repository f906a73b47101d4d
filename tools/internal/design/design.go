// Package design turns what a designer has made of a game in Godot into a server's folder: the scripts that the scenes
// name, their tuned exports, the rules and the settings. It also generates the classes that show the rules in the
// inspector. It reads no scene: the addon's design/design.gd does, and sends a Design as JSON.
package design

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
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

// Scheme starts the path of each of a project's files.
const Scheme = "res://"

// A Table is an object of JSON, with json.Number for its numbers, or a table of TOML.
type Table = map[string]any

// A Design is one game of a project.
type Design struct {
	// Project is the project's folder.
	Project string
	// Scripts are the game's mechanics and modes. The first mode is played unless Settings names one.
	Scripts []Script
	// Rules are the variables of a SalientRules, or nil. RulesFile is where the level's rules file would be.
	Rules     Table
	RulesFile string `json:"rules_file"`
	// Settings has keys of the server's settings file.
	Settings Table
	// Reports are the mistakes that the addon has found in the scenes.
	Reports Reports
}

// A Script is a mechanic or a mode.
type Script struct {
	Path string
	// Exports has the values that the designer has set. It may have other properties of the script's node.
	Exports Table
}

// ForPlay returns the design with the settings of a local match, which starts at once and has room for any bots. It has
// no clock unless the design sets one.
func (d Design) ForPlay() Design {
	match := Table{"length_s": 0}
	given, _ := d.Settings["match"].(Table)
	maps.Copy(match, given)
	maps.Copy(match, Table{"min_players": 1, "warmup_s": 0})
	settings := Table{"match": match}
	if mode, ok := d.Settings["mode"]; ok {
		settings["mode"] = mode
	}
	d.Settings = settings
	return d
}

// Stamp changes whenever a script of the project, or the rules file, does.
func (d Design) Stamp() string {
	listing, err := gamefolder.List(d.Project)
	if err != nil {
		return err.Error()
	}
	sum := sha256.New()
	for _, name := range append(listing.Scripts, d.RulesFile) {
		if info, err := os.Stat(d.locate(name)); err == nil && !info.IsDir() {
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(sum.Sum(nil))
}

func (d Design) locate(name string) string {
	return filepath.Join(d.Project, strings.TrimPrefix(name, Scheme))
}

// Assemble returns the files of the server's folder but for its maps, or nil if one of the reports is an error. base is
// the game that the server was built with.
func (d Design) Assemble(base *game.Game) (Files, Reports) {
	reports := slices.Clone(d.Reports)
	compiled, err := d.compile(base)
	if err != nil {
		return nil, append(reports, reportsOf(err)...)
	}
	rulesText, rulesErr := d.rulesText(compiled)
	settingsText, settingsErr := d.settingsText(compiled)
	reports = slices.Concat(reports, reportsOf(rulesErr), reportsOf(settingsErr))
	if reports.Err() != nil {
		return nil, reports
	}
	files := Files{gamefolder.RulesFile: rulesText, gamefolder.SettingsFile: settingsText}
	for _, file := range compiled.Files {
		if scripted.InLibrary(file.Path) {
			reports = append(reports, d.checkUnchanged(file)...)
		} else {
			files[file.Path] = file.Source
		}
	}
	return files, reports
}

// compile leaves out the project's other mechanics and modes, unless one of the design's uses them.
func (d Design) compile(base *game.Game) (*scripted.Game, error) {
	own := slices.DeleteFunc(slices.Clone(d.Scripts), func(s Script) bool { return scripted.InLibrary(s.Path) })
	var all []script.File
	if len(own) > 0 {
		var err error
		all, err = gamefolder.ReadScripts(d.Project)
		if err != nil {
			return nil, err
		}
	}
	project := script.NewProject(scripted.API(), slices.Concat(all, library.Files()))
	used := map[string]bool{}
	var problems script.Errors
	for _, s := range own {
		compiled, err := compileAlone(project, strings.TrimPrefix(s.Path, Scheme))
		if err != nil {
			problems = append(problems, err...)
			continue
		}
		for _, name := range compiled.Files() {
			used[name] = true
		}
	}
	if problems != nil {
		return nil, problems
	}
	files, err := library.With(slices.DeleteFunc(all, func(f script.File) bool { return !used[f.Path] }), d.libraryNames()...)
	if err != nil {
		return nil, err
	}
	compiled, err := scripted.Compile(base, files)
	problems, _ = errors.AsType[script.Errors](err)
	for _, problem := range problems {
		problem.Message += hintOfUnused(problem.Message, project, used)
	}
	return compiled, err
}

func compileAlone(project *script.Project, name string) (*script.Script, script.Errors) {
	compiled, err := script.Compile(script.Options{Project: project, Main: name, Lookup: scripted.LookUpNothing})
	problems, _ := errors.AsType[script.Errors](err)
	return compiled, problems
}

// hintOfUnused explains an unknown name that belongs to a mechanic which no scene has.
func hintOfUnused(message string, project *script.Project, used map[string]bool) string {
	// The project's own script of a name is the likelier one.
	for _, header := range scripted.Played(project.Headers()) {
		name := strings.TrimSuffix(filepath.Base(header.Path), gamefolder.ScriptExtension)
		isNamed := strings.Contains(message, `"`+name+`"`) || strings.Contains(message, `"`+name+`.`)
		switch {
		case !isNamed || header.Base == "" || used[header.Path]:
		case scripted.InLibrary(header.Path):
			return fmt.Sprintf(". If you mean the library's %s, switch it on in the game's resource", name)
		default:
			return fmt.Sprintf(". %s is not in the game: add a node with that script to the scene", header.Path)
		}
	}
	return ""
}

// Check returns the design's own reports, and then the errors of the project's mechanics and modes that it lacks.
func (d Design) Check(base *game.Game) (own, others Reports) {
	_, own = d.Assemble(base)
	all, err := gamefolder.ReadScripts(d.Project)
	if err != nil {
		return own, nil // That matters only to a design with scripts, which has reported it.
	}
	project := script.NewProject(scripted.API(), slices.Concat(all, library.Files()))
	for _, header := range project.Headers() {
		if header.Base == "" || header.Abstract || scripted.InLibrary(header.Path) {
			continue
		}
		_, problems := compileAlone(project, header.Path)
		for _, problem := range problems {
			report := scriptReport(problem)
			if !slices.Contains(own, report) && !slices.Contains(others, report) {
				others = append(others, report)
			}
		}
	}
	return own, others
}

// exportsOf returns the tuned exports of a script. A scene may still hold one that the script has lost. One that takes
// the place of the library's also gets the values that were set for that.
func (d Design) exportsOf(s scripted.Script) Table {
	exports := Table{}
	for _, path := range []string{library.Path(s.Name), s.Path} {
		at := slices.IndexFunc(d.Scripts, func(listed Script) bool { return listed.Path == Scheme+path })
		if at < 0 {
			continue
		}
		for _, export := range s.Exports() {
			if value := d.Scripts[at].Exports[export.Name]; value != nil {
				exports[export.Name] = value
			}
		}
	}
	return exports
}

// libraryNames returns what the design switches on of the library, which the server has built in.
func (d Design) libraryNames() []string {
	return slices.DeleteFunc(library.Names(), func(name string) bool {
		return !slices.ContainsFunc(d.Scripts, func(s Script) bool { return s.Path == Scheme+library.Path(name) })
	})
}

// checkUnchanged warns of an edit to the project's copy of one of the library's scripts, which would have no effect.
func (d Design) checkUnchanged(builtIn script.File) Reports {
	source, err := os.ReadFile(d.locate(builtIn.Path))
	if err != nil || slices.Equal(strings.Fields(string(source)), strings.Fields(string(builtIn.Source))) {
		return nil
	}
	return Reports{{
		Level: Warning, File: Scheme + builtIn.Path,
		Text: "the server plays its own copy of this script, so a change here does nothing. Copy it out of the addon, and add the copy to the game",
	}}
}
