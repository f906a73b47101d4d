package cli

import (
	"context"
	"fmt"

	"github.com/salient-net/salient/tools/internal/studio"
)

type sourceFlags struct {
	Source   string `placeholder:"FOLDER_OR_URL" help:"Where the module gets Salient: a checkout, or a git URL."`
	Revision string `placeholder:"NAME" help:"The tag, branch or commit at that URL (default: HEAD)."`
}

func (s sourceFlags) source() studio.Source {
	return studio.Source{Place: s.Source, Revision: s.Revision}
}

type newCommand struct {
	Folder string   `arg:"" help:"A folder that is empty, or does not exist yet. The game is named after it."`
	Go     bool     `required:"" help:"Write its mechanics in Go."`
	Module string   `placeholder:"PATH" help:"The Go module's path (default: example.com/NAME)."`
	With   []string `enum:"melee,mine" placeholder:"NAME" help:"Example mechanics to start with, beside the dash: melee, mine."`
	sourceFlags
}

func (n *newCommand) Run(c console) (err error) {
	if n.Source == "" {
		n.Source, err = studio.NearbyCheckout()
		if err != nil {
			return err
		}
	}
	return interruptible(func(ctx context.Context) error {
		options := studio.Options{Path: n.Module, Source: n.source(), Examples: n.With}
		m, err := studio.New(ctx, n.Folder, options, c.stderr)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(c.stdout, "%s has the module %s, with a dash in mechanics/dash.\nNext: salient build %q\n", m.Dir, m.Path, n.Folder)
		return err
	})
}
