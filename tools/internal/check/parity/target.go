package parity

import (
	"bytes"
	"context"
	_ "embed" // for the script that Godot runs
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

// A Target is one way to build and run the simulation.
type Target struct {
	Name    string
	workers int
	install installer
}

// An installer builds a runner in the workspace, installing any missing tool, and returns the command that runs
// the jobs there.
type installer func(ctx context.Context, w *workspace, name string) (command, error)

type command struct {
	args []string
	// env, if not nil, is the whole environment.
	env []string
}

// native is the target that the others are compared with.
var native = Target{"native", 1, direct(host)}

var targets = []Target{
	native,
	{"workers2", 2, direct(host)},
	{"workers8", 8, direct(host)},
	{"v3", 1, installV3},
	{"purego", 1, direct(gosource.Build{Env: host.Env, Flags: []string{"-tags=purego"}})},
	{"arm64", 1, installARM64},
	{"wasm", 1, installWasm},
	{"windows", 1, installWindows},
	{"godot", 1, installGodot},
}

// TargetNames returns the name of every target.
func TargetNames() []string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	return names
}

// SelectTargets returns the targets with these names.
func SelectTargets(names []string) ([]Target, error) {
	for _, name := range names {
		if !slices.Contains(TargetNames(), name) {
			return nil, fmt.Errorf("there is no target %q; there are %s", name, strings.Join(TargetNames(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(targets), func(t Target) bool { return !slices.Contains(names, t.Name) }), nil
}

var host = platform(runtime.GOOS, runtime.GOARCH)

// platform sets GOAMD64 too, so that a user's own setting cannot make two targets the same.
func platform(goos, goarch string, env ...string) gosource.Build {
	return gosource.Build{Env: append([]string{"GOOS=" + goos, "GOARCH=" + goarch, "GOAMD64=v1"}, env...)}
}

// runnerSource is the program that is built for each target. It does the jobs in its working folder. The verb is for
// the import path of the game's package.
const runnerSource = `package main

import (
	"fmt"
	"os"

	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/parity"

	mechanics %q
)

func main() {
	if err := parity.Serve(".", recording.BuildOf(mechanics.Game, nil)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
`

// buildRunner builds the runner and returns its path. Its source is in the workspace, so nothing is written to the
// module or to Salient's source. The name always ends in .exe, which Windows needs and other systems ignore.
func (w *workspace) buildRunner(ctx context.Context, build gosource.Build, name string) (string, error) {
	const source = "runner.go"
	if err := w.write(source, fmt.Appendf(nil, runnerSource, w.project.GamePackage)); err != nil {
		return "", err
	}
	program := filepath.Join(w.folder, name+".exe")
	_, _, err := build.Under(w.project.Env).Go(ctx, w.project.Dir, "build", "-buildvcs=false", "-o", program, filepath.Join(w.folder, source))
	return program, err
}

// direct returns an installer that runs a build directly, or through a launcher such as an emulator.
func direct(build gosource.Build, launcher ...string) installer {
	return func(ctx context.Context, w *workspace, name string) (command, error) {
		program, err := w.buildRunner(ctx, build, name)
		return command{args: append(slices.Clone(launcher), program)}, err
	}
}

// prepare runs one of Salient's scripts, and returns its standard output.
func (w *workspace) prepare(ctx context.Context, script string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, w.project.script(script), args...)
	cmd.Env = append(cmd.Environ(), w.project.Env...)
	cmd.Stderr = w.log
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", script, strings.Join(args, " "), err)
	}
	return string(bytes.TrimSpace(output)), nil
}

func installV3(ctx context.Context, w *workspace, name string) (command, error) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return command{}, errors.New("it needs an x86-64 processor with AVX2 and FMA; leave it out with --targets")
	}
	return direct(platform(runtime.GOOS, "amd64", "GOAMD64=v3"))(ctx, w, name)
}

func installARM64(ctx context.Context, w *workspace, name string) (command, error) {
	if runtime.GOARCH == "arm64" {
		return direct(host)(ctx, w, name)
	}
	if _, err := w.prepare(ctx, "install-system", "qemu-aarch64:qemu-user"); err != nil {
		return command{}, err
	}
	return direct(platform("linux", "arm64"), "qemu-aarch64")(ctx, w, name)
}

func installWasm(ctx context.Context, w *workspace, name string) (command, error) {
	if _, err := w.prepare(ctx, "install-system", "node:nodejs"); err != nil {
		return command{}, err
	}
	goroot, _, err := host.Under(w.project.Env).Go(ctx, w.project.Dir, "env", "GOROOT")
	if err != nil {
		return command{}, err
	}
	loader := filepath.Join(string(bytes.TrimSpace(goroot)), "lib", "wasm", "wasm_exec_node.js")
	c, err := direct(platform("js", "wasm"), "node", loader)(ctx, w, name)
	// Go's loader refuses an environment of more than a few kilobytes.
	c.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	return c, err
}

func installWindows(ctx context.Context, w *workspace, name string) (command, error) {
	if _, err := w.prepare(ctx, "run-wine", "--prepare"); err != nil {
		return command{}, err
	}
	return direct(platform("windows", "amd64"), w.project.script("run-wine"))(ctx, w, name)
}

//go:embed serve.gd
var godotScript []byte

// installGodot makes the workspace a Godot project with the addon, and also Godot's home folder.
func installGodot(ctx context.Context, w *workspace, _ string) (command, error) {
	godot, err := w.prepare(ctx, "find-godot")
	if err != nil {
		return command{}, err
	}
	if godot, err = filepath.Abs(godot); err != nil {
		return command{}, err
	}
	if err := errors.Join(w.write("project.godot", []byte("config_version=5\n")), w.write("serve.gd", godotScript)); err != nil {
		return command{}, err
	}
	if _, err := w.prepare(ctx, "build-addon", w.folder, "parity"); err != nil {
		return command{}, err
	}
	env := os.Environ()
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		env = append(env, variable+"="+w.folder)
	}
	// After a script error Godot would run for ever.
	return command{[]string{godot, "--headless", "--no-header", "--path", w.folder, "--quit-after", "10", "--script", "serve.gd"}, env}, nil
}
