package design

import (
	"maps"
	"path"
	"strings"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/gamefolder"
)

// A Request is what the addon's design/request.gd sends. Each verb reads some of it.
type Request struct {
	Design Design
	// File is a rules file, and Rules are the variables of a SalientRules.
	File  string
	Rules Table
	// Folder is the server's. Maps are the project's baked maps, in the order in which they are played.
	Folder string
	Maps   []string
}

// A Reply answers a Request.
type Reply struct {
	Reports Reports `json:"reports,omitempty"`
	// Others are the errors of the scripts that the design lacks.
	Others Reports `json:"others,omitempty"`
	Rules  Table   `json:"rules,omitempty"`
}

// Check finds the mistakes of a design, and of the project's other scripts.
func (r Request) Check(base *game.Game) Reply {
	own, others := r.Design.Check(base)
	return Reply{Reports: own, Others: others}
}

// ImportRules reads a rules file.
func (r Request) ImportRules() Reply {
	read, err := ReadRules(r.File, r.File)
	if err != nil {
		return Reply{Reports: reportsOf(err)}
	}
	return Reply{Rules: VariablesOf(read)}
}

// ExportRules writes a rules file.
func (r Request) ExportRules() Reply {
	given, err := RulesOf(r.Rules)
	if err == nil {
		err = atomicfile.Write(r.File, RulesText(given), 0o644)
	}
	return Reply{Reports: reportsOf(err)}
}

// WriteFolder writes a server's folder. It writes nothing if the design has an error.
func (r Request) WriteFolder(base *game.Game) Reply {
	var rotation []any
	for _, file := range r.Maps {
		rotation = append(rotation, strings.TrimSuffix(path.Base(file), gamefolder.MapExtension))
	}
	settings := Table{"rotation": rotation}
	maps.Copy(settings, r.Design.Settings)
	r.Design.Settings = settings
	files, reports := r.Design.Assemble(base)
	if files == nil {
		return Reply{Reports: reports}
	}
	for _, file := range r.Maps {
		if err := files.addMap(r.Design.locate(file)); err != nil {
			return Reply{Reports: append(reports, reportsOf(err)...)}
		}
	}
	return Reply{Reports: append(reports, reportsOf(files.Write(r.Folder))...)}
}
