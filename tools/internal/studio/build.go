package studio

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Targets are the systems that a module can be built for.
var Targets = []string{"linux-amd64", "linux-arm64", "windows-amd64", "darwin-amd64", "darwin-arm64"}

// CheckTargets returns an error unless each name is one of Targets.
func CheckTargets(names []string) error {
	for _, name := range names {
		if !slices.Contains(Targets, name) {
			return fmt.Errorf("there is no target %.64q; there are %s", name, strings.Join(Targets, ", "))
		}
	}
	return nil
}

// Project returns the folder of the Godot project that a module starts with.
func (m *Module) Project() string { return filepath.Join(m.Dir, "godot") }

// Build puts the game's programs in the module's bin, and its addon in a Godot project, for this machine and for the
// targets.
func (m *Module) Build(ctx context.Context, project string, targets []string) error {
	project, err := filepath.Abs(project)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(project, "project.godot")); err != nil {
		return fmt.Errorf("%s is not a Godot project, and the addon needs one: give --project", project)
	}
	return m.script(ctx, nil, "build-game", append([]string{project}, targets...)...)
}

// Package puts a release of the game's programs and its addon in the module's dist.
func (m *Module) Package(ctx context.Context) error {
	flags, err := m.goTool(ctx, nil, "env", "GOFLAGS")
	if err != nil {
		return err
	}
	return m.script(ctx, []string{"GOFLAGS=" + flags + " -trimpath"}, "package")
}

// BuildCommand builds only the game's salient command, into a file.
func (m *Module) BuildCommand(ctx context.Context, program string) error {
	if err := m.Command(ctx, "go", "build", "-ldflags=-s", "-o", program, "./cmd/salient").Run(); err != nil {
		return fmt.Errorf("the module does not build: %w", err)
	}
	return nil
}
