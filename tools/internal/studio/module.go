// Package studio owns a game's own Go module: making one, finding Salient's source for it, and building it. The
// recipes are the scripts of that source, which also build Salient itself, so they always match the module's version
// of Salient. It knows nothing of what a game declares.
package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// salientPath is the path of Salient's own module.
const salientPath = "github.com/salient-net/salient"

// gameFolder is the folder of the package that declares the variable Game.
const gameFolder = "mechanics"

// mainFolders are the main packages that a module must have. tools/scripts/mains names them too.
var mainFolders = []string{"cmd/salient-server", "cmd/salient", "cmd/libsalient"}

// A Module is a game's own Go module, ready to be built.
type Module struct {
	// Dir is its folder, as an absolute path, and Path its module path.
	Dir, Path string
	// Source is the root of the Salient that it uses. The scripts there can be run, and can write to its .deps.
	Source string
	// Env is to be added to the environment of each go command in Dir, and of each script of Source.
	Env []string

	log io.Writer
}

// Find returns the folder of the game's module that dir lies in, if there is one.
func Find(dir string) (folder string, ok bool) {
	return findUp(dir, func(folder string) bool { return checkLayout(folder) == nil })
}

// findUp returns the nearest folder at or above dir that matches.
func findUp(dir string, matches func(folder string) bool) (string, bool) {
	folder, err := filepath.Abs(dir)
	for err == nil && !matches(folder) {
		parent := filepath.Dir(folder)
		if parent == folder {
			return "", false
		}
		folder = parent
	}
	return folder, err == nil
}

func checkLayout(folder string) error {
	if _, err := os.Stat(folder); err != nil {
		return err
	}
	for _, name := range append([]string{"go.mod", gameFolder}, mainFolders...) {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			return fmt.Errorf(`%s is not a game's module, as it has no %s: "salient new FOLDER --go" makes one`, folder, name)
		}
	}
	return nil
}

// Open prepares the module in a folder for building. It downloads Salient and builds ENet if it must, and says so in
// log.
func Open(ctx context.Context, folder string, log io.Writer) (*Module, error) {
	if err := checkLayout(folder); err != nil {
		return nil, err
	}
	m, err := newModule(folder, log)
	if err != nil {
		return nil, err
	}
	return m, m.prepare(ctx)
}

func newModule(folder string, log io.Writer) (*Module, error) {
	for _, tool := range []string{"go", "bash"} {
		if _, err := exec.LookPath(tool); err != nil {
			return nil, fmt.Errorf("a game's module needs Go 1.26 or later and bash (on Windows, use WSL): %w", err)
		}
	}
	dir, err := filepath.Abs(folder)
	return &Module{Dir: dir, Env: []string{"GAME_MODULE=" + dir}, log: log}, err
}

// prepare sets Path and Source, and makes ENet ready there.
func (m *Module) prepare(ctx context.Context) error {
	if err := m.findSource(ctx); err != nil {
		return err
	}
	return m.script(ctx, nil, "install-toolchain")
}

// GamePackage returns the import path of the package that declares the variable Game.
func (m *Module) GamePackage() string { return m.Path + "/" + gameFolder }

// Command returns a command that runs in the module's folder, with its Env, and prints to its log.
func (m *Module) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = m.Dir
	cmd.Env = append(cmd.Environ(), m.Env...)
	cmd.Stdout = m.log
	cmd.Stderr = m.log
	return cmd
}

// script runs one of Salient's scripts, which says in the log why it failed.
func (m *Module) script(ctx context.Context, env []string, name string, args ...string) error {
	cmd := m.Command(ctx, filepath.Join(m.Source, "tools", "scripts", name), args...)
	cmd.Env = append(cmd.Env, env...)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s failed: %w", name, err)
	}
	return nil
}

// goTool runs the go command, and returns its standard output, even if it failed.
func (m *Module) goTool(ctx context.Context, env []string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := m.Command(ctx, "go", args...)
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if err != nil {
		err = fmt.Errorf("go %s: %w: %s", strings.Join(args, " "), err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return strings.TrimSpace(stdout.String()), err
}

// A requirement is what a module's go.mod says of Salient. Version is empty if Path is a folder.
type requirement struct{ Path, Version string }

// readGoMod sets Path, and returns the Salient that go.mod asks for, after any replacement, and the version that it
// requires.
func (m *Module) readGoMod(ctx context.Context) (wanted requirement, required string, err error) {
	text, err := m.goTool(ctx, nil, "mod", "edit", "-json", "go.mod")
	if err != nil {
		return wanted, "", err
	}
	var file struct {
		Module  requirement
		Require []requirement
		Replace []struct{ Old, New requirement }
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return wanted, "", err
	}
	m.Path = file.Module.Path
	for _, r := range file.Require {
		if r.Path == salientPath {
			wanted, required = r, r.Version
		}
	}
	if required == "" {
		return wanted, "", errors.New(filepath.Join(m.Dir, "go.mod") + " does not require " + salientPath + ": give --source")
	}
	for _, r := range file.Replace {
		if r.Old.Path == salientPath && (r.Old.Version == "" || r.Old.Version == required) {
			wanted = r.New
		}
	}
	return wanted, required, nil
}
