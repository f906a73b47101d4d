package design

import (
	"maps"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game/scripted"
)

// fixedTeamModes are the built-in modes for which the server refuses a number of teams.
var fixedTeamModes = []string{"free_for_all", "warfare"}

// settingsText returns the server's settings file, with the modes' exports.
func (d Design) settingsText(compiled *scripted.Game) ([]byte, error) {
	settings := Table{"version": 1}
	maps.Copy(settings, d.Settings)
	if names := d.libraryNames(); len(names) > 0 {
		settings["library"] = names
	}
	for _, listed := range d.Scripts {
		at := slices.IndexFunc(compiled.Modes, func(s scripted.Script) bool { return s.Path == strings.TrimPrefix(listed.Path, Scheme) })
		if at < 0 {
			continue
		}
		mode := compiled.Modes[at]
		if settings["mode"] == nil {
			settings["mode"] = mode.Name
		}
		exports := d.exportsOf(mode)
		if err := checkExports(mode, exports); err != nil {
			return nil, err
		}
		if len(exports) > 0 {
			settings[mode.Name] = exports
		}
	}
	mode, _ := settings["mode"].(string)
	if match, ok := settings["match"].(Table); ok && slices.Contains(fixedTeamModes, mode) {
		match = maps.Clone(match)
		delete(match, "teams")
		settings["match"] = match
	}
	text, err := marshal(settings)
	return append([]byte(header), text...), err
}

// checkExports refuses a value that the server would, and names the export's line.
func checkExports(s scripted.Script, exports Table) error {
	tuning, err := scripted.NewTuning(s.Script)
	if err != nil {
		return err
	}
	text, err := marshal(exports)
	if err != nil {
		return err
	}
	root, err := textfile.ParseTOML("", text, len(text))
	if err != nil {
		return err
	}
	field := textfile.Field{Value: textfile.CopyStruct(tuning.Defaults)}
	err = field.Bind(root)
	if err == nil {
		err = field.Check()
	}
	return atExport(s, err)
}
