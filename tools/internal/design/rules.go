package design

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
)

const (
	// rulesVersion is that of the rules files that are written here, and of a saved SalientRules.
	rulesVersion = 2
	// gameVariable is the variable of a SalientRules that has the tables under [game], as TOML.
	gameVariable = "game_tables"
)

// rulesText returns the server's rules file, with the mechanics' exports.
func (d Design) rulesText(compiled *scripted.Game) ([]byte, error) {
	r, err := d.readRules()
	if err != nil {
		return nil, err
	}
	// A mistake in the rules file is named with its line now, as the lines are lost below.
	if err := compiled.Game.CheckRules(r); err != nil {
		return nil, err
	}
	var document struct {
		Game map[string]Table `toml:"game"`
	}
	document.Game = map[string]Table{}
	if err := toml.Unmarshal(r.Game.TOML(), &document); err != nil {
		return nil, err
	}
	tables := Table{}
	for _, mechanic := range compiled.Mechanics {
		exports := d.exportsOf(mechanic)
		if err := checkExports(mechanic, exports); err != nil {
			return nil, err
		}
		if len(exports) > 0 && document.Game[mechanic.Name] == nil {
			document.Game[mechanic.Name] = Table{}
		}
		maps.Copy(document.Game[mechanic.Name], exports)
	}
	for name, table := range document.Game {
		tables[name] = table
	}
	text, err := marshal(Table{"game": tables})
	if err != nil {
		return nil, err
	}
	r.Game, err = rules.ParseGame(text)
	return append([]byte(header), RulesText(r)...), err
}

// EngineRules returns the design's rules without the game's own, or the defaults if they have a mistake. Assemble
// reports that.
func (d Design) EngineRules() rules.Rules {
	r, err := d.readRules()
	if err != nil {
		return rules.Default()
	}
	r.Game = rules.GameRules{}
	return r
}

// readRules returns the rules of the resource, or of the level's rules file, or else the defaults.
func (d Design) readRules() (rules.Rules, error) {
	r, err := rules.Default(), fs.ErrNotExist
	if d.RulesFile != "" {
		r, err = ReadRules(d.RulesFile, d.locate(d.RulesFile))
	}
	hasFile := !errors.Is(err, fs.ErrNotExist)
	switch {
	case hasFile && d.Rules != nil:
		return r, fmt.Errorf("the game's resource has rules, and so has %s: use Import TOML on the rules, and then delete the file", d.RulesFile)
	case hasFile:
		return r, err
	case d.Rules != nil:
		return RulesOf(d.Rules)
	}
	return rules.Default(), nil
}

// ReadRules parses the rules file at a path, and gives it a name in errors.
func ReadRules(name, path string) (rules.Rules, error) {
	file, err := os.Open(path)
	if err != nil {
		return rules.Rules{}, err
	}
	defer file.Close()
	text, err := textfile.Read(name, file, rules.MaxFileBytes)
	if err != nil {
		return rules.Rules{}, err
	}
	return rules.Parse(name, text)
}

var (
	keyLine     = regexp.MustCompile(`(?m)^([^\[= ]+)=`)
	headingLine = regexp.MustCompile(`(?m)^\[`)
)

// RulesText returns a rules file that has every key, so that it means the same under any defaults.
func RulesText(r rules.Rules) []byte {
	text := fmt.Appendf(nil, "version = %d\n\n[only]\n", rulesVersion)
	for _, section := range textfile.FieldOf(&r).Children() {
		if section.IsNamedList() {
			names, _ := json.Marshal(append([]string{}, section.Names()...)) // the names need no escapes
			text = fmt.Appendf(text, "%s = %s\n", section.Name, names)
		}
	}
	for line := range bytes.Lines(r.TOML()) {
		text = append(text, headingLine.ReplaceAll(keyLine.ReplaceAll(line, []byte("$1 = ")), []byte("\n["))...)
	}
	return text
}

