package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/salient-net/salient/tools/internal/studio"
)

type buildCommand struct {
	Folder  string   `arg:"" default:"." help:"The game's module, as 'salient new' made it (default: this folder)."`
	Project string   `placeholder:"FOLDER" xor:"project" help:"The Godot project that gets the addon (default: the module's godot)."`
	Target  []string `placeholder:"OS-ARCH" xor:"target" help:"Also build for these: linux-amd64, linux-arm64, windows-amd64, darwin-amd64, darwin-arm64."`
	Package bool     `xor:"project,target" help:"Make a release in the module's dist instead: the addon's zip, the programs for Linux and Windows, container images, and checksums."`
	sourceFlags
}

func (b *buildCommand) Run(c console) error {
	if b.Revision != "" && b.Source == "" {
		return errors.New("--revision needs --source, the git URL that has it")
	}
	if err := studio.CheckTargets(b.Target); err != nil {
		return err
	}
	return interruptible(func(ctx context.Context) error {
		if b.Source != "" {
			if err := studio.ChangeSource(ctx, b.Folder, b.source(), c.stderr); err != nil {
				return err
			}
		}
		m, err := studio.Open(ctx, b.Folder, c.stderr)
		if err != nil {
			return err
		}
		if b.Package {
			return m.Package(ctx)
		}
		project := cmp.Or(b.Project, m.Project())
		if err := m.Build(ctx, project, b.Target); err != nil {
			return err
		}
		_, err = fmt.Fprintf(c.stdout, "The programs are in %s.\nOpen %s in Godot, and press Play. Restart the editor if it is open.\n", filepath.Join(m.Dir, "bin"), project)
		return err
	})
}
