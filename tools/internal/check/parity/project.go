package parity

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/tools/internal/check/determinism"
)

const (
	traceSuffix = ".trace"
	pinSuffix   = ".pin"

	salientModule = "github.com/salient-net/salient"
)

// A Module is the Go source of a game.
type Module struct {
	// Dir has its go.mod.
	Dir string
	// GamePackage is the import path of the package that declares the variable Game.
	GamePackage string
	// Source is the root of Salient's source, which has its scripts.
	Source string
	// Env is added to the environment of the go command and of those scripts.
	Env []string
}

// A Project is what the tool checks: Salient's own checkout, or a studio's module.
type Project struct {
	Module
	// Build has the game of the GamePackage first, and then the built-in one.
	Build recording.Build
	// Traces is the folder of the committed traces and their pins.
	Traces string
	// VersionFile declares sim.Version. It is empty for a studio's module.
	VersionFile string
}

// ModuleProject returns the project of a studio's module, whose game this program was built with.
func ModuleProject(g *game.Game, m Module) Project {
	return Project{Module: m, Build: recording.BuildOf(g, nil), Traces: filepath.Join(m.Dir, "parity")}
}

// FindCheckout returns the checkout of Salient that the working folder lies in, unless it lies in another module within
// that.
func FindCheckout() (Project, error) {
	root, err := os.Getwd()
	if err != nil {
		return Project{}, err
	}
	for !exists(filepath.Join(root, "go.mod")) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	p := ModuleProject(samplegame.Game, Module{Dir: root, GamePackage: salientModule + "/core/recording/samplegame", Source: root})
	p.Traces = filepath.Join(root, "tools", "parity")
	p.VersionFile = filepath.Join(root, "core", "sim", "version.go")
	if !exists(p.VersionFile) {
		return Project{}, errors.New("the working folder is in no checkout of Salient")
	}
	return p, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (p Project) isModule() bool { return p.VersionFile == "" }

// Lint runs the determinism lint on the game's package and all that it imports. In Salient's checkout it adds the
// built-in maps, which each side may build for itself, the baker of navigation meshes, which core/maps imports, and the
// machine that runs scripts, with its binding and its library.
func (p Project) Lint(ctx context.Context) ([]determinism.Offence, error) {
	packages := []string{p.GamePackage}
	for _, folder := range []string{"core/maps", "core/script", "core/game/library"} {
		if !p.isModule() && exists(filepath.Join(p.Dir, folder)) {
			packages = append(packages, "./"+folder)
		}
	}
	return determinism.Check(ctx, p.Dir, p.Env, packages...)
}

// tracePaths returns the committed traces, in alphabetical order. A studio's module need not have any.
func (p Project) tracePaths() ([]string, error) {
	entries, err := os.ReadDir(p.Traces)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), traceSuffix) {
			paths = append(paths, filepath.Join(p.Traces, entry.Name()))
		}
	}
	if len(paths) == 0 && !p.isModule() {
		return nil, errors.Join(err, p.errNoTraces())
	}
	return paths, err
}

func (p Project) errNoTraces() error {
	return fmt.Errorf("there is no trace in %s: run %s", p.Traces, p.recordAdvice())
}

func (p Project) pinAdvice() string {
	if p.isModule() {
		return "bin/salient parity pin"
	}
	return "./build.sh parity pin"
}

func (p Project) recordAdvice() string { return p.pinAdvice() + " --record" }

func (p Project) script(name string) string { return filepath.Join(p.Source, "tools", "scripts", name) }
