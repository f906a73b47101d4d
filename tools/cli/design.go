package cli

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/tools/internal/design"
)

// designCommand is what the addon runs in the editor. A mistake of the designer's is in the reply, and is no failure.
type designCommand struct {
	Verb string `arg:"" enum:"check,import-rules,export-rules,write-folder" help:"What to do."`
	File string `arg:"" help:"The request, in JSON. The reply replaces it."`
}

func (d *designCommand) Run(g *game.Game) error {
	text, err := os.ReadFile(d.File)
	if err != nil {
		return err
	}
	var request design.Request
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&request); err != nil {
		return err
	}
	var reply design.Reply
	switch d.Verb {
	case "check":
		reply = request.Check(g)
	case "import-rules":
		reply = request.ImportRules()
	case "export-rules":
		reply = request.ExportRules()
	case "write-folder":
		reply = request.WriteFolder(g)
	}
	text, err = json.Marshal(reply)
	if err != nil {
		return err
	}
	return os.WriteFile(d.File, text, 0o600)
}