// VariablesOf returns rules as the variables of a SalientRules. A section's keys start with its name.
func VariablesOf(r rules.Rules) Table {
	variables := Table{gameVariable: string(r.Game.TOML())}
	for _, section := range textfile.FieldOf(&r).Children() {
		if section.IsNamedList() {
			variables[section.Name] = valueOf(section)
			continue
		}
		for _, key := range section.Children() {
			variables[section.Name+"_"+key.Name] = valueOf(key)
		}
	}
	return variables
}

func valueOf(f textfile.Field) any {
	switch {
	case f.IsPoint() || f.Kind() == reflect.Slice:
		list := []any{}
		for _, entry := range f.Children() {
			value := valueOf(entry)
			if f.IsNamedList() {
				value.(Table)["name"] = entry.Name
			}
			list = append(list, value)
		}
		return list
	case f.Kind() == reflect.Struct:
		table := Table{}
		for _, key := range f.Children() {
			table[key.Name] = valueOf(key)
		}
		return table
	}
	return f.Interface()
}

// RulesOf is the reverse of VariablesOf. It checks the rules as it would a file.
func RulesOf(variables Table) (rules.Rules, error) {
	only := Table{}
	document := Table{"version": rulesVersion, "only": only}
	if saved := variables["version"]; saved != nil {
		document["version"] = saved
	}
	for _, section := range textfile.FieldOf(new(rules.Rules)).Children() {
		table := Table{}
		document[section.Name] = table
		if section.IsNamedList() {
			only[section.Name] = moveEntries(variables[section.Name], table)
			continue
		}
		for _, key := range section.Children() {
			if value := variables[section.Name+"_"+key.Name]; value != nil {
				table[key.Name] = value
			}
		}
	}
	text, err := marshal(document)
	if err != nil {
		return rules.Rules{}, err
	}
	r, err := rules.Parse("", text)
	if problem, ok := errors.AsType[*textfile.Error](err); ok {
		// The designer has seen no document, and knows a list by its own name.
		return r, fmt.Errorf("the rules: %w", textfile.Errorf(strings.TrimPrefix(problem.Key, "only."), "%s", problem.Problem))
	}
	if err != nil {
		return r, err
	}
	tables, _ := variables[gameVariable].(string)
	r.Game, err = readGameTables(tables)
	return r, err
}

// moveEntries puts each entry of a list in a table under its name, and returns the names in order.
func moveEntries(list any, table Table) []any {
	entries, _ := list.([]any)
	names := []any{}
	for _, entry := range entries {
		keys, _ := entry.(Table)
		name, _ := keys["name"].(string)
		keys = maps.Clone(keys)
		delete(keys, "name")
		table[name] = keys
		names = append(names, name)
	}
	return names
}

func readGameTables(text string) (rules.GameRules, error) {
	const name = "the rules' Game Tables"
	root, err := textfile.ParseTOML(name, []byte(text), rules.MaxFileBytes)
	if err != nil {
		return rules.GameRules{}, err
	}
	if others := root.Without("game").Children; len(others) > 0 {
		return rules.GameRules{}, others[0].Errorf("must be under [game], as in [game.dash]")
	}
	return rules.ParseGame([]byte(text))
}

// atExport moves an error about a key to the line of the script's export of that name.
func atExport(s scripted.Script, err error) error {
	problem, ok := errors.AsType[*textfile.Error](err)
	if !ok {
		return err
	}
	export, _, _ := strings.Cut(problem.Key, "[")
	return script.Errors{s.Errorf(export, "in the inspector, %s %s", problem.Key, problem.Problem)}
}

func marshal(table Table) ([]byte, error) { return toml.Marshal(withNumbers(table)) }

// withNumbers returns a copy of a value of JSON with an int64 or a float64 for each json.Number.
func withNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(value.String(), 64) // Godot writes infinity as a number that is too large
		return number
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = withNumbers(item)
		}
		return list
	case Table:
		table := Table{}
		for key, item := range value {
			table[key] = withNumbers(item)
		}
		return table
	}
	return value
}
