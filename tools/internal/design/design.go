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
		files[file.Path] = file.Source
	}
	return files, reports
}

// compile leaves out the project's other mechanics and modes, unless one of the design's uses them.
func (d Design) compile(base *game.Game) (*scripted.Game, error) {
	if len(d.Scripts) == 0 {
		return scripted.Compile(base, nil)
	}
	all, err := gamefolder.ReadScripts(d.Project)
	if err != nil {
		return nil, err
	}
	project := script.NewProject(scripted.API(), all)
	used := map[string]bool{}
	var problems script.Errors
	for _, s := range d.Scripts {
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
	compiled, err := scripted.Compile(base, slices.DeleteFunc(all, func(f script.File) bool { return !used[f.Path] }))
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
	for _, header := range project.Headers() {
		name := strings.TrimSuffix(filepath.Base(header.Path), gamefolder.ScriptExtension)
		isNamed := strings.Contains(message, `"`+name+`"`) || strings.Contains(message, `"`+name+`.`)
		if isNamed && header.Base != "" && !used[header.Path] {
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
	project := script.NewProject(scripted.API(), all)
	for _, header := range project.Headers() {
		if header.Base == "" || header.Abstract {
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

// exportsOf returns the tuned exports of a script. A scene may still hold one that the script has lost.
func (d Design) exportsOf(s scripted.Script) Table {
	exports := Table{}
	at := slices.IndexFunc(d.Scripts, func(listed Script) bool { return listed.Path == Scheme+s.Path })
	if at < 0 {
		return exports
	}
	for _, export := range s.Exports() {
		if value := d.Scripts[at].Exports[export.Name]; value != nil {
			exports[export.Name] = value
		}
	}
	return exports
}
